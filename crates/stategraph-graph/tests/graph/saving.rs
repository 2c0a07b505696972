//! Files as people save them, and how their lines are shown.

use expect_test::expect;
use stategraph_graph::{decode, lookalike_punctuation};

use crate::fields::EVERYTHING;
use crate::project::{check, check_each, load, render, summary};

#[test]
fn harmless_differences_change_nothing() {
    let clean = render(&load(&[("main", EVERYTHING)]));
    for saved in [
        format!("\u{FEFF}{EVERYTHING}"),
        format!("\u{FEFF}#!/usr/bin/env stategraph\r\n{EVERYTHING}// no line break"),
        EVERYTHING.replace('\n', "\r\n").replace("    ", "\t"),
        EVERYTHING.replace('\n', "\r"),
        EVERYTHING.replace("#![", "#!\r\n\t/* a */ // b\n["),
        EVERYTHING.replace("implicit_some", "unwrap_variant_newtypes, explicit_struct_names"),
        EVERYTHING.replace(": ", " /* , */ : // )\n"),
    ] {
        assert_eq!(render(&load(&[("main", saved)])), clean);
    }
}

#[test]
fn a_shebang_keeps_its_line() {
    assert_eq!(decode("a.lua", b"#!/bin/lua\nreturn {}").unwrap().text(), "\nreturn {}");
}

#[test]
fn utf_16_is_read_by_its_byte_order_mark() {
    let clean = render(&load(&[("main", EVERYTHING)]));
    for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let saved: Vec<u8> = format!("\u{FEFF}{EVERYTHING}").encode_utf16().flat_map(bytes).collect();
        assert_eq!(render(&load(&[("main", &saved)])), clean);
        assert!(summary(&load(&[("main", &saved[..saved.len() - 1])])).contains("not valid text"));
        assert!(summary(&load(&[("main", &saved[2..])])).contains("error"));
    }
}

#[test]
fn bad_bytes_are_shown() {
    check(
        b"(\nstates: {\"caf\xe9\": ()})",
        expect![[r#"
        error: the file has bytes that are not valid text
         --> graphs/main.ron:2:14
          |
        2 | states: {"caf�": ()})
          |              ^
          = help: save it as UTF-8
    "#]],
    );
}

#[test]
fn lookalikes_are_named_and_read_past() {
    check(
        "(states: {\n“待机”: (tags: [\"，\"]),\n\"a\"： ()，\n\u{A0}\"b\": (bogus: 1),\n})",
        expect![[r#"
            error: a curly quote is not RON punctuation
             --> graphs/main.ron:2:1
              |
            2 | “待机”: (tags: ["，"]),
              | ^
              = help: `“` is a curly quote (U+201C); type a plain `"`

            error: a full-width colon is not RON punctuation
             --> graphs/main.ron:3:4
              |
            3 | "a"： ()，
              |    ^^
              = help: `：` is a full-width colon (U+FF1A); type a plain `:`

            error: a full-width comma is not RON punctuation
             --> graphs/main.ron:3:8
              |
            3 | "a"： ()，
              |         ^^
              = help: `，` is a full-width comma (U+FF0C); type a plain `,`

            error: a no-break space is not RON punctuation
             --> graphs/main.ron:4:1
              |
            4 |  "b": (bogus: 1),
              | ^
              = help: this is a no-break space (U+00A0); delete it or type a plain space

            error: unknown field `bogus`
             --> graphs/main.ron:4:8
              |
            4 |  "b": (bogus: 1),
              |        ^^^^^
              = help: the fields of a state are tags, data, enter, exit, update, fixed_update, late_update, task, pause, resume, timers, rules, restart, states, initial, history, parallel, like, spans, defer, clip, drop, can_enter, final, replace, was, scope, cooldown
        "#]],
    );
    check_each(
        &["(initial: \"a”, script: \"b\")", "(initial: ‘a’)", "（）"],
        expect![[r#"
        error: a curly quote is not RON punctuation
         --> graphs/main.ron:1:13
          |
        1 | (initial: "a”, script: "b")
          |             ^
          = help: `”` is a curly quote (U+201D); type a plain `"`
        ----
        error: a curly quote is not RON punctuation
         --> graphs/main.ron:1:11
          |
        1 | (initial: ‘a’)
          |           ^
          = help: `‘` is a curly quote (U+2018); type a plain `"`
        ----
        error: a full-width bracket is not RON punctuation
         --> graphs/main.ron:1:1
          |
        1 | （）
          | ^^
          = help: `（` is a full-width bracket (U+FF08); type a plain `(`

        error: the graph `main` has no states
         --> graphs/main.ron:1:1
          |
        1 | （）
          | ^^
          = help: add `states: {"idle": ()}`, or `partial: true` if it is only for including

        error: a full-width bracket is not RON punctuation
         --> graphs/main.ron:1:2
          |
        1 | （）
          |   ^^
          = help: `）` is a full-width bracket (U+FF09); type a plain `)`
    "#]],
    );
}

#[test]
fn lookalikes_in_any_text() {
    assert_eq!(lookalike_punctuation("print('é', 待机)"), None);
    let help = "`（` is a full-width bracket (U+FF08); type a plain `(`";
    assert_eq!(lookalike_punctuation("é（1，2）"), Some((2, help.to_owned())));
}

#[test]
fn carets_line_up_and_control_characters_are_harmless() {
    check(
        "(states: {\r\n\t\"待机\":\t(initial: \"a\"),\r\n\"b\": (rules: [(go: \"走\u{1b}[2J\\n\")])})",
        expect![[r#"
            error: `initial` needs children, and `待机` has none
             --> graphs/main.ron:2:18
              |
            2 |     "待机":    (initial: "a"),
              |                          ^^^
              = help: give it `states`, or remove `initial`

            error: unknown state `走�[2J�`
             --> graphs/main.ron:3:20
              |
            3 | "b": (rules: [(go: "走�[2J\n")])})
              |                    ^^^^^^^^^^
              = help: add it to `states`, or include the file that has it
        "#]],
    );
}

#[test]
fn long_lines_are_cut() {
    let padding = "\"é\", ".repeat(1000);
    check(
        format!("(tags: [{padding}7, {padding}], states: {{\"a\": ()}})"),
        expect![[r#"
        error: expected a tag, found a number
         --> graphs/main.ron:1:5009
          |
        1 | ..., "é", "é", "é", "é", "é", "é", "é", "é", 7, "é", "é", "é", "é", "é", "é", "é", "é", "é", "é", "é", "é", "é", "é", "é", "é", "é", "é", "é", "é", "é", "é", "é", "é", "é...
          |                                              ^
          = help: write it as a string, in double quotes
    "#]],
    );
}
