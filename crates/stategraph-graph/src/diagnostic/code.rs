//! The codes of warnings, and the comments that silence them.

use crate::Span;

macro_rules! codes {
    ($($variant:ident = $text:literal,)*) => {
        /// What sort of thing a warning is about. Its text is what users see, and never changes.
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        #[allow(missing_docs, reason = "`docs/checks.md` explains each")]
        pub enum Code {
            $($variant,)*
        }

        impl Code {
            /// Every code.
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// As it is shown, and written in a comment.
            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)*
                }
            }
        }
    };
}

codes! {
    UnknownState = "unknown-state",
    UnknownEvent = "unknown-event",
    UnknownTag = "unknown-tag",
    UnknownVar = "unknown-var",
    UnknownKey = "unknown-key",
    UnknownMethod = "unknown-method",
    UnknownGlobal = "unknown-global",
    UnknownGraph = "unknown-graph",
    UnknownEmit = "unknown-emit",
    MissingColon = "missing-colon",
    AssignedMethod = "assigned-method",
    WaitOutsideTask = "wait-outside-task",
    ChangeInExpression = "change-in-expression",
    EventInWatch = "event-in-watch",
    UselessUntag = "useless-untag",
    UnreachableState = "unreachable-state",
    HiddenRule = "hidden-rule",
    DroppedVariant = "dropped-variant",
    BufferPattern = "buffer-pattern",
}

/// How many lines of comments above a place are read.
const COMMENT_LINES: usize = 8;

impl Code {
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
