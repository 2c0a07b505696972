use std::time::Duration;

use stategraph::{Error, Runtime, Source};

use crate::support::trace;

/// Each diagnostic as `place: message / help`. Loading must find the same errors as `check`.
fn check(files: &[(&str, &[u8])]) -> Vec<String> {
    let builder = Runtime::builder(Source::memory(files.iter().copied())).jit(false);
    let mut runtime = builder.time_budget(Some(Duration::from_millis(100))).build().unwrap();
    let found = runtime.check();
    let loaded = match runtime.load("g") {
        Ok(warnings) | Err(Error::Load { diagnostics: warnings, .. }) => warnings,
        Err(other) => panic!("{other}"),
    };
    assert!(loaded.iter().all(|it| found.contains(it)), "{loaded:#?}");
    found
        .iter()
        .map(|it| format!("{}: {} / {}", it.location, it.message, it.help.as_deref().unwrap()))
        .collect()
}

/// For messages in each backend's own words.
#[track_caller]
fn assert_places_and_help(found: &[String], expected: &[(&str, &str)]) {
    let fits =
        |(line, (place, help)): (&String, &(&str, &str))| line.starts_with(place) && line.contains(help);
    assert!(found.len() == expected.len() && found.iter().zip(expected).all(fits), "{found:#?}");
}

const GRAPH: (&str, &[u8]) = ("graphs/g.ron", br#"(script: "s", states: {"a": (enter: "greet")})"#);
const SCRIPT: &str = "local M = {}\nfunction M.greet(self)\n\tself:emit('h\u{e9}llo')\nend\nreturn M\n";

#[test]
fn mistakes_in_the_graph_and_its_scripts_come_in_one_run() {
    let graph = br#"(script: "s", states: {
"a": (enter: "gret", exit: "lib.anm.play", update: "speed",
      rules: [(on: "x", go: "bb")]),
"b": (enter: "gret") })"#;
    let script = b"return { greet = function() end, speed = 3 }";
    assert_eq!(
        check(&[("graphs/g.ron", graph), ("scripts/s.lua", script), ("scripts/lib/anim.lua", b"return {}")]),
        [
            "graphs/g.ron:2:14: unknown handler `gret` in module `s` / did you mean `greet`?",
            "graphs/g.ron:2:28: unknown module `lib.anm` / did you mean `lib.anim`?",
            "graphs/g.ron:2:52: `s.speed` is not a function / a handler is a function, not another value",
            "graphs/g.ron:3:29: unknown state `bb` / did you mean `b`?",
            "graphs/g.ron:4:14: unknown handler `gret` in module `s` / did you mean `greet`?",
        ]
    );
}

