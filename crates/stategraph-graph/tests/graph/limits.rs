//! Each limit, at it and one past it. Test threads have the 2 MiB stack that must suffice.

use expect_test::{Expect, expect};
use stategraph_graph::{MAX_FILE_BYTES, Value};

use crate::project::{load, summary};

/// The project that `make` gives is clean at `limit`, and has these diagnostics one past it.
#[track_caller]
fn check_project(limit: usize, make: impl Fn(usize) -> Vec<(String, String)>, expected: Expect) {
    assert_eq!(summary(&load(&make(limit))), "");
    expected.assert_eq(&summary(&load(&make(limit + 1))));
}

#[track_caller]
fn check_file(limit: usize, make: impl Fn(usize) -> String, expected: Expect) {
    check_project(limit, |size| vec![("main".into(), make(size))], expected);
}

/// A line for each of `s0`, `s1` and so on.
fn states(numbers: std::ops::Range<usize>, body: &str) -> String {
    numbers.map(|number| format!("\"s{number}\": {body},\n")).collect()
}

fn nested(levels: std::ops::Range<usize>, innermost: &str) -> String {
    let open: String = levels.clone().map(|level| format!("states: Some({{\n\"s{level}\": (")).collect();
    format!("{open}{innermost}{}", ")})".repeat(levels.len()))
}

#[test]
fn file_size() {
    let graph = "(states: {\"a\": ()})//";
    check_file(
        MAX_FILE_BYTES,
        |size| graph.to_owned() + &"x".repeat(size - graph.len()),
        expect![[r#"
        graphs/main.ron:1:1: error: the file is larger than 16 MiB
    "#]],
    );
}

#[test]
fn states_in_one_file() {
    check_file(
        65_000,
        |count| format!("(states: {{{}}})", states(0..count, "()")),
        expect![[r#"
        graphs/main.ron:65001:1: error: the graph has more than 65000 states
    "#]],
    );
}

#[test]
fn states_across_files() {
    let make = |count| {
        let main = format!("(include: \"more\", states: {{{}}})", states(0..40_000, "()"));
        vec![("main".into(), main), ("more".into(), format!("(states: {{{}}})", states(40_000..count, "()")))]
    };
    check_project(
        65_000,
        make,
        expect![[r#"
        graphs/more.ron:25001:1: error: the graph has more than 65000 states
    "#]],
    );
}

#[test]
fn nesting() {
    check_file(
        32,
        |levels| format!("({})", nested(0..levels, "")),
        expect![[r#"
        graphs/main.ron:34:1: error: states nest more than 32 levels deep
    "#]],
    );
}

#[test]
fn nesting_through_a_template() {
    let make = |levels| {
        format!("(templates: {{\"t\": ({})}}, {})", nested(20..levels, ""), nested(0..20, "like: \"t\""))
    };
    check_file(
        32,
        make,
        expect![[r#"
        graphs/main.ron:14:1: error: states nest more than 32 levels deep
    "#]],
    );
}

#[test]
fn the_deepest_value_in_the_deepest_state() {
    let make = |depth: usize| {
        let value = format!("{}1{}", "(x: ".repeat(depth), ")".repeat(depth));
        format!("({})", nested(0..32, &format!("rules: Some([(on: \"x\", args: Some({value}))])")))
    };
    check_file(
        Value::MAX_DEPTH,
        make,
        expect![[r#"
        graphs/main.ron:33:299: error: a value nests more than 64 levels deep
    "#]],
    );
}

#[test]
fn brackets() {
    let make = |depth: usize| {
        format!("(states: {{\"a\": ()}}, data: {}1{})", "Some(".repeat(depth - 1), ")".repeat(depth - 1))
    };
    check_file(
        180,
        make,
        expect![[r#"
        graphs/main.ron:1:926: error: brackets nest more than 180 deep
    "#]],
    );
    for opening in ["(", "[", "{", "(a:", "{\"a\":", "A("] {
        let found = load(&[("main", opening.repeat(100_000))]).diagnostics;
        assert_eq!(
            found.iter().map(|found| &found.message).collect::<Vec<_>>(),
            ["brackets nest more than 180 deep"]
        );
    }
}

#[test]
fn include_chains() {
    let make = |links: usize| {
        let name = |link| if link == 0 { "main".to_owned() } else { format!("f{link}") };
        // Each file names the next twice, which would double the work at every link.
        let file = |link| (name(link), format!("(include: [{0:?}, {0:?}])", name(link + 1)));
        (0..links).map(file).chain([(name(links), "(states: {\"a\": ()})".into())]).collect()
    };
    check_project(
        32,
        make,
        expect![[r#"
        graphs/f32.ron:1:12: error: includes are chained more than 32 deep
        graphs/f32.ron:1:19: error: includes are chained more than 32 deep
    "#]],
    );
}

#[test]
fn like_chains() {
    let make = |links: usize| {
        let chain: String =
            (1..links).map(|link| format!("\"t{link}\": (like: \"t{}\"),\n", link + 1)).collect();
        format!("(states: {{\"a\": (like: \"t1\")}}, templates: {{{chain}\"t{links}\": ()}})")
    };
    check_file(
        32,
        make,
        expect![[r#"
        graphs/main.ron:32:15: error: templates are chained more than 32 deep
    "#]],
    );
}

#[test]
fn expanded_parts() {
    // The graph and its own rules, and 999 states of 1,000 parts each.
    let make = |parts: usize| {
        let (own, template) = ("(),".repeat(parts - 999_001), "(),".repeat(998));
        let states = states(0..999, "(like: \"t\")");
        format!("(rules: [{own}], templates: {{\"t\": (rules: [{template}])}}, states: {{{states}}})")
    };
    check_file(
        1_000_000,
        make,
        expect![[r#"
        graphs/main.ron:999:1: error: the graph has more than 1000000 definitions, rules and timers
    "#]],
    );
}

#[test]
fn expanded_text() {
    // 63 states of 1 MiB each, and the graph's own text.
    let make = |bytes: usize| {
        let (state, own) = ("(like: \"t\")", "(templates: , states: )");
        let template = format!("({})", " ".repeat((1 << 20) - state.len() - 2));
        let padding = " ".repeat(bytes - (63 << 20) - own.len());
        format!("(templates: {{\"t\": {template}}}, states: {{{}}}{padding})", states(0..63, state))
    };
    check_file(
        64 << 20,
        make,
        expect![[r#"
        graphs/main.ron:63:1: error: the graph expands to more than 64 MiB
    "#]],
    );
}

#[test]
fn diagnostics() {
    let count_and_last = |count| {
        let text = format!("(states: {{{}}})", states(0..count, "(rules: [(go: \"s_\")])"));
        let found = summary(&load(&[("main", text)]));
        (found.lines().count(), found.lines().last().unwrap().to_owned())
    };
    assert_eq!(count_and_last(200), (200, "graphs/main.ron:200:23: error: unknown state `s_`".into()));
    assert_eq!(
        count_and_last(201),
        (201, "graphs/main.ron:202:3: error: too many problems in this file: 1 more".into())
    );
}

#[test]
fn an_error_past_the_cap_still_stops_the_load() {
    let text = format!("(tags: [{}], states: {{\"a\": (like: \"t\")}})", "\"Busy\", ".repeat(200));
    let found = load(&[("main", text)]).diagnostics;
    let errors: Vec<_> = found.iter().filter(|found| found.is_error()).map(|found| &found.message).collect();
    assert_eq!(errors, ["too many problems in this file: 1 more"]);
}
