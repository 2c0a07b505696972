//! Reads the small things that fields hold. Each method reports what is wrong and gives `None`, so
//! that reading goes on.

use std::fmt::Display;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Spanned;
use super::variants::Variants;
use crate::diagnostic::{Problems, Quoted};
use crate::syntax::{self, Kind, Node};
use crate::{History, Name, SourceText, Span, Value};

pub(super) struct Reader<'a> {
    pub source: &'a Arc<SourceText>,
    pub problems: &'a mut Problems,
    /// The file's `script`.
    pub script: Option<Name>,
    /// Whether `script` is written, well or not.
    pub names_a_script: bool,
    /// See [`FileDef::has_gaps`](super::FileDef::has_gaps).
    pub has_gaps: bool,
    /// See [`FileDef::has_scopes`](super::FileDef::has_scopes).
    pub has_scopes: bool,
    pub variants: Variants,
    /// How many errors the methods below have reported.
    pub errors: usize,
    /// How many definitions, rules, timers and spans have been read.
    pub parts: usize,
    /// Equal names share their text, which saves memory and makes them compare by address.
    names: FxHashMap<Box<str>, Name>,
}

impl<'a> Reader<'a> {
    pub fn new(source: &'a Arc<SourceText>, problems: &'a mut Problems) -> Self {
        let names = FxHashMap::default();
        Self {
            source,
            problems,
            script: None,
            names_a_script: false,
            has_gaps: false,
            has_scopes: false,
            variants: Variants::default(),
            errors: 0,
            parts: 0,
            names,
        }
    }

    pub fn span(&self, node: &Node) -> Span {
        self.source.span(node.range())
    }

    pub fn spanned<T>(&self, node: &Node, value: T) -> Spanned<T> {
        Spanned { value, span: self.span(node) }
    }

    pub fn word(&self, node: &Node) -> &'a str {
        syntax::leading_word(node, self.source.text())
    }

    pub fn intern(&mut self, text: &str) -> Name {
        if let Some(name) = self.names.get(text) {
            return name.clone();
        }
        self.names.entry(text.into()).or_insert(Name::new(text)).clone()
    }

    pub fn error_at(&mut self, span: &Span, message: impl Display, help: impl Display) {
        self.errors += 1;
        self.problems.error(span, message, help);
    }

    pub fn error(&mut self, node: &Node, message: impl Display, help: impl Display) {
        self.error_at(&self.span(node), message, help);
    }

    pub fn expected<T>(&mut self, node: &Node, what: &str, help: impl Display) -> Option<T> {
        if node.is_broken() {
            self.errors += 1;
        } else {
            self.error(node, format_args!("expected {what}, found {}", node.describe()), help);
        }
        None
    }

    /// Reports an error that lies between two places.
    pub fn clash(
        &mut self,
        node: &Node,
        message: impl Display,
        help: impl Display,
        other: &Node,
        note: &str,
    ) {
        let (span, other) = (self.span(node), self.span(other));
        self.errors += 1;
        self.problems.error(&span, message, help).note(&other, note);
    }

    pub fn repeated(&mut self, what: &str, name: &str, again: &Node, first: &Node) {
        let message = format!("the {what} {} is written twice", Quoted(name));
        self.clash(again, message, "remove or rename one of them", first, "it is first written here");
    }

    /// A string's text. A bare word is an error, but its meaning is clear enough to go on with.
    pub fn string<'n>(&mut self, node: &'n Node, what: &str) -> Option<&'n str>
    where
        'a: 'n,
    {
        match &node.kind {
            Kind::Literal(Value::String(text)) => Some(text),
            Kind::Word => {
                let word = self.word(node);
                self.expected::<()>(node, what, format_args!("put it in double quotes: \"{word:.80}\""));
                Some(word)
            }
            Kind::List(_) => self.expected(node, what, "only one can stand here; leave out the `[ ]`"),
            _ => self.expected(node, what, "write it as a string, in double quotes"),
        }
    }

    pub fn name(&mut self, node: &Node, what: &str) -> Option<Name> {
        let text = self.string(node, what)?;
        self.key_name(node, text, what)
    }

    pub fn spanned_name(&mut self, node: &Node, what: &str) -> Option<Spanned<Name>> {
        self.name(node, what).map(|name| self.spanned(node, name))
    }

    pub fn spanned_names(&mut self, node: Option<&Node>, what: &str) -> Vec<Spanned<Name>> {
        items(node).iter().filter_map(|item| self.spanned_name(item, what)).collect()
    }

    pub fn flag(&mut self, node: Option<&Node>) -> Option<Spanned<bool>> {
        let node = node?;
        match node.kind {
            Kind::Literal(Value::Bool(truth)) => Some(self.spanned(node, truth)),
            _ => self.expected(node, "a bool", "write `true` or `false`, in lower case and without quotes"),
        }
    }

    pub fn is_true(&mut self, node: Option<&Node>) -> bool {
        self.flag(node).is_some_and(|flag| flag.value)
    }

    pub fn history(&mut self, node: Option<&Node>) -> Option<Spanned<History>> {
        const KINDS: [(&str, History); 3] =
            [("Off", History::Off), ("Shallow", History::Shallow), ("Deep", History::Deep)];
        const HELP: &str = "write `Off`, `Shallow` or `Deep`, without quotes";
        let node = node?;
        if !matches!(node.kind, Kind::Word) {
            return self.expected(node, "a kind of history", HELP);
        }
        let (word, span) = (self.word(node), self.span(node));
        let found = KINDS.iter().find(|(name, _)| *name == word);
        if found.is_none() {
            self.problems.unknown(&span, "kind of history", word, KINDS.map(|(name, _)| name), HELP);
        }
        found.map(|&(_, value)| Spanned { value, span })
    }
}

/// The items of a list, where a single one may stand for a list of it.
pub(super) fn items(node: Option<&Node>) -> &[Node] {
    node.map_or(&[], Node::items)
}
