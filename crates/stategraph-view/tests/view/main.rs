//! Drawings and the inspector, through their public functions.

mod formats;
mod generate;
#[cfg(feature = "inspector")]
mod inspector;
mod layout;

use stategraph::describe::GraphInfo;
use stategraph::{Runtime, Source};

/// A runtime that has loaded the graph `g`, whose module is `g` too.
fn runtime(graph: &str, script: &str) -> Runtime {
    let files = [("graphs/g.ron", graph), ("scripts/g.lua", script)];
    let mut runtime = Runtime::builder(Source::memory(files)).build().unwrap();
    runtime.load("g").unwrap_or_else(|error| panic!("{error}"));
    runtime
}

fn describe(graph: &str, script: &str) -> GraphInfo {
    runtime(graph, script).describe("g").unwrap()
}
