//! Which failures are told, and as what.

use std::time::Duration;

use stategraph::{Error, FaultKind, Native, Runtime, Source, Spawn, mlua};

use crate::budgets::{fault_kinds, runaway};
use crate::support::{project, script, start, trace};

/// The outputs of so many ticks, and how many faults were counted.
fn told(code: &str, ticks: u32) -> (Vec<String>, u64) {
    let (mut runtime, _) = start(runaway(code));
    (0..ticks).for_each(|_| runtime.tick(0.1).unwrap());
    (trace(&mut runtime), runtime.fault_counts().iter().map(|it| it.count).sum())
}

#[test]
fn each_distinct_error_on_a_line_is_told_once() {
    let (lines, count) = told("error(self.ticks % 2 == 1 and 'no ammo' or 'no path')", 6);
    assert_eq!(lines, ["Script: scripts/s.lua:1: no ammo", "Script: scripts/s.lua:1: no path"]);
    assert_eq!(count, 6);
}

#[test]
fn messages_that_keep_changing_are_capped_and_still_counted() {
    for (code, expected) in [
        ("shared[self.ticks] = {} error('bad ' .. tostring(shared[self.ticks]))", 1),
        ("error('hp is ' .. -self.ticks / 4)", 4),
        ("error(self.ticks < 300 and 'hp is ' .. self.ticks or 'no path')", 5),
        ("error(string.rep('x', self.ticks))", 16),
        ("error('scripts/s.lua:' .. self.ticks .. ': moving', 0)", 256),
    ] {
        let (lines, count) = told(code, 300);
        assert_eq!((lines.len(), count), (expected, 300), "{code}");
    }
}

#[test]
fn an_overrun_is_told_for_each_graph_that_shares_the_handler() {
    let graph = r#"(script: "s", states: {"a": (update: "spin")})"#.to_owned();
    let script = script("function M.spin() while true do end end");
    let files = [("graphs/g.ron", graph.clone()), ("graphs/h.ron", graph), ("scripts/s.lua", script)];
    let builder = Runtime::builder(Source::memory(files)).jit(false);
    let mut runtime = builder.time_budget(Some(Duration::from_millis(30))).build().unwrap();
    for graph in ["g", "h"] {
        runtime.spawn(graph).unwrap();
    }
    runtime.tick(0.1).unwrap();
    assert_eq!(fault_kinds(&mut runtime), [FaultKind::Time; 2]);
}

/// The outputs when `code`, on line 2, runs in each way that a script can.
fn told_everywhere(code: &str) -> Vec<String> {
    let graph = r#"(script: "s", states: {
        "a": (update: "bad", late_update: "nested", task: "task", rules: [(on: "ask", call: "ask")]),
        "b": (can_enter: "self.check()"),
    })"#;
    let body = format!(
        "local function fail()\n{code} end
         function M.bad() fail() end
         function M.nested() coroutine.wrap(fail)() end
         function M.task(self) self:wait_frames(1) fail() end
         function M.ask(self) self.check = fail self:can_go('b') end"
    );
    let (mut runtime, id) = start(project(graph, &body));
    runtime.send(id, "ask", ()).unwrap();
    (0..2).for_each(|_| runtime.tick(0.1).unwrap());
    trace(&mut runtime)
}

#[test]
fn a_raised_table_shows_its_contents_and_its_line() {
    assert_eq!(told_everywhere("error({ msg = 'x' })"), [r#"Script: scripts/s.lua:2: {"msg":"x"}"#; 4]);
    let own_words = "error(setmetatable({}, { __tostring = function() return 'own words' end }))";
    assert_eq!(told(own_words, 1).0, ["Script: scripts/s.lua:1: own words"]);
    let caught = "local t = {} self:emit('same', select(2, pcall(error, t)) == t)";
    assert_eq!(told(caught, 1).0, ["emit same true"]);
}

#[test]
fn what_a_script_raises_is_an_ordinary_error_whatever_it_says() {
    for text in ["stack overflow", "not enough memory", "C stack overflow", "error in error handling"] {
        for raise in
            [format!("error('{text}')"), format!("error('{text}', 0)"), format!("assert(false, '{text}')")]
        {
            let lines = told_everywhere(&raise);
            let is_ordinary = |line: &String| line.starts_with("Script: ") && line.ends_with(text);
            assert!(lines.len() == 4 && lines.iter().all(is_ordinary), "{raise}: {lines:?}");
            let caught = format!("self:emit('ok', (pcall(function() {raise} end)))");
            assert_eq!(told(&caught, 2).0, ["emit ok false"; 2], "{raise}");
        }
    }
}

#[test]
fn what_a_host_function_returns_is_an_ordinary_error_too() {
    let (mut runtime, _) = start(runaway("pcall(fail) fail()"));
    let fail = runtime.lua().create_function(|_, ()| Err::<(), _>(mlua::Error::runtime("stack overflow")));
    runtime.lua().globals().set("fail", fail.unwrap()).unwrap();
    runtime.tick(0.1).unwrap();
    assert_eq!(trace(&mut runtime), ["Script: scripts/s.lua:1: stack overflow"]);
}

#[test]
fn a_native_of_another_runtime_is_an_error_in_every_call() {
    let (other, _) = start(runaway(""));
    let of = |runtime: &Runtime| Native::new(mlua::Value::Table(runtime.lua().create_table().unwrap()));
    let orphan = of(&start(runaway("")).0);
    let (mut runtime, id) = start(runaway(""));
    for native in [of(&other), orphan] {
        let it = || native.clone();
        let results = [
            runtime.set(id, "x", it()),
            runtime.send(id, "x", it()).map(drop),
            runtime.command(id, "x", it()).map(drop),
            runtime.go(id, "a", it()).map(drop),
            runtime.force(id, "a", it()).map(drop),
            runtime.push(id, "a", it()).map(drop),
            runtime.pop(id, it()).map(drop),
            runtime.start(id, it()).map(drop),
            runtime.spawn_with(Spawn::new("g").var("x", it())).map(drop),
            runtime.spawn_with(Spawn::new("g").args(it())).map(drop),
        ];
        assert!(results.iter().all(|result| matches!(result, Err(Error::Value(_)))), "{results:?}");
    }
    assert_eq!(runtime.instance_count(), 1);
    runtime.set(id, "x", of(&runtime)).unwrap();
}
