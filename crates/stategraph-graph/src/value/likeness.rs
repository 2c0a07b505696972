//! An order in which values tie if Lua would hold them as the same data. Being an order, it lets
//! two maps be compared by sorting them.

use std::borrow::Cow;
use std::cmp::Ordering;

use super::Value;

/// What is left of a value in Lua, a table's contents aside.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Essence<'a> {
    Nil,
    Bool(bool),
    Whole(i64),
    FloatBits(u64),
    NotANumber,
    String(&'a [u8]),
    Table,
}

fn essence(value: &Value) -> Essence<'_> {
    match value {
        Value::Nil => Essence::Nil,
        Value::Bool(truth) => Essence::Bool(*truth),
        Value::Int(number) => Essence::Whole(*number),
        Value::Float(number) if number.is_nan() => Essence::NotANumber,
        Value::Float(number) => value.as_i64().map_or(Essence::FloatBits(number.to_bits()), Essence::Whole),
        Value::String(text) => Essence::String(text.as_bytes()),
        Value::Bytes(bytes) => Essence::String(bytes),
        Value::List(_) | Value::Map(_) => Essence::Table,
    }
}

/// A table's entries that are not nil, by key.
fn sorted_entries(table: &Value) -> Vec<(Cow<'_, Value>, &Value)> {
    let mut entries = match table {
        Value::List(items) => (1..).map(|key| Cow::Owned(Value::Int(key))).zip(items).collect(),
        Value::Map(entries) => entries.iter().map(|(key, value)| (Cow::Borrowed(key), value)).collect(),
        _ => Vec::new(),
    };
    entries.retain(|(_, value)| !value.is_nil());
    entries.sort_by(|(a, _), (b, _)| compare(a, b));
    entries
}

pub(super) fn compare(a: &Value, b: &Value) -> Ordering {
    match (essence(a), essence(b)) {
        (Essence::Table, Essence::Table) => {
            let (a, b) = (sorted_entries(a), sorted_entries(b));
            a.len().cmp(&b.len()).then_with(|| {
                let mut orders =
                    a.iter().zip(&b).map(|(a, b)| compare(&a.0, &b.0).then_with(|| compare(a.1, b.1)));
                orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
            })
        }
        (a, b) => a.cmp(&b),
    }
}
