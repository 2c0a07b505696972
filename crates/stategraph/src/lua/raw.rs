//! The few table accesses that happen for every instance in a frame or a restore, straight on Lua's stack.
//!
//! Through mlua each costs several handles, and borrowing a string's text allocates. Nothing here runs
//! script code or a metamethod. Only running out of memory could raise an error, and the memory limit
//! is off outside scripts; mlua's own raw access counts on the same.

#![allow(unsafe_code, reason = "several times faster than handles, where games spend their frames")]

use std::ffi::c_int;

use mlua::{Lua, RegistryKey, Table, ffi, lua_State};
use stategraph_graph::Value;
use stategraph_machine::saved::Datum;

/// The most that any function here pushes.
const STACK_NEEDED: c_int = 8;

/// A table that can be pushed by a number.
pub(crate) struct Anchored(RegistryKey);

impl Anchored {
    pub fn new(lua: &Lua, table: &Table) -> mlua::Result<Self> {
        lua.create_registry_value(table).map(Self)
    }
}

/// Room on the running thread's stack, which is given back afterwards.
pub(crate) struct Stack(*mut lua_State);

/// The place of a table on a [`Stack`].
#[derive(Clone, Copy)]
pub(crate) struct TableAt(c_int);

/// Runs `body`, unless there is no room. Anchored tables must belong to this `lua`.
#[inline]
pub(crate) fn with_stack<T>(lua: &Lua, body: impl FnOnce(&Stack) -> Option<T>) -> Option<T> {
    // SAFETY: the state is locked meanwhile, and its top is put back.
    lua.exec_raw_lua(|raw| unsafe {
        let state = raw.state();
        let top = ffi::lua_gettop(state);
        let result = if ffi::lua_checkstack(state, STACK_NEEDED) != 0 { body(&Stack(state)) } else { None };
        ffi::lua_settop(state, top);
        result
    })
}

impl Stack {
    /// What was just pushed, if it is a table.
    #[inline]
    fn top_table(&self, kind: c_int) -> Option<TableAt> {
        // SAFETY: the state is alive within `with_stack`.
        (kind == ffi::LUA_TTABLE).then(|| TableAt(unsafe { ffi::lua_gettop(self.0) }))
    }

    /// Pushes a table.
    #[inline]
    pub fn open(&self, table: &Anchored) -> Option<TableAt> {
        // SAFETY: there is room, and the registry is a table.
        self.top_table(unsafe { ffi::lua_rawgeti(self.0, ffi::LUA_REGISTRYINDEX, table.0.id().into()) })
    }

    /// Pushes the table that is at a place in another, counted from 1.
    #[inline]
    pub fn open_item(&self, list: TableAt, place: u32) -> Option<TableAt> {
        // SAFETY: there is room, and a `TableAt` is a table.
        self.top_table(unsafe { ffi::lua_rawgeti(self.0, list.0, place as _) })
    }

    /// `to[place] = from[item]`, or false.
    #[inline]
    pub fn copy_item(&self, to: TableAt, place: usize, from: Option<(TableAt, u32)>) {
        // SAFETY: both are tables, and what is pushed is popped.
        unsafe {
            match from {
                Some((from, item)) => _ = ffi::lua_rawgeti(self.0, from.0, item as _),
                None => ffi::lua_pushboolean(self.0, 0),
            }
            ffi::lua_rawseti(self.0, to.0, place as _);
        }
    }

    /// Stores an entry of a save, whose strings and tables are in these lists, unless its key cannot be one.
    #[inline]
    pub fn set_saved(
        &self,
        table: TableAt,
        entry: (Datum, Datum),
        strings: TableAt,
        tables: TableAt,
    ) -> Option<()> {
        // SAFETY: all three are tables, there is room, and a key that would raise an error is turned away.
        unsafe {
            for datum in [entry.0, entry.1] {
                match datum {
                    Datum::Nil => ffi::lua_pushnil(self.0),
                    Datum::Bool(flag) => ffi::lua_pushboolean(self.0, flag.into()),
                    #[cfg(feature = "lua54")]
                    Datum::Int(number) => ffi::lua_pushinteger(self.0, number),
                    #[cfg(not(feature = "lua54"))]
                    Datum::Int(number) => ffi::lua_pushnumber(self.0, number as f64),
                    Datum::Float(number) => ffi::lua_pushnumber(self.0, number),
                    Datum::String(text) => _ = ffi::lua_rawgeti(self.0, strings.0, text.wrapping_add(1) as _),
                    Datum::Table(inner) => _ = ffi::lua_rawgeti(self.0, tables.0, inner.wrapping_add(1) as _),
                }
            }
            let is_nan = matches!(entry.0, Datum::Float(number) if number.is_nan());
            (!is_nan && ffi::lua_type(self.0, -2) != ffi::LUA_TNIL).then(|| ffi::lua_rawset(self.0, table.0))
        }
    }

    /// A field, if it is nil, a bool or a number.
    #[inline]
    pub fn scalar(&self, table: TableAt, name: &str) -> Option<Value> {
        // SAFETY: it is a table, there is room, and Lua copies the name.
        unsafe {
            ffi::lua_pushlstring(self.0, name.as_ptr().cast(), name.len());
            match ffi::lua_rawget(self.0, table.0) {
                ffi::LUA_TNIL => Some(Value::Nil),
                ffi::LUA_TBOOLEAN => Some(Value::Bool(ffi::lua_toboolean(self.0, -1) != 0)),
                #[cfg(feature = "lua54")]
                ffi::LUA_TNUMBER if ffi::lua_isinteger(self.0, -1) != 0 => {
                    Some(Value::Int(ffi::lua_tointeger(self.0, -1)))
                }
                ffi::LUA_TNUMBER => {
                    let number = ffi::lua_tonumber(self.0, -1);
                    // Where there are only floats, a whole one counts as an integer, as it does in mlua.
                    let is_whole =
                        !cfg!(feature = "lua54") && (number as i64 as f64).to_bits() == number.to_bits();
                    Some(if is_whole { Value::Int(number as i64) } else { Value::Float(number) })
                }
                _ => None,
            }
        }
    }

    /// Sets a field, if the value is a bool or a number and the table may be written.
    #[inline]
    pub fn set_scalar(&self, table: TableAt, name: &str, value: &Value) -> Option<()> {
        // SAFETY: it is a table, there is room, and Lua copies the name.
        unsafe {
            #[cfg(feature = "luau")]
            if ffi::lua_getreadonly(self.0, table.0) != 0 {
                return None;
            }
            ffi::lua_pushlstring(self.0, name.as_ptr().cast(), name.len());
            match *value {
                Value::Bool(flag) => ffi::lua_pushboolean(self.0, flag.into()),
                #[cfg(feature = "lua54")]
                Value::Int(number) => ffi::lua_pushinteger(self.0, number),
                _ => ffi::lua_pushnumber(self.0, value.as_f64()?),
            }
            ffi::lua_rawset(self.0, table.0);
        }
        Some(())
    }
}

/// The bytes of a value, if it is a string of this `lua`.
#[inline]
pub(crate) fn bytes<'a>(lua: &Lua, value: &'a mlua::Value) -> Option<&'a [u8]> {
    value.as_string()?;
    // SAFETY: Lua's strings neither move nor change, and `value` keeps this one alive.
    with_stack(lua, |stack| unsafe {
        lua.exec_raw_lua(|raw| raw.push_value(value)).ok()?;
        let mut length = 0;
        let start = ffi::lua_tolstring(stack.0, -1, &mut length);
        Some(std::slice::from_raw_parts(start.cast::<u8>(), length))
    })
}
