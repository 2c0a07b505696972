//! Any text as a graph, a script or a scenario in the language server, with every request at one place.
//!
//! The last three bytes choose the file, the line and the column.

#![no_main]

use serde_json::json;
use stategraph_lsp::Server;

const FILES: [(&str, &str); 3] = [
    (
        "graphs/g.ron",
        r#"(script: "s", vars: {"hp": 1}, states: {"a": (enter: "f", task: "g"), "b": (tags: "t")})"#,
    ),
    (
        "scripts/s.lua",
        "return { f = function(self) self:go('b') end, g = function(self) self:wait(self.hp) end }",
    ),
    ("tests/t.scenario", "spawn g\nexpect state b"),
];
const REQUESTS: [&str; 7] =
    ["completion", "hover", "definition", "references", "documentSymbol", "rename", "codeAction"];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((text, [file, line, column])) = bytes.split_last_chunk() else { return };
    let root = std::env::temp_dir().join("stategraph-fuzz");
    std::fs::create_dir_all(root.join("graphs")).unwrap();
    let document = |path: &str, text: &str| {
        let uri = format!("file://{}/{path}", root.display());
        json!({ "uri": uri, "languageId": "", "version": 1, "text": text })
    };
    let edited = document(FILES[usize::from(*file) % FILES.len()].0, &String::from_utf8_lossy(text));

    let mut server = Server::default();
    let actions = json!({ "codeActionLiteralSupport": { "codeActionKind": { "valueSet": [] } } });
    let capabilities = json!({ "textDocument": { "codeAction": actions } });
    server.request("initialize", &json!({ "capabilities": capabilities })).unwrap();
    for document in FILES.map(|(path, text)| document(path, text)).iter().chain([&edited]) {
        server.notify("textDocument/didOpen", &json!({ "textDocument": document }));
    }
    while server.has_work() {
        server.step();
    }
    let position = json!({ "line": line % 64, "character": column % 128 });
    let range = json!({ "start": position, "end": position });
    let context = json!({ "includeDeclaration": true, "diagnostics": [] });
    let params = json!({
        "textDocument": edited, "position": position, "range": range, "newName": "new", "context": context,
    });
    for request in REQUESTS {
        let _ = server.request(&format!("textDocument/{request}"), &params);
    }
});
