//! Reading a line from left to right.

use std::cell::RefCell;
use std::ops::Range;
use std::str::FromStr;

use serde::de::DeserializeOwned;
use stategraph::{Name, Value};
use stategraph_graph::nearest;
use strum::VariantNames;

use super::literal;

/// What is wrong with a line.
pub(crate) type Parsed<T> = Result<T, String>;

/// What a name in a line stands for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// The name of a scenario.
    Title,
    /// A file that the scenario writes or deletes.
    File,
    /// A graph that the line spawns.
    SpawnedGraph,
    /// Any other graph.
    Graph,
    /// A script's module.
    Module,
    /// A state.
    State,
    /// An event or a command.
    Event,
    /// An emit.
    Emit,
    /// A tag.
    Tag,
    /// A var.
    Var,
    /// A var, or a place inside one such as `path[2].x`.
    VarPath,
}

impl Role {
    fn noun(self) -> &'static str {
        match self {
            Self::Title => "the scenario's name",
            Self::File => "the path",
            Self::SpawnedGraph | Self::Graph => "the graph",
            Self::Module => "the module",
            Self::State => "the state",
            Self::Event => "the event",
            Self::Emit => "the emit",
            Self::Tag => "the tag",
            Self::Var | Self::VarPath => "the var",
        }
    }
}

/// The part of a line that has not been read yet.
#[derive(Clone, Copy)]
pub(crate) struct Words<'a> {
    rest: &'a str,
    /// Whether values may go beyond JSON, as [`literal`] describes.
    beyond_json: bool,
    /// The whole line, and where in it each name has been read, for an editor.
    mentions: Option<(&'a str, &'a Mentions)>,
}

pub(crate) type Mentions = RefCell<Vec<(Role, Range<usize>)>>;

impl<'a> Words<'a> {
    pub fn of_input(line: &'a str) -> Self {
        Self { rest: line.trim(), beyond_json: false, mentions: None }
    }

    pub fn of_scenario(line: &'a str) -> Self {
        Self { rest: line.trim(), beyond_json: true, mentions: None }
    }

    pub fn noting(line: &'a str, mentions: &'a Mentions) -> Self {
        Self { mentions: Some((line.trim_end(), mentions)), ..Self::of_scenario(line) }
    }

