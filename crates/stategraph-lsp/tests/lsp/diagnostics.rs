use std::time::{Duration, Instant};

use serde_json::json;

use crate::editor::{Editor, KNIGHT};

#[test]
fn they_follow_unsaved_text_into_the_graphs_that_include_it() {
    let mut editor = Editor::knight();
    assert_eq!(editor.diagnostics(), [""; 0]);
    editor.edit("graphs/mortal.ron", "\"armed\"", "\"ready\"");
    assert_eq!(
        editor.diagnostics(),
        [
            "graphs/knight.ron:11 armed: no state ever has the tag `armed`",
            "scripts/knight.lua:5 armed: no state ever has the tag `armed`"
        ]
    );
    let uri = editor.uri("graphs/mortal.ron");
    editor.server.notify("textDocument/didClose", &json!({ "textDocument": { "uri": uri } }));
    assert_eq!(editor.diagnostics(), [""; 0]);
}

#[test]
fn what_a_load_would_find_is_found_without_running_a_script() {
    let mut editor = Editor::knight();
    editor.edit(
        "scripts/knight.lua",
        "local M = {}",
        "local M = {} require('gone') while true do end error('ran')",
    );
    editor.edit("graphs/knight.ron", "\"rest\"", "\"rets\"").edit("graphs/knight.ron", "> 0", ">");
    let found = editor.diagnostics();
    assert_eq!(found[0], "graphs/knight.ron:6 \"rets\": unknown handler `rets` in module `knight`");
    assert!(found[1].starts_with("graphs/knight.ron:6 >: this expression is not valid Lua"));
    assert_eq!(found[2..], ["scripts/knight.lua:1 gone: unknown module `gone`"]);
}

#[test]
fn a_module_that_makes_its_handlers_lacks_none() {
    let mut editor = Editor::knight();
    editor.set(
        "scripts/knight.lua",
        "local M = {} for _, name in ipairs(NAMES) do M[name] = print end return M",
    );
    assert_eq!(editor.diagnostics(), [""; 0]);
}

#[test]
fn files_that_no_graph_uses_are_read_too() {
    let mut editor = Editor::new(&[
        ("graphs/part.ron", "(partial: true, stats: {})"),
        ("scripts/spare.lua", "\nreturn }"),
    ]);
    let found = editor.diagnostics();
    assert!(
        matches!(&found[..], [graph, script] if graph.starts_with("graphs/part.ron:1 stats") && script.starts_with("scripts/spare.lua:2")),
        "{found:?}"
    );
    editor.set("scripts/spare.lua", "return {}").set("graphs/part.ron", "(partial: true)");
    assert_eq!(editor.diagnostics(), [""; 0]);
}

#[test]
fn a_scenario_has_each_of_its_mistakes() {
    let mut editor = Editor::knight();
    editor.edit("tests/knight.scenario", "send attack", "sned attack").edit(
        "tests/knight.scenario",
        "enter swing",
        "enter swnig\ntick x",
    );
    let places: Vec<String> =
        editor.diagnostics().iter().map(|it| it.split(": ").next().unwrap().to_owned()).collect();
    assert_eq!(
        places,
        [
            "tests/knight.scenario:3 sned attack",
            "tests/knight.scenario:5 swnig",
            "tests/knight.scenario:6 tick x"
        ]
    );
}

#[test]
fn places_are_right_after_wide_letters_and_with_windows_line_ends() {
    let graph = "(states: {\r\n  \"待机😀\": (rules: [(on: \"😀\", call: \"print('😀') self:go('走路')\", go: \"跑\")]),\r\n})";
    let mut editor = Editor::new(&[("graphs/角色.ron", graph)]);
    assert_eq!(
        editor.diagnostics(),
        ["graphs/角色.ron:2 走路: unknown state `走路`", "graphs/角色.ron:2 \"跑\": unknown state `跑`"]
    );
    editor.go_to("graphs/角色.ron", "走$路").fix("Create the state `走路`");
    editor.go_to("graphs/角色.ron", "'走路$").rename("跑").unwrap();
    let expected = graph.replace("走路", "跑").replace(",\r\n})", ",\r\n  \"跑\": (was: [\"走路\"]),\r\n})");
    assert_eq!(editor.texts["graphs/角色.ron"], expected);
    assert_eq!(editor.diagnostics(), [""; 0]);
}

#[test]
fn a_change_on_disk_is_noticed() {
    let mut editor = Editor::knight();
    assert_eq!(editor.diagnostics(), [""; 0]);
    let text = KNIGHT.replace("go: \"idle\"", "go: \"idel\"");
    editor.save("graphs/knight.ron", &text);
    editor.texts.insert("graphs/knight.ron".to_owned(), text);
    let start = Instant::now();
    while editor.diagnostics().is_empty() && start.elapsed() < Duration::from_secs(60) {
        std::thread::sleep(Duration::from_millis(20));
    }
    assert_eq!(editor.diagnostics(), ["graphs/knight.ron:11 \"idel\": unknown state `idel`"]);
}

#[test]
fn the_drawing_is_of_the_unsaved_text() {
    let mut editor = Editor::knight();
    let drawing =
        editor.edit("graphs/knight.ron", "on: \"attack\"", "on: \"<lunge>\"").ask("stategraph/draw");
    assert!(drawing["svg"].as_str().unwrap().contains("&lt;lunge"), "{drawing}");
    assert!(
        editor.edit("graphs/knight.ron", "go: \"swing\"", "go: \"swnig\"").ask("stategraph/draw").is_null()
    );
}
