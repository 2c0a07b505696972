//! Memory for what the host is given.

use std::collections::BTreeMap;
use std::ffi::c_char;

use bumpalo::Bump;
use stategraph::{Name, Value};

use crate::values::{sgr_entry, sgr_kind, sgr_value, sgr_value_data};

/// An arena for each function, so that a result lasts until that function is called again.
#[derive(Default)]
pub struct Results(BTreeMap<&'static str, Arena>);

impl Results {
    /// Frees the function's last result. The host may have passed that back in, so read all arguments first.
    pub fn of(&mut self, function: &'static str) -> &Arena {
        self.0.entry(function).or_default().cleared()
    }
}

#[derive(Default)]
pub struct Arena(Bump);

impl Arena {
    #[inline]
    pub fn cleared(&mut self) -> &Self {
        self.0.reset();
        self
    }

    #[inline]
    pub fn keep<T>(&self, item: T) -> *const T {
        self.0.alloc(item)
    }

    pub fn array<T>(&self, items: impl ExactSizeIterator<Item = T>) -> *const T {
        self.0.alloc_slice_fill_iter(items).as_ptr()
    }

    /// With a zero byte after it.
    #[inline]
    pub fn text(&self, text: impl AsRef<[u8]>) -> *const c_char {
        let text = text.as_ref();
        let copy = self.0.alloc_slice_fill_copy(text.len() + 1, 0);
        copy[..text.len()].copy_from_slice(text);
        copy.as_ptr().cast()
    }

    pub fn name(&self, name: Option<&Name>) -> *const c_char {
        name.map_or(std::ptr::null(), |name| self.text(name.as_str()))
    }

    pub fn value(&self, value: &Value) -> sgr_value {
        use sgr_value_data as Data;
        let (kind, length, data) = match value {
            Value::Bool(truth) => (sgr_kind::SGR_BOOL, 0, Data { integer: i64::from(*truth) }),
            Value::Int(integer) => (sgr_kind::SGR_INT, 0, Data { integer: *integer }),
            Value::Float(number) => (sgr_kind::SGR_FLOAT, 0, Data { number: *number }),
            Value::String(text) => (sgr_kind::SGR_STRING, text.len(), Data { text: self.text(text) }),
            Value::Bytes(bytes) => (sgr_kind::SGR_BYTES, bytes.len(), Data { text: self.text(bytes) }),
            Value::List(items) => {
                (sgr_kind::SGR_LIST, items.len(), Data { items: self.values(items.iter()) })
            }
            Value::Map(entries) => {
                let copies = entries
                    .iter()
                    .map(|(key, value)| sgr_entry { key: self.value(key), value: self.value(value) });
                (sgr_kind::SGR_MAP, entries.len(), Data { entries: self.array(copies) })
            }
            _ => return sgr_value::NIL,
        };
        sgr_value { kind: kind as u32, length, data }
    }

    pub fn values<'a>(&self, values: impl ExactSizeIterator<Item = &'a Value>) -> *const sgr_value {
        self.array(values.map(|value| self.value(value)))
    }
}
