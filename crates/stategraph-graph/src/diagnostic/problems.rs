//! Gathers diagnostics at a bounded cost, however broken a file is.

use std::fmt::{self, Display};
use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{Code, Diagnostic, Note, nearest, tidy};
use crate::limits::MAX_DIAGNOSTICS;
use crate::{SourceText, Span};

/// After this many bytes of candidates have been searched, unknown names get no more suggestions.
const SUGGESTION_BUDGET: usize = 4 << 20;

/// A user's text within a message: in backticks, and cut short if it is very long.
pub struct Quoted<'a>(pub &'a str);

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
pub struct Problems {
    shown: Vec<Diagnostic>,
    /// By the address of the file's text, which its entry keeps alive.
    files: FxHashMap<usize, FileProblems>,
    /// A template's mistake is met once for each state that uses it, and reported once.
    seen: FxHashSet<u64>,
    searched: usize,
}

#[derive(Debug, Clone)]
struct FileProblems {
    source: Arc<SourceText>,
    count: usize,
    omits_an_error: bool,
    /// What syntax errors may have caused to be misread. Nothing more is said of it.
    doubts: Arc<[Range<usize>]>,
}

/// A diagnostic that was just reported, unless it was a repeat or one too many.
pub struct Reported<'a>(Option<&'a mut Diagnostic>);

impl Reported<'_> {
    /// Adds a second place.
    pub fn note(self, span: &Span, message: impl Display) -> Self {
        self.amend(|diagnostic| diagnostic.notes.push(Note::new(span, message.to_string())))
    }

    /// Says what an error is about.
    pub fn kind(self, kind: Code) -> Self {
        self.amend(|diagnostic| diagnostic.kind = Some(kind))
    }

    /// Changes it, if it is shown.
    pub fn amend(mut self, change: impl FnOnce(&mut Diagnostic)) -> Self {
        self.0.as_deref_mut().map(change);
        self
    }
}

impl Problems {
    /// Reports what stops a load.
    pub fn error(&mut self, span: &Span, message: impl Display, help: impl Display) -> Reported<'_> {
        self.report(None, span, message.to_string(), help)
    }

    /// Reports what does not, unless a comment silences it.
    pub fn warning(
        &mut self,
        code: Code,
        span: &Span,
        message: impl Display,
        help: impl Display,
    ) -> Reported<'_> {
        self.report(Some(code), span, message.to_string(), help)
    }

    /// Whether a file has had more problems than are shown.
    pub fn is_full(&self) -> bool {
        self.shown.len() >= MAX_DIAGNOSTICS && self.files.values().any(|file| file.count > MAX_DIAGNOSTICS)
    }

    /// Reports an unknown name, with `help` if none of the candidates is near it.
    pub fn unknown<'a>(
        &mut self,
        span: &Span,
        what: &str,
        name: &str,
        candidates: impl IntoIterator<Item = &'a str>,
        help: impl Display,
    ) -> Reported<'_> {
        let Reported(Some(_)) = self.error(span, format_args!("unknown {what} {}", Quoted(name)), help)
        else {
            return Reported(None);
        };
        Reported(self.shown.last_mut()).amend(|diagnostic| {
            if self.searched < SUGGESTION_BUDGET {
                let candidates = candidates.into_iter().inspect(|candidate| self.searched += candidate.len());
                diagnostic.suggest(span, name, &nearest(name, candidates));
            }
        })
    }

    fn of_file(&mut self, source: &Arc<SourceText>) -> &mut FileProblems {
        let fresh = || FileProblems {
            source: source.clone(),
            count: 0,
            omits_an_error: false,
            doubts: Arc::default(),
        };
        self.files.entry(Arc::as_ptr(source).addr()).or_insert_with(fresh)
    }

    /// With a code, it is a warning.
    fn report(
        &mut self,
        code: Option<Code>,
        span: &Span,
        message: String,
        help: impl Display,
    ) -> Reported<'_> {
        if !self.seen.insert(FxBuildHasher.hash_one((span.identity(), &message))) {
            return Reported(None);
        }
        let file = self.of_file(span.source());
        let is_doubtful = file.doubts.iter().any(|doubt| doubt.contains(&span.bytes().start));
        if is_doubtful || (file.count <= MAX_DIAGNOSTICS && code.is_some_and(|code| code.is_allowed_at(span)))
        {
            return Reported(None);
        }
        file.count += 1;
        if file.count > MAX_DIAGNOSTICS {
            file.omits_an_error |= code.is_none();
            return Reported(None);
        }
        let diagnostic = Diagnostic::error(span, message).with_help(help.to_string());
        self.shown.push(code.into_iter().fold(diagnostic, Diagnostic::into_warning));
        Reported(self.shown.last_mut())
    }

    pub(crate) fn doubt(&mut self, source: &Arc<SourceText>, doubts: &[Range<usize>]) {
        self.of_file(source).doubts = doubts.into();
    }

    pub(crate) fn copy(&self) -> Self {
        let mut copy = Self::default();
        copy.absorb(self);
        copy
    }

    /// Takes in the problems of a file of which nothing has been reported yet.
    pub(crate) fn absorb(&mut self, other: &Self) {
        self.shown.extend_from_slice(&other.shown);
        self.files.extend(other.files.iter().map(|(&address, file)| (address, file.clone())));
    }

    /// Frees what only reporting needs.
    pub(crate) fn seal(&mut self) {
        self.seen = FxHashSet::default();
    }

    /// The diagnostics by place, each file's last saying how many were left out.
    pub fn finish(mut self) -> Vec<Diagnostic> {
        for file in self.files.values().filter(|file| file.count > MAX_DIAGNOSTICS) {
            let end = file.source.text().trim_end().len();
            let message = format!("too many problems in this file: {} more", file.count - MAX_DIAGNOSTICS);
            let make = if file.omits_an_error { Diagnostic::error } else { Diagnostic::warning };
            let help = format!("only {MAX_DIAGNOSTICS} are shown; fix those to see the rest");
            self.shown.push(make(&file.source.span(end..end), message).with_help(help));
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
