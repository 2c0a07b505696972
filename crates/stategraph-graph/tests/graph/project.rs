//! The helper that the tests go through.

use std::collections::BTreeMap;
use std::sync::Arc;

use expect_test::Expect;
use stategraph_graph::{Compiled, Diagnostic, Document, Library, compile, decode, tidy, unreachable_states};

use crate::outline::outline;

struct Project(BTreeMap<String, Arc<Document>>);

impl Library for Project {
    fn document(&self, graph: &str) -> Option<Arc<Document>> {
        self.0.get(graph).cloned()
    }

    fn graph_names(&self) -> Vec<String> {
        self.0.keys().cloned().collect()
    }
}

/// Compiles the graph `main`, whose scripts are taken to mention the states whose names start with `s`.
pub fn load(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Compiled {
    let read = |name: &str, bytes| match decode(&format!("graphs/{name}.ron"), bytes) {
        Ok(source) => Document::parse(source),
        Err(diagnostic) => Document::unreadable(*diagnostic),
    };
    let documents = files
        .iter()
        .map(|(name, bytes)| (name.as_ref().to_owned(), Arc::new(read(name.as_ref(), bytes.as_ref()))));
    let mut compiled = compile("main", &Project(documents.collect()));
    if !compiled.diagnostics.iter().any(Diagnostic::is_error) {
        let graph = compiled.graph.as_ref().expect("there is a graph or an error");
        compiled.diagnostics.extend(unreachable_states(graph, &|name| name.starts_with('s')));
        tidy(&mut compiled.diagnostics);
    }
    assert!(compiled.diagnostics.iter().all(|diagnostic| diagnostic.help.is_some()));
    compiled
}

/// The diagnostics and, if none is an error, the graph.
pub fn render(compiled: &Compiled) -> String {
    let mut parts: Vec<_> = compiled.diagnostics.iter().map(|diagnostic| format!("{diagnostic}\n")).collect();
    if !compiled.diagnostics.iter().any(Diagnostic::is_error) {
        parts.extend(compiled.graph.as_ref().map(outline));
    }
    parts.join("\n")
}

/// One line for each diagnostic.
pub fn summary(compiled: &Compiled) -> String {
    let line = |found: &Diagnostic| format!("{}: {}: {}\n", found.location, found.severity, found.message);
    compiled.diagnostics.iter().map(line).collect()
}

#[track_caller]
pub fn check_files(files: &[(&str, &str)], expected: Expect) {
    expected.assert_eq(&render(&load(files)));
}

#[track_caller]
pub fn check(text: impl AsRef<[u8]>, expected: Expect) {
    check_each(&[text], expected);
}

/// Loads each text as a project of its own.
#[track_caller]
pub fn check_each(texts: &[impl AsRef<[u8]>], expected: Expect) {
    let rendered: Vec<_> = texts.iter().map(|text| render(&load(&[("main", text)]))).collect();
    expected.assert_eq(&rendered.join("----\n"));
}
