//! Fields that do not belong, and values of the wrong type.

use expect_test::expect;

use crate::project::check;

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
              = help: the fields of a timer are after, every, frames, when, with, without, with_any, untag, tag, call, emit, send, command, go, push, pop, args, pass, force, while_busy, reenter, history, pick, best, name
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
