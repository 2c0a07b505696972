//! What loads, but probably not as meant.

use expect_test::{Expect, expect};

use crate::project::{check, load, summary};

#[track_caller]
fn check_summary(text: &str, expected: Expect) {
    expected.assert_eq(&summary(&load(&[("main", text)])));
}

#[test]
fn warnings_do_not_stop_a_load() {
    check(
        r#"(states: {
    "a": (tags: ["Busy"], rules: [
        (on: "hit.*", emit: "x"),
        (on: "hit.fire", emit: "y"),
    ]),
    "b": (),
})"#,
        expect![[r#"
            warning: the tag `Busy` is not the built-in `busy`
             --> graphs/main.ron:2:18
              |
            2 |     "a": (tags: ["Busy"], rules: [
              |                  ^^^^^^
              = help: did you mean `busy`? Only that spelling and letter case has an effect

            warning: this rule can never run: an earlier one hides it
             --> graphs/main.ron:4:9
              |
            4 |         (on: "hit.fire", emit: "y"),
              |         ^^^^^^^^^^^^^^^^^^^^^^^^^^^
            note: this rule takes the event first
             --> graphs/main.ron:3:9
              |
            3 |         (on: "hit.*", emit: "x"),
              |         ^^^^^^^^^^^^^^^^^^^^^^^^
              = help: the first enabled rule takes an event; put this one first, or give the other a guard

            warning: nothing leads to the state `b`
             --> graphs/main.ron:6:5
              |
            6 |     "b": (),
              |     ^^^
              = help: lead to it or remove it; if only the host goes there, name it in a `data` or `vars`

            main
              a tags=Busy
                - rule on=hit.* emit=x
                - rule on=hit.fire emit=y
              b
        "#]],
    );
}

#[test]
fn near_misses_of_built_in_tags() {
    let tags =
        r#""no_move", "atomc", "bsuy", "NoRotate", "cant_move", "busy", "bush", "buy", "remove", "moving""#;
    check_summary(
        &format!("(states: {{\"a\": (tags: [{tags}])}})"),
        expect![[r#"
        graphs/main.ron:1:24: warning: the tag `no_move` is not the built-in `nomove`
        graphs/main.ron:1:35: warning: the tag `atomc` is not the built-in `atomic`
        graphs/main.ron:1:44: warning: the tag `bsuy` is not the built-in `busy`
        graphs/main.ron:1:52: warning: the tag `NoRotate` is not the built-in `norotate`
        graphs/main.ron:1:64: warning: the tag `cant_move` is not the built-in `nomove`
    "#]],
    );
}

#[test]
fn unreachable_states() {
    check_summary(
        r#"(vars: {"next": ["by_var"]}, states: {
    "start": (data: {"by_key": 1}, rules: [(on: "x", go: "deep", args: "by_args"), (on: "y", push: "popper")]),
    "by_var": (), "by_key": (), "by_args": (), "scripted": (),
    "outer": (states: {"lost_first": (), "deep": ()}),
    "menu": (parallel: true, states: {"left": (states: {"by_pop": (), "popper": (rules: [(pop: true)])}), "right": ()}),
    "lost_parent": (states: {"child": (rules: [(go: "lost_too")])}),
    "lost_too": (rules: [(on: "x", go: "lost_parent")]),
})"#,
        expect![[r#"
            graphs/main.ron:4:24: warning: nothing leads to the state `lost_first`
            graphs/main.ron:6:5: warning: nothing leads to the state `lost_parent`
            graphs/main.ron:7:5: warning: nothing leads to the state `lost_too`
        "#]],
    );
}

/// Whether the last of these rules is reported, in a leaf and in a parent of an atomic state.
fn is_hidden(rules: &str) -> [bool; 2] {
    ["", r#"states: {"s_in": (states: {"s_atomic": (tags: "atomic")})}"#].map(|children| {
        let others = r#""s1": (), "s2": (), "s_gated": (can_enter: "ok"), "s_once": (restart: false)"#;
        let found = summary(&load(&[(
            "main",
            format!("(states: {{\"s\": (rules: [{rules}], {children}), {others}}})"),
        )]));
        assert!(
            found.is_empty() || found.ends_with("an earlier one hides it\n") && found.lines().count() == 1,
            "{found}"
        );
        !found.is_empty()
    })
}

#[test]
fn rules_that_can_never_run() {
    for rules in [
        r#"(on: "*"), (on: "a.*")"#,
        r#"(on: "a.*"), (on: "a")"#,
        r#"(on: "a"), (on: "b"), (on: ["a", "b"])"#,
        r#"(on: "a", with: "t", while_busy: true), (on: "a", with: ["t", "u"], when: "x")"#,
        r#"(on: "a", go: "s1"), (on: "a", go: "s2")"#,
        r#"(on: "a", go: "s1", force: true), (on: "a")"#,
        r#"(on: "a", go: "s_gated"), (on: "a", go: "s_gated")"#,
    ] {
        assert_eq!(is_hidden(rules), [true, true], "{rules}");
    }
}

#[test]
fn rules_that_run_only_when_atomic_refuses() {
    for later in [r#"(on: "a")"#, r#"(on: "a", go: "s1", force: true)"#] {
        assert_eq!(is_hidden(&format!(r#"(on: "a", go: "s1"), {later}"#)), [true, false], "{later}");
    }
}

#[test]
fn rules_that_can_run() {
    for rules in [
        r#"(on: "a"), (on: "a.*")"#,
        r#"(on: "a.*"), (on: "ab")"#,
        r#"(on: "a"), (on: ["a", "b"])"#,
        r#"(on: "a", when: "x"), (on: "a")"#,
        r#"(on: "a", without: "t"), (on: "a")"#,
        r#"(on: "a"), (on: "a", while_busy: true)"#,
        r#"(on: "a", go: "s_gated"), (on: "a")"#,
        r#"(on: "a", go: "s_once"), (on: "a")"#,
        r#"(on: "a", push: "s1"), (on: "a")"#,
    ] {
        assert_eq!(is_hidden(rules), [false, false], "{rules}");
    }
}

#[test]
fn overriding_a_templates_rule_is_silent() {
    check_summary(
        r#"(templates: {"t": (rules: [(on: "a")])}, states: {"s": (like: "t", rules: [(on: "a")])})"#,
        expect![""],
    );
}
