//! RON text to a tree in which every value knows its place.
//!
//! Any text gives a tree, with its mistakes reported beside it. Nodes and comments are ranges of the text,
//! so nothing is lost. The `ron` crate reads each literal; only brackets, commas and colons are read here.

mod lexer;
mod literal;
mod lookalike;
mod mistake;
mod parser;
mod recovery;
mod string_map;
mod words;

use std::ops::Range;
use std::sync::Arc;

pub use lookalike::lookalike_punctuation;
use rustc_hash::FxHashSet;
pub use string_map::StringMap;
pub(crate) use words::{skip_blanks, word};

use crate::diagnostic::Problems;
use crate::{Diagnostic, SourceText, Value};

/// A file as it is written.
#[derive(Debug)]
pub struct Tree {
    /// The file.
    pub source: Arc<SourceText>,
    /// Its one value.
    pub root: Node,
    /// Where its comments are, in order.
    pub comments: Vec<Range<u32>>,
    pub(crate) damage: Option<Damage>,
    pub(crate) problems: Problems,
}

/// What is known of a file whose syntax errors leave its meaning in doubt.
#[derive(Debug, Clone)]
pub(crate) struct Damage {
    /// The parts that may have been misread.
    pub doubts: Vec<Range<usize>>,
    /// Every name before a colon, wherever it has ended up. `None` if some text could not be read at all.
    pub keys: Option<FxHashSet<Box<str>>>,
}

impl Tree {
    /// Takes time in proportion to the text.
    pub fn parse(source: Arc<SourceText>) -> Self {
        parser::parse(source)
    }

    /// Its syntax errors.
    pub fn errors(&self) -> Vec<Diagnostic> {
        self.problems.copy().finish()
    }

    /// The word that a node starts with: a field's name, a variant, or the name before a struct.
    pub fn word(&self, node: &Node) -> &str {
        leading_word(node, self.source.text())
    }

    /// The value of a struct's field.
    pub fn field<'t>(&self, node: &'t Node, name: &str) -> Option<&'t Node> {
        node.entries().iter().find(|(key, _)| self.word(key) == name).map(|(_, value)| value)
    }

    /// The value that starts at this offset, or whose key does.
    pub fn value_at(&self, start: usize) -> Option<&Node> {
        let mut node = &self.root;
        while node.range().start != start {
            node = match &node.kind {
                Kind::List(items) | Kind::Tuple(items) => {
                    items.iter().rfind(|item| item.range().start <= start)?
                }
                _ => match node.entries().iter().rfind(|(key, _)| key.range().start <= start)? {
                    (key, value) if key.range().start == start => return Some(value),
                    (_, value) => value,
                },
            };
        }
        Some(node)
    }
}

/// A value as it is written. `Some(x)` is the node of `x`.
#[derive(Debug)]
pub struct Node {
    /// Its place in the text.
    pub bytes: Range<u32>,
    /// What it is.
    pub kind: Kind,
}

/// What a [`Node`] is.
#[derive(Debug)]
pub enum Kind {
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
    /// Text that is no value, or the place where one is missing. It has been reported.
    Broken,
}

impl Node {
    pub(crate) fn new(bytes: Range<usize>, kind: Kind) -> Self {
        Self { bytes: bytes.start as u32..bytes.end as u32, kind }
    }

    /// Its bytes, for slicing.
    pub fn range(&self) -> Range<usize> {
        self.bytes.start as usize..self.bytes.end as usize
    }

    /// Whether it is `None`.
    pub fn is_none(&self) -> bool {
        matches!(self.kind, Kind::Literal(Value::Nil))
    }

    pub(crate) fn is_broken(&self) -> bool {
        matches!(self.kind, Kind::Broken)
    }

    /// The text of a string.
    pub fn as_str(&self) -> Option<&str> {
        if let Kind::Literal(value) = &self.kind { value.as_str() } else { None }
    }

    /// The items of a list, where a single one may stand for a list of it.
    pub fn items(&self) -> &[Self] {
        match &self.kind {
            Kind::List(items) | Kind::Tuple(items) => items,
            Kind::Struct(fields) if fields.is_empty() => &[],
            _ => std::slice::from_ref(self),
        }
    }

    /// The keys and values of a map or a struct. Any other node has none.
    pub fn entries(&self) -> &[(Self, Self)] {
        if let Kind::Map(entries) | Kind::Struct(entries) = &self.kind { entries } else { &[] }
    }

    /// What it is, to follow "found".
    pub(crate) fn describe(&self) -> &'static str {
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
            Kind::Broken => "a syntax error",
        }
    }
}

pub(crate) fn leading_word<'a>(node: &Node, text: &'a str) -> &'a str {
    let word = word(&text[node.range()]);
    word.strip_prefix("r#").unwrap_or(word)
}
