//! Files that are not RON.

use expect_test::expect;

use crate::project::{check, check_each};

#[test]
fn missing_commas_do_not_hide_other_mistakes() {
    check(
        r#"(states: {
    "a": (tags: ["x" "y"]) // first
    "b": (rules: [(go: "nowhere")]),
})"#,
        expect![[r#"
            error: a comma is missing
             --> graphs/main.ron:2:21
              |
            2 |     "a": (tags: ["x" "y"]) // first
              |                     ^
              = help: add `,` here

            error: a comma is missing
             --> graphs/main.ron:2:27
              |
            2 |     "a": (tags: ["x" "y"]) // first
              |                           ^
              = help: add `,` here

            error: unknown state `nowhere`
             --> graphs/main.ron:3:24
              |
            3 |     "b": (rules: [(go: "nowhere")]),
              |                        ^^^^^^^^^
              = help: add it to `states`, or include the file that has it
        "#]],
    );
}

#[test]
fn brackets() {
    check_each(
        &[
            "",
            "(states: {\n\"a\": (),\n// the end",
            "(states: {\"a\": (tags: [\"x\")})",
            "(states: {\n\"a\": (tags: [],\n\"b\": (),\n})",
            "(states: (\"a\": ()))",
            "(rules: [on: \"x\"])",
            "(states: {\"a\": ()}))",
        ],
        expect![[r#"
            error: the file holds no graph
             --> graphs/main.ron:1:1
              = help: the smallest graph is `(states: {"idle": ()})`
            ----
            error: the file ends too early
             --> graphs/main.ron:2:8
              |
            2 | "a": (),
              |        ^
            note: the innermost open bracket is here
             --> graphs/main.ron:1:10
              |
            1 | (states: {
              |          ^
              = help: a `}` is missing
            ----
            error: expected `]`, found `)`
             --> graphs/main.ron:1:27
              |
            1 | (states: {"a": (tags: ["x")})
              |                           ^
            note: the innermost open bracket is here
             --> graphs/main.ron:1:23
              |
            1 | (states: {"a": (tags: ["x")})
              |                       ^
              = help: a bracket is missing here, or there is one too many
            ----
            error: expected a field's name, found a string
             --> graphs/main.ron:3:1
              |
            3 | "b": (),
              | ^
            note: the innermost open bracket is here
             --> graphs/main.ron:2:6
              |
            2 | "a": (tags: [],
              |      ^
              = help: a field's name has no quotes; if this is the next state, a `)` is missing above
            ----
            error: unexpected `:`
             --> graphs/main.ron:1:14
              |
            1 | (states: ("a": ()))
              |              ^
            note: the innermost open bracket is here
             --> graphs/main.ron:1:10
              |
            1 | (states: ("a": ()))
              |          ^
              = help: fields have bare names in `( )`, and quoted names go in `{ }`
            ----
            error: unexpected `:`
             --> graphs/main.ron:1:12
              |
            1 | (rules: [on: "x"])
              |            ^
            note: the innermost open bracket is here
             --> graphs/main.ron:1:9
              |
            1 | (rules: [on: "x"])
              |         ^
              = help: a rule or timer goes in `( )`, and named states go in `{ }`; or a `]` is missing above
            ----
            error: text after the end of the graph
             --> graphs/main.ron:1:20
              |
            1 | (states: {"a": ()}))
              |                    ^
              = help: a file holds one graph; look for a bracket above that closes it too early
        "#]],
    );
}

#[test]
fn strings() {
    check_each(
        &[
            "(initial: \"a)",
            "(initial: \"a,\nscript: \"b\")",
            "(can_enter: \"x == \"a\"\")",
            "(initial: 'idle')",
            "(initial: \"c:\\dir\")",
        ],
        expect![[r#"
            error: this string is never closed
             --> graphs/main.ron:1:11
              |
            1 | (initial: "a)
              |           ^
              = help: end it with `"`
            ----
            error: this string does not end where it should
             --> graphs/main.ron:1:11
              |
            1 | (initial: "a,
              |           ^
              = help: end it with `"`; a quote inside a string is written `\"`, or `'` in Lua
            ----
            error: this string does not end where it should
             --> graphs/main.ron:1:13
              |
            1 | (can_enter: "x == "a"")
              |             ^
              = help: end it with `"`; a quote inside a string is written `\"`, or `'` in Lua
            ----
            error: a string in single quotes
             --> graphs/main.ron:1:11
              |
            1 | (initial: 'idle')
              |           ^
              = help: strings go in double quotes
            ----
            error: bad escape in a string
             --> graphs/main.ron:1:14
              |
            1 | (initial: "c:\dir")
              |              ^^
              = help: write a backslash as `\\`, or use a raw string: `r"..."`
        "#]],
    );
}

#[test]
fn habits_from_other_languages() {
    check_each(
        &[
            "(buffer = 1)",
            "(buffer: 1, fps = 1)",
            "(buffer: 0.5s)",
            "(buffer: 1; fps: 1)",
            "(buffer: 1,, fps: 1)",
            "(buffer: , fps: 1)",
            "(vars: {\"a\" 1})",
            "(\n-- note\nbuffer: 1)",
            "# note\n()",
            "(/* note\n)",
        ],
        expect![[r#"
            error: expected `:`, found `=`
             --> graphs/main.ron:1:9
              |
            1 | (buffer = 1)
              |         ^
              = help: RON puts `:` between a name and its value
            ----
            error: expected `:`, found `=`
             --> graphs/main.ron:1:17
              |
            1 | (buffer: 1, fps = 1)
              |                 ^
              = help: RON puts `:` between a name and its value
            ----
            error: expected `,` or `)`, found `s`
             --> graphs/main.ron:1:13
              |
            1 | (buffer: 0.5s)
              |             ^
              = help: items are set apart by commas; numbers have no units, and text goes in double quotes
            ----
            error: expected `,` or `)`, found `;`
             --> graphs/main.ron:1:11
              |
            1 | (buffer: 1; fps: 1)
              |           ^
              = help: items are set apart by commas; numbers have no units, and text goes in double quotes
            ----
            error: not valid RON: Expected identifier
             --> graphs/main.ron:1:12
              |
            1 | (buffer: 1,, fps: 1)
              |            ^
              = help: look for a stray or missing character here; text goes in double quotes
            ----
            error: not valid RON: Unexpected char ','
             --> graphs/main.ron:1:10
              |
            1 | (buffer: , fps: 1)
              |          ^
              = help: look for a stray or missing character here; text goes in double quotes
            ----
            error: expected `:`, found `1`
             --> graphs/main.ron:1:13
              |
            1 | (vars: {"a" 1})
              |             ^
              = help: put `:` between a name and its value
            ----
            error: this is not a RON comment
             --> graphs/main.ron:2:1
              |
            2 | -- note
              | ^
              = help: a comment starts with `//`
            ----
            error: this is not an attribute that RON knows
             --> graphs/main.ron:1:1
              |
            1 | # note
              | ^
              = help: a graph needs no `#![...]` line, and a comment starts with `//`
            ----
            error: this comment is never closed
             --> graphs/main.ron:1:2
              |
            1 | (/* note
              |  ^
              = help: end it with `*/`
        "#]],
    );
}
