//! A [`Value`] in serde formats that cannot tell what kind of data comes next.
//!
//! It takes a type of its own, since serde does not tell such formats from CBOR or MessagePack, where a
//! `Value` must stay plain data. Games keep this form in their files, so [`Kind`] may only grow at its end.

use std::fmt;

use serde::de::{DeserializeSeed, EnumAccess, Error, SeqAccess, VariantAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};

use super::{Value, descend};

/// A [`Value`] that is serialized with its kind, for formats such as postcard and bincode, from which a
/// bare `Value` cannot be read back. Like a `Value`, it may nest [`Value::MAX_DEPTH`] deep.
#[derive(Debug, Clone, PartialEq, Default)]
#[non_exhaustive]
pub struct TaggedValue {
    /// What it holds.
    pub value: Value,
}

impl From<Value> for TaggedValue {
    fn from(value: Value) -> Self {
        Self { value }
    }
}

const NAME: &str = "TaggedValue";
const KINDS: &[&str] = &["Nil", "Bool", "Int", "Float", "String", "Bytes", "List", "Map"];

#[derive(Clone, Copy, Deserialize)]
#[serde(variant_identifier)]
enum Kind {
    Nil,
    Bool,
    Int,
    Float,
    String,
    Bytes,
    List,
    /// A list of keys and values in turn.
    Map,
}

impl Kind {
    fn write<S: Serializer>(self, serializer: S, contents: impl Serialize) -> Result<S::Ok, S::Error> {
        serializer.serialize_newtype_variant(NAME, self as u32, KINDS[self as usize], &contents)
    }
}

impl Serialize for TaggedValue {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Write { value: &self.value, depth: 0 }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for TaggedValue {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Read { depth: 0 }.deserialize(deserializer).map(Self::from)
    }
}

/// Writes a value that lies inside `depth` lists and maps.
struct Write<'a> {
    value: &'a Value,
    depth: usize,
}

impl<'a> Write<'a> {
    fn items<E: ser::Error>(&self, items: impl IntoIterator<Item = &'a Value>) -> Result<Vec<Self>, E> {
        let depth = descend(self.depth).map_err(E::custom)?;
        Ok(items.into_iter().map(|value| Self { value, depth }).collect())
    }
}

impl Serialize for Write<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.value {
            Value::Nil => Kind::Nil.write(serializer, ()),
            Value::Bool(truth) => Kind::Bool.write(serializer, truth),
            Value::Int(number) => Kind::Int.write(serializer, number),
            Value::Float(number) => Kind::Float.write(serializer, number),
            Value::String(text) => Kind::String.write(serializer, text),
            Value::Bytes(bytes) => Kind::Bytes.write(serializer, bytes),
            Value::List(items) => Kind::List.write(serializer, self.items(items)?),
            Value::Map(entries) => {
                Kind::Map.write(serializer, self.items(entries.iter().flat_map(|(key, value)| [key, value]))?)
            }
        }
    }
}

/// Reads a value that lies inside `depth` lists and maps.
#[derive(Clone, Copy)]
struct Read {
    depth: usize,
}

impl<'de> DeserializeSeed<'de> for Read {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        deserializer.deserialize_enum(NAME, KINDS, self)
    }
}

impl<'de> Visitor<'de> for Read {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a tagged value")
    }

    fn visit_enum<A: EnumAccess<'de>>(self, access: A) -> Result<Value, A::Error> {
        let (kind, contents) = access.variant()?;
        match kind {
            Kind::Nil => contents.newtype_variant().map(|()| Value::Nil),
            Kind::Bool => contents.newtype_variant().map(Value::Bool),
            Kind::Int => contents.newtype_variant().map(Value::Int),
            Kind::Float => contents.newtype_variant().map(Value::Float),
            Kind::String => contents.newtype_variant().map(Value::String),
            Kind::Bytes => contents.newtype_variant().map(Value::Bytes),
            Kind::List => contents.newtype_variant_seed(ReadItems(self)).map(Value::List),
            Kind::Map => {
                let mut items = contents.newtype_variant_seed(ReadItems(self))?.into_iter();
                if items.len() % 2 == 1 {
                    return Err(Error::custom("a map's key has no value"));
                }
                Ok(Value::Map(std::iter::from_fn(|| items.next().zip(items.next())).collect()))
            }
        }
    }
}

/// Reads what a list or a map holds.
struct ReadItems(Read);

impl<'de> DeserializeSeed<'de> for ReadItems {
    type Value = Vec<Value>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Vec<Value>, D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de> Visitor<'de> for ReadItems {
    type Value = Vec<Value>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of tagged values")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Vec<Value>, A::Error> {
        let item = Read { depth: descend(self.0.depth).map_err(Error::custom)? };
        std::iter::from_fn(|| access.next_element_seed(item).transpose()).collect()
    }
}
