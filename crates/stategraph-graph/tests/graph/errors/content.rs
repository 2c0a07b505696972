//! Names and times that have the right type, but cannot be used.

use expect_test::expect;

use crate::project::check;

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
              = help: a state's name is unique in its graph, or in its scope; rename one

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
