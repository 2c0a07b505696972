//! The part of a load that needs no Lua, which the watcher's thread does ahead of a reload.

use std::sync::Arc;

use stategraph_graph::{Diagnostic, Graph, Layers, Name, compile};

use super::{Checker, Forecast};
use crate::project::Files;

/// What compiling a graph's files gave.
pub(crate) struct Compilation {
    pub diagnostics: Vec<Diagnostic>,
    /// Every graph whose file was asked for.
    pub includes: Vec<String>,
    pub draft: Option<Draft>,
}

/// A graph as it compiled, errors or not, for the checks to go over once someone asks for warnings.
#[cfg_attr(not(feature = "checks"), expect(dead_code))]
pub(crate) struct Draft {
    pub graph: Arc<Graph>,
    pub layers: Layers,
    pub has_errors: bool,
    /// An error has kept some of it from being read.
    pub has_gaps: bool,
    pub forecast: Option<Forecast>,
}

impl Compilation {
    pub fn of(graph: &str, files: &Files) -> Self {
        if let Some(ready) = files.derived.compilations.lock().remove(&Name::new(graph)) {
            return ready;
        }
        let compiled = compile(graph, files);
        let draft = compiled.graph.map(|graph| Draft {
            graph: Arc::new(graph),
            layers: compiled.layers,
            has_errors: compiled.diagnostics.iter().any(Diagnostic::is_error),
            has_gaps: compiled.has_gaps,
            forecast: None,
        });
        Self { diagnostics: compiled.diagnostics, includes: compiled.includes, draft }
    }

    /// Leaves one with the files, for the graph's next load to take.
    pub fn prepare(graph: Name, files: &Files, checker: Option<&mut Checker>) {
        let mut compilation = Self::of(&graph, files);
        if let Some((checker, draft)) = checker.zip(compilation.draft.as_mut()) {
            draft.forecast = checker.forecast(draft, files);
        }
        files.derived.compilations.lock().insert(graph, compilation);
    }
}
