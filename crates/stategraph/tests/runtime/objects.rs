//! Objects whose classes the host provides, and large numbers of them. Scenarios test the rest.

use stategraph::{Builder, Runtime};

use crate::support::{project, script, start, trace};

const GRAPH: &str =
    r#"(script: "s", states: {"a": (rules: [(on: "make", call: "make"), (on: "show", call: "show")])})"#;

fn with_host_class(builder: Builder) -> Runtime {
    let runtime = builder.build().unwrap();
    let class = "Door = { creak = function(door) return 'creak ' .. door.age end } Door.__index = Door
        function door(age) return setmetatable({ age = age }, Door) end";
    runtime.lua().load(class).exec().unwrap();
    runtime
}

#[test]
fn an_object_of_the_hosts_class_is_restored_in_another_runtime() {
    let body =
        "function M.make(self) self.door = door(7) end function M.show(self) print(self.door:creak()) end";
    let mut first = with_host_class(project(GRAPH, body));
    let id = first.spawn("g").unwrap();
    first.send(id, "make", ()).unwrap();
    let save = first.save_instance(id).unwrap();

    let mut second = with_host_class(project(GRAPH, body));
    let (id, _) = second.spawn_saved(&save).unwrap();
    second.send(id, "show", ()).unwrap();
    assert_eq!(trace(&mut second), ["log creak 7"]);

    let mut bare = project(GRAPH, body).build().unwrap();
    assert_eq!(
        bare.spawn_saved(&save).unwrap_err().to_string(),
        "cannot restore: `self.door` of instance 1 needs the global `Door`, which the host does not have"
    );
    assert_eq!(bare.instance_count(), 0);
}

/// More than LuaJIT has handles, and deeper than any stack.
#[test]
fn long_chains_of_objects_and_of_metatables_follow_and_are_saved() {
    let body = "local Link = { word = 'old' } Link.__index = Link
        function M.make(self)
          self.heir = setmetatable({}, Link)
          for _ = 1, 20000 do
            self.list = setmetatable({ rest = self.list }, Link)
            self.heir = setmetatable({}, setmetatable({ __index = Link }, getmetatable(self.heir)))
          end
        end
        function M.show(self)
          local link = self.list
          while rawget(link, 'rest') do link = link.rest end
          print(link.word, self.heir.word)
        end";
    let (mut runtime, id) = start(project(GRAPH, body).time_budget(None));
    runtime.send(id, "make", ()).unwrap();
    runtime.set_file("scripts/s.lua", script(&body.replace("old", "new"))).unwrap();
    runtime.tick(0.0).unwrap();
    runtime.restore(&runtime.save().unwrap()).unwrap();
    runtime.send(id, "show", ()).unwrap();
    assert_eq!(trace(&mut runtime), ["reload g ok", "log new\tnew"]);
}

#[test]
fn old_classes_are_freed() {
    let body = "local Bow = {} Bow.__index = Bow
        watch(Bow)
        M.show = print function M.make(self) self.bow = setmetatable({}, Bow) end";
    let mut runtime = project(GRAPH, body).build().unwrap();
    let watch = "local classes = setmetatable({}, { __mode = 'k' })
        function watch(class) classes[class] = true end
        function alive()
          collectgarbage() collectgarbage()
          local count = 0
          for _ in next, classes do count = count + 1 end
          return count
        end";
    runtime.lua().load(watch).exec().unwrap();
    let id = runtime.spawn("g").unwrap();
    runtime.send(id, "make", ()).unwrap();
    for _ in 0..5 {
        runtime.save().unwrap();
        runtime.reload();
    }
    assert_eq!(runtime.lua().load("return alive()").eval::<u32>().unwrap(), 1);
}

#[cfg(feature = "luau")]
#[test]
fn a_frozen_object_follows_and_stays_frozen() {
    let body = "local Bow = { word = 'old' } Bow.__index = Bow
        function M.make(self) self.bow = table.freeze(setmetatable({ class = Bow }, Bow)) end
        function M.show(self) print(self.bow.word, self.bow.class.word, table.isfrozen(self.bow)) end";
    let (mut runtime, id) = start(project(GRAPH, body));
    runtime.send(id, "make", ()).unwrap();
    runtime.set_file("scripts/s.lua", script(&body.replace("old", "new"))).unwrap();
    runtime.tick(0.0).unwrap();
    runtime.send(id, "show", ()).unwrap();
    assert_eq!(trace(&mut runtime), ["reload g ok", "log new\tnew\ttrue"]);
}
