//! Reads pictures back, and checks where things lie.

use roxmltree::{Document, Node};
use stategraph::Runtime;
use stategraph::describe::GraphInfo;
use unicode_width::UnicodeWidthStr;

use crate::{describe, generate};

/// Left, top, right and bottom.
type Bounds = [f64; 4];

/// Coordinates are rounded at each level.
const SLACK: f64 = 1.0;

fn has_class(node: Node<'_, '_>, class: &str) -> bool {
    node.attribute("class").is_some_and(|classes| classes.split(' ').any(|it| it == class))
}

fn numbers(text: &str) -> Vec<f64> {
    text.split(|c: char| !c.is_ascii_digit() && c != '-').filter_map(|it| it.parse().ok()).collect()
}

fn origin(node: Node<'_, '_>) -> [f64; 2] {
    let shifts = node.ancestors().filter_map(|it| it.attribute("transform")).map(numbers);
    shifts.fold([0.0; 2], |[x, y], by| [x + by[0], y + by[1]])
}

fn bounds(node: Node<'_, '_>) -> Bounds {
    let number = |name| node.attribute(name).map_or(0.0, |it| it.parse::<f64>().unwrap());
    let (x, y) = (origin(node)[0] + number("x"), origin(node)[1] + number("y"));
    if !node.has_tag_name("text") {
        return [x, y, x + number("width"), y + number("height")];
    }
    let size = if has_class(node.parent().unwrap(), "name") { 14.0 } else { 11.0 };
    [x, y - size, x + node.text().unwrap().width() as f64 * size * 0.602, y + size * 0.25]
}

fn holds(outer: Bounds, inner: Bounds) -> bool {
    (0..2).all(|axis| outer[axis] - SLACK <= inner[axis] && inner[axis + 2] <= outer[axis + 2] + SLACK)
}

fn overlap(a: Bounds, b: Bounds) -> bool {
    (0..2).all(|axis| a[axis] + SLACK < b[axis + 2] && b[axis] + SLACK < a[axis + 2])
}

/// Checks that everything lies inside its own box and clear of all else there, that no arrow turns
/// inside a box, and that every state and every move is shown once.
fn check(graph: &GraphInfo) {
    let picture = stategraph_view::svg(graph);
    let document = Document::parse(&picture).unwrap();
    let is_box = |node: &Node<'_, '_>| node.first_element_child().is_some_and(|it| it.has_tag_name("rect"));
    let frame = |node: Node<'_, '_>| bounds(node.first_element_child().unwrap());
    for owner in document.descendants().filter(is_box) {
        let owned =
            owner.descendants().skip(1).filter(|it| it.ancestors().skip(1).find(is_box) == Some(owner));
        let (mut seen, mut turns) = (Vec::new(), Vec::new());
        for node in owned {
            if has_class(node, "line") {
                let ([x, y], path) = (origin(node), numbers(node.attribute("d").unwrap()));
                turns.extend(path.chunks(2).map(|it| [it[0] + x, it[1] + y, it[0] + x, it[1] + y]));
            } else if is_box(&node) || node.has_tag_name("text") {
                let own = if is_box(&node) { frame(node) } else { bounds(node) };
                assert!(holds(frame(owner), own), "{}: {node:?} sticks out", graph.name);
                let clash = seen.iter().find(|(_, other)| overlap(own, *other));
                assert!(clash.is_none(), "{}: {node:?} overlaps {clash:?}", graph.name);
                seen.push((node, own));
            }
        }
        for turn in turns {
            assert!(holds(frame(owner), turn), "{}: an arrow leaves {owner:?}", graph.name);
            let crossed = seen.iter().find(|(node, own)| has_class(*node, "state") && overlap(*own, turn));
            assert!(crossed.is_none(), "{}: an arrow crosses {crossed:?}", graph.name);
        }
    }
    let count = |name| document.descendants().filter(|it| it.has_attribute(name)).count();
    assert_eq!(count("data-state"), graph.states.len());
    let links =
        document.descendants().filter(|it| it.has_attribute("data-to") && !has_class(*it, "scripted"));
    let moves = graph.states.iter().flat_map(|state| &state.rules).filter(|rule| rule.movement.is_some());
    assert_eq!(links.count(), moves.map(|rule| rule.pick.len().max(1)).sum::<usize>());
}

#[test]
fn the_examples_are_tidy() {
    let mut runtime = Runtime::builder(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).build().unwrap();
    let names = runtime.graph_names();
    assert!(!names.is_empty());
    for name in names {
        runtime.load(&name).unwrap_or_else(|error| panic!("{error}"));
        check(&runtime.describe(&name).unwrap());
    }
}

#[test]
fn four_hundred_states_are_tidy() {
    for group in [1, 20] {
        check(&describe(&generate::graph(400, group, 1), ""));
    }
}

#[test]
fn small_tangles_are_tidy_and_draw_the_same_each_time() {
    for seed in 0..24 {
        let graph = describe(&generate::graph(2 + seed, 1 + seed % 9, seed as u64), "");
        check(&graph);
        assert_eq!(stategraph_view::svg(&graph), stategraph_view::svg(&graph));
    }
}

#[test]
fn long_and_wide_text_fits() {
    let (long, wide) = ("x".repeat(300), "攻撃の準備".repeat(20));
    let text = format!(
        r#"(initial: "{wide}", states: {{
            "{long}": (tags: ["{wide}", "🔥"], rules: [(on: "{wide}", go: "{wide}"), (on: "{long}", emit: "{wide}")]),
            "both": (parallel: true, states: {{ " ": (), "outer": (history: Deep, states: {{ "{wide}": (final: true) }}) }}),
        }})"#
    );
    check(&describe(&text, ""));
}

#[test]
fn four_arrows_between_two_states_are_tidy() {
    let graph = r#"(script: "g", states: {
        "a": (update: "to_b", rules: [(on: "x", go: "b")]),
        "b": (update: "to_a", rules: [(on: "x", go: "a")]),
    })"#;
    let script = "local M = {}\nfunction M.to_a(self) self:go('a') end\nfunction M.to_b(self) self:go('b') end\nreturn M";
    check(&describe(graph, script));
}
