//! Damaged files get diagnostics, never a panic. `MUTATIONS=1000000` runs it for longer.

use fastrand::Rng;
use stategraph_graph::{Diagnostic, Graph, Shape, StateIx};

use crate::fields::EVERYTHING;
use crate::project::{load, render};

const MAIN: &str = r#"(include: ["base"], templates: {"timed": (like: "deep"), "deep": (data: (a: 1))},
    states: {"walk": (states: {"ground": (tags: ["atomic"])}), "list": (replace: true, like: "timed")})"#;

const SCRAPS: &[&str] = &[
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    ",",
    ":",
    "\"",
    "'",
    "\\",
    "\\x",
    "\\u{",
    "/*",
    "*/",
    "//",
    "/",
    "\n",
    "\r",
    " ",
    "#",
    "#!",
    "r#",
    "r\"",
    "b'",
    "b",
    "..",
    "-",
    "1e999",
    "0x",
    "inff32",
    "NaN",
    "None",
    "Some",
    "Some(",
    "true",
    "é",
    "“",
    "”",
    "，",
    "：",
    "\u{A0}",
    "\u{2028}",
    "\0",
    "\"walk\"",
    "\"main\"",
    "like: \"deep\",",
    "replace: true,",
    "parallel: true,",
    "final: true,",
    "include: \"main\",",
    "states: {\"idle\": ()},",
    "initial: \"list\",",
];

fn mutate(text: &str, rng: &mut Rng) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    for _ in 0..rng.usize(0..3) {
        let mut at = rng.usize(..=bytes.len());
        // Just inside a bracket, an edit more often leaves a file that parses.
        if rng.bool() {
            at = bytes[..at].iter().rposition(|&byte| byte == b'(').map_or(at, |bracket| bracket + 1);
        }
        let end = (at + rng.usize(..12)).min(bytes.len());
        match rng.u8(..8) {
            0 => bytes.truncate(at),
            1 => bytes.insert(at, rng.u8(..)),
            2 => drop(bytes.drain(at..end)),
            _ => drop(bytes.splice(at..at, SCRAPS[rng.usize(..SCRAPS.len())].bytes())),
        }
    }
    bytes
}

fn assert_is_a_tree(graph: &Graph) {
    for (ix, state) in (0..).map(StateIx).zip(&graph.states) {
        assert!(ix == StateIx::ROOT || graph.find(&state.name) == Some(ix));
        assert!(graph.children(ix).all(|child| graph[child].parent == Some(ix)));
        assert_eq!(state.shape == Shape::Leaf, state.end == ix.next());
        assert!(state.initial.is_none_or(|initial| initial != ix && graph.contains(ix, initial)));
    }
}

#[test]
fn damaged_files_never_panic() {
    let rounds = std::env::var("MUTATIONS").map_or(3000, |count| count.parse().unwrap());
    let mut clean = 0;
    for seed in 0..rounds {
        let mut rng = Rng::with_seed(seed);
        let files = [("main", mutate(MAIN, &mut rng)), ("base", mutate(EVERYTHING, &mut rng))];
        let compiled = load(&files);
        assert!(!render(&compiled).is_empty(), "seed {seed}");
        compiled.graph.iter().for_each(assert_is_a_tree);
        clean += u64::from(!compiled.diagnostics.iter().any(Diagnostic::is_error));
    }
    assert!((rounds / 20..rounds / 2).contains(&clean), "{clean} of {rounds} loaded");
}
