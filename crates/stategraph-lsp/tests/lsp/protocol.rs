//! What LSP 3.17 asks of any server.

use serde_json::{Value as Json, json};

use crate::editor::{Editor, capabilities};

const PATH: &str = "graphs/g.ron";
const GRAPH: &str = r#"(vars: {"hp": 1}, states: {
    "a": (tags: "armed", rules: [(on: "hit", with: "armde", when: "self.hp > 0", go: "b")]),
    "b": (states: {"c": ()}),
})"#;

fn editor_with(capabilities: Json) -> (Editor, Json) {
    let mut editor = Editor::uninitialized(&[(PATH, GRAPH)]);
    let offered = editor.initialize(capabilities);
    (editor, offered)
}

fn error_code(editor: &mut Editor, method: &str) -> i32 {
    editor.server.request(method, &json!({ "capabilities": {} })).unwrap_err().code
}

fn published(editor: &mut Editor) -> Json {
    editor.diagnostics();
    editor.published[&editor.uri(PATH)].clone()
}

#[test]
fn it_serves_only_between_initialize_and_shutdown() {
    let mut editor = Editor::uninitialized(&[(PATH, "(states: {\"a\": ()})")]);
    for method in ["textDocument/hover", "shutdown", "no/such"] {
        assert_eq!(error_code(&mut editor, method), -32002, "{method}");
    }
    assert_eq!(editor.set(PATH, "(").diagnostics(), [""; 0]);
    assert_eq!(editor.server.request("initialize", &json!(1)).unwrap_err().code, -32602);

    editor.initialize(json!({}));
    assert_eq!(editor.diagnostics(), [""; 0]);
    let codes =
        ["initialize", "no/such", "$/such", "textDocument/hover"].map(|it| error_code(&mut editor, it));
    assert_eq!(codes, [-32600, -32601, -32601, -32602]);

    editor.set(PATH, "(");
    assert!(editor.server.request("shutdown", &Json::Null).unwrap().is_null());
    for method in ["textDocument/hover", "shutdown", "initialize"] {
        assert_eq!(error_code(&mut editor, method), -32600, "{method}");
    }
    assert_eq!(editor.set(PATH, "((").diagnostics(), [""; 0]);
}

#[test]
fn an_editor_gets_what_it_has_declared() {
    let (mut editor, offered) = editor_with(capabilities());
    assert_eq!(offered["renameProvider"], json!({ "prepareProvider": true }));
    assert_eq!(offered["codeActionProvider"], json!({ "codeActionKinds": ["quickfix"] }));
    let file = published(editor.go_to(PATH, "$armde"));
    assert_eq!(file["version"], 1);
    assert_eq!(file["diagnostics"][0]["relatedInformation"][0]["message"], "`armed` is written here");
    assert_eq!(editor.ask("completion")[0]["kind"], 20);
    assert_eq!(editor.ask("documentSymbol")[2]["children"][0]["name"], "c");
    assert_eq!(editor.go_to(PATH, "$with").ask("hover")["contents"]["kind"], "markdown");
    assert_eq!(editor.ask("completion")[0]["documentation"]["kind"], "markdown");
}

#[test]
fn an_editor_gets_nothing_that_it_has_not_declared() {
    let (mut editor, offered) = editor_with(json!({}));
    assert_eq!((&offered["renameProvider"], offered.get("codeActionProvider")), (&json!(true), None));
    let file = published(editor.go_to(PATH, "$armde"));
    let warning = &file["diagnostics"][0];
    assert_eq!((file.get("version"), warning.get("relatedInformation")), (None, None));
    assert!(warning["message"].as_str().unwrap().ends_with("\ngraphs/g.ron:2:18: `armed` is written here"));
    assert_eq!(editor.ask("codeAction"), json!([]));
    assert_eq!(editor.ask("completion")[0]["kind"], 5);

    let symbols = editor.ask("documentSymbol");
    let names = symbols.as_array().unwrap().iter().map(|it| json!([it["name"], it["containerName"]]));
    assert_eq!(Json::from_iter(names), json!([["hp", null], ["a", null], ["b", null], ["c", "b"]]));
    assert_eq!(symbols[3]["location"]["uri"], editor.uri(PATH));

    assert!(editor.go_to(PATH, "$with").ask("hover")["contents"].is_string());
    assert!(editor.ask("completion")[0]["documentation"].is_string());
    assert_eq!(editor.go_to(PATH, "self.$hp").ask("hover")["contents"]["language"], "ron");
}