    pub fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }

    /// The next word, or nothing at the end of the line.
    pub fn peek(&self) -> &'a str {
        self.rest.split_whitespace().next().unwrap_or_default()
    }

    pub fn word(&mut self) -> &'a str {
        let word = self.peek();
        self.rest = self.rest[word.len()..].trim_start();
        word
    }

    /// Reads the next word only if it is this one.
    pub fn take(&mut self, word: &str) -> bool {
        self.peek() == word && !self.word().is_empty()
    }

    /// Reads a sign, whether or not a space follows it.
    pub fn take_sign(&mut self, sign: char) -> bool {
        self.rest.strip_prefix(sign).map(|rest| self.rest = rest.trim_start()).is_some()
    }

    /// One of the words that `K` lists. The error suggests from those and `others`.
    pub fn keyword<K: FromStr + VariantNames>(&mut self, what: &str, others: &[&str]) -> Parsed<K> {
        let word = self.word();
        word.parse().map_err(|_| unknown(what, word, &[K::VARIANTS, others].concat()))
    }

    pub fn rest(&mut self) -> &'a str {
        std::mem::take(&mut self.rest)
    }

    /// A word, or any text in double quotes.
    pub fn text(&mut self, what: &str) -> Parsed<String> {
        match self.rest.chars().next() {
            None => Err(format!("{what} is missing")),
            Some('"') => self.json().map_err(|cause| format!("{what} has bad quoting: {cause}")),
            Some(_) => Ok(self.word().to_owned()),
        }
    }

    pub fn name(&mut self, what: &str) -> Parsed<Name> {
        Ok(Name::new(&self.text(what)?))
    }

    /// A name that an editor can follow.
    pub fn mention(&mut self, role: Role) -> Parsed<Name> {
        let before = self.rest;
        let is_bare = role == Role::Title && !self.is_empty();
        let name = if is_bare { Name::new(self.rest()) } else { self.name(role.noun())? };
        if let Some((line, mentions)) = self.mentions {
            let (start, length) =
                (line.len() - before.len(), before[..before.len() - self.rest.len()].trim_end().len());
            let quote = usize::from(!is_bare && before.starts_with('"'));
            mentions.borrow_mut().push((role, start + quote..start + length - quote));
        }
        Ok(name)
    }

    /// The names up to the end of the line.
    pub fn mentions(&mut self, role: Role) -> Parsed<Vec<Name>> {
        std::iter::from_fn(|| (!self.is_empty()).then(|| self.mention(role))).collect()
    }

    pub fn number(&mut self, what: &str) -> Parsed<f64> {
        let is_finite = |number: &f64| number.is_finite();
        self.parse(what, "a number", is_finite)
    }

    pub fn parse<T: FromStr>(&mut self, what: &str, kind: &str, is_fit: impl Fn(&T) -> bool) -> Parsed<T> {
        match self.word() {
            "" => Err(format!("{what} is missing")),
            word => word
                .parse()
                .ok()
                .filter(is_fit)
                .ok_or_else(|| format!("{what} must be {kind}, not `{}`", brief(word))),
        }
    }

    /// The `@3` that names an instance, if one comes next.
    pub fn address(&mut self) -> Parsed<Option<u64>> {
        let is_next = self.take_sign('@');
        is_next
            .then(|| self.parse("the instance after `@`", "a whole number from 1", |&id| id > 0))
            .transpose()
    }

    pub fn value(&mut self) -> Parsed<Value> {
        if self.is_empty() {
            return Err("the value is missing".to_owned());
        }
        if let Some((value, rest)) = self.beyond_json.then(|| literal::read(self.rest)).flatten() {
            self.rest = rest.trim_start();
            return Ok(value);
        }
        let (text, is_bare_word) = (brief(self.rest), self.rest.starts_with(char::is_alphabetic));
        let help = if is_bare_word { "; text goes in double quotes" } else { "" };
        self.json().map_err(|cause| format!("`{text}` is not JSON: {cause}{help}"))
    }

    /// A value, or nil at the end of the line.
    pub fn payload(&mut self) -> Parsed<Value> {
        if self.is_empty() { Ok(Value::Nil) } else { self.value() }
    }

    /// Reads one more part, unless the line ends here.
    pub fn optional<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<Option<T>> {
        (!self.is_empty()).then(|| read(self)).transpose()
    }

    pub fn end(&self) -> Parsed<()> {
        if self.is_empty() {
            Ok(())
        } else {
            Err(format!("`{}` is more than this line takes", brief(self.rest)))
        }
    }

    fn json<T: DeserializeOwned>(&mut self) -> Parsed<T> {
        let (value, rest) = literal::json_prefix(self.rest)?;
        self.rest = rest.trim_start();
        Ok(value)
    }
}

/// The error for a word that is none of those known.
pub(crate) fn unknown(what: &str, word: &str, known: &[&str]) -> String {
    let word = brief(word);
    let help = match nearest(&word, known.iter().copied()).first() {
        Some(near) => format!("did you mean `{near}`?"),
        None => format!("use one of {}", known.join(", ")),
    };
    if word.is_empty() {
        format!("{what} is missing: {help}")
    } else {
        format!("`{word}` is not {what}: {help}")
    }
}

/// A name as [`Words::text`] reads it back.
pub(crate) fn quote(name: &str) -> String {
    let needs_quotes = |letter: char| letter.is_whitespace() || letter.is_control() || letter == '"';
    if name.is_empty() || name.contains(needs_quotes) {
        Value::from(name).to_string()
    } else {
        name.to_owned()
    }
}

/// Enough of a text to know it by.
pub(crate) fn brief(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}
