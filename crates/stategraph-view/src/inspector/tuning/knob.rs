//! One place in a graph's file that the page may change.

use std::sync::Arc;

use serde::Serialize;
use stategraph::Value;
use stategraph_graph::SourceText;
use stategraph_graph::edit::{self, Edit, quoted};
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
        self.tree.field(self.node, name).filter(|value| !value.is_none()).map(|value| self.at(value))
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
    /// Where its node starts: a value, a list of tags or a state.
    #[serde(skip)]
    start: usize,
    #[serde(skip)]
    form: Form,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Form {
    Value {
        is_float: bool,
    },
    /// The one at this place in the list.
    Tag(usize),
    /// The place for another tag in a state's definition.
    NewTag,
}

impl Knob {
    fn new(place: Written<'_>, shown: &Node, text: &str, form: Form) -> Self {
        let (source, start) = (place.tree.source.clone(), place.node.range().start);
        let number = if let Kind::Literal(value) = &place.node.kind { value.as_f64() } else { None };
        let (file, line) = (source.path().to_owned(), source.span(shown.range()).line());
        Self { file, line, text: text.to_owned(), number, users: Vec::new(), source, start, form }
    }

    pub fn value(value: Written<'_>) -> Self {
        let is_float = matches!(value.node.kind, Kind::Literal(Value::Float(_)));
        Self::new(value, value.node, value.text(), Form::Value { is_float })
    }

    pub fn tag(list: Written<'_>, place: usize) -> Self {
        let tag = &list.node.items()[place];
        Self::new(list, tag, tag.as_str().unwrap_or_default(), Form::Tag(place))
    }

    pub fn new_tag(state: Written<'_>) -> Self {
        Self::new(state, state.field("tags").unwrap_or(state).node, "", Form::NewTag)
    }

    /// What to write for the text that the user gave. `tree` is that of the knob's file.
    pub fn edits(&self, tree: &Tree, given: &str) -> Result<Vec<Edit>, String> {
        let replace = |node: &Node, text: &str| vec![Edit::replace(tree.source.span(node.range()), text)];
        if matches!(self.form, Form::Value { .. }) && !is_one_value(given) {
            return Err(format!(
                "`{given}` is not one value: write a number, true, false or \"text\" in quotes"
            ));
        }
        let edits = tree.value_at(self.start).and_then(|node| match self.form {
            Form::Tag(place) if given.is_empty() => edit::remove(tree, node, place),
            Form::Tag(place) => Some(replace(node.items().get(place)?, &quoted(given))),
            Form::NewTag => Some(vec![edit::add_to_list(tree, node, "tags", &quoted(given))?]),
            Form::Value { is_float: true } if given.parse::<i64>().is_ok() => {
                Some(replace(node, &format!("{given}.0")))
            }
            Form::Value { .. } => Some(replace(node, given)),
        });
        edits.ok_or_else(|| "there is no such value".to_owned())
    }

    /// Tells it from others in all graphs.
    pub fn identity(&self) -> (String, usize, Form) {
        (self.file.clone(), self.start, self.form)
    }
}

fn is_one_value(text: &str) -> bool {
    let tree = Tree::parse(SourceText::new("", text));
    tree.errors().is_empty() && tree.root.range() == (0..text.len())
}
