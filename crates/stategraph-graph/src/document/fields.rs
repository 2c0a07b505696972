//! Reads a struct's fields by the [schema](crate::schema).

use super::reader::Reader;
use crate::diagnostic::{Quoted, edit_distance};
use crate::schema::Struct;
use crate::syntax::{Kind, Node};

impl Struct {
    /// Its name in RON, its name in a sentence, and an example.
    fn names(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::Graph => ("Graph", "a graph", "(states: {\"idle\": ()})"),
            Self::State => ("State", "a state", "(tags: [\"busy\"])"),
            Self::Rule => ("Rule", "a rule", "(on: \"hit\", go: \"hurt\")"),
            Self::Timer => ("Timer", "a timer", "(after: 0.5, go: \"idle\")"),
            Self::Span => ("Span", "a span", "(frames: (4, 7), tags: [\"hitbox\"])"),
        }
    }

    fn field_names(self) -> impl Iterator<Item = &'static str> {
        self.fields().map(|field| field.name)
    }

    /// Advice for a field that belongs to another struct.
    fn redirect(self, field: &str) -> Option<&'static str> {
        let is_trigger = matches!(field, "after" | "every" | "frames");
        match self {
            Self::State if Self::Graph.field(field).is_some() => {
                Some("it belongs to the graph: move it to the top level")
            }
            Self::Graph if Self::State.field(field).is_some() => {
                Some("it belongs to a state: move it into one, or remove it")
            }
            Self::Rule if is_trigger => Some("it belongs to a timer: move this into `timers`"),
            Self::Timer if field == "on" => Some("it belongs to a rule: move this into `rules`"),
            Self::Graph | Self::State if matches!(field, "on" | "when" | "go") => {
                Some("it belongs to a rule: write `rules: [(...)]`")
            }
            Self::Graph | Self::State if is_trigger => Some("it belongs to a timer: write `timers: [(...)]`"),
            Self::Span if matches!(field, "from" | "to" | "after") => {
                Some("write both ends together: `frames: (4, 7)` or `seconds: (0.1, 0.2)`")
            }
            Self::Span if matches!(field, "call" | "emit" | "send" | "go") => {
                Some("it belongs to a rule or timer; a span acts through `enter` and `exit`")
            }
            _ => None,
        }
    }
}

/// The known fields of one struct, each once.
#[derive(Default)]
pub(super) struct Fields<'n> {
    written: Vec<Field<'n>>,
    /// Something was written that is not among them.
    pub has_strays: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Field<'n> {
    pub name: &'static str,
    pub key: &'n Node,
    pub value: &'n Node,
}

impl<'n> Fields<'n> {
    /// The field, even if it is `None`.
    pub fn written(&self, name: &str) -> Option<Field<'n>> {
        self.written.iter().find(|field| field.name == name).copied()
    }

    /// The field, unless it is left out or `None`.
    pub fn field(&self, name: &str) -> Option<Field<'n>> {
        self.written(name).filter(|field| !field.value.is_none())
    }

    /// Its value.
    pub fn get(&self, name: &str) -> Option<&'n Node> {
        self.field(name).map(|field| field.value)
    }
}

impl Reader<'_> {
    /// Checks a struct's name and the names of its fields.
    pub fn fields<'n>(&mut self, node: &'n Node, of: Struct) -> Option<Fields<'n>> {
        let (struct_name, noun, example) = of.names();
        let Kind::Struct(entries) = &node.kind else {
            return self.expected(
                node,
                noun,
                format_args!("{noun} is its fields in parentheses, such as `{example}`"),
            );
        };
        let written_name = self.word(node);
        if !written_name.is_empty() && written_name != struct_name {
            let span = self.source.span(node.range().start..node.range().start + written_name.len());
            let message = format!("expected `{struct_name}`, found {}", Quoted(written_name));
            self.error_at(&span, message, format_args!("write `{struct_name}(...)`, or only `(...)`"));
        }
        let mut fields = Fields::default();
        for (key, value) in entries {
            let word = self.word(key);
            let Some(name) = of.field_names().find(|&name| name == word) else {
                fields.has_strays = true;
                self.stray_field(key, of);
                continue;
            };
            match fields.written(name) {
                Some(first) => self.repeated("field", name, key, first.key),
                None if value.is_broken() => fields.has_strays = true,
                None => fields.written.push(Field { name, key, value }),
            }
        }
        Some(fields)
    }

    fn stray_field(&mut self, key: &Node, of: Struct) {
        let (word, noun) = (self.word(key), of.names().1);
        // Without these, each use of what they hold would be an error too.
        let lower_case = word.to_lowercase();
        let may_be = |field| edit_distance(&lower_case, field, 2).is_some();
        if matches!(of, Struct::Graph | Struct::State) {
            self.has_gaps |= ["states", "templates", "include"].into_iter().any(may_be);
            self.names_a_script |= may_be("script");
        }
        if let Some(help) = of.redirect(word) {
            return self.error(key, format_args!("{noun} has no field `{word}`"), help);
        }
        let list = std::fmt::from_fn(|f| {
            write!(f, "the fields of {noun} are {}", of.field_names().collect::<Vec<_>>().join(", "))
        });
        let span = self.span(key);
        self.problems.unknown(&span, "field", word, of.field_names(), list);
    }
}