#[test]
fn a_syntax_error_in_an_expression_points_into_the_graph() {
    let graph = "(states: {\"a\": (rules: [\n(when: \"self.hp = 0\", emit: \"x\"),\n(when: \"self.hp <\", emit: \"x\"),
(when: \"self.name == \u{201c}a\u{201d}\", emit: \"x\"),\n(on: \"x\", when: \"1) end, (function() while true do end end)(), function() return (1\", emit: \"x\")])})";
    assert_places_and_help(
        &check(&[("graphs/g.ron", graph.as_bytes())]),
        &[
            ("graphs/g.ron:2:17: this expression is not valid Lua", "Lua writes `=` as `==`"),
            ("graphs/g.ron:3:17: this expression is not valid Lua", "write one Lua expression"),
            ("graphs/g.ron:4:22: this expression is not valid Lua", "curly"),
            ("graphs/g.ron:5:19: this expression is not valid Lua", "write one Lua expression"),
        ],
    );
}

#[test]
fn a_script_that_cannot_load_is_blamed_at_its_line() {
    let cases: [(&str, &str, &str); 7] = [
        ("local M = {}\nlocal x = = 1\nreturn M", "scripts/s.lua:2:", "not valid Lua"),
        ("local M = {}\nprint(\u{201c}hi\u{201d})\nreturn M", "scripts/s.lua:2:7", "curly"),
        (
            "local M = {}\nfunction M.greet() end\n",
            "scripts/s.lua:2:1: a module must return a table",
            "`return M`",
        ),
        ("\nerror('not today')", "scripts/s.lua:2:1: not today", "top level"),
        ("\n\nwhile true do end", "scripts/s.lua:3:1: ran for more than 100ms", "top level"),
        ("\nrequire('lib.util')", "scripts/s.lua:2:1: unknown module `lib.util`", "scripts/lib/util.lua"),
        ("\nrequire('s')", "scripts/s.lua:2:1: modules require each other: s -> s", "inside the function"),
    ];
    for (script, place, help) in cases {
        assert_places_and_help(&check(&[GRAPH, ("scripts/s.lua", script.as_bytes())]), &[(place, help)]);
    }
}

#[test]
fn a_module_that_is_only_required_later_is_checked_too() {
    let script = b"return { greet = function() require('late') end }";
    let files = [GRAPH, ("scripts/s.lua", script), ("scripts/late.lua", b"\nreturn return")];
    assert_places_and_help(&check(&files), &[("scripts/late.lua:2:", "not valid Lua")]);
    assert!(Runtime::builder(Source::memory(files)).build().unwrap().load("g").is_err());
}

#[test]
fn files_that_no_graph_uses_are_read_too() {
    let files = [
        GRAPH,
        ("scripts/s.lua", SCRIPT.as_bytes()),
        ("scripts/unused.lua", b"\nend"),
        ("graphs/part.ron", b"(partial: true, stats: {})"),
        ("graphs/Loud.RON", b"()"),
    ];
    assert_places_and_help(
        &check(&files),
        &[
            ("graphs/Loud.RON:1:1", "small letters"),
            ("graphs/part.ron:1:17", "`states`"),
            ("scripts/unused.lua:2:", "not valid Lua"),
        ],
    );
}

#[test]
fn a_state_that_only_a_script_leads_to_is_no_warning() {
    let graph = br#"(script: "s", states: {"a": (enter: "greet"), "b": (), "c": ()})"#;
    let script = b"-- self:go('c')\nreturn { greet = function(self) self:go('b') end }";
    assert_places_and_help(
        &check(&[("graphs/g.ron", graph), ("scripts/s.lua", script)]),
        &[("graphs/g.ron:1:56", "`c`")],
    );
}

#[test]
fn scripts_as_people_save_them_load_like_clean_ones() {
    for script in [
        format!("\u{feff}{SCRIPT}"),
        SCRIPT.replace('\n', "\r\n"),
        format!("\u{feff}#!/usr/bin/lua\r\n{SCRIPT}"),
    ] {
        let mut runtime =
            Runtime::builder(Source::memory([GRAPH, ("scripts/s.lua", script.as_bytes())])).build().unwrap();
        runtime.spawn("g").unwrap();
        assert_eq!(trace(&mut runtime), ["enter a", "emit h\u{e9}llo null"], "{script:?}");
    }
}

#[test]
fn a_script_in_another_encoding_or_letter_case_is_explained() {
    let utf16: Vec<u8> = format!("\u{feff}{SCRIPT}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1: Vec<u8> = SCRIPT.chars().map(|c| c as u8).collect();
    assert_places_and_help(&check(&[GRAPH, ("scripts/s.lua", &utf16)]), &[]);
    assert_places_and_help(&check(&[GRAPH, ("scripts/s.lua", &latin1)]), &[("scripts/s.lua:3:", "UTF-8")]);
    assert_places_and_help(
        &check(&[GRAPH, ("scripts/S.lua", SCRIPT.as_bytes())]),
        &[("graphs/g.ron:1:10", "letter case")],
    );
    let error = Runtime::builder(Source::memory([GRAPH])).build().unwrap().spawn("G").unwrap_err();
    assert!(error.to_string().contains("letter case"), "{error}");
}

#[test]
#[cfg(not(feature = "luajit"))] // which allows such names
fn a_lua_name_outside_ascii_is_explained() {
    let graph = r#"(script: "s", states: {"a": (rules: [(when: "self.größe > 1", emit: "x")])})"#;
    assert_places_and_help(
        &check(&[("graphs/g.ron", graph.as_bytes()), ("scripts/s.lua", "\nreturn { größe = 1 }".as_bytes())]),
        &[("graphs/g.ron:1:51", "names are ASCII"), ("scripts/s.lua:2:", "names are ASCII")],
    );
}

#[test]
fn bytecode_is_refused() {
    assert_places_and_help(
        &check(&[GRAPH, ("scripts/s.lua", b"\x1bLuaT")]),
        &[("scripts/s.lua:1:1", "not valid Lua")],
    );
}
