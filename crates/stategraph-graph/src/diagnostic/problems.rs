//! Gathers diagnostics at a bounded cost, however broken a file is.

use std::fmt::{self, Display};
use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{Diagnostic, Note, Severity, did_you_mean, tidy};
use crate::limits::MAX_DIAGNOSTICS;
use crate::{SourceText, Span};

/// After this many bytes of candidates have been searched, unknown names get no more suggestions.
const SUGGESTION_BUDGET: usize = 4 << 20;

/// A user's text within a message: in backticks, and cut short if it is very long.
pub(crate) struct Quoted<'a>(pub &'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.char_indices().nth(80) {
            Some((cut, _)) => write!(f, "`{}...`", &self.0[..cut]),
            None => write!(f, "`{}`", self.0),
        }
    }
}

/// The diagnostics of one file or one graph.
#[derive(Debug, Default)]
pub(crate) struct Problems {
    shown: Vec<Diagnostic>,
    /// By the address of the file's text, which the tally keeps alive.
    files: FxHashMap<usize, Tally>,
    /// A template's mistake is met once for each state that uses it, and reported once.
    seen: FxHashSet<u64>,
    searched: usize,
}

#[derive(Debug, Clone)]
struct Tally {
    source: Arc<SourceText>,
    count: usize,
    omits_an_error: bool,
}

/// A diagnostic that was just reported, unless it was a repeat or one too many.
pub(crate) struct Reported<'a>(Option<&'a mut Diagnostic>);

impl Reported<'_> {
    pub fn note(self, span: &Span, message: impl Display) {
        if let Some(diagnostic) = self.0 {
            diagnostic.notes.push(Note::new(span, message.to_string()));
        }
    }
}

impl Problems {
    pub fn error(&mut self, span: &Span, message: impl Display, help: impl Display) -> Reported<'_> {
        self.report(Severity::Error, span, message.to_string(), help)
    }

    pub fn warning(&mut self, span: &Span, message: impl Display, help: impl Display) -> Reported<'_> {
        self.report(Severity::Warning, span, message.to_string(), help)
    }

    /// Reports an unknown name, with `help` if none of the candidates is near it.
    pub fn unknown<'a>(
        &mut self,
        span: &Span,
        what: &str,
        name: &str,
        candidates: impl IntoIterator<Item = &'a str>,
        help: impl Display,
    ) {
        let mut searched = self.searched;
        let Reported(Some(diagnostic)) =
            self.error(span, format_args!("unknown {what} {}", Quoted(name)), help)
        else {
            return;
        };
        if searched < SUGGESTION_BUDGET {
            let candidates = candidates.into_iter().inspect(|candidate| searched += candidate.len());
            diagnostic.help = did_you_mean(name, candidates).or(diagnostic.help.take());
        }
        self.searched = searched;
    }

    fn report(
        &mut self,
        severity: Severity,
        span: &Span,
        message: String,
        help: impl Display,
    ) -> Reported<'_> {
        let file = Arc::as_ptr(span.source()).addr();
        if !self.seen.insert(FxBuildHasher.hash_one((file, span.bytes().start, &message))) {
            return Reported(None);
        }
        let fresh = || Tally { source: span.source().clone(), count: 0, omits_an_error: false };
        let tally = self.files.entry(file).or_insert_with(fresh);
        tally.count += 1;
        if tally.count > MAX_DIAGNOSTICS {
            tally.omits_an_error |= severity == Severity::Error;
            return Reported(None);
        }
        self.shown
            .push(Diagnostic { severity, ..Diagnostic::error(span, message).with_help(help.to_string()) });
        Reported(self.shown.last_mut())
    }

    /// Takes in the problems of a file of which nothing has been reported yet.
    pub fn absorb(&mut self, file: &Self) {
        self.shown.extend_from_slice(&file.shown);
        self.files.extend(file.files.iter().map(|(&address, tally)| (address, tally.clone())));
    }

    /// Frees what only reporting needs.
    pub fn seal(&mut self) {
        self.seen = FxHashSet::default();
    }

    /// The diagnostics by place, each file's last saying how many were left out.
    pub fn finish(mut self) -> Vec<Diagnostic> {
        for tally in self.files.values().filter(|tally| tally.count > MAX_DIAGNOSTICS) {
            let end = tally.source.text().trim_end().len();
            let message = format!("too many problems in this file: {} more", tally.count - MAX_DIAGNOSTICS);
            let make = if tally.omits_an_error { Diagnostic::error } else { Diagnostic::warning };
            let help = format!("only {MAX_DIAGNOSTICS} are shown; fix those to see the rest");
            self.shown.push(make(&tally.source.span(end..end), message).with_help(help));
        }
        tidy(&mut self.shown);
        self.shown
    }
}

impl From<Diagnostic> for Problems {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { shown: vec![diagnostic], ..Self::default() }
    }
}
