//! A [`Value`] as plain data, in serde formats that describe themselves.

use std::fmt;

use serde::de::{DeserializeSeed, Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Value, descend, integer};

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Nil => serializer.serialize_none(),
            Self::Bool(truth) => serializer.serialize_bool(*truth),
            Self::Int(number) => serializer.serialize_i64(*number),
            Self::Float(number) => serializer.serialize_f64(*number),
            Self::String(text) => serializer.serialize_str(text),
            Self::Bytes(bytes) => serializer.serialize_bytes(bytes),
            Self::List(items) => serializer.collect_seq(items),
            Self::Map(entries) => serializer.collect_map(entries.iter().map(|(key, value)| (key, value))),
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        AtDepth(0).deserialize(deserializer)
    }
}

/// Reads a value that lies inside this many lists and maps.
#[derive(Clone, Copy)]
struct AtDepth(usize);

impl AtDepth {
    fn inside<E: Error>(self) -> Result<Self, E> {
        descend(self.0).map(Self).map_err(E::custom)
    }
}

impl<'de> DeserializeSeed<'de> for AtDepth {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! scalars {
    ($($method:ident($($value:ident: $type:ty)?) => $made:expr;)*) => {$(
        fn $method<E: Error>(self $(, $value: $type)?) -> Result<Value, E> {
            $made
        }
    )*};
}

impl<'de> Visitor<'de> for AtDepth {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("plain data")
    }

    scalars! {
        visit_unit() => Ok(Value::Nil);
        visit_none() => Ok(Value::Nil);
        visit_bool(truth: bool) => Ok(truth.into());
        visit_i64(number: i64) => Ok(number.into());
        visit_u64(number: u64) => integer(number).map_err(E::custom);
        visit_i128(number: i128) => integer(number).map_err(E::custom);
        visit_u128(number: u128) => integer(number).map_err(E::custom);
        visit_f64(number: f64) => Ok(number.into());
        visit_str(text: &str) => Ok(text.into());
        visit_string(text: String) => Ok(text.into());
        visit_bytes(bytes: &[u8]) => Ok(Value::Bytes(bytes.into()));
        visit_byte_buf(bytes: Vec<u8>) => Ok(Value::Bytes(bytes));
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        self.deserialize(deserializer)
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        self.deserialize(deserializer)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        let inner = self.inside()?;
        let items = std::iter::from_fn(|| access.next_element_seed(inner).transpose());
        items.collect::<Result<_, _>>().map(Value::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Value, A::Error> {
        let inner = self.inside()?;
        let entries = std::iter::from_fn(|| access.next_entry_seed(inner, inner).transpose());
        entries.collect::<Result<_, _>>().map(Value::Map)
    }
}
