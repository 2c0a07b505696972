//! Reads values and maps.

use std::collections::hash_map::Entry as MapEntry;

use rustc_hash::FxHashMap;

use super::reader::Reader;
use crate::syntax::{Kind, Node};
use crate::{Name, Value, is_method};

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
            Kind::Word => self.bare_word(node),
            Kind::Broken => None,
            Kind::Range => self.expected(node, "a value", "write a pair, such as `(1, 5)`"),
            Kind::HugeInteger => {
                self.expected(node, "a value", "write it as a float, with `.0`, or as a string")
            }
            _ if depth == Value::MAX_DEPTH => {
                let message = format!("a value nests more than {} levels deep", Value::MAX_DEPTH);
                self.error(node, message, "flatten it, or build it in a script");
                None
            }
            Kind::List(items) | Kind::Tuple(items) => {
                self.check_variants_in(items);
                let items = items.iter().map(|item| self.value_at(item, depth + 1).unwrap_or_default());
                let list = Value::List(items.collect());
                Some(self.with_variant(node, list))
            }
            Kind::Map(entries) | Kind::Struct(entries) => {
                let map = self.map(entries, matches!(node.kind, Kind::Struct(_)), depth);
                Some(self.with_variant(node, map))
            }
        }
    }

    fn bare_word(&mut self, node: &Node) -> Option<Value> {
        let meant = match self.word(node) {
            "True" | "TRUE" => "true",
            "False" | "FALSE" => "false",
            "nil" | "null" | "NULL" => "None",
            word => return Some(word.into()),
        };
        self.expected(node, "a value", format_args!("write `{meant}`, or put text in double quotes"))
    }

    fn map(&mut self, entries: &[(Node, Node)], is_struct: bool, depth: usize) -> Value {
        let (mut map, mut firsts) = (Vec::new(), FxHashMap::default());
        for (key_node, value) in entries {
            let key = match &key_node.kind {
                _ if is_struct => Some(self.word(key_node).into()),
                Kind::Word => self.bare_word(key_node),
                Kind::Literal(key @ (Value::String(_) | Value::Int(_) | Value::Bool(_))) => Some(key.clone()),
                _ => self.expected(key_node, "a key", "write a string, an integer, `true` or `false`"),
            };
            let Some(key) = key else { continue };
            let text = key.to_string();
            if let Some(name) = key.as_str() {
                self.check_variant_under(name, value);
            }
            match firsts.entry(text) {
                MapEntry::Vacant(unseen) => {
                    unseen.insert(key_node);
                    map.push((key, self.value_at(value, depth + 1).unwrap_or_default()));
                }
                MapEntry::Occupied(first) => {
                    self.repeated("key", key.as_str().unwrap_or(first.key()), key_node, first.get());
                }
            }
        }
        Value::Map(map)
    }

    /// A map's key as a name.
    pub fn key_name(&mut self, key: &Node, text: &str, what: &str) -> Option<Name> {
        if text.is_empty() {
            self.error(key, format_args!("{what} cannot be empty"), "write some text between the quotes");
            return None;
        }
        Some(self.intern(text))
    }

    pub fn vars(&mut self, node: &Node) -> Vec<(Name, Value)> {
        let mut vars = Vec::new();
        for Entry { name, key, value } in
            self.unique_entries(node, "var", "{\"hp\": 100}").unwrap_or_default()
        {
            let value = self.value(value);
            if is_method(name) {
                let help = format!("it would hide `self:{name}()`; pick another name, such as `my_{name}`");
                self.error(key, format_args!("the var `{name}` has the name of a method"), help);
            } else {
                vars.extend(self.key_name(key, name, "a var's name").map(|name| (name, value)));
            }
        }
        vars
    }
}
