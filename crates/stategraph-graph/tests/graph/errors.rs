//! Mistakes within one file that parses.

use expect_test::expect;

use crate::project::{check, check_each, check_files};

#[test]
fn fields() {
    check(
        r#"(
    intial: "a",
    final: true,
    states: {
        "a": Stat(vars: {}, tags: [], tags: []),
        "b": (rules: [(after: 1)], timers: [(afer: 1, force: true), (zzz: 1)]),
    },
)"#,
        expect![[r#"
            error: unknown field `intial`
             --> graphs/main.ron:2:5
              |
            2 |     intial: "a",
              |     ^^^^^^
              = help: did you mean `initial`?

            error: a graph has no field `final`
             --> graphs/main.ron:3:5
              |
            3 |     final: true,
              |     ^^^^^
              = help: it belongs to a state: move it into one, or remove it

            error: expected `State`, found `Stat`
             --> graphs/main.ron:5:14
              |
            5 |         "a": Stat(vars: {}, tags: [], tags: []),
              |              ^^^^
              = help: write `State(...)`, or only `(...)`

            error: a state has no field `vars`
             --> graphs/main.ron:5:19
              |
            5 |         "a": Stat(vars: {}, tags: [], tags: []),
              |                   ^^^^
              = help: it belongs to the graph: move it to the top level

            error: the field `tags` is written twice
             --> graphs/main.ron:5:39
              |
            5 |         "a": Stat(vars: {}, tags: [], tags: []),
              |                                       ^^^^
            note: it is first written here
             --> graphs/main.ron:5:29
              |
            5 |         "a": Stat(vars: {}, tags: [], tags: []),
              |                             ^^^^
              = help: remove or rename one of them

            error: a rule has no field `after`
             --> graphs/main.ron:6:24
              |
            6 |         "b": (rules: [(after: 1)], timers: [(afer: 1, force: true), (zzz: 1)]),
              |                        ^^^^^
              = help: it belongs to a timer: move this into `timers`

            error: unknown field `afer`
             --> graphs/main.ron:6:46
              |
            6 |         "b": (rules: [(after: 1)], timers: [(afer: 1, force: true), (zzz: 1)]),
              |                                              ^^^^
              = help: did you mean `after`?

            error: unknown field `zzz`
             --> graphs/main.ron:6:70
              |
            6 |         "b": (rules: [(after: 1)], timers: [(afer: 1, force: true), (zzz: 1)]),
              |                                                                      ^^^
              = help: the fields of a timer are after, every, frames, when, with, without, untag, tag, call, emit, send, go, push, pop, args, force, while_busy, reenter, history
        "#]],
    );
}

#[test]
fn a_misspelt_field_does_not_echo() {
    check(
        r#"(scirpt: "m", enter: "f", initial: "a", state: {"a": ()})"#,
        expect![[r#"
        error: unknown field `scirpt`
         --> graphs/main.ron:1:2
          |
        1 | (scirpt: "m", enter: "f", initial: "a", state: {"a": ()})
          |  ^^^^^^
          = help: did you mean `script`?

        error: unknown field `state`
         --> graphs/main.ron:1:41
          |
        1 | (scirpt: "m", enter: "f", initial: "a", state: {"a": ()})
          |                                         ^^^^^
          = help: did you mean `states`?
    "#]],
    );
}

#[test]
fn types() {
    check(
        r#"(
    initial: a,
    vars: {"go": 1, "x": Idle, "x": 2, "y": 1..2, "z": 9223372036854775808, 4: 0},
    states: {
        "a": (history: deep, restart: "no"),
        "b": (task: ["m.f"], rules: [5], data: 99999999999999999999999),
        "c": [],
    },
)"#,
        expect![[r#"
            error: expected a state's name, found a bare word
             --> graphs/main.ron:2:14
              |
            2 |     initial: a,
              |              ^
              = help: put it in double quotes: "a"

            error: the var `go` has the name of a method
             --> graphs/main.ron:3:12
              |
            3 |     vars: {"go": 1, "x": Idle, "x": 2, "y": 1..2, "z": 9223372036854775808, 4: 0},
              |            ^^^^
              = help: it would hide `self:go()`; pick another name, such as `my_go`

            error: expected a value, found a bare word
             --> graphs/main.ron:3:26
              |
            3 |     vars: {"go": 1, "x": Idle, "x": 2, "y": 1..2, "z": 9223372036854775808, 4: 0},
              |                          ^^^^
              = help: text goes in double quotes; the only bare words are `true`, `false` and `None`

            error: the var `x` is written twice
             --> graphs/main.ron:3:32
              |
            3 |     vars: {"go": 1, "x": Idle, "x": 2, "y": 1..2, "z": 9223372036854775808, 4: 0},
              |                                ^^^
            note: it is first written here
             --> graphs/main.ron:3:21
              |
            3 |     vars: {"go": 1, "x": Idle, "x": 2, "y": 1..2, "z": 9223372036854775808, 4: 0},
              |                     ^^^
              = help: remove or rename one of them

            error: expected a value, found a range
             --> graphs/main.ron:3:45
              |
            3 |     vars: {"go": 1, "x": Idle, "x": 2, "y": 1..2, "z": 9223372036854775808, 4: 0},
              |                                             ^^^^
              = help: write a pair, such as `(1, 5)`

            error: expected a value, found an integer that does not fit in 64 bits
             --> graphs/main.ron:3:56
              |
            3 |     vars: {"go": 1, "x": Idle, "x": 2, "y": 1..2, "z": 9223372036854775808, 4: 0},
              |                                                        ^^^^^^^^^^^^^^^^^^^
              = help: write it as a float, with `.0`, or as a string

            error: expected a name, found a number
             --> graphs/main.ron:3:77
              |
            3 |     vars: {"go": 1, "x": Idle, "x": 2, "y": 1..2, "z": 9223372036854775808, 4: 0},
              |                                                                             ^
              = help: write it as a string, in double quotes

            error: unknown kind of history `deep`
             --> graphs/main.ron:5:24
              |
            5 |         "a": (history: deep, restart: "no"),
              |                        ^^^^
              = help: did you mean `Deep`? Only the letter case differs, and names are case-sensitive

            error: expected a bool, found a string
             --> graphs/main.ron:5:39
              |
            5 |         "a": (history: deep, restart: "no"),
              |                                       ^^^^
              = help: write `true` or `false`, in lower case and without quotes

            error: expected a handler's name, found a list
             --> graphs/main.ron:6:21
              |
            6 |         "b": (task: ["m.f"], rules: [5], data: 99999999999999999999999),
              |                     ^^^^^^^
              = help: only one can stand here; leave out the `[ ]`

            error: expected a rule, found a number
             --> graphs/main.ron:6:38
              |
            6 |         "b": (task: ["m.f"], rules: [5], data: 99999999999999999999999),
              |                                      ^
              = help: a rule is its fields in parentheses, such as `(on: "hit", go: "hurt")`

            error: expected a value, found an integer that does not fit in 64 bits
             --> graphs/main.ron:6:48
              |
            6 |         "b": (task: ["m.f"], rules: [5], data: 99999999999999999999999),
              |                                                ^^^^^^^^^^^^^^^^^^^^^^^
              = help: write it as a float, with `.0`, or as a string

            error: expected a state, found a list
             --> graphs/main.ron:7:14
              |
            7 |         "c": [],
              |              ^^
              = help: a state is its fields in parentheses, such as `(tags: ["busy"])`
        "#]],
    );
}

#[test]
fn names() {
    check(
        r#"(states: {
    "idle": (rules: [(on: "", go: "Idle"), (on: [], go: "wlak"), (push: "nowhere")]),
    "walk": (enter: ["f", "m."], can_enter: " ", states: {"idle": ()}),
    "": (),
})"#,
        expect![[r#"
            error: an event's name cannot be empty
             --> graphs/main.ron:2:27
              |
            2 |     "idle": (rules: [(on: "", go: "Idle"), (on: [], go: "wlak"), (push: "nowhere")]),
              |                           ^^
              = help: write some text between the quotes

            error: unknown state `Idle`
             --> graphs/main.ron:2:35
              |
            2 |     "idle": (rules: [(on: "", go: "Idle"), (on: [], go: "wlak"), (push: "nowhere")]),
              |                                   ^^^^^^
              = help: did you mean `idle`? Only the letter case differs, and names are case-sensitive

            error: `on` names no event
             --> graphs/main.ron:2:49
              |
            2 |     "idle": (rules: [(on: "", go: "Idle"), (on: [], go: "wlak"), (push: "nowhere")]),
              |                                                 ^^
              = help: name one, or remove `on` to make this rule a watch

            error: unknown state `wlak`
             --> graphs/main.ron:2:57
              |
            2 |     "idle": (rules: [(on: "", go: "Idle"), (on: [], go: "wlak"), (push: "nowhere")]),
              |                                                         ^^^^^^
              = help: did you mean `walk`?

            error: unknown state `nowhere`
             --> graphs/main.ron:2:73
              |
            2 |     "idle": (rules: [(on: "", go: "Idle"), (on: [], go: "wlak"), (push: "nowhere")]),
              |                                                                         ^^^^^^^^^
              = help: add it to `states`, or include the file that has it

            error: the handler `f` has no module
             --> graphs/main.ron:3:22
              |
            3 |     "walk": (enter: ["f", "m."], can_enter: " ", states: {"idle": ()}),
              |                      ^^^
              = help: give this file a `script`, or write "module.f"

            error: `m.` is not a handler's name
             --> graphs/main.ron:3:27
              |
            3 |     "walk": (enter: ["f", "m."], can_enter: " ", states: {"idle": ()}),
              |                           ^^^^
              = help: write "function" or "module.function"

            error: an expression cannot be empty
             --> graphs/main.ron:3:45
              |
            3 |     "walk": (enter: ["f", "m."], can_enter: " ", states: {"idle": ()}),
              |                                             ^^^
              = help: write Lua between the quotes, or remove the field

            error: two states are named `idle`
             --> graphs/main.ron:3:59
              |
            3 |     "walk": (enter: ["f", "m."], can_enter: " ", states: {"idle": ()}),
              |                                                           ^^^^^^
            note: the first is here
             --> graphs/main.ron:2:5
              |
            2 |     "idle": (rules: [(on: "", go: "Idle"), (on: [], go: "wlak"), (push: "nowhere")]),
              |     ^^^^^^
              = help: a state's name is unique in its whole graph; rename one

            error: a state's name cannot be empty
             --> graphs/main.ron:4:5
              |
            4 |     "": (),
              |     ^^
              = help: write some text between the quotes
        "#]],
    );
}

#[test]
fn times() {
    check(
        r#"(buffer: -1, fps: 0, states: {"a": (timers: [
    (after: NaN), (after: inf), (after: 3155760001), (after: 3155760000),
    (after: (4, 2)), (after: (1, 2, 3)), (every: 1e-10),
    (emit: "x"), (frames: 1.5), (frames: 1, every: 1),
])})"#,
        expect![[r#"
            error: a time cannot be negative
             --> graphs/main.ron:1:10
              |
            1 | (buffer: -1, fps: 0, states: {"a": (timers: [
              |          ^^
              = help: write seconds, from 0 to 3155760000

            error: `fps` must be a finite number above zero
             --> graphs/main.ron:1:19
              |
            1 | (buffer: -1, fps: 0, states: {"a": (timers: [
              |                   ^
              = help: write the animation's frames a second, such as `30`

            error: a time must be a finite number
             --> graphs/main.ron:2:13
              |
            2 |     (after: NaN), (after: inf), (after: 3155760001), (after: 3155760000),
              |             ^^^
              = help: write seconds, from 0 to 3155760000

            error: a time must be a finite number
             --> graphs/main.ron:2:27
              |
            2 |     (after: NaN), (after: inf), (after: 3155760001), (after: 3155760000),
              |                           ^^^
              = help: write seconds, from 0 to 3155760000

            error: a time cannot be longer than 100 years
             --> graphs/main.ron:2:41
              |
            2 |     (after: NaN), (after: inf), (after: 3155760001), (after: 3155760000),
              |                                         ^^^^^^^^^^
              = help: write seconds, from 0 to 3155760000

            error: this range ends before it starts
             --> graphs/main.ron:3:13
              |
            3 |     (after: (4, 2)), (after: (1, 2, 3)), (every: 1e-10),
              |             ^^^^^^
              = help: put the shorter time first

            error: expected a time, found a tuple
             --> graphs/main.ron:3:30
              |
            3 |     (after: (4, 2)), (after: (1, 2, 3)), (every: 1e-10),
              |                              ^^^^^^^^^
              = help: write seconds (`0.5`), a random range (`(2.0, 4.0)`) or an expression (`"self.delay"`)

            error: `every` is zero, or rounds to zero
             --> graphs/main.ron:3:50
              |
            3 |     (after: (4, 2)), (after: (1, 2, 3)), (every: 1e-10),
              |                                                  ^^^^^
              = help: it would fire without end; write a longer time, or use `update` to run every tick

            error: this timer has no trigger
             --> graphs/main.ron:4:5
              |
            4 |     (emit: "x"), (frames: 1.5), (frames: 1, every: 1),
              |     ^^^^^^^^^^^
              = help: add `after`, `every` or `frames`

            error: `frames` must be a whole number from 0 to 4294967295
             --> graphs/main.ron:4:27
              |
            4 |     (emit: "x"), (frames: 1.5), (frames: 1, every: 1),
              |                           ^^^
              = help: write a count, such as `12`; for seconds, use `after`

            error: a timer cannot have both `frames` and `every`
             --> graphs/main.ron:4:34
              |
            4 |     (emit: "x"), (frames: 1.5), (frames: 1, every: 1),
              |                                  ^^^^^^
            note: the other is here
             --> graphs/main.ron:4:45
              |
            4 |     (emit: "x"), (frames: 1.5), (frames: 1, every: 1),
              |                                             ^^^^^
              = help: count in frames or in seconds
        "#]],
    );
    check(
        r#"(fps: 1e-9, states: {"a": (timers: [(frames: 4)])})"#,
        expect![[r#"
        error: at the graph's `fps`, this is longer than 100 years
         --> graphs/main.ron:1:46
          |
        1 | (fps: 1e-9, states: {"a": (timers: [(frames: 4)])})
          |                                              ^
          = help: write fewer frames, or raise `fps`
    "#]],
    );
}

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
