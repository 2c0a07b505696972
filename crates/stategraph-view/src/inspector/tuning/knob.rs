//! One place in a graph's file that the page may change.

use std::ops::Range;
use std::sync::Arc;

use serde::Serialize;
use stategraph::Value;
use stategraph_graph::SourceText;
use stategraph_graph::syntax::{Kind, Node, Tree};

/// A node, in its file.
#[derive(Clone, Copy)]
pub struct Written<'a> {
    pub tree: &'a Tree,
    pub node: &'a Node,
}

impl<'a> Written<'a> {
    pub fn at(self, node: &'a Node) -> Self {
        Self { node, ..self }
    }

    pub fn text(self) -> &'a str {
        &self.tree.source.text()[self.node.range()]
    }

    pub fn entries(self) -> impl Iterator<Item = (&'a str, Self)> {
        self.node
            .entries()
            .iter()
            .map(move |(key, value)| (key.as_str().unwrap_or(self.at(key).text()), self.at(value)))
    }

    /// Unless it is missing or `None`.
    pub fn field(self, name: &str) -> Option<Self> {
        let named = self.node.entries().iter().find(|(key, _)| self.tree.word(key) == name);
        named.map(|(_, value)| self.at(value)).filter(|value| !value.node.is_none())
    }
}

#[derive(Serialize, Clone)]
pub struct Knob {
    pub file: String,
    pub line: u32,
    /// As it is written, but a tag has no quotes.
    pub text: String,
    number: Option<f64>,
    /// The states that get this value, with their graphs.
    pub users: Vec<(String, Option<String>)>,
    #[serde(skip)]
    pub source: Arc<SourceText>,
    #[serde(skip)]
    pub bytes: Range<usize>,
    #[serde(skip)]
    form: Form,
}

#[derive(Clone)]
enum Form {
    Value {
        is_float: bool,
    },
    /// With the edits that remove it.
    Tag(Vec<(Range<usize>, String)>),
    /// With what goes around the tag.
    NewTag(String, String),
}

impl Knob {
    fn new(place: Written<'_>, bytes: Range<usize>, text: &str, form: Form) -> Self {
        let source = place.tree.source.clone();
        let number = if let Kind::Literal(value) = &place.node.kind { value.as_f64() } else { None };
        let (file, line) = (source.path().to_owned(), source.span(bytes.clone()).line());
        Self { file, line, text: text.to_owned(), number, users: Vec::new(), source, bytes, form }
    }

    pub fn value(value: Written<'_>) -> Self {
        let is_float = matches!(value.node.kind, Kind::Literal(Value::Float(_)));
        Self::new(value, value.node.range(), value.text(), Form::Value { is_float })
    }

    pub fn tag(list: Written<'_>, place: usize) -> Self {
        let (items, text) = (list.node.items(), list.tree.source.text());
        let own = items[place].range();
        let is_in_comment =
            |at: &usize| list.tree.comments.iter().any(|comment| comment.contains(&(*at as u32)));
        let comma_in =
            |gap: Range<usize>| gap.filter(|&at| text.as_bytes()[at] == b',').find(|at| !is_in_comment(at));
        let with_spaces = |comma: usize| comma..text.len() - text[comma + 1..].trim_start_matches(' ').len();
        let after =
            comma_in(own.end..items.get(place + 1).map_or(list.node.range().end, |next| next.range().start));
        let before = place.checked_sub(1).and_then(|before| comma_in(items[before].range().end..own.start));
        let rest = if std::ptr::eq(list.node, &items[place]) { "[]" } else { "" };
        let comma = after.or(before).map(|comma| (with_spaces(comma), String::new()));
        let removal = comma.into_iter().chain([(own.clone(), rest.to_owned())]).collect();
        Self::new(list, own, items[place].as_str().unwrap_or_default(), Form::Tag(removal))
    }

    /// The place for another tag in a state's definition.
    pub fn new_tag(state: Written<'_>) -> Self {
        let after = |at: usize| at..at;
        let opened = |it: Written<'_>| {
            after(it.node.range().start + it.text().find(['(', '[']).map_or(0, |at| at + 1))
        };
        let tags = state.entries().find(|(name, _)| *name == "tags").map(|(_, tags)| tags);
        let (bytes, before, after) = match tags.map(|tags| (tags, tags.node.items())) {
            Some((tags, _)) if tags.node.is_none() => (tags.node.range(), "[".into(), "]".into()),
            Some((tags, [only])) if std::ptr::eq(tags.node, only) => {
                (only.range(), format!("[{}, ", tags.text()), "]".into())
            }
            Some((_, [.., last])) => (after(last.range().end), ", ".into(), String::new()),
            Some((tags, [])) => (opened(tags), String::new(), String::new()),
            None => match state.node.entries().first().map(|(key, _)| key.range().start) {
                Some(first) => {
                    (after(first), "tags: [".into(), format!("],{}", gap_before(&state.tree.source, first)))
                }
                None => (opened(state), "tags: [".into(), "]".into()),
            },
        };
        Self::new(state, bytes, "", Form::NewTag(before, after))
    }

    /// What to write where, for the text that the user gave.
    pub fn edits(&self, given: &str) -> Result<Vec<(Range<usize>, String)>, String> {
        let quoted = format!("{given:?}");
        let new = match &self.form {
            Form::Tag(removal) if given.is_empty() => return Ok(removal.clone()),
            Form::Tag(_) => quoted,
            Form::NewTag(before, after) => format!("{before}{quoted}{after}"),
            Form::Value { is_float: true } if given.parse::<i64>().is_ok() => format!("{given}.0"),
            Form::Value { .. } => {
                let tree = Tree::parse(SourceText::new("", given));
                if !tree.errors().is_empty() || tree.root.range() != (0..given.len()) {
                    return Err(format!(
                        "`{given}` is not one value: write a number, true, false or \"text\" in quotes"
                    ));
                }
                given.to_owned()
            }
        };
        Ok(vec![(self.bytes.clone(), new)])
    }

    /// Tells it from others in all graphs.
    pub fn identity(&self) -> (String, usize, bool) {
        (self.file.clone(), self.bytes.start, matches!(self.form, Form::NewTag(..)))
    }
}

/// The line end and indent before a field that starts its line, or else a space.
fn gap_before(source: &SourceText, field: usize) -> &str {
    let before = &source.text()[..field];
    let above = before.trim_end_matches([' ', '\t']).strip_suffix('\n');
    above.map_or(" ", |above| &before[above.strip_suffix('\r').unwrap_or(above).len()..])
}
