//! Any bytes as a graph file: it is checked, reloaded under a live instance, played and saved.

#![no_main]

use std::time::Duration;

use stategraph::{Runtime, Source};

const BEFORE: &str =
    r#"(states: {"idle": (timers: [(after: 1, push: "walk")]), "walk": (states: {"a": (), "b": ()})})"#;
/// Has every handler that a graph could name.
const SCRIPT: &str = "return setmetatable({}, { __index = function() return function() end end })";

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let scripts = ["s", "actor", "boss", "camera", "character", "mover"]
        .map(|name| (format!("scripts/{name}.lua"), SCRIPT));
    let source = Source::memory(scripts.into_iter().chain([("graphs/g.ron".to_owned(), BEFORE)]));
    let builder =
        Runtime::builder(source).time_budget(Some(Duration::from_millis(50))).memory_budget(Some(1 << 26));
    let mut runtime = builder.build().unwrap();
    let id = runtime.spawn("g").unwrap();
    runtime.tick(1.0).unwrap();

    runtime.set_file("graphs/g.ron", bytes).unwrap();
    runtime.check().iter().for_each(|diagnostic| drop(diagnostic.to_string()));
    for state in runtime.describe("g").unwrap().states.iter().skip(1).take(6) {
        runtime.push(id, &state.name, ()).unwrap();
        runtime.command(id, "hit", 1).unwrap();
        runtime.tick(0.3).unwrap();
    }
    if let Ok(save) = runtime.save() {
        runtime.restore(&save).unwrap();
    }
    runtime.despawn(id).unwrap();
});
