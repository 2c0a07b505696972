//! Between Lua values and plain ones.

use std::cmp::Ordering;
use std::ffi::c_void;

use mlua::{Lua, Table};
use stategraph_graph::{Name, Value};

/// How much one value may grow to outside Lua, where a table that is shared many times over is
/// copied each time. Every item counts as 32 bytes.
const MAX_BYTES: usize = 64 << 20;
/// The same, for a value that is only shown.
const MAX_SHOWN_BYTES: usize = 1 << 20;

#[inline]
pub(crate) fn to_lua(lua: &Lua, value: &Value) -> mlua::Result<mlua::Value> {
    Ok(match value {
        Value::Bool(flag) => mlua::Value::Boolean(*flag),
        Value::Int(number) => mlua::IntoLua::into_lua(*number, lua)?,
        Value::Float(number) => mlua::Value::Number(*number),
        Value::String(text) => mlua::Value::String(lua.create_string(text)?),
        Value::Bytes(bytes) => mlua::Value::String(lua.create_string(bytes)?),
        Value::List(_) | Value::Map(_) => mlua::Value::Table(to_table(lua, value)?),
        _ => mlua::Value::Nil,
    })
}

/// A table of a graph's defaults.
pub(crate) fn to_vars(lua: &Lua, defaults: &[(Name, Value)]) -> mlua::Result<Table> {
    let table = lua.create_table_with_capacity(0, defaults.len())?;
    for (name, value) in defaults {
        table.raw_set(name.as_str(), to_lua(lua, value)?)?;
    }
    Ok(table)
}

fn to_table(lua: &Lua, value: &Value) -> mlua::Result<Table> {
    let (items, entries) = match value {
        Value::List(items) => (&items[..], &[][..]),
        Value::Map(entries) => (&[][..], &entries[..]),
        _ => (&[][..], &[][..]),
    };
    let table = lua.create_table_with_capacity(items.len(), entries.len())?;
    for (place, item) in (1..).zip(items) {
        table.raw_seti(place, to_lua(lua, item)?)?;
    }
    for (key, item) in entries {
        table.raw_set(to_lua(lua, key)?, to_lua(lua, item)?)?;
    }
    Ok(table)
}

/// Copies a value out of Lua, or says which part of it, counting from `name`, is not plain data.
#[inline]
pub(crate) fn from_lua(value: &mlua::Value, name: &str) -> Result<Value, String> {
    if let Some(scalar) = scalar(value) {
        return Ok(scalar);
    }
    let mut reader = Reader { room: MAX_BYTES, open: Vec::new(), is_lenient: false };
    reader
        .read(value)
        .map_err(|Flaw { path, what }| format!("`{name}{path}` is {what}, which is not plain data"))
}

/// Copies a value out of Lua, with text standing in for what cannot be.
pub(crate) fn for_display(value: &mlua::Value) -> Value {
    Reader { room: MAX_SHOWN_BYTES, open: Vec::new(), is_lenient: true }.read(value).unwrap_or_default()
}

/// How a key continues a path: `.name` or `[1]`.
pub(crate) fn path_step(key: &Value) -> String {
    match key.as_str() {
        Some(name) if !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_') => {
            format!(".{name}")
        }
        _ => format!("[{key}]"),
    }
}

#[inline]
#[allow(clippy::useless_conversion, reason = "Lua's integers are narrower on some targets")]
fn scalar(value: &mlua::Value) -> Option<Value> {
    Some(match value {
        mlua::Value::Nil => Value::Nil,
        mlua::Value::Boolean(flag) => Value::Bool(*flag),
        mlua::Value::Integer(number) => Value::Int((*number).into()),
        mlua::Value::Number(number) => Value::Float(*number),
        _ => return None,
    })
}

pub(crate) fn string(bytes: &[u8]) -> Value {
    std::str::from_utf8(bytes)
        .map_or_else(|_| Value::Bytes(bytes.to_vec()), |text| Value::String(text.to_owned()))
}

struct Flaw {
    path: String,
    what: String,
}

struct Reader {
    room: usize,
    /// The tables that are being read, outermost first.
    open: Vec<*const c_void>,
    is_lenient: bool,
}

impl Reader {
    fn read(&mut self, value: &mlua::Value) -> Result<Value, Flaw> {
        let size = 32 + value.as_string().map_or(0, |text| text.as_bytes().len());
        self.room = self.room.saturating_sub(size);
        match value {
            _ if self.room == 0 => self.flaw("too large", "too large"),
            mlua::Value::String(text) => Ok(string(&text.as_bytes())),
            mlua::Value::Table(table) if self.open.contains(&table.to_pointer()) => {
                self.flaw("a cyclic table", "cycle")
            }
            mlua::Value::Table(_) if self.open.len() >= Value::MAX_DEPTH => {
                self.flaw("nested too deeply", "too deep")
            }
            mlua::Value::Table(table) => {
                self.open.push(table.to_pointer());
                let result = self.read_table(table);
                self.open.pop();
                result
            }
            _ => scalar(value)
                .map_or_else(|| self.flaw(&format!("a {}", value.type_name()), value.type_name()), Ok),
        }
    }

    fn flaw(&self, what: &str, stand_in: &str) -> Result<Value, Flaw> {
        if self.is_lenient {
            return Ok(Value::String(format!("<{stand_in}>")));
        }
        Err(Flaw { path: String::new(), what: what.to_owned() })
    }

    fn read_table(&mut self, table: &Table) -> Result<Value, Flaw> {
        let mut entries = Vec::new();
        for (key, item) in table.pairs::<mlua::Value, mlua::Value>().flatten() {
            let key = self.read(&key)?;
            let item =
                self.read(&item).map_err(|flaw| Flaw { path: path_step(&key) + &flaw.path, ..flaw })?;
            entries.push((key, item));
            if self.room == 0 {
                break;
            }
        }
        entries.sort_by(|a, b| key_order(&a.0, &b.0));
        if (1..).zip(&entries).all(|(place, (key, _))| *key == Value::Int(place)) {
            return Ok(Value::List(entries.into_iter().map(|(_, item)| item).collect()));
        }
        Ok(Value::Map(entries))
    }
}

/// As `pairs` walks: numbers, then strings, then the rest.
fn key_order(a: &Value, b: &Value) -> Ordering {
    fn bytes(key: &Value) -> Option<&[u8]> {
        if let Value::Bytes(bytes) = key { Some(bytes) } else { key.as_str().map(str::as_bytes) }
    }
    let rank = |key: &Value| (key.as_f64().is_none(), bytes(key).is_none(), key.as_bool());
    let number = |key: &Value| key.as_f64().unwrap_or_default();
    rank(a).cmp(&rank(b)).then_with(|| number(a).total_cmp(&number(b))).then_with(|| bytes(a).cmp(&bytes(b)))
}
