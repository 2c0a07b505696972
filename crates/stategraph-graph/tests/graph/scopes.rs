//! Names of their own.

use expect_test::expect;

use crate::project::{check, check_each, check_files};

#[test]
fn a_scope_template_is_used_twice() {
    check(
        r#"(
    templates: {"volley": (scope: true, data: {"n": 1, 2: "two"}, initial: "aim", rules: [(on: "done.shots", go: "think")], states: {
        "shots": (scope: true, data: {"n": 3}, states: {"one": (rules: [(on: "x", go: "aim"), (on: "y", go: "far/aim")])}),
        "aim": (data: {"own": true}, was: "ready", rules: [(on: "x", go: "shots")]),
    })},
    states: {"think": (rules: [(on: "x", go: "near")]), "near": (like: "volley", data: {"n": 2}), "far": (like: "volley")},
)"#,
        expect![[r#"
            main
              think
                - rule on=x go=near
              near initial=near/aim data={"n":2,2:"two"} scope
                - rule on=done.near/shots go=think
                near/shots data={"n":3,2:"two"} scope
                  near/shots/one data={"n":3,2:"two"}
                    - rule on=x go=near/aim
                    - rule on=y go=far/aim
                near/aim data={"own":true,"n":2,2:"two"} was=ready
                  - rule on=x go=near/shots
              far initial=far/aim data={"n":1,2:"two"} scope
                - rule on=done.far/shots go=think
                far/shots data={"n":3,2:"two"} scope
                  far/shots/one data={"n":3,2:"two"}
                    - rule on=x go=far/aim
                    - rule on=y go=far/aim
                far/aim data={"own":true,"n":1,2:"two"} was=ready
                  - rule on=x go=far/shots
        "#]],
    );
}

#[test]
fn scope_in_any_layer_holds_and_states_join_within_it() {
    check_files(
        &[
            (
                "main",
                r#"(include: "base", parallel: true, states: {
    "left": (states: {"idle": (tags: "own")}),
    "right": (scope: true, states: {"idle": ()}),
})"#,
            ),
            (
                "base",
                r#"(partial: true, states: {
    "left": (scope: true, states: {"deep": (states: {"idle": (tags: "low")})}),
    "right": (states: {"idle": (tags: "right")}),
})"#,
            ),
        ],
        expect![[r#"
            main parallel
              left scope
                left/deep
                  left/idle tags=own,low
              right scope
                right/idle tags=right
        "#]],
    );
}

#[test]
fn names_that_hide_repeat_or_are_out_of_reach() {
    check_each(
        &[
            r#"(states: {"a": (scope: true, states: {"idle": ()}), "idle": ()})"#,
            r#"(states: {"idle": (), "a": (scope: true, states: {"idle": ()})})"#,
            r#"(states: {"a": (scope: true, states: {"b": (states: {"c": ()}), "c": ()})})"#,
            r#"(states: {"a/b": (), "a": (scope: true, states: {"b": ()})})"#,
            r#"(rules: [(on: "x", go: "aim")], states: {"a": (scope: true, rules: [(on: "x", go: "aime")], states: {"aim": ()})})"#,
        ],
        expect![[r#"
            error: `a/idle` would hide the state `idle`
             --> graphs/main.ron:1:39
              |
            1 | (states: {"a": (scope: true, states: {"idle": ()}), "idle": ()})
              |                                       ^^^^^^
            note: the other is here
             --> graphs/main.ron:1:53
              |
            1 | (states: {"a": (scope: true, states: {"idle": ()}), "idle": ()})
              |                                                     ^^^^^^
              = help: a state in a scope cannot have the name of one around that scope; rename one
            ----
            error: `a/idle` would hide the state `idle`
             --> graphs/main.ron:1:51
              |
            1 | (states: {"idle": (), "a": (scope: true, states: {"idle": ()})})
              |                                                   ^^^^^^
            note: the other is here
             --> graphs/main.ron:1:11
              |
            1 | (states: {"idle": (), "a": (scope: true, states: {"idle": ()})})
              |           ^^^^^^
              = help: a state in a scope cannot have the name of one around that scope; rename one
            ----
            error: two states are named `c`
             --> graphs/main.ron:1:65
              |
            1 | (states: {"a": (scope: true, states: {"b": (states: {"c": ()}), "c": ()})})
              |                                                                 ^^^
            note: the first is here
             --> graphs/main.ron:1:54
              |
            1 | (states: {"a": (scope: true, states: {"b": (states: {"c": ()}), "c": ()})})
              |                                                      ^^^
              = help: a state's name is unique in its graph, or in its scope; rename one
            ----
            error: two states are named `a/b`
             --> graphs/main.ron:1:50
              |
            1 | (states: {"a/b": (), "a": (scope: true, states: {"b": ()})})
              |                                                  ^^^
            note: the first is here
             --> graphs/main.ron:1:11
              |
            1 | (states: {"a/b": (), "a": (scope: true, states: {"b": ()})})
              |           ^^^^^
              = help: a state in a scope has the scope's name and a `/` before its own; rename one
            ----
            error: unknown state `aim`
             --> graphs/main.ron:1:24
              |
            1 | (rules: [(on: "x", go: "aim")], states: {"a": (scope: true, rules: [(on: "x", go: "aime")], states: {"aim": ()})})
              |                        ^^^^^
              = help: it is in a scope; from here, write its full name `a/aim`

            error: unknown state `aime`
             --> graphs/main.ron:1:83
              |
            1 | (rules: [(on: "x", go: "aim")], states: {"a": (scope: true, rules: [(on: "x", go: "aime")], states: {"aim": ()})})
              |                                                                                   ^^^^^^
              = help: did you mean `aim`?
        "#]],
    );
}
