//! The warnings about names, and about Lua that can never work.

mod colours;
mod layers_and_data;
mod misspellings;
mod quiet;
mod reporting;
mod slips;

use stategraph::{Diagnostic, Runtime, Source};

/// The graph `g`, whose script `s` has this body. Other files may follow.
fn project(fields: &str, body: &str, others: &[(&str, &str)]) -> Runtime {
    let graph = format!("(script: \"s\", {fields})");
    let script = format!("local M = {{}}\n{body}\nreturn M");
    let files = [("graphs/g.ron", graph.as_str()), ("scripts/s.lua", script.as_str())];
    Runtime::builder(Source::memory(files.iter().chain(others).copied())).build().unwrap()
}

/// Each as its code, the text in its range and its first suggestion.
fn brief(runtime: &Runtime, diagnostics: &[Diagnostic]) -> Vec<String> {
    let line = |it: &Diagnostic| {
        let line =
            runtime.file_text(&it.location.file).unwrap().lines().nth(it.location.line as usize - 1).unwrap();
        let marked: String =
            line.chars().take(it.end.column as usize - 1).skip(it.location.column as usize - 1).collect();
        assert!(it.help.as_ref().is_some_and(|help| !help.is_empty()), "{it}");
        let suggestion = it.suggestions.first().map(|text| format!(" -> {text}")).unwrap_or_default();
        format!("{} {marked}{suggestion}", it.code.unwrap_or(&it.message))
    };
    diagnostics.iter().map(line).collect()
}

#[track_caller]
fn assert_each<'a>(cases: &[(&'a str, &str)], check: impl Fn(&'a str) -> Vec<String>) {
    let found = cases.iter().map(|&(text, expected)| (text, expected, check(text).join("; ")));
    let wrong: Vec<_> = found.filter(|(_, expected, found)| found != expected).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

fn check(fields: &str, body: &str, others: &[(&str, &str)]) -> Vec<String> {
    let mut runtime = project(fields, body, others);
    let found = runtime.check();
    brief(&runtime, &found)
}

/// A graph with a little of everything, whose handler `run` has this body.
fn check_handler(code: &str) -> Vec<String> {
    let fields = r#"vars: {"health": 1, "speed": 2, "hp": 3}, enter: "self.health = self.speed + self.hp", states: {
        "idle": (data: {"damage": 1}, tags: "iframes", update: "run", rules: [(on: "recovered", with: "iframes", go: "walk")]),
        "walk": (data: {"reach": 2}, timers: [(after: "data.reach", send: "recovered", go: "idle")]),
    }"#;
    check(fields, &format!("function M.helper() end\nfunction M.run(self, dt)\n{code}\nend"), &[])
}
