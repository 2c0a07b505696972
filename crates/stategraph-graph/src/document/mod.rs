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
pub use values::METHOD_NAMES;

use crate::diagnostic::Problems;
use crate::{Diagnostic, SourceText, syntax};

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
        let mut problems = Problems::default();
        let tree = syntax::parse(&source, &mut problems);
        let file = tree.and_then(|tree| reader::Reader::new(&source, &mut problems).file(&tree));
        problems.seal();
        Self { file, problems }
    }

    /// Stands for a file that could not be read or decoded.
    pub fn unreadable(diagnostic: Diagnostic) -> Self {
        Self { file: None, problems: diagnostic.into() }
    }

    /// The problems that show in this file alone.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let mut problems = Problems::default();
        problems.absorb(&self.problems);
        problems.finish()
    }

    /// Whether the file says `partial: true`.
    pub fn is_partial(&self) -> bool {
        self.file.as_ref().is_some_and(|file| file.partial.is_some())
    }
}
