//! Plain data, as it passes between files, scripts and the host.

use serde::{Deserialize, Serialize};

/// Plain data: what vars, payloads and `data` look like outside Lua.
///
/// Lua cannot tell an empty list from an empty map. An empty table arrives as an empty
/// [`Value::List`], and [`Value::to`] reads that as either.
#[derive(Debug, Clone, PartialEq, Default)]
#[non_exhaustive]
pub enum Value {
    /// Lua's `nil`, RON's `None`, JSON's `null`.
    #[default]
    Nil,
    /// True or false.
    Bool(bool),
    /// An integer. Luau and LuaJIT have only floats, and give a whole one as this.
    Int(i64),
    /// A float.
    Float(f64),
    /// Text.
    String(String),
    /// A Lua string that is not UTF-8.
    Bytes(Vec<u8>),
    /// A table whose keys are 1 to n.
    List(Vec<Value>),
    /// Any other table. From Lua its keys come sorted, from elsewhere as written.
    Map(Vec<(Value, Value)>),
}

/// A value does not fit the type asked for, or is not plain data.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ValueError(String);

impl Value {
    /// The deepest that lists and maps may nest, which keeps every walk of a value off the end of the stack.
    pub const MAX_DEPTH: usize = 64;

    /// Converts any serde value.
    pub fn of<T: Serialize + ?Sized>(value: &T) -> Result<Self, ValueError> {
        let _ = value;
        todo!()
    }

    /// Reads the value as any serde type. A whole float reads as an integer too.
    pub fn to<'a, T: Deserialize<'a>>(&'a self) -> Result<T, ValueError> {
        todo!()
    }

    /// A map's value under a string key.
    pub fn get(&self, key: &str) -> Option<&Value> {
        let Self::Map(entries) = self else { return None };
        entries.iter().find(|(candidate, _)| candidate.as_str() == Some(key)).map(|(_, value)| value)
    }

    /// Whether it is [`Value::Nil`].
    pub fn is_nil(&self) -> bool {
        matches!(self, Self::Nil)
    }

    /// The text of a string.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(text) => Some(text),
            _ => None,
        }
    }

    /// An integer or a float, as a float.
    pub fn as_f64(&self) -> Option<f64> {
        match *self {
            Self::Int(number) => Some(number as f64),
            Self::Float(number) => Some(number),
            _ => None,
        }
    }

    /// Whether the two would be the same data in Lua: `2` is like `2.0`, NaN is like NaN, an
    /// empty list is like an empty map, and neither a map's order nor its nil entries count.
    pub fn is_like(&self, other: &Self) -> bool {
        let _ = other;
        todo!()
    }
}
