//! A small editor with a project on disk.

use std::collections::BTreeMap;

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use serde_json::{Value as Json, json};
use stategraph_lsp::Server;

const ESCAPED: &AsciiSet = &CONTROLS.add(b' ');

pub const KNIGHT: &str = r#"(
    script: "knight",
    include: ["mortal"],
    vars: { "stamina": 3 },
    states: {
        "idle": (update: "rest", rules: [(on: "attack", when: "self.stamina > 0", go: "swing")]),
        "swing": (
            like: "blow",
            data: { "damage": 4 },
            enter: "strike",
            rules: [(on: "landed", with: "armed", go: "idle")], // back
        ),
    },
)
"#;
pub const MORTAL: &str = r#"(
    partial: true,
    vars: { "hp": 10 },
    rules: [(when: "self.hp <= 0", go: "dead")],
    templates: { "blow": (tags: ["armed"], data: { "damage": 1, "reach": 2 }, enter: "print(1)") },
    states: { "dead": (timers: [(after: 1, go: "idle")]) },
)
"#;
pub const SCRIPT: &str = r#"local M = {}

function M.rest(self, dt)
  self.stamina = self.stamina + dt
  if self:has_tag("armed") then self:go("swing") end
end

function M.strike(self)
  self:emit("hit", self:data().damage)
  self:send("landed")
end

return M
"#;
pub const SCENARIO: &str =
    "spawn knight\nscenario it swings\nsend attack\n> exit idle\n> 0 enter swing\nexpect var stamina 3\n";

/// All that the server can make use of, of `textDocument`.
pub fn capabilities() -> Json {
    json!({
        "publishDiagnostics": { "relatedInformation": true, "versionSupport": true },
        "hover": { "contentFormat": ["markdown", "plaintext"] },
        "completion": {
            "completionItem": { "documentationFormat": ["markdown"] },
            "completionItemKind": { "valueSet": Vec::from_iter(1..=25) },
        },
        "documentSymbol": { "hierarchicalDocumentSymbolSupport": true },
        "rename": { "prepareSupport": true },
        "codeAction": { "codeActionLiteralSupport": { "codeActionKind": { "valueSet": ["quickfix"] } } },
    })
}

pub struct Editor {
    pub folder: tempfile::TempDir,
    /// What comes before the path in its URIs.
    pub scheme: &'static str,
    pub server: Server,
    pub texts: BTreeMap<String, String>,
    pub published: BTreeMap<String, Json>,
    cursor: Json,
}

