//! The name before a value's parentheses, as in `Heal(5)`: kept under `variant_key`, or else dropped.

use rustc_hash::FxHashMap;

use super::reader::Reader;
use crate::diagnostic::Quoted;
use crate::syntax::{Kind, Node};
use crate::{Name, Span, Value};

#[derive(Default)]
pub(super) struct Variants {
    /// The file's `variant_key`.
    pub key: Option<Name>,
    /// The first name that was dropped under each key in the file.
    dropped: FxHashMap<Box<str>, Span>,
}

impl Reader<'_> {
    /// The name before a node's parentheses.
    fn variant(&self, node: &Node) -> Option<Span> {
        let name = if matches!(node.kind, Kind::Tuple(_) | Kind::Struct(_)) { self.word(node) } else { "" };
        let written = self.source.text().get(node.range()).unwrap_or_default();
        let start = node.range().start + if written.starts_with("r#") { 2 } else { 0 };
        (!name.is_empty()).then(|| self.source.span(start..start + name.len()))
    }

    /// A list or map with its node's name added, if the file keeps names.
    pub fn with_variant(&mut self, node: &Node, value: Value) -> Value {
        let Some((key, name)) = self.variants.key.clone().and_then(|key| Some((key, self.variant(node)?)))
        else {
            return value;
        };
        if value.get(&key).is_some() {
            let message = format!("this value has a field {}, where its name would go", Quoted(&key));
            self.error_at(&name, message, "rename the field, or choose another `variant_key`");
        }
        let mut entries = match value {
            Value::List(items) => (1..).map(Value::Int).zip(items).collect(),
            Value::Map(entries) => entries,
            other => return other,
        };
        entries.push((key.as_str().into(), name.text().into()));
        Value::Map(entries)
    }

    pub fn check_variants_in(&mut self, items: &[Node]) {
        let mut names = items.iter().filter_map(|item| self.variant(item));
        let Some(first) = names.next() else { return };
        if let Some(other) = names.find(|other| other.text() != first.text()) {
            self.refuse_dropped(&other, &first);
        }
    }

    pub fn check_variant_under(&mut self, key: &str, value: &Node) {
        let Some(name) = self.variant(value) else { return };
        let first = self.variants.dropped.entry(key.into()).or_insert_with(|| name.clone()).clone();
        if first.text() != name.text() {
            self.refuse_dropped(&name, &first);
        }
    }

    fn refuse_dropped(&mut self, name: &Span, first: &Span) {
        if self.variants.key.is_none() {
            let (own, other) = (Quoted(name.text()), Quoted(first.text()));
            let message =
                format!("scripts cannot tell {own} from {other}: a name before parentheses is dropped");
            let help = "add `variant_key: \"kind\"` to this file, which keeps each name under that key";
            self.problems.error(name, message, help).note(first, "the other is here");
        }
    }
}
