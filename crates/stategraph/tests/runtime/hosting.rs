use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use stategraph::mlua::{Lua, UserData, UserDataMethods};
use stategraph::{Error, Name, Native, Outcome, Output, Reason, Runtime, Spawn};

use crate::support::{NOTHING, project, script, start, state, trace, vars};

const DOOR: &str = r#"(vars: {"hp": 3}, buffer: 1, states: {
    "shut": (rules: [(on: "use", go: "opening")]),
    "opening": (tags: ["busy", "atomic"], timers: [(after: 1, go: "open")], rules: [(on: "use", go: "shut")]),
    "open": (data: {"width": 2}),
})"#;

#[test]
fn errors_can_cross_threads() {
    fn assert_send_sync<T: Send + Sync + 'static>(_: &T) {}
    let error = project(DOOR, "").build().unwrap().spawn("door").unwrap_err();
    assert_send_sync(&error);
    assert_eq!(error.to_string(), "there is no graph `door`: the project has `g`");
}

#[test]
fn calls_say_what_happened() {
    let (mut runtime, door) = start(project(DOOR, ""));
    assert_eq!(runtime.send(door, "knock", ()).unwrap(), Outcome::Ignored);
    assert_eq!(runtime.command(door, "use", ()).unwrap(), Outcome::Taken);
    assert_eq!(runtime.command(door, "use", ()).unwrap(), Outcome::Held);
    let Outcome::Refused(refusal) = runtime.go(door, "open", ()).unwrap() else { panic!("not refused") };
    assert_eq!((refusal.reason, refusal.state.as_str()), (Reason::Atomic, "opening"));
    assert_eq!(runtime.force(door, "open", ()).unwrap(), Outcome::Taken);
    let instance = runtime.instance(door).unwrap();
    assert_eq!(instance.previous().unwrap(), "opening");
    assert_eq!(instance.data("open").unwrap().to_string(), r#"{"width":2}"#);
}

#[test]
fn a_bad_call_is_an_error_and_changes_nothing() {
    let (mut runtime, door) = start(project(DOOR, ""));
    let gone = runtime.spawn("g").unwrap();
    runtime.despawn(gone).unwrap();
    let heir = runtime.spawn("g").unwrap();
    trace(&mut runtime);
    let errors = [
        runtime.go(door, "opn", ()).map(drop),
        runtime.send(gone, "use", ()).map(drop),
        runtime.despawn(gone),
        runtime.tick(-1.0),
        runtime.tick(f64::NAN),
        runtime.set_time_scale(door, f64::INFINITY, None),
        runtime.set_clock_paused("gaem", true),
        runtime.set(door, "go", 1),
        runtime.spawn_with(Spawn::new("g").var("emit", 1)).map(drop),
        runtime.spawn_with(Spawn::new("g").vars([1])).map(drop),
        runtime.set_file("g.ron", ""),
    ];
    assert_eq!(
        errors.map(|result| result.unwrap_err().to_string()),
        [
            "graph `g` has no state `opn`: did you mean `open`?",
            "there is no instance 2",
            "there is no instance 2",
            "dt must be from 0 seconds to 100 years, not -1",
            "dt must be from 0 seconds to 100 years, not NaN",
            "a time scale must be from 0 to a million, not inf",
            "there is no clock `gaem`",
            "`go` is a method of `self`, so it cannot be a var",
            "`emit` is a method of `self`, so it cannot be a var",
            "vars are a struct, or a map with string keys",
            "`g.ron` is neither `graphs/NAME.ron` nor `scripts/NAME.lua`",
        ]
    );
    assert_eq!(trace(&mut runtime), NOTHING);
    assert_eq!((state(&runtime, heir), runtime.instance_count()), ("shut".to_owned(), 2));
    assert_eq!(runtime.clock("game").unwrap().now, 0.0);
}

#[test]
fn vars_and_payloads_are_typed_through_serde() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    enum Kind {
        Fire { heat: u8 },
    }
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Hit {
        amount: f32,
        kind: Kind,
        by: BTreeMap<u32, String>,
        marks: Vec<u8>,
    }
    let graph = r#"(script: "s", vars: {"hp": 3}, enter: "born", rules: [(on: "hit", call: "hit", emit: "hurt")], states: {"a": ()})"#;
    let body = "function M.born(self, args) self.born = self.hp + args end function M.hit(self, hit) self.last = hit end";
    let mut runtime = project(graph, body).build().unwrap();
    let id = runtime.spawn_with(Spawn::new("g").vars(BTreeMap::from([("hp", 40)])).args(2)).unwrap();
    let hit =
        Hit { amount: 1.5, kind: Kind::Fire { heat: 9 }, by: [(7, "orc".into())].into(), marks: vec![] };
    runtime.send(id, Name::new("hit"), &hit).unwrap();

    let instance = runtime.instance(id).unwrap();
    assert_eq!(instance.get::<u32>("born").unwrap(), 42);
    assert_eq!(instance.get::<Hit>("last").unwrap(), hit);
    assert_eq!(instance.get::<Option<f64>>("unset").unwrap(), None);
    assert_eq!(
        instance.get::<String>("hp").unwrap_err().to_string(),
        "var `hp`: invalid type: integer `40`, expected a string"
    );
    let Some(Output::Emit { data, .. }) = runtime.outputs().next_back() else { panic!("no emit") };
    assert_eq!(data.to::<Hit>().unwrap(), hit);
}

