//! One file, read and checked as far as it can be without the others.

mod action;
mod code;
mod definition;
mod fields;
mod reader;
mod shadows;
mod spans;
mod state;
mod tags;
mod times;
mod values;
mod variants;

use std::sync::Arc;

pub use code::help_for_bare_lua;
pub(crate) use definition::*;
pub use tags::near_builtin;

use crate::diagnostic::Problems;
use crate::syntax::Tree;
use crate::{Diagnostic, SourceText};

/// A parsed graph file, with its own diagnostics and whatever could be read despite them.
#[derive(Debug)]
pub struct Document {
    /// `None` if nothing could be read.
    pub(crate) file: Option<FileDef>,
    pub(crate) problems: Problems,
}

impl Document {
    /// Does all the work that needs no other file.
    pub fn parse(source: Arc<SourceText>) -> Self {
        Self::read(&Tree::parse(source))
    }

    /// The same, for a file that has been parsed.
    pub fn read(tree: &Tree) -> Self {
        let mut problems = tree.problems.copy();
        if let Some(damage) = &tree.damage {
            problems.doubt(&tree.source, &damage.doubts);
        }
        let file = reader::Reader::new(&tree.source, &mut problems).file(&tree.root, tree.damage.as_ref());
        problems.seal();
        Self { file, problems }
    }

    /// Stands for a file that could not be read or decoded.
    pub fn unreadable(diagnostic: Diagnostic) -> Self {
        Self { file: None, problems: diagnostic.into() }
    }

    /// The problems that show in this file alone.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        self.problems.copy().finish()
    }

    /// Whether the file says `partial: true`.
    pub fn is_partial(&self) -> bool {
        self.file.as_ref().is_some_and(|file| file.partial.is_some())
    }
}
