//! Reads values, maps and times.

use rustc_hash::FxHashMap;

use super::reader::Reader;
use crate::syntax::{Kind, Node};
use crate::time::{self, Flicks};
use crate::{Name, Value};

/// The methods of `self`, which no var may be named after.
pub const METHOD_NAMES: &[&str] = &[
    "go",
    "push",
    "pop",
    "stop",
    "can_go",
    "state",
    "previous",
    "is",
    "id",
    "now",
    "can_move",
    "can_rotate",
    "time",
    "args",
    "mem",
    "data",
    "has_tag",
    "add_tag",
    "remove_tag",
    "send",
    "emit",
    "send_to",
    "after",
    "after_frames",
    "cancel",
    "wait",
    "wait_frames",
    "wait_for",
    "set_time_scale",
    "random",
];

/// One entry of a map.
pub(super) struct Entry<'n> {
    pub name: &'n str,
    pub key: &'n Node,
    pub value: &'n Node,
}

impl<'a> Reader<'a> {
    /// The entries of `{"a": x}` or `(a: x)`, repeats included.
    pub fn entries<'n>(&mut self, node: &'n Node, what: &str, example: &str) -> Option<Vec<Entry<'n>>>
    where
        'a: 'n,
    {
        match &node.kind {
            Kind::Struct(fields) => {
                Some(fields.iter().map(|(key, value)| Entry { name: self.word(key), key, value }).collect())
            }
            Kind::Map(entries) => {
                let entry = |(key, value): &'n (Node, Node)| {
                    Some(Entry { name: self.string(key, "a name")?, key, value })
                };
                Some(entries.iter().filter_map(entry).collect())
            }
            Kind::List(items) if items.is_empty() => Some(Vec::new()),
            _ => self.expected(
                node,
                what,
                format_args!("write names and values in braces, such as `{example}`"),
            ),
        }
    }

    /// The same, with repeats reported and left out.
    pub fn unique_entries<'n>(&mut self, node: &'n Node, noun: &str, example: &str) -> Option<Vec<Entry<'n>>>
    where
        'a: 'n,
    {
        let mut entries = self.entries(node, &format!("a map of {noun}s"), example)?;
        let mut firsts = FxHashMap::default();
        entries.retain(|entry| {
            let first = *firsts.entry(entry.name).or_insert(entry.key);
            let is_first = std::ptr::eq(first, entry.key);
            if !is_first {
                self.repeated(noun, entry.name, entry.key, first);
            }
            is_first
        });
        Some(entries)
    }

    /// A value, with nil in place of what is wrong in it.
    pub fn value(&mut self, node: &Node) -> Value {
        self.value_at(node, 0).unwrap_or_default()
    }

    fn value_at(&mut self, node: &Node, depth: usize) -> Option<Value> {
        match &node.kind {
            Kind::Literal(value) => Some(value.clone()),
            Kind::Word => {
                let help = "text goes in double quotes; the only bare words are `true`, `false` and `None`";
                self.expected(node, "a value", help)
            }
            Kind::Range => self.expected(node, "a value", "write a pair, such as `(1, 5)`"),
            Kind::HugeInteger => {
                self.expected(node, "a value", "write it as a float, with `.0`, or as a string")
            }
            _ if depth == Value::MAX_DEPTH => {
                let message = format!("a value nests more than {} levels deep", Value::MAX_DEPTH);
                self.error(node, message, "flatten it, or build it in a script");
                None
            }
            Kind::List(items) | Kind::Tuple(items) => Some(Value::List(
                items.iter().map(|item| self.value_at(item, depth + 1).unwrap_or_default()).collect(),
            )),
            Kind::Map(_) | Kind::Struct(_) => {
                let entries = self.unique_entries(node, "key", "{\"x\": 1}")?;
                let pair = |entry: Entry| {
                    (entry.name.into(), self.value_at(entry.value, depth + 1).unwrap_or_default())
                };
                Some(Value::Map(entries.into_iter().map(pair).collect()))
            }
        }
    }

    pub fn vars(&mut self, node: &Node) -> Vec<(Name, Value)> {
        let mut vars = Vec::new();
        for Entry { name, key, value } in
            self.unique_entries(node, "var", "{\"hp\": 100}").unwrap_or_default()
        {
            let value = self.value(value);
            if METHOD_NAMES.contains(&name) {
                let help = format!("it would hide `self:{name}()`; pick another name, such as `my_{name}`");
                self.error(key, format_args!("the var `{name}` has the name of a method"), help);
            } else if name.is_empty() {
                self.error(key, "a var's name cannot be empty", "write some text between the quotes");
            } else {
                vars.push((self.intern(name), value));
            }
        }
        vars
    }

    pub fn number(&mut self, node: &Node, what: &str, help: &str) -> Option<f64> {
        match &node.kind {
            Kind::Literal(value) => value.as_f64(),
            _ => None,
        }
        .or_else(|| self.expected(node, what, help))
    }

    pub fn seconds(&mut self, node: &Node) -> Option<Flicks> {
        let seconds = self.number(node, "a number of seconds", "write a number, such as `0.5`")?;
        let flicks = time::from_seconds(seconds);
        if flicks.is_none() {
            let message = match seconds {
                _ if !seconds.is_finite() => "a time must be a finite number",
                ..0.0 => "a time cannot be negative",
                _ => "a time cannot be longer than 100 years",
            };
            self.error(node, message, format_args!("write seconds, from 0 to {}", time::MAX_SECONDS));
        }
        flicks
    }

    pub fn fps(&mut self, node: &Node) -> Option<f64> {
        const HELP: &str = "write the animation's frames a second, such as `30`";
        let fps = self.number(node, "a number", HELP)?;
        if fps > 0.0 && fps.is_finite() {
            return Some(fps);
        }
        self.error(node, "`fps` must be a finite number above zero", HELP);
        None
    }
}
