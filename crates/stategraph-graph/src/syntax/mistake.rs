//! A syntax error, in terms of what the author got wrong.

use std::ops::Range;

use super::lookalike::Lookalike;

pub(super) struct Mistake {
    pub bytes: Range<usize>,
    pub message: String,
    pub help: String,
    /// The bracket that may have been left open.
    pub opened_at: Option<usize>,
    /// What was meant is clear, so all around it can be trusted.
    pub is_plain: bool,
}

impl Mistake {
    pub fn new(bytes: Range<usize>, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { bytes, message: message.into(), help: help.into(), opened_at: None, is_plain: false }
    }

    pub fn plain(self) -> Self {
        Self { is_plain: true, ..self }
    }

    pub fn in_bracket(self, opened_at: usize) -> Self {
        Self { opened_at: Some(opened_at), ..self }
    }

    /// One for which there are no better words than `ron`'s.
    pub fn not_ron(bytes: Range<usize>, error: &ron::Error) -> Self {
        let help = "look for a stray or missing character here; text goes in double quotes";
        Self::new(bytes, format!("not valid RON: {:.200}", error.to_string()), help)
    }

    pub fn lookalike(bytes: Range<usize>, mut lookalike: Lookalike) -> Self {
        if lookalike.plain == '\'' {
            // Strings take double quotes, whichever kind was typed.
            lookalike.plain = '"';
        }
        Self::new(bytes, format!("{} is not RON punctuation", lookalike.kind()), lookalike.help())
    }
}
