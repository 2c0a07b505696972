//! Spans, the buffer map, `defer`, `cooldown` and `pick`.

use expect_test::expect;

use crate::project::{check, check_each};

#[test]
fn all_of_them() {
    check(
        r#"(
    fps: 10,
    buffer: {"dash": 0.3, "*": 0.1},
    states: {
        "think": (timers: [(frames: "data.wait", pick: {"think": 3, "hit": "self.rage"})]),
        "hit": (cooldown: (1, 2), defer: ["talk", "loot.*"], spans: [
            (name: "box", frames: (4, "data.to"), when: "self.armed", tags: "hitbox", enter: "m.on", exit: "self.on = false"),
            (seconds: (0, 0.5), defer: "hit"),
        ]),
    },
)"#,
        expect![[r#"
            main buffer=dash:0.3,0.1 fps=10
              think
                - timer first-frames=@think{data.wait} go=think pick-think=3 pick-hit=@think{self.rage}
              hit defer=talk,loot.* cooldown=1,2
                - span name=box from=0.4 to-frames=@hit{data.to} when=@hit{self.armed} tags=hitbox enter=m:on exit=@hit{self.on = false}
                - span from=0 to=0.5 defer=hit
        "#]],
    );
}

#[test]
fn mistakes() {
    check_each(
        &[
            r#"(states: {"s": (spans: [(tags: "x"), (frames: 3), (frames: (7, 4)), (from: 1), (frame: (1, 2))])})"#,
            r#"(states: {"s": (spans: [(frames: (1, 2), seconds: (1, 2)), (seconds: (-1, (1, 2)))], cooldown: -1)})"#,
            r#"(states: {"s": (rules: [(pick: {"s": 1}), (on: "x", pick: {}), (on: "y", pick: {"z": 1, "s": -1}, go: "s")])})"#,
            r#"(states: {"stay": (timers: [(after: 1, pick: {"sty": 1, "stay": -1})])})"#,
            r#"(buffer: {"a": -1, "b.*": 1, "a": 2}, cooldown: 1, states: {"s": ()})"#,
        ],
        expect![[r#"
            error: this span has no ends
             --> graphs/main.ron:1:25
              |
            1 | (states: {"s": (spans: [(tags: "x"), (frames: 3), (frames: (7, 4)), (from: 1), (frame: (1, 2))])})
              |                         ^^^^^^^^^^^
              = help: write where it opens and closes: `frames: (4, 7)` or `seconds: (0.1, 0.2)`

            error: expected a pair of ends, found a number
             --> graphs/main.ron:1:47
              |
            1 | (states: {"s": (spans: [(tags: "x"), (frames: 3), (frames: (7, 4)), (from: 1), (frame: (1, 2))])})
              |                                               ^
              = help: write where it opens and closes: `frames: (4, 7)` or `seconds: (0.1, 0.2)`

            error: this span ends before it starts
             --> graphs/main.ron:1:60
              |
            1 | (states: {"s": (spans: [(tags: "x"), (frames: 3), (frames: (7, 4)), (from: 1), (frame: (1, 2))])})
              |                                                            ^^^^^^
              = help: the second number is where it closes, not its length

            error: a span has no field `from`
             --> graphs/main.ron:1:70
              |
            1 | (states: {"s": (spans: [(tags: "x"), (frames: 3), (frames: (7, 4)), (from: 1), (frame: (1, 2))])})
              |                                                                      ^^^^
              = help: write both ends together: `frames: (4, 7)` or `seconds: (0.1, 0.2)`

            error: unknown field `frame`
             --> graphs/main.ron:1:81
              |
            1 | (states: {"s": (spans: [(tags: "x"), (frames: 3), (frames: (7, 4)), (from: 1), (frame: (1, 2))])})
              |                                                                                 ^^^^^
              = help: did you mean `frames`?
            ----
            error: a span cannot have both `frames` and `seconds`
             --> graphs/main.ron:1:26
              |
            1 | (states: {"s": (spans: [(frames: (1, 2), seconds: (1, 2)), (seconds: (-1, (1, 2)))], cooldown: -1)})
              |                          ^^^^^^
            note: the other is here
             --> graphs/main.ron:1:42
              |
            1 | (states: {"s": (spans: [(frames: (1, 2), seconds: (1, 2)), (seconds: (-1, (1, 2)))], cooldown: -1)})
              |                                          ^^^^^^^
              = help: count in one or the other

            error: a time cannot be negative
             --> graphs/main.ron:1:71
              |
            1 | (states: {"s": (spans: [(frames: (1, 2), seconds: (1, 2)), (seconds: (-1, (1, 2)))], cooldown: -1)})
              |                                                                       ^^
              = help: write seconds, from 0 to 3155760000

            error: expected a number of seconds, found a tuple
             --> graphs/main.ron:1:75
              |
            1 | (states: {"s": (spans: [(frames: (1, 2), seconds: (1, 2)), (seconds: (-1, (1, 2)))], cooldown: -1)})
              |                                                                           ^^^^^^
              = help: write a number, such as `0.5`

            error: a time cannot be negative
             --> graphs/main.ron:1:96
              |
            1 | (states: {"s": (spans: [(frames: (1, 2), seconds: (1, 2)), (seconds: (-1, (1, 2)))], cooldown: -1)})
              |                                                                                                ^^
              = help: write seconds, from 0 to 3155760000
            ----
            error: a watch cannot `pick`
             --> graphs/main.ron:1:26
              |
            1 | (states: {"s": (rules: [(pick: {"s": 1}), (on: "x", pick: {}), (on: "y", pick: {"z": 1, "s": -1}, go: "s")])})
              |                          ^^^^
              = help: add `on`, or move it to a timer; a watch is tried too often to draw fairly

            error: `pick` names no state
             --> graphs/main.ron:1:59
              |
            1 | (states: {"s": (rules: [(pick: {"s": 1}), (on: "x", pick: {}), (on: "y", pick: {"z": 1, "s": -1}, go: "s")])})
              |                                                           ^^
              = help: write states and weights, such as `{"slam": 3, "bite": 1}`

            error: unknown state `z`
             --> graphs/main.ron:1:81
              |
            1 | (states: {"s": (rules: [(pick: {"s": 1}), (on: "x", pick: {}), (on: "y", pick: {"z": 1, "s": -1}, go: "s")])})
              |                                                                                 ^^^
              = help: did you mean `s`?

            error: a weight must be finite, and not negative
             --> graphs/main.ron:1:94
              |
            1 | (states: {"s": (rules: [(pick: {"s": 1}), (on: "x", pick: {}), (on: "y", pick: {"z": 1, "s": -1}, go: "s")])})
              |                                                                                              ^^
              = help: write a number from 0, or an expression in double quotes

            error: `pick` and `go` are two moves
             --> graphs/main.ron:1:99
              |
            1 | (states: {"s": (rules: [(pick: {"s": 1}), (on: "x", pick: {}), (on: "y", pick: {"z": 1, "s": -1}, go: "s")])})
              |                                                                                                   ^^
            note: the first is here
             --> graphs/main.ron:1:74
              |
            1 | (states: {"s": (rules: [(pick: {"s": 1}), (on: "x", pick: {}), (on: "y", pick: {"z": 1, "s": -1}, go: "s")])})
              |                                                                          ^^^^
              = help: a rule or timer makes at most one move; keep one
            ----
            error: unknown state `sty`
             --> graphs/main.ron:1:47
              |
            1 | (states: {"stay": (timers: [(after: 1, pick: {"sty": 1, "stay": -1})])})
              |                                               ^^^^^
              = help: did you mean `stay`?

            error: a weight must be finite, and not negative
             --> graphs/main.ron:1:65
              |
            1 | (states: {"stay": (timers: [(after: 1, pick: {"sty": 1, "stay": -1})])})
              |                                                                 ^^
              = help: write a number from 0, or an expression in double quotes
            ----
            error: a time cannot be negative
             --> graphs/main.ron:1:16
              |
            1 | (buffer: {"a": -1, "b.*": 1, "a": 2}, cooldown: 1, states: {"s": ()})
              |                ^^
              = help: write seconds, from 0 to 3155760000

            warning: the keys of `buffer` are exact names, not patterns
             --> graphs/main.ron:1:20
              |
            1 | (buffer: {"a": -1, "b.*": 1, "a": 2}, cooldown: 1, states: {"s": ()})
              |                    ^^^^^
              = help: name each command, or write `"*"` for all the others

            error: the command `a` is written twice
             --> graphs/main.ron:1:30
              |
            1 | (buffer: {"a": -1, "b.*": 1, "a": 2}, cooldown: 1, states: {"s": ()})
              |                              ^^^
            note: it is first written here
             --> graphs/main.ron:1:11
              |
            1 | (buffer: {"a": -1, "b.*": 1, "a": 2}, cooldown: 1, states: {"s": ()})
              |           ^^^
              = help: remove or rename one of them

            error: a graph has no field `cooldown`
             --> graphs/main.ron:1:39
              |
            1 | (buffer: {"a": -1, "b.*": 1, "a": 2}, cooldown: 1, states: {"s": ()})
              |                                       ^^^^^^^^
              = help: it belongs to a state: move it into one, or remove it
        "#]],
    );
}
