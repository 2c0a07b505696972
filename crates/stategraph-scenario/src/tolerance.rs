//! Comparing by value, so that one scenario holds on every Lua: Luau and LuaJIT have no integers.

use stategraph::Value;

use crate::addresses::is_address;

pub(crate) const TOLERANCE: f64 = 1e-9;

pub(crate) fn numbers_agree(a: f64, b: f64, within: f64) -> bool {
    a == b || (a - b).abs() <= within || (a.is_nan() && b.is_nan())
}

/// Neither a map's order nor its nil entries count, and an empty list is an empty map.
pub(crate) fn values_agree(a: &Value, b: &Value, within: f64) -> bool {
    match (a, b) {
        (Value::Int(a), Value::Int(b)) => a.abs_diff(*b) as f64 <= within,
        (Value::List(a), Value::List(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| values_agree(a, b, within))
        }
        _ if a.is_like(b) => true,
        (Value::Map(a), Value::Map(b)) => covers(a, b, within) && covers(b, a, within),
        _ => a.as_f64().zip(b.as_f64()).is_some_and(|(a, b)| numbers_agree(a, b, within)),
    }
}

fn covers(a: &[(Value, Value)], b: &[(Value, Value)], within: f64) -> bool {
    a.iter().all(|(key, value)| match b.iter().find(|(other, _)| other.is_like(key)) {
        Some((_, other)) => values_agree(value, other, within),
        None => value.is_nil(),
    })
}

/// Word by word, since `print` puts tabs between its arguments and each Lua writes `3.0` its own way.
pub(crate) fn texts_agree(a: &str, b: &str) -> bool {
    let words_agree = |(a, b): (&str, &str)| {
        a == b
            || (is_address(a) && is_address(b))
            || a.parse().ok().zip(b.parse().ok()).is_some_and(|(a, b)| numbers_agree(a, b, TOLERANCE))
    };
    let (a, b) = (a.split_whitespace(), b.split_whitespace());
    a.clone().count() == b.clone().count() && a.zip(b).all(words_agree)
}

/// Seconds, with as many decimals as the tolerance needs.
pub(crate) fn seconds(time: f64) -> String {
    format!("{time:.9}").trim_end_matches('0').trim_end_matches('.').to_owned()
}