impl Editor {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let mut editor = Self::uninitialized(files);
        editor.initialize(capabilities());
        editor
    }

    /// Gives the server's capabilities.
    pub fn initialize(&mut self, text_document: Json) -> Json {
        let params = json!({ "rootUri": self.uri(""), "capabilities": { "textDocument": text_document } });
        self.server.request("initialize", &params).unwrap()["capabilities"].take()
    }

    pub fn uninitialized(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::Builder::new().prefix("my game é").tempdir().unwrap();
        let texts = files.iter().map(|(path, text)| (path.to_string(), text.to_string())).collect();
        let (server, published, cursor) = Default::default();
        let editor = Self { folder, scheme: "file://", server, texts, published, cursor };
        files.iter().for_each(|(path, text)| editor.save(path, text));
        editor
    }

    pub fn knight() -> Self {
        let wolf =
            r#"(include: "mortal", states: {"idle": (rules: [(on: "attack", go: "swing")]), "swing": ()})"#;
        Self::new(&[
            ("graphs/knight.ron", KNIGHT),
            ("graphs/mortal.ron", MORTAL),
            ("graphs/wolf.ron", wolf),
            ("scripts/knight.lua", SCRIPT),
            ("tests/knight.scenario", SCENARIO),
        ])
    }

    pub fn save(&self, path: &str, text: &str) {
        let path = self.folder.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }

    pub fn uri(&self, path: &str) -> String {
        let root = self.folder.path().to_str().unwrap().replace('\\', "/");
        format!(
            "{}/{}",
            self.scheme,
            utf8_percent_encode(&format!("{}/{path}", root.trim_start_matches('/')), ESCAPED)
        )
    }

    fn path(&self, uri: &str) -> String {
        percent_decode_str(uri.strip_prefix(&self.uri("")).unwrap()).decode_utf8().unwrap().into_owned()
    }

    /// Changes a file's text, without saving it.
    pub fn set(&mut self, path: &str, marked: &str) -> &mut Self {
        let (document, text) = (json!({ "uri": self.uri(path), "version": 1 }), marked.replace('$', ""));
        let before = marked.split('$').next().unwrap();
        let position = json!({ "line": before.matches('\n').count(), "character": before.rsplit('\n').next().unwrap().encode_utf16().count() });
        self.cursor = json!({
            "textDocument": document,
            "position": position,
            "range": { "start": position, "end": position },
            "context": { "triggerKind": 1, "includeDeclaration": true, "diagnostics": [] },
        });
        self.server.notify(
            "textDocument/didChange",
            &json!({ "textDocument": document, "contentChanges": [{ "text": text }] }),
        );
        self.texts.insert(path.to_owned(), text);
        self
    }

    /// Replaces the first `old`.
    #[track_caller]
    pub fn edit(&mut self, path: &str, old: &str, new: &str) -> &mut Self {
        assert!(self.texts[path].contains(old), "{old}");
        self.set(path, &self.texts[path].replacen(old, new, 1))
    }

    /// Puts the cursor in the first place that reads so.
    #[track_caller]
    pub fn go_to(&mut self, path: &str, marked: &str) -> &mut Self {
        self.edit(path, &marked.replace('$', ""), marked)
    }

    pub fn try_ask(&mut self, method: &str, more: Json) -> Result<Json, String> {
        let mut params = self.cursor.clone();
        params.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        let method = if method.contains('/') { method.to_owned() } else { format!("textDocument/{method}") };
        self.server.request(&method, &params).map_err(|error| error.message)
    }

    pub fn ask(&mut self, method: &str) -> Json {
        self.try_ask(method, json!({})).unwrap()
    }

    fn bytes(&self, path: &str, range: &Json) -> std::ops::Range<usize> {
        let offset = |position: &Json| {
            let mut lines = self.texts[path].split_inclusive('\n');
            let start: usize =
                lines.by_ref().take(position["line"].as_u64().unwrap() as usize).map(str::len).sum();
            let units: Vec<u16> = lines.next().unwrap_or_default().encode_utf16().collect();
            start
                + String::from_utf16(&units[..position["character"].as_u64().unwrap() as usize])
                    .unwrap()
                    .len()
        };
        offset(&range["start"])..offset(&range["end"])
    }

    /// As `path:line text`.
    fn describe(&self, uri: &Json, range: &Json) -> String {
        let path = self.path(uri.as_str().unwrap());
        format!(
            "{path}:{} {}",
            range["start"]["line"].as_u64().unwrap() + 1,
            &self.texts[&path][self.bytes(&path, range)]
        )
    }

    pub fn places(&mut self, method: &str) -> Vec<String> {
        self.ask(method)
            .as_array()
            .unwrap()
            .iter()
            .map(|it| self.describe(&it["uri"], &it["range"]))
            .collect()
    }

    /// Of all files, once the server is idle.
    pub fn diagnostics(&mut self) -> Vec<String> {
        loop {
            self.published.extend(self.server.step().into_iter().map(|it| (it.uri.to_string(), json!(it))));
            if !self.server.has_work() {
                break;
            }
        }
        let all = self
            .published
            .values()
            .flat_map(|file| file["diagnostics"].as_array().unwrap().iter().map(move |it| (file, it)));
        let line = |(file, it): (&Json, &Json)| {
            format!(
                "{}: {}",
                self.describe(&file["uri"], &it["range"]),
                it["message"].as_str().unwrap().lines().next().unwrap()
            )
        };
        all.map(line).collect()
    }

    pub fn apply(&mut self, edit: &Json) {
        for (uri, edits) in edit["changes"].as_object().unwrap() {
            let path = self.path(uri);
            let mut edits: Vec<_> = edits
                .as_array()
                .unwrap()
                .iter()
                .map(|it| (self.bytes(&path, &it["range"]), it["newText"].as_str().unwrap()))
                .collect();
            edits.sort_by_key(|(bytes, _)| bytes.start);
            let mut text = self.texts[&path].clone();
            edits.into_iter().rev().for_each(|(bytes, new)| text.replace_range(bytes, new));
            self.set(&path, &text);
        }
    }

    pub fn rename(&mut self, new: &str) -> Result<(), String> {
        self.try_ask("rename", json!({ "newName": new })).map(|edit| self.apply(&edit))
    }

    #[track_caller]
    pub fn fix(&mut self, title: &str) {
        let actions = self.ask("codeAction");
        let action = actions.as_array().unwrap().iter().find(|it| it["title"] == title);
        self.apply(&action.unwrap_or_else(|| panic!("{actions}"))["edit"]);
    }

    pub fn labels(&mut self) -> Vec<String> {
        let items = self.ask("completion");
        items.as_array().into_iter().flatten().map(|it| it["label"].as_str().unwrap().to_owned()).collect()
    }

    /// Takes a completion, and gives the line that it makes.
    #[track_caller]
    pub fn accept(&mut self, label: &str) -> String {
        let (items, uri) =
            (self.ask("completion"), self.cursor["textDocument"]["uri"].as_str().unwrap().to_owned());
        let edit = &items.as_array().unwrap().iter().find(|it| it["label"] == label).unwrap()["textEdit"];
        self.apply(&json!({ "changes": { &uri: [edit] } }));
        self.texts[&self.path(&uri)]
            .lines()
            .nth(edit["range"]["start"]["line"].as_u64().unwrap() as usize)
            .unwrap()
            .trim()
            .to_owned()
    }
}
