//! A game whose scripts ask its world replays without that world.

use std::io::Write;
use std::sync::Arc;

use parking_lot::Mutex;
use stategraph::mlua::{Lua, Value};
use stategraph::{Caller, Plain, Runtime, Source};
use stategraph_scenario::{Project, Recorder, Recording, RecordingError, Scenario};

const GRAPH: &str = r#"(script: "scout", vars: (x: 0), states: {
    "look": (update: "look", rules: [(on: "odd", call: "odd"), (when: "self.x > 3", go: "rest")]),
    "rest": (enter: "self:emit('sign', 1 / zero() > 0, beep()); self:emit('sign', 1 / zero() > 0)"),
})"#;
const SCRIPT: &str = "local step, start = world.step, world.step(0)
return {
  look = function(self) self.x = self.x + step(1).length self:emit('at', start.length + self.x) beep() end,
  odd = function(self, how) step(how) end,
}";

#[derive(Clone, Default)]
struct Tape(Arc<Mutex<Vec<u8>>>);

impl Write for Tape {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0.lock().write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

fn record() -> Vec<u8> {
    let source = Source::memory([("graphs/scout.ron", GRAPH), ("scripts/scout.lua", SCRIPT)]);
    let (mut runtime, tape) = (Runtime::builder(source).build().unwrap(), Tape::default());
    let step = |calls: &mut u32, _: Caller<'_>, how: i32| {
        *calls += 1;
        assert!(how != -2, "on purpose");
        if how == -1 {
            Err("no ground".into())
        } else {
            Ok(Plain(serde_json::json!({ "length": *calls / 4 })))
        }
    };
    runtime.register_function("world.step", step).unwrap();
    runtime.register_function("beep", |_: &mut u32, _, ()| Ok(())).unwrap();
    let recorder = Recorder::start(&mut runtime, tape.clone()).unwrap();
    let zero = |calls: &mut u32, _: Caller<'_>, ()| {
        *calls += 1;
        Ok(if calls.is_multiple_of(2) { 0.0 } else { -0.0 })
    };
    runtime.register_function("zero", zero).unwrap();
    runtime.lend(&mut 0_u32, |runtime| {
        let ids = [(); 3].map(|()| runtime.spawn("scout").unwrap());
        runtime.write_vars(&ids, &["x"], &[0, 1, -1]).unwrap();
        for how in [serde_json::json!(-1), serde_json::json!(-2), serde_json::json!("far")] {
            runtime.send_to_graph("scout", "odd", how).unwrap();
        }
        (0..3).for_each(|_| runtime.tick(0.1).unwrap());
    });
    runtime.spawn("scout").and(runtime.tick(0.1)).unwrap();
    recorder.finish().unwrap();
    std::mem::take(&mut tape.0.lock())
}

fn replays_and_makes_a_test(bytes: &[u8]) {
    let recording = Recording::from_bytes(bytes).unwrap();
    let replayed = recording.replay().run().unwrap();
    assert_eq!(replayed.difference, None);
    assert!(replayed.outputs > 20, "{replayed}");

    let text = recording.replay().to_scenario("the scout").unwrap();
    for expected in [
        "returns world.step {\"length\":",
        "> 0 @1 error scripts/scout.lua:4: `world.step` failed: no ground",
    ] {
        assert!(text.contains(expected), "{text}");
    }
    assert_eq!(text.matches("returns beep\n").count(), 1, "{text}");
    let [scenario] = &Scenario::parse("scout.scenario", &text).unwrap()[..] else { panic!("{text}") };
    scenario.play(&Project::default()).unwrap();
}

#[test]
fn results_errors_and_panics_are_given_again() {
    replays_and_makes_a_test(&record());
}

#[test]
fn the_frozen_sample_replays() {
    replays_and_makes_a_test(include_bytes!("../recordings/v2-functions.rec"));
}

#[test]
fn a_result_that_is_not_plain_data_ends_the_recording_and_not_the_game() {
    let source =
        Source::memory([("graphs/g.ron", r#"(states: {"a": (enter: "self.kind = type(make())")})"#)]);
    let mut runtime = Runtime::builder(source).build().unwrap();
    let make = |(): &mut (), caller: Caller<'_>, ()| {
        Ok(Value::Function(caller.lua().create_function(|_: &Lua, ()| Ok(()))?))
    };
    runtime.register_function("make", make).unwrap();
    let recorder = Recorder::start(&mut runtime, Tape::default()).unwrap();
    let id = runtime.lend(&mut (), |runtime| runtime.spawn("g")).unwrap();
    assert_eq!(runtime.instance(id).unwrap().get::<String>("kind").unwrap(), "function");
    assert!(matches!(recorder.finish(), Err(RecordingError::Unrecordable(_))));
}
