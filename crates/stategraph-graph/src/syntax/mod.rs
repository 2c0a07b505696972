//! RON text to a tree in which every value knows its place.
//!
//! The `ron` crate parses, in one pass. Serde gives its visitors no positions, so a [`Cursor`]
//! follows along in the text. `ron` stops at the first syntax error; where the fix is plain (a
//! missing comma, a curly quote) it is made in a copy of the text, byte for byte, and the parse
//! starts over, so the rest of the file is still checked.
//!
//! [`Cursor`]: cursor::Cursor

mod cursor;
mod explain;
mod tree;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

pub(crate) use cursor::skip_blanks;

use crate::diagnostic::Problems;
use crate::{SourceText, Value};

/// Each repair costs a parse, so they end after this many, or once this much has been parsed in vain.
const MAX_REPAIRS: usize = 100;
const REPAIR_BUDGET_BYTES: usize = 4 << 20;

/// A value as it is written. `Some(x)` is the node of `x`.
#[derive(Debug)]
pub(crate) struct Node {
    pub bytes: Range<u32>,
    pub kind: Kind,
}

#[derive(Debug)]
pub(crate) enum Kind {
    /// A string, number, bool or `None`.
    Literal(Value),
    /// A bare word, such as `Deep` or a field's name.
    Word,
    /// `[a, b]`
    List(Vec<Node>),
    /// `(a, b)`
    Tuple(Vec<Node>),
    /// `{"a": b}`
    Map(Vec<(Node, Node)>),
    /// `(a: b)`, or `()`.
    Struct(Vec<(Node, Node)>),
    /// `1..2`
    Range,
    /// An integer outside `i64`.
    HugeInteger,
}

impl Node {
    pub fn range(&self) -> Range<usize> {
        self.bytes.start as usize..self.bytes.end as usize
    }

    pub fn is_none(&self) -> bool {
        matches!(self.kind, Kind::Literal(Value::Nil))
    }

    /// What it is, to follow "found".
    pub fn describe(&self) -> &'static str {
        match self.kind {
            Kind::Literal(Value::Nil) => "`None`",
            Kind::Literal(Value::Bool(_)) => "a bool",
            Kind::Literal(Value::Int(_) | Value::Float(_)) => "a number",
            Kind::Literal(Value::String(_)) => "a string",
            Kind::Literal(_) => "a byte string",
            Kind::Word => "a bare word",
            Kind::List(_) => "a list",
            Kind::Tuple(_) => "a tuple",
            Kind::Map(_) => "a map",
            Kind::Struct(_) => "a struct",
            Kind::Range => "a range",
            Kind::HugeInteger => "an integer that does not fit in 64 bits",
        }
    }
}

/// The word that a node starts with: a field's name, a variant, or the name before a struct.
pub(crate) fn leading_word<'a>(node: &Node, text: &'a str) -> &'a str {
    // A repaired bracket or quote stands inside the wider character that it replaced.
    let word = cursor::word(&text[text.floor_char_boundary(node.range().start)..]);
    word.strip_prefix("r#").unwrap_or(word)
}

/// The file's one value, unless a syntax error leaves its meaning in doubt.
pub(crate) fn parse(source: &Arc<SourceText>, problems: &mut Problems) -> Option<Node> {
    let mut text = Cow::Borrowed(source.text());
    let mut spent = 0;
    let mut last_line = None;
    for _ in 0..=MAX_REPAIRS {
        let failure = match tree::build(&text) {
            Ok(node) => return Some(node),
            Err(failure) => failure,
        };
        let mistake = explain::explain(&text, &failure);
        let span = source.span(mistake.bytes);
        // An error that has no plain fix, on a line that was just repaired, most often shows a wrong repair.
        let is_echo = last_line.replace(span.line()) == Some(span.line()) && mistake.repairs.is_empty();
        if !is_echo {
            let reported = problems.error(&span, mistake.message, mistake.help);
            if let Some(at) = mistake.opened_at {
                reported.note(&source.span(at..at + 1), "the innermost open bracket is here");
            }
        }
        spent += failure.at + 1;
        if mistake.repairs.is_empty() || spent > REPAIR_BUDGET_BYTES {
            return None;
        }
        for (at, replacement) in mistake.repairs {
            text.to_mut().replace_range(at..at + replacement.len(), &replacement);
        }
    }
    None
}
