//! Parts that are sound alone, but make no graph together.

use expect_test::expect;

use crate::project::{check, check_each, check_files};

#[test]
fn contradictions() {
    check(
        r#"(states: {"a": (
    tags: ["nomove", "canmove"],
    rules: [
        (on: "x", pop: true, go: "a"),
        (on: "y", force: true, reenter: true, history: Deep),
        (on: "z", with: ["t"], without: ["t"]),
    ],
)})"#,
        expect![[r#"
            error: the tags `canmove` and `nomove` contradict each other
             --> graphs/main.ron:2:22
              |
            2 |     tags: ["nomove", "canmove"],
              |                      ^^^^^^^^^
            note: the other is here
             --> graphs/main.ron:2:12
              |
            2 |     tags: ["nomove", "canmove"],
              |            ^^^^^^^^
              = help: keep one; `canmove` is for a state inside one that says `nomove`

            error: `pop` and `go` are two moves
             --> graphs/main.ron:4:30
              |
            4 |         (on: "x", pop: true, go: "a"),
              |                              ^^
            note: the first is here
             --> graphs/main.ron:4:19
              |
            4 |         (on: "x", pop: true, go: "a"),
              |                   ^^^
              = help: a rule or timer makes at most one move; keep one

            error: `force` means nothing without a move
             --> graphs/main.ron:5:19
              |
            5 |         (on: "y", force: true, reenter: true, history: Deep),
              |                   ^^^^^
              = help: add `go`, `push` or `pop`; a move that a handler asks for takes its own options

            error: `reenter` means nothing without a move
             --> graphs/main.ron:5:32
              |
            5 |         (on: "y", force: true, reenter: true, history: Deep),
              |                                ^^^^^^^
              = help: add `go`, `push` or `pop`; a move that a handler asks for takes its own options

            error: `history` means nothing without a move
             --> graphs/main.ron:5:47
              |
            5 |         (on: "y", force: true, reenter: true, history: Deep),
              |                                               ^^^^^^^
              = help: add `go`, `push` or `pop`; a move that a handler asks for takes its own options

            error: the tag `t` is in both `with` and `without`
             --> graphs/main.ron:6:42
              |
            6 |         (on: "z", with: ["t"], without: ["t"]),
              |                                          ^^^
            note: it is required here
             --> graphs/main.ron:6:26
              |
            6 |         (on: "z", with: ["t"], without: ["t"]),
              |                          ^^^
              = help: this guard can never hold; remove one
        "#]],
    );
}

#[test]
fn structure() {
    check(
        r#"(states: {
    "a": (parallel: true, initial: "a", history: Deep, was: "old"),
    "b": (final: true, initial: "a", states: {"b1": (was: "old")}),
    "c": (parallel: true, initial: "c1", states: {"c1": (final: true, parallel: true)}),
})"#,
        expect![[r#"
            error: `parallel` needs children, and `a` has none
             --> graphs/main.ron:2:21
              |
            2 |     "a": (parallel: true, initial: "a", history: Deep, was: "old"),
              |                     ^^^^
              = help: give it `states`, or remove `parallel`

            error: `initial` needs children, and `a` has none
             --> graphs/main.ron:2:36
              |
            2 |     "a": (parallel: true, initial: "a", history: Deep, was: "old"),
              |                                    ^^^
              = help: give it `states`, or remove `initial`

            error: `history` needs children, and `a` has none
             --> graphs/main.ron:2:50
              |
            2 |     "a": (parallel: true, initial: "a", history: Deep, was: "old"),
              |                                                  ^^^^
              = help: give it `states`, or remove `history`

            error: the final state `b` cannot have children
             --> graphs/main.ron:3:18
              |
            3 |     "b": (final: true, initial: "a", states: {"b1": (was: "old")}),
              |                  ^^^^
              = help: put `final: true` on a state that has no children

            error: the initial state `a` is not inside `b`
             --> graphs/main.ron:3:33
              |
            3 |     "b": (final: true, initial: "a", states: {"b1": (was: "old")}),
              |                                 ^^^
            note: that state is here
             --> graphs/main.ron:2:5
              |
            2 |     "a": (parallel: true, initial: "a", history: Deep, was: "old"),
              |     ^^^
              = help: name one of its children, or a state inside one

            error: two states say that they were `old`
             --> graphs/main.ron:3:59
              |
            3 |     "b": (final: true, initial: "a", states: {"b1": (was: "old")}),
              |                                                           ^^^^^
            note: `a` says so here
             --> graphs/main.ron:2:61
              |
            2 |     "a": (parallel: true, initial: "a", history: Deep, was: "old"),
              |                                                             ^^^^^
              = help: an instance in that state can go to only one of them; remove one `was`

            error: the initial state `c1` is a region of the parallel state `c`
             --> graphs/main.ron:4:36
              |
            4 |     "c": (parallel: true, initial: "c1", states: {"c1": (final: true, parallel: true)}),
              |                                    ^^^^
            note: that state is here
             --> graphs/main.ron:4:51
              |
            4 |     "c": (parallel: true, initial: "c1", states: {"c1": (final: true, parallel: true)}),
              |                                                   ^^^^
              = help: all regions start together; remove `initial`, or name a state inside a region

            error: the final state `c1` cannot be parallel
             --> graphs/main.ron:4:65
              |
            4 |     "c": (parallel: true, initial: "c1", states: {"c1": (final: true, parallel: true)}),
              |                                                                 ^^^^
              = help: put `final: true` on a state that has no children
        "#]],
    );
}

#[test]
fn no_graph() {
    check_each(
        &["()", "[]", "(states: [1])", "(partial: true)"],
        expect![[r#"
        error: the graph `main` has no states
         --> graphs/main.ron:1:1
          |
        1 | ()
          | ^
          = help: add `states: {"idle": ()}`, or `partial: true` if it is only for including
        ----
        error: expected a graph, found a list
         --> graphs/main.ron:1:1
          |
        1 | []
          | ^^
          = help: a graph is its fields in parentheses, such as `(states: {"idle": ()})`
        ----
        error: expected a map of states, found a list
         --> graphs/main.ron:1:10
          |
        1 | (states: [1])
          |          ^^^
          = help: write names and values in braces, such as `{"idle": (), "walk": ()}`
        ----
        error: `main` is partial, so it can only be included
         --> graphs/main.ron:1:11
          |
        1 | (partial: true)
          |           ^^^^
          = help: use a graph that includes it, or remove `partial: true`
    "#]],
    );
    check_files(
        &[("Main", "()")],
        expect![[r#"
        error: unknown graph `main`
         --> graphs/main.ron:1:1
          = help: did you mean `Main`? Only the letter case differs, and names are case-sensitive
    "#]],
    );
}
