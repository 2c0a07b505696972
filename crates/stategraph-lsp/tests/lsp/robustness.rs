//! No text and no position makes the server panic.

use serde_json::json;

use crate::editor::Editor;

const REQUESTS: [&str; 9] = [
    "completion",
    "hover",
    "definition",
    "references",
    "documentSymbol",
    "prepareRename",
    "rename",
    "codeAction",
    "stategraph/draw",
];

#[test]
fn every_request_is_answered_in_the_middle_of_an_edit() {
    let rounds = std::env::var("MUTATIONS").map_or(300, |count| count.parse().unwrap());
    let (mut editor, mut answers) = (Editor::knight(), 0);
    let files: Vec<(String, String)> = editor.texts.clone().into_iter().collect();
    for seed in 0..rounds {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (path, text) = &files[rng.usize(..files.len())];
        let start = rng.usize(..text.len());
        let end = text.len().min(start + [0, 1, 5, 1000][rng.usize(..4)]);
        let scrap = ["", "", "\"", "'", "(", ")", "}", ":", "😀", "\r\n", "“", "Some(", "\\", "self:go('"]
            [rng.usize(..14)];
        editor.set(path, &format!("{}{scrap}${}", &text[..start], &text[end..]));
        answers += REQUESTS
            .iter()
            .filter(|it| editor.try_ask(it, json!({ "newName": "x" })).is_ok_and(|it| !it.is_null()))
            .count();
        editor.diagnostics();
        editor.set(path, text);
    }
    assert!(answers as u64 > 4 * rounds);
    assert_eq!(editor.diagnostics(), [""; 0]);
}

#[test]
fn odd_requests_get_null() {
    let mut editor = Editor::knight();
    editor.go_to("graphs/knight.ron", "$script");
    for uri in [&editor.uri("notes.lua"), "untitled:1", "file:graphs/knight.ron", "file:", ""] {
        assert!(
            editor.try_ask("hover", json!({ "textDocument": { "uri": uri } })).unwrap().is_null(),
            "{uri}"
        );
    }
    let far = json!({ "position": { "line": u32::MAX, "character": u32::MAX } });
    assert!(editor.go_to("graphs/knight.ron", "$(").try_ask("hover", far).unwrap().is_null());
}
