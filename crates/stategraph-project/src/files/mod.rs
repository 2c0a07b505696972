//! A project's files, in memory.

mod file;
mod missing;
mod survey;

use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use crate::paths::{composed, graph_at, graph_path, module_at, module_path};
pub use file::File;
use stategraph_graph::{Diagnostic, Document, Library, SourceText};
pub(crate) use survey::{GraphFiles, Survey, Vocabulary};

use crate::lua::Script;
use crate::outline::Outline;

/// Files by their paths in the project.
#[derive(Default)]
pub struct Files {
    by_path: BTreeMap<String, Arc<File>>,
    /// These two hold until a file changes.
    searches: missing::Searches,
    pub(crate) survey: Survey,
}

impl Files {
    /// The paths that are in one and not the other, or hold something else.
    pub fn differences(&self, other: &Self) -> Vec<String> {
        let changed =
            other.iter().filter(|(path, file)| !self.get(*path).is_some_and(|own| own.is_same(file)));
        let gone = self.iter().filter(|(path, _)| !other.contains_key(*path));
        changed.chain(gone).map(|(path, _)| path.clone()).collect()
    }

    /// Whether both hold the very same files, and not only equal ones.
    pub fn is_identical(&self, other: &Self) -> bool {
        self.len() == other.len() && self.values().zip(other.values()).all(|(a, b)| Arc::ptr_eq(a, b))
    }

    /// Only the files at these paths.
    pub fn select<'a>(&self, paths: impl IntoIterator<Item = &'a String>) -> Self {
        let files = paths.into_iter().filter_map(|path| Some((path.clone(), self.get(path)?.clone())));
        Self { by_path: files.collect(), ..Self::default() }
    }

    /// The names of all graphs, partial or not.
    pub fn graphs(&self) -> impl Iterator<Item = &str> {
        self.keys().filter_map(|path| graph_at(path))
    }

    /// Whether there is such a graph, and it is not partial.
    pub fn can_run(&self, graph: &str) -> bool {
        self.get(&graph_path(graph)).is_some_and(|file| !file.document().is_partial())
    }

    /// The names of all modules.
    pub fn modules(&self) -> impl Iterator<Item = String> {
        self.keys().filter_map(|path| module_at(path))
    }

    /// A module's file: `loot.lua`, or else `loot/init.lua`.
    pub fn module(&self, module: &str) -> Option<&Arc<File>> {
        self.get(&module_path(module)).or_else(|| self.get(&self.init_path(module)?))
    }

    /// The second place to look for a module, unless it is in the first.
    pub fn init_path(&self, module: &str) -> Option<String> {
        (!self.contains_key(&module_path(module))).then(|| module_path(&format!("{module}.init")))
    }

    /// The names in a graph's own file.
    pub fn outline(&self, graph: &str) -> Option<Arc<Outline>> {
        self.get(&graph_path(graph))?.outline().cloned()
    }

    fn outlines(&self) -> impl Iterator<Item = &Arc<Outline>> {
        self.values().filter(|file| graph_at(file.path()).is_some()).filter_map(|file| file.outline())
    }

    fn scripts(&self) -> impl Iterator<Item = &Arc<Script>> {
        self.values().filter(|file| file.path().starts_with("scripts/")).filter_map(|file| file.script())
    }

    pub(crate) fn script(&self, module: &str) -> Option<Arc<Script>> {
        self.module(module)?.script().cloned()
    }

    /// A file's text, if it has one.
    pub fn text(&self, path: &str) -> Option<&Arc<SourceText>> {
        self.get(&composed(path.to_owned()))?.text().ok()
    }

    /// An error about a whole file, or one that is missing.
    pub fn error_at(&self, path: &str, message: String) -> Diagnostic {
        match self.text(path) {
            Some(text) => Diagnostic::error(&text.line_span(1), message),
            None => file::whole_file_error(path, message),
        }
    }
}

impl Library for Files {
    fn document(&self, graph: &str) -> Option<Arc<Document>> {
        Some(self.get(&graph_path(graph))?.document().clone())
    }

    fn graph_names(&self) -> Vec<String> {
        self.graphs().map(str::to_owned).collect()
    }
}

impl Clone for Files {
    fn clone(&self) -> Self {
        Self { by_path: self.by_path.clone(), ..Self::default() }
    }
}

impl Deref for Files {
    type Target = BTreeMap<String, Arc<File>>;

    fn deref(&self) -> &Self::Target {
        &self.by_path
    }
}

impl DerefMut for Files {
    fn deref_mut(&mut self) -> &mut Self::Target {
        (self.searches, self.survey) = Default::default();
        &mut self.by_path
    }
}
