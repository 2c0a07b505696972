//! Puts a project's files and the Lua state before `stategraph-project`. It makes no promise between versions.

#![allow(missing_docs, reason = "it is hidden")]

mod forecast;
mod reader;

use std::sync::{Arc, OnceLock};

pub(crate) use forecast::Forecast;
use forecast::Guesses;
use mlua::{Table, Value};
pub use reader::{Reader, Study};
use stategraph_graph::syntax::Tree;
use stategraph_graph::{Diagnostic, Document, SourceText};
use stategraph_project::{
    Findings, Host, Outline, Project, Reach, Script, Snippets, Subject, Survey, examine,
};

use crate::load::Draft;
use crate::lua::Engine;
use crate::project::{File, Files, graph_path};

#[derive(Default)]
pub(crate) struct Checker {
    snippets: Snippets,
}

impl Checker {
    pub fn warnings(&mut self, mut draft: Draft, engine: &Engine) -> Vec<Diagnostic> {
        match draft.forecast.take() {
            Some(forecast) if forecast.guesses.hold_for(engine) => forecast.warnings,
            _ if draft.has_gaps => Vec::new(),
            _ => self.examine(&draft, &engine.files(), engine, Reach::Handlers).warnings,
        }
    }

    pub fn forecast(&mut self, draft: &Draft, files: &Files) -> Option<Forecast> {
        (!draft.has_gaps).then(|| {
            let guesses = Guesses::default();
            Forecast { warnings: self.examine(draft, files, &guesses, Reach::Handlers).warnings, guesses }
        })
    }

    fn examine(&mut self, draft: &Draft, project: &Files, host: &dyn Host, reach: Reach) -> Findings {
        let Draft { graph, layers, has_errors, .. } = draft;
        let subject = Subject { graph, has_errors: *has_errors, layers, project, host };
        examine(subject, reach, &mut self.snippets)
    }
}

/// `None` stands for a file that is not text.
#[derive(Debug, Default)]
pub(crate) struct FileCache {
    outline: OnceLock<Option<Arc<Outline>>>,
    script: OnceLock<Option<Arc<Script>>>,
}

impl File {
    pub fn prepare_for_checks(&self) {
        if self.path().starts_with("graphs/") {
            self.outline();
        } else {
            self.script();
        }
    }

    fn outline(&self) -> Option<Arc<Outline>> {
        let read = || {
            let tree = Tree::parse(self.text().ok()?.clone());
            // While there is a tree, which is not kept.
            self.document.get_or_init(|| Arc::new(Document::read(&tree)));
            Some(Arc::new(Outline::of(&tree)))
        };
        self.for_checks.outline.get_or_init(read).clone()
    }

    fn script(&self) -> Option<Arc<Script>> {
        self.script_by(Script::parse)
    }

    fn script_by(&self, parse: impl FnOnce(Arc<SourceText>) -> Script) -> Option<Arc<Script>> {
        self.for_checks.script.get_or_init(|| Some(Arc::new(parse(self.text().ok()?.clone())))).clone()
    }
}

impl Project for Files {
    fn outline(&self, graph: &str) -> Option<Arc<Outline>> {
        self.get(&graph_path(graph))?.outline()
    }

    fn script(&self, module: &str) -> Option<Arc<Script>> {
        self.module(module)?.script()
    }

    fn outlines(&self) -> Vec<Arc<Outline>> {
        self.values().filter(|file| file.path().ends_with(".ron")).filter_map(|file| file.outline()).collect()
    }

    fn scripts(&self) -> Vec<Arc<Script>> {
        self.values().filter(|file| file.path().ends_with(".lua")).filter_map(|file| file.script()).collect()
    }

    fn survey(&self) -> &Survey {
        &self.derived.survey
    }
}

impl Engine {
    /// The globals, or the library in one, if it is a table that shows all its fields.
    fn provided(&self, library: Option<&str>) -> Option<Table> {
        let globals = self.lua().globals();
        let Some(library) = library else { return Some(globals) };
        globals.raw_get::<Table>(library).ok().filter(|table| table.metatable().is_none())
    }
}

impl Host for Engine {
    fn has(&self, library: Option<&str>, name: &str) -> bool {
        self.provided(library).is_none_or(|table| !matches!(table.raw_get(name), Ok(Value::Nil)))
    }

    fn names(&self, library: Option<&str>) -> Vec<String> {
        let table = self.provided(library);
        table
            .iter()
            .flat_map(|table| table.pairs::<String, Value>())
            .flatten()
            .map(|(name, _)| name)
            .collect()
    }

    fn has_module(&self, module: &str) -> bool {
        self.programs.has_host_module(module)
    }
}
