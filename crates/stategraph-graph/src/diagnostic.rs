//! Problems found in a project's files.

use std::fmt;

use crate::{Location, Span};

/// Whether a problem stops a load.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// The graph cannot load.
    Error,
    /// The graph loads, but probably not as its author meant.
    Warning,
}

/// One problem in a project's file. It displays over several lines, in the style of rustc.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether it stops a load.
    pub severity: Severity,
    /// What is wrong, in one line.
    pub message: String,
    /// Where it is.
    pub location: Location,
    /// The text of that line.
    pub source_line: String,
    /// What to do about it.
    pub help: Option<String>,
    /// Other places that take part, such as the first use of a repeated name.
    pub notes: Vec<Note>,
}

/// A second place that a [`Diagnostic`] concerns.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Note {
    /// What this place has to do with the problem.
    pub message: String,
    /// Where it is.
    pub location: Location,
    /// The text of that line.
    pub source_line: String,
}

#[doc(hidden)]
impl Diagnostic {
    pub fn error(span: &Span, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            message: message.into(),
            location: span.location(),
            source_line: span.line_text().to_owned(),
            help: None,
            notes: Vec::new(),
        }
    }

    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }
}

impl Diagnostic {
    /// Whether it stops a load.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.location, self.message)
    }
}
