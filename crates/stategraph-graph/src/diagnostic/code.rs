//! The kinds of diagnostics, and the comments that silence warnings.

use strum::{IntoStaticStr, VariantArray};

use crate::Span;

/// What sort of thing a diagnostic is about. Users see a warning's in kebab case, so it never changes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "kebab-case")]
#[allow(missing_docs, reason = "`docs/checks.md` explains those of warnings")]
pub enum Code {
    UnknownState,
    UnknownEvent,
    UnknownTag,
    UnknownVar,
    UnknownKey,
    UnknownMethod,
    UnknownGlobal,
    UnknownGraph,
    UnknownEmit,
    MissingColon,
    AssignedMethod,
    WaitOutsideTask,
    ChangeInExpression,
    EventInWatch,
    EventInTimer,
    WeakTable,
    UselessUntag,
    UnreachableState,
    HiddenRule,
    MisspeltName,
    NotInSandbox,
    UnknownField,
    ChangedData,
    BufferPattern,
    // Only errors are of these kinds.
    UnknownHandler,
    UnknownModule,
}

/// How many lines of comments above a place are read.
const COMMENT_LINES: usize = 8;

impl Code {
    /// Those that a warning can have.
    pub fn of_warnings() -> impl Iterator<Item = Self> {
        Self::VARIANTS
            .iter()
            .copied()
            .filter(|code| !matches!(code, Self::UnknownHandler | Self::UnknownModule))
    }

    /// As it is shown, and written in a comment.
    pub fn as_str(self) -> &'static str {
        self.into()
    }

    /// Whether a comment silences it at this place: on the same line, right above, or for the whole file.
    pub fn is_allowed_at(self, span: &Span) -> bool {
        let is_in = |line: &str, directive: &str| {
            let codes = line.split_once(directive).and_then(|(_, rest)| rest.split_once(')'));
            codes.is_some_and(|(codes, _)| codes.split(',').any(|code| code.trim() == self.as_str()))
        };
        let (source, line) = (span.source(), span.line());
        let is_comment =
            |text: &str| text.starts_with("//") || text.starts_with("--") || text.starts_with("/*");
        source.lines_with_directives().iter().any(|&other| {
            let text = source.line_span(other);
            let is_above = other < line
                && (line - other) as usize <= COMMENT_LINES
                && (other..line).all(|between| is_comment(source.line_span(between).text()));
            is_in(text.text(), "stategraph: allow-file(")
                || ((other == line || is_above) && is_in(text.text(), "stategraph: allow("))
        })
    }
}
