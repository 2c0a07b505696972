//! Templates and includes.

use expect_test::expect;

use crate::project::{check, check_files, load};

#[test]
fn a_state_comes_before_its_templates() {
    check(
        r#"(script: "m", templates: {
    "base": (tags: ["nomove", "base"], data: (a: 1, b: (x: 1)), enter: "base", exit: "base", update: "base"),
    "attack": (like: "base", data: (b: (y: 2)), enter: "attack", rules: [(on: "x", when: "t")], timers: [(after: 2)]),
    "unused": (rules: [(go: "elsewhere")]),
}, states: {
    "s1": (like: "attack", tags: ["canmove", "base"], data: (c: 3), exit: [], rules: [(on: "y")], timers: [(after: 1)]),
    "s2": (like: "attack", data: 7),
})"#,
        expect![[r#"
            main scripts=m
              s1 tags=canmove,base data={"c":3,"b":{"y":2},"a":1} enter=m:attack update=m:base
                - rule on=y
                - rule on=x when=m@s1{t}
                - timer first=1
                - timer first=2
              s2 tags=nomove,base data=7 enter=m:attack exit=m:base update=m:base
                - rule on=x when=m@s2{t}
                - timer first=2
        "#]],
    );
}

#[test]
fn later_includes_win_and_a_shared_file_counts_once() {
    check_files(
        &[
            (
                "main",
                r#"(include: ["left", "right"], vars: {"own": 0}, states: {"s0": (), "s": (tags: "own")})"#,
            ),
            (
                "left",
                r#"(include: "base", script: "l", buffer: 1, fps: 1, vars: {"v": 1}, states: {"s": (tags: "left", enter: "f")})"#,
            ),
            ("right", r#"(include: "base", buffer: 2, states: {"s2": (), "s": (tags: "right")})"#),
            (
                "base",
                r#"(partial: true, script: "b", vars: {"v": 9, "w": 9}, rules: [(on: "x", when: "ok", go: "s0")],
                    states: {"s": (tags: "base", enter: "f", exit: "f"), "s3": ()})"#,
            ),
        ],
        expect![[r#"
            main scripts=l,b vars=own:0,v:1,w:9 buffer=2 fps=1
              - rule on=x when=b@main{ok} go=s0
              s0
              s tags=own,right,left,base enter=l:f exit=b:f
              s2
              s3
        "#]],
    );
}

#[test]
fn the_highest_definition_decides_the_parent() {
    check_files(
        &[
            ("main", r#"(include: "base", states: {"s_inner": (states: {"s_outer": ()})})"#),
            (
                "base",
                r#"(states: {"s_outer": (tags: "o", states: {"s_inner": (tags: "i"), "s_stays": ()})})"#,
            ),
        ],
        expect![[r#"
            main
              s_inner tags=i
                s_outer tags=o
                  s_stays
        "#]],
    );
}

#[test]
fn replace_drops_lower_layers_with_their_children() {
    check_files(
        &[
            (
                "main",
                r#"(include: "base", templates: {"t": (replace: true, tags: "new"), "u": (tags: "high")},
                    states: {"s1": (replace: true, like: "t"), "s_child": ()})"#,
            ),
            (
                "base",
                r#"(templates: {"t": (tags: "old"), "u": (tags: "low")},
                    states: {"s1": (tags: "gone", states: {"s_child": (tags: "gone"), "s_gone": ()}), "s2": (like: "u")})"#,
            ),
        ],
        expect![[r#"
            main
              s1 tags=new
              s_child
              s2 tags=high,low
        "#]],
    );
}

#[test]
fn a_templates_children_join_the_states_own() {
    check(
        r#"(templates: {"t": (initial: "s2", states: {"s1": (tags: "t"), "s2": (tags: "t")})},
            states: {"a": (like: "t", states: {"s2": (tags: "own")})})"#,
        expect![[r#"
            main
              a initial=s2
                s1 tags=t
                s2 tags=own,t
        "#]],
    );
}

#[test]
fn template_mistakes_are_reported_once() {
    check(
        r#"(templates: {
    "a": (like: "b"),
    "b": (like: "a", rules: [(go: "nowhere")]),
    "parent": (states: {"child": (like: "parent")}),
    "unused": (like: "parnet"),
}, states: {"s1": (like: "a"), "s2": (like: "b"), "s3": (like: "parent")})"#,
        expect![[r#"
            error: templates form a cycle: `a` -> `b` -> `a`
             --> graphs/main.ron:3:17
              |
            3 |     "b": (like: "a", rules: [(go: "nowhere")]),
              |                 ^^^
              = help: remove one `like`; templates of one name in several files join without it

            error: unknown state `nowhere`
             --> graphs/main.ron:3:35
              |
            3 |     "b": (like: "a", rules: [(go: "nowhere")]),
              |                                   ^^^^^^^^^
              = help: add it to `states`, or include the file that has it

            error: two states are named `child`
             --> graphs/main.ron:4:25
              |
            4 |     "parent": (states: {"child": (like: "parent")}),
              |                         ^^^^^^^
            note: this state gets it from a template, as an earlier one did
             --> graphs/main.ron:4:25
              |
            4 |     "parent": (states: {"child": (like: "parent")}),
              |                         ^^^^^^^
              = help: give the template `scope: true`, so that each state that uses it has children of its own

            error: unknown template `parnet`
             --> graphs/main.ron:5:22
              |
            5 |     "unused": (like: "parnet"),
              |                      ^^^^^^^^
              = help: did you mean `parent`?
        "#]],
    );
}

#[test]
fn include_mistakes() {
    let files = [
        ("main", r#"(include: ["a", "comon", "broken"], initial: "from_common", like: "from_common")"#),
        ("a", r#"(include: "main", bogus: 1)"#),
        ("common", "()"),
        ("broken", "("),
    ];
    check_files(
        &files,
        expect![[r#"
            error: includes form a cycle: `main` -> `a` -> `main`
             --> graphs/a.ron:1:11
              |
            1 | (include: "main", bogus: 1)
              |           ^^^^^^
              = help: move what they share into a file that includes none of them

            error: unknown field `bogus`
             --> graphs/a.ron:1:19
              |
            1 | (include: "main", bogus: 1)
              |                   ^^^^^
              = help: the fields of a graph are script, vars, buffer, fps, transition, reload, include, templates, partial, variant_key, events, strict, tags, data, enter, exit, update, fixed_update, late_update, task, pause, resume, timers, rules, restart, states, initial, history, parallel, like, spans, defer, clip, drop

            error: the file ends too early
             --> graphs/broken.ron:1:2
              |
            1 | (
              |  ^
            note: the innermost open bracket is here
             --> graphs/broken.ron:1:1
              |
            1 | (
              | ^
              = help: a `)` is missing

            error: unknown include `comon`
             --> graphs/main.ron:1:17
              |
            1 | (include: ["a", "comon", "broken"], initial: "from_common", like: "from_common")
              |                 ^^^^^^^
              = help: did you mean `common`?
        "#]],
    );
    assert_eq!(load(&files).includes, ["main", "a", "comon", "broken"]);
}