#[test]
fn every_kind_of_var_comes_back_as_it_was_set() {
    let (mut runtime, id) = start(project(DOOR, ""));
    let long_name = "n".repeat(100);
    for name in ["hp", "new", "名前", &long_name] {
        runtime.set(id, name, 7).unwrap();
        assert_eq!(runtime.instance(id).unwrap().get::<i32>(name).unwrap(), 7);
        runtime.set(id, name, -0.5).unwrap();
        assert_eq!(runtime.instance(id).unwrap().get::<f64>(name).unwrap(), -0.5);
        runtime.set(id, name, false).unwrap();
        assert_eq!(runtime.instance(id).unwrap().get::<Option<bool>>(name).unwrap(), Some(false));
        runtime.set(id, name, "text").unwrap();
        assert_eq!(runtime.instance(id).unwrap().get::<String>(name).unwrap(), "text");
        runtime.set(id, name, 1_i64 << 40).unwrap();
        assert_eq!(runtime.instance(id).unwrap().get::<i64>(name).unwrap(), 1 << 40);
        runtime.set(id, name, ()).unwrap();
    }
    assert_eq!(vars(&runtime, id), "{}");
    // A method is not a var.
    assert_eq!(runtime.instance(id).unwrap().get::<Option<i32>>("go").unwrap(), None);
}

