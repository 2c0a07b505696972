//! The language server in a project of many graphs, one of them large.
//!
//! A folder of 250 graphs that include one file and use one script. Each has 12 states, but one has 400, and each
//! state has a template, a handler, a rule and two timers. `check` includes reading the folder. A keystroke makes a
//! slip, and is timed until its file's diagnostics are ready; other graphs that use the file are checked after.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::{Value as Json, json};
use stategraph::Runtime;
use stategraph_lsp::Server;

use crate::plan::Plan;
use crate::race::{sample, seconds};
use crate::row::Row;

const BASE: &str = r#"(
    partial: true,
    vars: { "hp": 10, "x": 0.0, "speed": 2.0 },
    rules: [(when: "self.hp <= 0", go: "dead", force: true), (on: "hit", without: ["dead"], call: "common.hurt")],
    templates: { "move": (tags: ["busy"], data: { "reach": 2 }, update: "common.advance") },
    states: { "dead": (tags: ["dead", "atomic"]) },
)"#;

const COMMON: &str = "local M = {}
function M.hurt(self, amount) self.hp = self.hp - amount end
function M.advance(self, dt) self.x = self.x + self.speed * self:data().reach * dt end
return M
";

fn graph(number: usize, states: usize) -> String {
    let state = |place: usize| {
        let next = (place + 1) % states;
        format!(
            "        \"s{place}\": (
            like: \"move\",
            enter: \"enter{place}\",
            rules: [(on: \"attack\", when: \"self.hp > {place}\", go: \"s{next}\")],
            timers: [(after: 0.2, emit: \"step\"), (after: 0.5, go: \"s0\")],
        ),\n"
        )
    };
    let states: String = (0..states).map(state).collect();
    format!("(\n    script: \"own{number}\",\n    include: [\"base\"],\n    states: {{\n{states}    }},\n)\n")
}

fn script(states: usize) -> String {
    let handler = |place| {
        format!(
            "function M.enter{place}(self)\n  common.hurt(self, 0)\n  if self:has_tag(\"busy\") then self:emit(\"sound\", {place}) end\nend\n"
        )
    };
    format!(
        "local common = require(\"common\")\nlocal M = {{}}\n{}return M\n",
        String::from_iter((0..states).map(handler))
    )
}

struct Editor<'a> {
    server: Server,
    root: &'a Path,
}

impl Editor<'_> {
    fn document(&self, path: &str) -> Json {
        json!({ "uri": format!("file://{}/{path}", self.root.display()), "version": 1 })
    }

    fn request(&mut self, method: &str, params: &Json) -> Result<Json> {
        self.server.request(method, params).map_err(|error| anyhow!(error.message))
    }

    /// The seconds until the file's diagnostics are ready to send. What the server does after is not timed.
    fn type_in(&mut self, path: &str, text: &str, problems: usize) -> Result<f64> {
        let change = json!({ "textDocument": self.document(path), "contentChanges": [{ "text": text }] });
        let taken = seconds(|| {
            self.server.notify("textDocument/didChange", &change);
            let mut steps = std::iter::repeat_with(|| self.server.step()).take(10_000).flatten();
            let published =
                steps.find(|it| it.uri.as_str().ends_with(path)).context("no diagnostics came")?;
            ensure!(published.diagnostics.len() == problems, "wrong diagnostics: {published:?}");
            Ok(())
        });
        while self.server.has_work() {
            self.server.step();
        }
        taken
    }

    /// In the first `go` of a graph.
    fn complete(&mut self, path: &str, text: &str, states: usize) -> Result<f64> {
        let mut lines = text.lines().enumerate();
        let (line, column) =
            lines.find_map(|(line, text)| Some((line, text.find("go: \"")? + 5))).context("no `go`")?;
        let request =
            json!({ "textDocument": self.document(path), "position": { "line": line, "character": column } });
        seconds(|| {
            let items = self.request("textDocument/completion", &request)?;
            ensure!(items.as_array().is_some_and(|items| items.len() > states), "states are missing");
            Ok(())
        })
    }
}

pub fn run(plan: Plan) -> Result<Vec<Row>> {
    let (folder, graphs, large) = (tempfile::tempdir()?, plan.size(250), plan.size(400));
    let root = folder.path();
    ["graphs", "scripts"].iter().try_for_each(|name| std::fs::create_dir(root.join(name)))?;
    std::fs::write(root.join("graphs/base.ron"), BASE)?;
    std::fs::write(root.join("scripts/common.lua"), COMMON)?;
    for number in 0..graphs {
        let states = if number == 0 { large } else { 12 };
        std::fs::write(root.join(format!("graphs/g{number}.ron")), graph(number, states))?;
        std::fs::write(root.join(format!("scripts/own{number}.lua")), script(states))?;
    }
    let (right, mut editor) = (graph(0, large), Editor { server: Server::default(), root });
    editor.request("initialize", &json!({ "capabilities": {} }))?;
    editor.type_in("graphs/g0.ron", &right, 0)?;
    let mut round = 0;
    let [check, in_graph, completion, in_script, in_shared] = sample(plan.rounds(15), || {
        round += 1;
        let check = seconds(|| {
            ensure!(Runtime::builder(root).build()?.check().is_empty(), "the project has problems");
            Ok(())
        })?;
        let wrong = right.replacen("self.hp > 0", &format!("hp > {round}"), 1);
        let in_graph = editor.type_in("graphs/g0.ron", &wrong, 1)?;
        let completion = editor.complete("graphs/g0.ron", &wrong, large)?;
        let slip = format!("self:go('lost{round}') self:emit");
        let in_script =
            editor.type_in("scripts/own0.lua", &script(large).replacen("self:emit", &slip, 1), 1)?;
        let in_shared = editor.type_in(
            "scripts/common.lua",
            &COMMON.replace("- amount", &format!("- speed * {round}")),
            1,
        )?;
        Ok([check, in_graph, completion, in_script, in_shared])
    })?;
    let row = |what: &str, samples| {
        Row::ratio(format!("`check` of 250 graphs, over {what}"), 1, [("check", &check), ("server", samples)])
    };
    Ok(vec![
        row("a keystroke in one of 400 states", &in_graph).at_least(20.0),
        row("a completion there", &completion).at_least(20.0),
        row("a keystroke in its script", &in_script).at_least(20.0),
        row("a keystroke in a script that all use", &in_shared).at_least(20.0),
    ])
}