#[test]
fn a_hover_has_the_format_that_the_editor_prefers() {
    let (mut editor, _) = editor_with(json!({ "hover": { "contentFormat": ["plaintext", "markdown"] } }));
    for (cursor, value) in [
        ("$with", "with: A guard: the instance must have all of these tags."),
        ("self.$hp", "// a var of g\n\"hp\": 1\n"),
    ] {
        let contents = editor.go_to(PATH, cursor).ask("hover")["contents"].take();
        assert_eq!(contents, json!({ "kind": "plaintext", "value": value }));
    }
}

#[test]
fn code_actions_are_of_the_kinds_that_were_asked_for() {
    let (mut editor, _) = editor_with(capabilities());
    editor.go_to(PATH, "$armde");
    for (only, has_fixes) in [
        (json!(null), true),
        (json!(["refactor", "quickfix"]), true),
        (json!([""]), true),
        (json!(["source.organizeImports"]), false),
        (json!(["quickfix.other", "quick"]), false),
    ] {
        let actions = editor.try_ask("codeAction", json!({ "context": { "diagnostics": [], "only": only } }));
        assert_eq!(actions.unwrap() != json!([]), has_fixes, "{only}");
    }
}

#[test]
fn every_form_of_a_local_uri_is_served_and_answered_in_kind() {
    for scheme in ["file://", "file:", "file://localhost", "FILE://LocalHost"] {
        let part = r#"(partial: true, states: {"b": ()})"#;
        let mut editor = Editor::uninitialized(&[(PATH, ""), ("graphs/part.ron", part)]);
        editor.scheme = scheme;
        editor.initialize(capabilities());
        editor.set(PATH, r#"(include: "part", states: {"a": (rules: [(on: "x", go: "$b")])})"#);
        assert_eq!(editor.places("definition"), ["graphs/part.ron:1 b"], "{scheme}");
    }
}

#[test]
fn a_uri_may_have_letters_that_should_have_been_escaped() {
    let mut editor = Editor::new(&[("graphs/[old] é.ron", GRAPH)]);
    let uri = editor.uri("graphs/") + "[old] é.ron";
    let symbols =
        editor.server.request("textDocument/documentSymbol", &json!({ "textDocument": { "uri": uri } }));
    assert_eq!(symbols.unwrap()[0]["name"], "hp");
}

#[test]
fn positions_count_utf16_units_and_all_three_line_ends() {
    for end in ["\n", "\r\n", "\r"] {
        let (mut editor, _) = editor_with(capabilities());
        editor.set(PATH, &format!("({end}/*😀é*/ states{end}: {{\"a\": ()}})"));
        let mut range_at = |character: u32| {
            let position = json!({ "position": { "line": 1, "character": character } });
            editor.try_ask("hover", position).unwrap()["range"].clone()
        };
        let key = json!({ "start": { "line": 1, "character": 8 }, "end": { "line": 1, "character": 14 } });
        assert_eq!([3, 8, 99, u32::MAX].map(&mut range_at), [Json::Null, key.clone(), key.clone(), key]);
    }
}

#[test]
fn a_change_that_is_empty_or_malformed_leaves_the_text() {
    let (mut editor, _) = editor_with(capabilities());
    editor.set(PATH, "(states: {\"unsaved\": ()})");
    for changes in [json!([]), json!([{ "text": 1 }]), Json::Null] {
        let params =
            json!({ "textDocument": { "uri": editor.uri(PATH), "version": 2 }, "contentChanges": changes });
        editor.server.notify("textDocument/didChange", &params);
        assert_eq!(editor.ask("documentSymbol")[0]["name"], "unsaved");
    }
}
