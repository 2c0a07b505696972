//! Several templates, inherited handlers, and parts that go by name.

use expect_test::expect;

use crate::project::{check, check_each, check_files};

#[test]
fn a_later_template_is_above_and_dots_take_in_the_lower_handlers() {
    check(
        r#"(
    script: "m",
    templates: {"a": (enter: "a", exit: "a", data: {"x": 1, "y": 1}), "b": (enter: ["b1", "...", "b2"], exit: "b", data: {"x": 2})},
    states: {"s": (like: ["a", "b"], enter: ["...", "self.n = 1"], exit: ["own", "..."], update: ["..."])},
)"#,
        expect![[r#"
            main scripts=m
              s data={"x":2,"y":1} enter=m:b1,m:a,m:b2,m@s{self.n = 1} exit=m:own,m:b
        "#]],
    );
}

#[test]
fn names_replace_and_drop_leaves_out() {
    check_files(
        &[
            (
                "main",
                r#"(include: "base", transition: ["...", "m.own"], states: {
    "s": (drop: ["flinch", "box"], timers: [(name: "end", after: 2)], rules: [(on: "hit", emit: "shrug")]),
})"#,
            ),
            (
                "base",
                r#"(partial: true, transition: "m.low", states: {"s": (
    rules: [(name: "flinch", on: "hit", emit: "ouch"), (on: "hit", emit: "kept"), (name: "flinch", when: "self.x")],
    timers: [(name: "end", after: 1), (after: 3)],
    spans: [(name: "box", frames: (1, 2))],
)})"#,
            ),
        ],
        expect![[r#"
            main transition=m:low,m:own
              s
                - rule on=hit emit=shrug
                - rule on=hit emit=kept
                - timer first=2 name=end
                - timer first=3
        "#]],
    );
}

#[test]
fn mistakes() {
    check_each(
        &[
            r#"(templates: {"t": (timers: [(name: "end", after: 1)])}, states: {"s": (like: ["t", "tt"], drop: "ned")})"#,
            r#"(states: {"s": (enter: ["...", "..."], task: "...", rules: [(on: "x", call: "...")])})"#,
        ],
        expect![[r#"
            error: unknown template `tt`
             --> graphs/main.ron:1:84
              |
            1 | (templates: {"t": (timers: [(name: "end", after: 1)])}, states: {"s": (like: ["t", "tt"], drop: "ned")})
              |                                                                                    ^^^^
              = help: did you mean `t`?

            error: unknown rule, timer or span `ned`
             --> graphs/main.ron:1:97
              |
            1 | (templates: {"t": (timers: [(name: "end", after: 1)])}, states: {"s": (like: ["t", "tt"], drop: "ned")})
              |                                                                                                 ^^^^^
              = help: did you mean `end`?
            ----
            error: `"..."` is written twice in this list
             --> graphs/main.ron:1:32
              |
            1 | (states: {"s": (enter: ["...", "..."], task: "...", rules: [(on: "x", call: "...")])})
              |                                ^^^^^
              = help: remove one

            error: `"..."` has no lower layers to stand for here
             --> graphs/main.ron:1:46
              |
            1 | (states: {"s": (enter: ["...", "..."], task: "...", rules: [(on: "x", call: "...")])})
              |                                              ^^^^^
              = help: it works in the lists of a state or the graph, such as `enter`; name the handlers here

            error: `"..."` has no lower layers to stand for here
             --> graphs/main.ron:1:77
              |
            1 | (states: {"s": (enter: ["...", "..."], task: "...", rules: [(on: "x", call: "...")])})
              |                                                                             ^^^^^
              = help: it works in the lists of a state or the graph, such as `enter`; name the handlers here
        "#]],
    );
}