#[test]
fn scripts_use_the_hosts_functions_modules_and_userdata() {
    struct Body(f64);
    impl UserData for Body {
        fn add_methods<M: UserDataMethods<Self>>(methods: &mut M) {
            methods.add_method_mut("push", |_, body, by: f64| {
                body.0 += by;
                Ok(())
            });
        }
    }
    let graph = r#"(script: "s", states: {"a": (update: "walk", rules: [(when: "double(2) == 4", call: "physics.note")])})"#;
    let body = "local physics = require('physics') function M.walk(self) self._body:push(double(physics.gravity)) end";
    let mut runtime = project(graph, body).build().unwrap();
    let lua = runtime.lua().clone();
    lua.globals().set("double", lua.create_function(|_, x: f64| Ok(2.0 * x)).unwrap()).unwrap();
    let physics = lua
        .load("{ gravity = 5, note = function(self) self.noted = true end }")
        .eval::<stategraph::mlua::Table>();
    runtime.register_module("physics", physics.unwrap()).unwrap();
    let userdata = lua.create_userdata(Body(1.0)).unwrap();
    let native = Native::new(stategraph::mlua::Value::UserData(userdata.clone()));
    let id = runtime.spawn_with(Spawn::new("g").var("_body", native)).unwrap();
    runtime.tick(0.1).unwrap();
    assert_eq!(userdata.borrow::<Body>().unwrap().0, 11.0);
    assert_eq!(vars(&runtime, id), r#"{"_body":"<userdata>","noted":true}"#);
}

#[test]
fn a_change_to_the_hosts_table_is_seen_on_every_backend() {
    let graph = r#"(script: "s", states: {"a": (update: "look")})"#;
    let mut runtime =
        project(graph, "function M.look(self) self.seen = input.x + shared.x end").build().unwrap();
    let lua = runtime.lua().clone();
    lua.load("input = { x = 1 } shared.x = 10").exec().unwrap();
    let id = runtime.spawn("g").unwrap();
    runtime.tick(0.1).unwrap();
    lua.load("input.x = 2 shared.x = 20").exec().unwrap();
    runtime.tick(0.1).unwrap();
    assert_eq!(vars(&runtime, id), r#"{"seen":22}"#);
}

#[test]
fn only_the_hosts_own_state_opens_the_system_to_scripts() {
    let graph = r#"(script: "s", enter: "look", states: {"a": ()})"#;
    let body = "function M.look(self) self.date = type(os.date) end";
    let (sandboxed, id) = start(project(graph, body));
    assert_eq!(vars(&sandboxed, id), r#"{"date":"nil"}"#);
    let (trusted, id) = start(project(graph, body).lua(Lua::new()));
    assert_eq!(vars(&trusted, id), r#"{"date":"function"}"#);
}

#[test]
fn a_host_may_call_the_phases_itself() {
    let graph = r#"(script: "s", states: {"a": (fixed_update: "fixed", update: "update", late_update: "late",
        timers: [(after: 0.25, emit: "timer")])})"#;
    let body = "for _, name in ipairs({'fixed', 'update', 'late'}) do M[name] = function(self, dt) self:emit(name, dt) end end";
    let (mut runtime, _) = start(project(graph, body));
    runtime.fixed_update(0.125).unwrap();
    runtime.advance(0.5).unwrap();
    runtime.update();
    runtime.late_update();
    assert_eq!(
        trace(&mut runtime),
        ["emit fixed 0.125", "emit timer null", "emit update 0.5", "emit late 0.5"]
    );

    runtime.set_clock_scale("game", 0.5).unwrap();
    runtime.fixed_update(0.125).unwrap();
    assert_eq!(trace(&mut runtime), NOTHING);
    runtime.fixed_update(0.125).unwrap();
    assert_eq!(trace(&mut runtime), ["emit fixed 0.125"]);
}

#[test]
fn standing_by_reloads_and_does_nothing_else() {
    let graph = r#"(script: "s", states: {"a": (update: "note", timers: [(frames: 1, emit: "frame")])})"#;
    let (mut runtime, _) = start(project(graph, "function M.note() end"));
    runtime.set_file("scripts/s.lua", script("function M.note() print('update') end")).unwrap();
    runtime.stand_by();
    assert_eq!(trace(&mut runtime), ["reload g ok"]);
    runtime.tick(0.0).unwrap();
    assert_eq!(trace(&mut runtime), ["emit frame null", "log update"]);
}

#[test]
fn past_the_output_limit_changes_of_state_go_first() {
    let graph = r#"(states: {"a": (rules: [(on: "x", emit: "x", go: "a")])})"#;
    let (mut runtime, id) = start(project(graph, "").output_limit(3));
    runtime.send(id, "x", 1).unwrap();
    assert_eq!(trace(&mut runtime), ["emit x 1", "exit a", "enter a"]);
    (1..=4).for_each(|count| drop(runtime.send(id, "x", count)));
    assert_eq!(trace(&mut runtime), ["emit x 1", "emit x 2", "emit x 3", "lost 9"]);
    runtime.send(id, "x", 5).unwrap();
    assert_eq!(trace(&mut runtime), ["emit x 5", "exit a", "enter a"]);
}

#[test]
fn the_host_adds_states_and_graphs_during_play() {
    let (mut runtime, door) = start(project(DOOR, ""));
    runtime
        .set_file("graphs/g.ron", DOOR.replace(r#""open": ("#, r#""broken": (enter: "s.crack"), "open": ("#))
        .unwrap();
    runtime.set_file("scripts/s.lua", script("function M.crack(self) self:emit('crack') end")).unwrap();
    assert!(matches!(runtime.go(door, "broken", ()), Err(Error::UnknownState { .. })));
    runtime.tick(0.0).unwrap();
    runtime.go(door, "broken", ()).unwrap();
    assert_eq!(trace(&mut runtime), ["reload g ok", "exit shut", "enter broken", "emit crack null"]);

    runtime.set_file("graphs/mods/new.ron", r#"(states: {"fresh": ()})"#).unwrap();
    let new = runtime.spawn("mods/new").unwrap();
    assert_eq!(state(&runtime, new), "fresh");
}

#[test]
fn changed_instances_include_those_whose_tags_alone_changed() {
    let graph = r#"(states: {"a": (tags: ["busy"], rules: [(on: "free", untag: ["busy"])])})"#;
    let (mut runtime, first) = start(project(graph, ""));
    let second = runtime.spawn("g").unwrap();
    let changed = |runtime: &mut Runtime| runtime.drain_changed().collect::<Vec<_>>();
    assert_eq!(changed(&mut runtime), [first, second]);
    runtime.tick(1.0).unwrap();
    assert_eq!(changed(&mut runtime), []);
    runtime.send(second, "free", ()).unwrap();
    assert_eq!(changed(&mut runtime), [second]);
}

#[test]
fn a_repeated_error_is_output_once_and_counted_until_a_reload() {
    let graph = r#"(script: "s", states: {"a": (update: "fail")})"#;
    let (mut runtime, _) =
        start(project(graph, "local function inner() error('no') end\nfunction M.fail() inner() end"));
    runtime.spawn("g").unwrap();
    (0..3).for_each(|_| runtime.tick(0.1).unwrap());
    assert_eq!(trace(&mut runtime), ["enter a", "Script: scripts/s.lua:1: no"]);
    let counts = runtime.fault_counts();
    let (fault, count) = (&counts[0].first, counts[0].count);
    assert_eq!((counts.len(), count), (1, 6));
    assert_eq!(
        (fault.graph.as_deref(), fault.state.as_deref(), fault.handler.as_deref()),
        (Some("g"), Some("a"), Some("s.fail"))
    );
    let lines: Vec<_> = fault.traceback.lines().map(|frame| frame.split(": ").next().unwrap()).collect();
    assert_eq!(lines, ["scripts/s.lua:1", "scripts/s.lua:2"]);

    runtime.reload();
    runtime.tick(0.1).unwrap();
    assert_eq!(trace(&mut runtime), ["reload g ok", "Script: scripts/s.lua:1: no"]);
}

#[test]
fn an_error_in_a_script_with_a_long_path_names_the_whole_path() {
    let module = ["a_rather_long_folder"; 16].join(".");
    let path = format!("scripts/{}.lua", module.replace('.', "/"));
    let graph = format!(r#"(script: "{module}", enter: "fail", states: {{"a": ()}})"#);
    let mut runtime = project(&graph, "").build().unwrap();
    runtime.set_file(&path, script("function M.fail() error('no') end")).unwrap();
    runtime.spawn("g").unwrap();
    assert_eq!(trace(&mut runtime), [format!("Script: {path}:1: no"), "enter a".to_owned()]);
}

#[test]
fn more_instances_and_payloads_than_luajit_has_handles() {
    let graph = r#"(script: "s", vars: {"bag": [1]}, states: {"a": (update: "count", task: "hold")})"#;
    let body = "function M.count(self) shared.n = (shared.n or 0) + self:args()[1] end function M.hold(self) self:wait(9) end";
    let mut runtime = project(graph, body).build().unwrap();
    (0..10_000).for_each(|_| drop(runtime.spawn_with(Spawn::new("g").args([1]))));
    runtime.restore(&runtime.save().unwrap()).unwrap();
    runtime.tick(0.1).unwrap();
    assert_eq!(runtime.lua().load("shared.n").eval::<u32>().unwrap(), 10_000);
}

#[test]
fn old_versions_and_payloads_are_let_go() {
    let graph =
        r#"(script: "s", rules: [(on: "x", go: "a")], states: {"a": (update: "keep", task: "hold")})"#;
    // Everything that should die is watched through a weak table.
    let body = "shared._weak = shared._weak or setmetatable({}, { __mode = 'k' }) shared._weak[M] = true
        function M.keep(self) shared._weak[self:args() or M], shared._weak[self:mem()] = true, true end
        function M.hold(self) self:wait(9) return M end";
    let (mut runtime, id) = start(project(graph, body));
    for round in 0..200 {
        runtime.set_file("scripts/s.lua", script(&format!("{body} -- {round}"))).unwrap();
        runtime.send(id, "x", [round]).unwrap();
        runtime.tick(0.1).unwrap();
    }
    runtime.tick(0.1).unwrap();
    (0..4).for_each(|_| runtime.lua().gc_collect().unwrap());
    let alive =
        runtime.lua().load("local n = 0 for _ in next, shared._weak do n = n + 1 end return n").eval::<u32>();
    assert_eq!(alive.unwrap(), 3, "the module, the args and the mem that are in use");
}

#[test]
fn a_method_says_whether_its_instance_is_gone_or_the_colon_is_missing() {
    for method in ["go", "state", "can_go", "send_to", "wait", "wait_frames", "wait_for"] {
        let graph = r#"(script: "s", states: {"a": (enter: "keep", rules: [
            (on: "gone", call: "gone"), (on: "dot", call: "dot"),
        ])})"#;
        let body = format!(
            "function M.keep(self) shared.last = self end
            function M.gone() shared.last:{method}() end
            function M.dot(self) self.{method}({{}}) end"
        );
        let (mut runtime, id) = start(project(graph, &body));
        let other = runtime.spawn("g").unwrap();
        runtime.despawn(other).unwrap();
        trace(&mut runtime);
        runtime.send(id, "gone", ()).unwrap();
        runtime.send(id, "dot", ()).unwrap();
        let faults = runtime.outputs().map(|output| match output {
            Output::Error(fault) => fault.message,
            other => panic!("{other:?}"),
        });
        let needs = format!("`{method}` needs a live instance");
        assert_eq!(
            faults.collect::<Vec<_>>(),
            [
                format!("scripts/s.lua:2: {needs}: this one was despawned, or replaced by a restore"),
                format!("scripts/s.lua:3: {needs}: write `self:{method}(...)`, with a colon"),
            ]
        );
    }
}

#[test]
fn declared_vars_come_from_the_files_and_run_no_script() {
    let files = [
        ("graphs/base.ron", r#"(partial: true, vars: {"hp": 1, "mp": 2})"#),
        ("graphs/it.ron", r#"(include: ["base"], script: "it", vars: {"hp": 3}, states: {"a": ()})"#),
        ("graphs/broken.ron", "(states: "),
        ("scripts/it.lua", "error('it ran')"),
    ];
    let mut runtime = Runtime::builder(stategraph::Source::memory(files)).build().unwrap();
    assert_eq!(runtime.declared_vars("it").unwrap(), [("hp".into(), 3.into()), ("mp".into(), 2.into())]);
    assert!(matches!(runtime.declared_vars("broken"), Err(Error::Load { .. })));
    assert!(matches!(runtime.declared_vars("absent"), Err(Error::UnknownGraph { .. })));
}
