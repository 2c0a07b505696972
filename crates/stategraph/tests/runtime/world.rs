//! Functions over the host's own world.

use serde::{Deserialize, Serialize};
use stategraph::mlua::Function;
use stategraph::{Error, InstanceId, Output, Plain, Runtime};

use crate::support::{project, vars};

#[derive(Default)]
struct World {
    callers: Vec<InstanceId>,
}

fn with_greet(graph: &str, script: &str) -> Runtime {
    let mut runtime = project(graph, script).build().unwrap();
    let greet = |world: &mut World, caller: stategraph::Caller<'_>, amount: i64| {
        world.callers.push(caller.id()?);
        if amount < 0 { Err("it is negative".into()) } else { Ok((amount + 1, "more")) }
    };
    runtime.register_function("game.greet", greet).unwrap();
    runtime
}

fn errors(runtime: &mut Runtime) -> Vec<String> {
    let message = |output| if let Output::Error(fault) = output { Some(fault.message) } else { None };
    runtime.outputs().filter_map(message).collect()
}

#[test]
fn a_function_knows_its_caller_in_every_sort_of_code() {
    let graph = r#"(script: "s", states: {"a": (
        enter: "greet", update: "greet", task: "later", rules: [(when: "game.greet(1) == 0", go: "a")],
    )})"#;
    let script = "local greet = game.greet
        function M.greet(self) self.n, self.word = greet(1) end
        function M.later(self) self:wait(0.1) greet(1) end";
    let (mut runtime, mut world) = (with_greet(graph, script), World::default());
    let [a, b] =
        runtime.lend(&mut world, |runtime| [runtime.spawn("g").unwrap(), runtime.spawn("g").unwrap()]);
    assert_eq!(std::mem::take(&mut world.callers), [a, a, b, b]);
    runtime.lend(&mut world, |runtime| runtime.tick(0.2)).unwrap();
    // The task and the watch after it, the watches of the tick, and the updates.
    assert_eq!(world.callers, [a, a, b, b, a, b, a, b]);
    assert_eq!(vars(&runtime, a), r#"{"n":2,"word":"more"}"#);
    assert_eq!(errors(&mut runtime), [""; 0]);
}

#[test]
fn each_way_to_fail_is_an_error_at_the_scripts_line() {
    let graph = r#"(script: "s", states: {"a": (rules: [(on: "try", call: "try")])})"#;
    let mut runtime = with_greet(graph, "\nfunction M.try(self, amount) game.greet(amount) end");
    let id = runtime.spawn("g").unwrap();
    runtime.send(id, "try", 1).unwrap();
    runtime.lend(&mut 5_u8, |runtime| runtime.send(id, "try", 1)).unwrap();
    runtime
        .lend(&mut World::default(), |runtime| runtime.send(id, "try", -1).and(runtime.send(id, "try", "x")))
        .unwrap();
    let errors = errors(&mut runtime);
    assert_eq!(
        errors[..2],
        [
            "scripts/s.lua:2: `game.greet` needs the game's `runtime::world::World`: make this call inside `Runtime::lend`",
            "scripts/s.lua:2: `game.greet` failed: it is negative",
        ]
    );
    assert!(errors[2].starts_with("scripts/s.lua:2: `game.greet` failed: bad argument #1"), "{errors:?}");
    assert_eq!(runtime.fault_counts().iter().map(|it| it.count).sum::<u64>(), 4);
}

#[test]
fn a_top_level_has_the_world_but_no_caller() {
    let mut runtime = with_greet(r#"(script: "s", states: {"a": ()})"#, "game.greet(1)");
    let error = runtime.lend(&mut World::default(), |runtime| runtime.load("g")).unwrap_err();
    assert!(error.to_string().contains("no instance has called it"), "{error}");
}

#[test]
fn the_world_is_never_lent_twice_nor_after_a_panic() {
    let graph = r#"(states: {"a": (rules: [
        (on: "nest", call: "around(function() game.greet(1) end)"),
        (on: "panic", call: "around(nil)"),
        (on: "greet", call: "game.greet(1)"),
    ])})"#;
    let (mut runtime, mut world) = (with_greet(graph, ""), World::default());
    let around = |_: &mut World, _: stategraph::Caller<'_>, inner: Option<Function>| {
        Ok(inner.unwrap().call::<()>(())?)
    };
    runtime.register_function("around", around).unwrap();
    let id = runtime.spawn("g").unwrap();
    runtime.lend(&mut world, |runtime| {
        ["nest", "panic", "greet"].map(|event| runtime.send(id, event, ()).unwrap())
    });
    let errors = errors(&mut runtime);
    assert!(errors[0].contains("`game.greet` was called from inside another function"), "{errors:?}");
    assert!(errors[1].contains("a host function panicked"), "{errors:?}");
    assert_eq!((errors.len(), world.callers), (2, vec![id]));
}

#[test]
fn serde_types_pass_as_tables() {
    #[derive(Serialize, Deserialize)]
    struct Point {
        x: f64,
        y: f64,
    }
    let graph = r#"(states: {"a": (enter: "self.y = mirror({ x = 1.5, y = 2 }).y; self.ok = pcall(mirror, { x = 1 })")})"#;
    let mut runtime = project(graph, "").build().unwrap();
    runtime
        .register_function("mirror", |(): &mut (), _, Plain(Point { x, y })| Ok(Plain(Point { x: y, y: x })))
        .unwrap();
    let id = runtime.lend(&mut (), |runtime| runtime.spawn("g")).unwrap();
    assert_eq!(vars(&runtime, id), r#"{"ok":false,"y":1.5}"#);
}

#[test]
fn a_name_inside_something_that_is_no_table_is_refused() {
    let result = with_greet("", "").register_function("game.greet.more", |(): &mut (), _, ()| Ok(()));
    assert!(matches!(result, Err(Error::Lua(cause)) if cause.contains("`greet` is not a table")));
}

#[test]
fn one_runtimes_function_may_drive_another() {
    let graph = r#"(states: {"a": (tags: ["own"], rules: [(on: "poke", call: "poke(); self.has = self:has_tag('own')")])})"#;
    let mut runtimes = [0, 1].map(|_| project(graph, "").build().unwrap());
    let poke = |inner: &mut (Runtime, InstanceId), _: stategraph::Caller<'_>, ()| {
        Ok(inner.0.send(inner.1, "poke", ()).map(drop)?)
    };
    runtimes[0].register_function("poke", poke).unwrap();
    runtimes[1].lua().load("function poke() end").exec().unwrap();
    let [mut outer, mut inner] =
        runtimes.map(|mut runtime| runtime.spawn("g").map(|id| (runtime, id)).unwrap());
    outer.0.lend(&mut inner, |runtime| runtime.send(outer.1, "poke", ())).unwrap();
    assert_eq!([vars(&outer.0, outer.1), vars(&inner.0, inner.1)], [r#"{"has":true}"#; 2]);
}
