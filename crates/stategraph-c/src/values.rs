//! Plain data, as C has it.

use std::ffi::c_char;

use stategraph::Value;

use crate::arguments::{array, null, utf8};
use crate::status::Result;
use crate::status::sgr_status::SGR_BAD_VALUE;

/// Names an instance, and after its despawn no other. It holds across a save and a restore. 0 is none.
pub type sgr_id = u64;

/// What an `sgr_value` holds.
#[repr(u32)]
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum sgr_kind {
    /// Nothing.
    SGR_NIL = 0,
    /// `data.integer` is 0 or 1.
    SGR_BOOL = 1,
    /// `data.integer`
    SGR_INT = 2,
    /// `data.number`
    SGR_FLOAT = 3,
    /// `length` bytes of UTF-8 at `data.text`. The library's own have a zero byte after them.
    SGR_STRING = 4,
    /// The same, for a Lua string that is not UTF-8.
    SGR_BYTES = 5,
    /// `length` values at `data.items`. An empty Lua table is one of these.
    SGR_LIST = 6,
    /// `length` keys and values at `data.entries`.
    SGR_MAP = 7,
}

/// The contents of an `sgr_value`, by its kind.
#[repr(C)]
#[derive(Clone, Copy)]
#[allow(missing_docs, reason = "`sgr_kind` has them")]
pub union sgr_value_data {
    pub integer: i64,
    pub number: f64,
    pub text: *const c_char,
    pub items: *const sgr_value,
    pub entries: *const sgr_entry,
}

/// A payload or a var. Make one with `sgr_int` and the others at the end of this file. Its layout never changes.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct sgr_value {
    /// An `sgr_kind`.
    pub kind: u32,
    /// Of a string, a list or a map.
    pub length: usize,
    /// The contents.
    pub data: sgr_value_data,
}

/// One entry of a map. Its layout never changes.
#[repr(C)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct sgr_entry {
    pub key: sgr_value,
    pub value: sgr_value,
}

impl sgr_value {
    /// cbindgen:ignore
    pub(crate) const NIL: Self = Self { kind: 0, length: 0, data: sgr_value_data { integer: 0 } };

    /// Its pointers must be null or valid.
    #[inline]
    pub(crate) unsafe fn read(&self) -> Result<Value> {
        self.read_at(0)
    }

    unsafe fn read_at(&self, depth: usize) -> Result<Value> {
        use sgr_kind::*;
        const KINDS: [sgr_kind; 8] =
            [SGR_NIL, SGR_BOOL, SGR_INT, SGR_FLOAT, SGR_STRING, SGR_BYTES, SGR_LIST, SGR_MAP];
        let unknown = || SGR_BAD_VALUE.because(format!("{} is not a kind of value", self.kind));
        let bytes = || array(self.data.text.cast::<u8>(), self.length, "data.text");
        let inner = |value: &Self| value.read_at(depth + 1);
        Ok(match KINDS.get(self.kind as usize).ok_or_else(unknown)? {
            SGR_NIL => Value::Nil,
            SGR_BOOL => Value::Bool(self.data.integer != 0),
            SGR_INT => Value::Int(self.data.integer),
            SGR_FLOAT => Value::Float(self.data.number),
            SGR_STRING if self.data.text.is_null() => return Err(null("data.text")),
            SGR_STRING => utf8(bytes()?, "data.text")?.into(),
            SGR_BYTES => Value::Bytes(bytes()?.to_vec()),
            SGR_LIST | SGR_MAP if depth >= Value::MAX_DEPTH => {
                return Err(SGR_BAD_VALUE.because(format!("the value nests more than {depth} levels deep")));
            }
            SGR_LIST => {
                let items = array(self.data.items, self.length, "data.items")?;
                Value::List(items.iter().map(inner).collect::<Result<_>>()?)
            }
            SGR_MAP => {
                let entries = array(self.data.entries, self.length, "data.entries")?;
                let entries = entries.iter().map(|entry| Ok((inner(&entry.key)?, inner(&entry.value)?)));
                Value::Map(entries.collect::<Result<_>>()?)
            }
        })
    }
}
