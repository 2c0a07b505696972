//! Any bytes as the input of `stategraph run`, and as a scenario file.

#![no_main]

use std::ops::ControlFlow;

use stategraph::{Runtime, Source};
use stategraph_scenario::{Scenario, Session};

const GRAPH: &str = r#"(buffer: 1, vars: {"hp": 3}, rules: [(when: "self.hp <= 0", go: "end"), (on: "*", emit: "heard")], states: {
    "a": (rules: [(on: "x", push: "b")], timers: [(after: "self.hp", go: "b")]),
    "b": (tags: ["busy", "atomic"], parallel: true, states: {"c": (), "d": ()}, timers: [(frames: 2, pop: true)]),
    "end": (final: true),
})"#;
/// `tick 99999999` is slow because it was asked to be.
const MAX_REPORTS: u32 = 300;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    drop(Scenario::parse("fuzz.scenario", &String::from_utf8_lossy(bytes)));

    let mut runtime = Runtime::builder(Source::memory([("graphs/g.ron", GRAPH)])).build().unwrap();
    runtime.spawn("g").unwrap();
    let mut session = Session::new(runtime, 60.0).saving_in_memory();
    for line in bytes.split(|&byte| byte == b'\n') {
        let mut reports = 0;
        let _ = session.line(line, &mut |_| {
            reports += 1;
            if reports < MAX_REPORTS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
    }
});
