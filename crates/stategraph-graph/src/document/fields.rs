//! Which fields each struct has.

use super::reader::Reader;
use crate::diagnostic::{Quoted, edit_distance};
use crate::syntax::{Kind, Node};

const COMMON: &[&str] = &[
    "tags",
    "data",
    "enter",
    "exit",
    "update",
    "fixed_update",
    "late_update",
    "task",
    "pause",
    "resume",
    "timers",
    "rules",
    "restart",
    "states",
    "initial",
    "history",
    "parallel",
    "like",
    "spans",
    "defer",
    "drop",
];
const STATE_ONLY: &[&str] = &["can_enter", "final", "replace", "was", "scope", "cooldown"];
const GRAPH_ONLY: &[&str] = &[
    "script",
    "vars",
    "buffer",
    "fps",
    "transition",
    "reload",
    "include",
    "templates",
    "partial",
    "variant_key",
];
const ACTION: &[&str] = &[
    "when",
    "with",
    "without",
    "untag",
    "tag",
    "call",
    "emit",
    "send",
    "go",
    "push",
    "pop",
    "args",
    "force",
    "while_busy",
    "reenter",
    "history",
    "pick",
    "name",
];
const TIMER_ONLY: &[&str] = &["after", "every", "frames"];
const SPAN: &[&str] = &["frames", "seconds", "when", "tags", "defer", "enter", "exit", "name"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Struct {
    Graph,
    State,
    Rule,
    Timer,
    Span,
}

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

    fn fields(self) -> impl Iterator<Item = &'static str> {
        let (first, second): (&[&str], &[&str]) = match self {
            Self::Graph => (GRAPH_ONLY, COMMON),
            Self::State => (COMMON, STATE_ONLY),
            Self::Rule => (&["on"], ACTION),
            Self::Timer => (TIMER_ONLY, ACTION),
            Self::Span => (SPAN, &[]),
        };
        first.iter().chain(second).copied()
    }

    /// Advice for a field that belongs to another struct.
    fn redirect(self, field: &str) -> Option<&'static str> {
        match self {
            Self::State if GRAPH_ONLY.contains(&field) => {
                Some("it belongs to the graph: move it to the top level")
            }
            Self::Graph if STATE_ONLY.contains(&field) => {
                Some("it belongs to a state: move it into one, or remove it")
            }
            Self::Rule if TIMER_ONLY.contains(&field) => {
                Some("it belongs to a timer: move this into `timers`")
            }
            Self::Timer if field == "on" => Some("it belongs to a rule: move this into `rules`"),
            Self::Graph | Self::State if matches!(field, "on" | "when" | "go") => {
                Some("it belongs to a rule: write `rules: [(...)]`")
            }
            Self::Graph | Self::State if TIMER_ONLY.contains(&field) => {
                Some("it belongs to a timer: write `timers: [(...)]`")
            }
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
            let Some(name) = of.fields().find(|&name| name == word) else {
                fields.has_strays = true;
                self.stray_field(key, of);
                continue;
            };
            match fields.written(name) {
                Some(first) => self.repeated("field", name, key, first.key),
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
            write!(f, "the fields of {noun} are {}", of.fields().collect::<Vec<_>>().join(", "))
        });
        let span = self.span(key);
        self.problems.unknown(&span, "field", word, of.fields(), list);
    }
}
