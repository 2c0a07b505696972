//! Problems found in a project's files.

mod code;
mod problems;
mod render;
mod suggest;

use std::ops::Range;

pub use code::Code;
pub use problems::{Problems, Quoted, Reported};
pub use suggest::{did_you_mean, edit_distance, nearest};

use crate::{Location, Span};
use serde::Serialize;

/// A line of more bytes than this is cut down to about this many around the place.
const WINDOW: usize = 200;

/// Whether a problem stops a load.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Severity {
    /// The graph cannot load.
    Error,
    /// The graph loads, but probably not as its author meant.
    Warning,
}

/// One problem in a project's file. It displays over several lines, in the style of rustc; with `{:#}`, a
/// warning also says how to silence it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether it stops a load.
    pub severity: Severity,
    /// What is wrong, in one line.
    pub message: String,
    /// Where it is.
    pub location: Location,
    /// The text of that line. A very long one is cut down to the part around the place, with `...` at the cuts.
    pub source_line: String,
    /// What to do about it.
    pub help: Option<String>,
    /// Other places that take part, such as the first use of a repeated name.
    pub notes: Vec<Note>,
    /// A warning's stable name, such as `unknown-tag`, by which a comment can silence it.
    pub code: Option<&'static str>,
    /// The place just after the text that it is about.
    pub end: Location,
    /// Texts that would likely be right from `location` to `end`, best first.
    pub suggestions: Vec<String>,
    #[serde(skip)]
    kind: Option<Code>,
    /// The bytes of `source_line` to underline.
    #[serde(skip)]
    marked: Range<usize>,
}

/// A second place that a [`Diagnostic`] concerns.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Note {
    /// What this place has to do with the problem.
    pub message: String,
    /// Where it is.
    pub location: Location,
    /// The text of that line. A very long one is cut down to the part around the place, with `...` at the cuts.
    pub source_line: String,
    #[serde(skip)]
    marked: Range<usize>,
}

#[doc(hidden)]
impl Diagnostic {
    pub fn error(span: &Span, message: impl Into<String>) -> Self {
        let Note { message, location, source_line, marked } = Note::new(span, message.into());
        Self {
            severity: Severity::Error,
            message,
            location,
            source_line,
            help: None,
            notes: Vec::new(),
            code: None,
            end: span.end().location(),
            suggestions: Vec::new(),
            kind: None,
            marked,
        }
    }

    pub fn warning(span: &Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(span, message) }
    }

    /// What it is about, for a tool that acts on some kinds. Unlike `code`, an error may have one.
    pub fn kind(&self) -> Option<Code> {
        self.kind
    }

    pub fn with_kind(self, kind: Code) -> Self {
        Self { kind: Some(kind), ..self }
    }

    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Suggests those of the candidates that are near a name, which is the last such text in the span.
    pub fn with_nearest<'a>(
        mut self,
        span: &Span,
        name: &str,
        candidates: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        self.suggest(span, name, &nearest(name, candidates));
        self
    }

    /// Suggests these, if there are any, in place of a name in the span.
    pub fn suggest(&mut self, span: &Span, name: &str, meant: &[&str]) {
        self.help = suggest::help(name, meant).or(self.help.take());
        if let Some((before, after)) = span.text().rsplit_once(name) {
            self.suggestions = meant.iter().map(|meant| [before, meant, after].concat()).collect();
        }
    }

    /// A warning that has a code, unless a comment silences it.
    pub fn coded(code: Code, span: &Span, message: impl Into<String>) -> Option<Self> {
        (!code.is_allowed_at(span)).then(|| Self::error(span, message).into_warning(code))
    }

    fn into_warning(self, code: Code) -> Self {
        Self { severity: Severity::Warning, code: Some(code.as_str()), kind: Some(code), ..self }
    }

    pub fn with_note(mut self, span: &Span, message: impl Into<String>) -> Self {
        self.notes.push(Note::new(span, message.into()));
        self
    }
}

impl Diagnostic {
    /// Whether it stops a load.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl Note {
    fn new(span: &Span, message: String) -> Self {
        let (text, line) = (span.source().text(), span.line_bytes());
        let start = span.bytes().start.min(line.end);
        let mut shown = line.clone();
        if line.len() > WINDOW {
            shown.start = text.ceil_char_boundary(start.saturating_sub(WINDOW / 4)).max(line.start);
            shown.end = text.floor_char_boundary(shown.start + WINDOW).min(line.end);
        }
        let cut = |is_cut| if is_cut { "..." } else { "" };
        let (before, after) = (cut(shown.start > line.start), cut(shown.end < line.end));
        let in_shown = |offset: usize| offset.clamp(start, shown.end) - shown.start + before.len();
        let marked = in_shown(start)..in_shown(span.bytes().end);
        Self {
            message,
            location: span.location(),
            source_line: [before, &text[shown], after].concat(),
            marked,
        }
    }
}

/// Sorts by place and removes repeats, such as those from one file that many graphs include.
pub fn tidy(diagnostics: &mut Vec<Diagnostic>) {
    fn identity(diagnostic: &Diagnostic) -> (&Location, bool, &str) {
        (&diagnostic.location, !diagnostic.is_error(), &diagnostic.message)
    }
    diagnostics.sort_by(|a, b| identity(a).cmp(&identity(b)));
    diagnostics.dedup_by(|a, b| identity(a) == identity(b));
}
