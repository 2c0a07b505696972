//! The few table accesses that happen for every instance in a frame or a restore, straight on Lua's stack.
//!
//! Through mlua each costs several handles, and borrowing a string's text allocates. Nothing here runs
//! script code or a metamethod, so only running out of memory could raise an error; see [`with_stack`].

#![allow(unsafe_code, reason = "several times faster than handles, where games spend their frames")]

use std::cell::Cell;
use std::ffi::c_int;
use std::marker::PhantomData;

use mlua::{Lua, RegistryKey, Table, ffi, lua_State};
use stategraph_graph::Value;
use stategraph_machine::saved::Datum;

/// How many tables can be open at once.
const MAX_OPEN: c_int = 8;
/// The most that a method pushes and pops again.
const SCRATCH: c_int = 2;

/// A table that can be pushed by a number.
pub(crate) struct Anchored(RegistryKey);

impl Anchored {
    pub fn new(lua: &Lua, table: &Table) -> mlua::Result<Self> {
        lua.create_registry_value(table).map(Self)
    }
}

/// Ties a [`TableAt`] to its [`Stack`]: the lifetime can be neither shortened nor lengthened.
type Brand<'s> = PhantomData<Cell<&'s ()>>;

/// Room on the running thread's stack, which is given back afterwards. Between its methods' calls it
/// holds only the open tables, with [`SCRATCH`] free above them.
pub(crate) struct Stack<'s> {
    state: *mut lua_State,
    base: c_int,
    open: Cell<c_int>,
    brand: Brand<'s>,
}

/// The place of a table on a [`Stack`].
#[derive(Clone, Copy)]
pub(crate) struct TableAt<'s>(c_int, Brand<'s>);

/// What the numbers in a save stand for.
#[derive(Clone, Copy)]
pub(crate) struct SavedLists<'s> {
    pub strings: TableAt<'s>,
    pub tables: TableAt<'s>,
    pub code: TableAt<'s>,
}

/// Runs `body` with no memory limit that the host has set through mlua, so that the runtime's own
/// records in Lua cannot be left half written.
pub(super) fn unlimited<T>(lua: &Lua, body: impl FnOnce() -> T) -> T {
    let limit = lua.set_memory_limit(0).unwrap_or(0);
    let result = body();
    if limit != 0 {
        let _ = lua.set_memory_limit(limit);
    }
    result
}

/// Runs `body`, or gives `None` if there is no room or no memory.
#[inline]
pub(crate) fn with_stack<T>(lua: &Lua, body: impl FnOnce(&Stack<'_>) -> Option<T>) -> Option<T> {
    match lua.set_memory_limit(0) {
        // SAFETY: the state is locked meanwhile. With no limit, mlua's allocator never refuses.
        Ok(0) => lua.exec_raw_lua(|raw| unsafe { Stack::lend(raw.state(), body) }),
        limit => with_protected_stack(lua, limit.ok(), body),
    }
}

/// For a state with a limit, which has just been lifted, or with the host's own allocator, which may refuse.
#[cold]
fn with_protected_stack<T>(
    lua: &Lua,
    limit: Option<usize>,
    body: impl FnOnce(&Stack<'_>) -> Option<T>,
) -> Option<T> {
    let mut result = None;
    // SAFETY: an error ends in mlua's protected call, and skips only frames that own nothing.
    let ran = unsafe { lua.exec_raw::<()>((), |state| result = Stack::lend(state, body)) };
    limit.map(|limit| lua.set_memory_limit(limit));
    ran.ok().and(result)
}

impl<'s> Stack<'s> {
    /// # Safety
    /// This thread must have the state to itself, and it must be safe for `body` to allocate there.
    #[inline]
    unsafe fn lend<T>(state: *mut lua_State, body: impl FnOnce(&Stack<'_>) -> Option<T>) -> Option<T> {
        // SAFETY: the caller's promise.
        unsafe {
            let (base, needed) = (ffi::lua_gettop(state), MAX_OPEN + SCRATCH);
            // Lua gives every frame `LUA_MINSTACK` places without being asked.
            if base + needed > ffi::LUA_MINSTACK && ffi::lua_checkstack(state, needed) == 0 {
                return None;
            }
            let result = body(&Stack { state, base, open: Cell::new(0), brand: PhantomData });
            ffi::lua_settop(state, base);
            result
        }
    }

    /// Pushes a table, unless too many are open.
    #[inline]
    pub fn open(&self, table: &Anchored) -> Option<TableAt<'s>> {
        self.open_at(ffi::LUA_REGISTRYINDEX, table.0.id().into())
    }

    /// Pushes the table that is at a place in another, counted from 1, unless too many are open.
    #[inline]
    pub fn open_item(&self, list: TableAt<'s>, place: u32) -> Option<TableAt<'s>> {
        self.open_at(list.0, place as _)
    }

    #[inline]
    fn open_at(&self, list: c_int, place: ffi::lua_Integer) -> Option<TableAt<'s>> {
        let open = self.open.get() + 1;
        // SAFETY: `list` is a table, and what is pushed is popped unless it is a table within the room.
        unsafe {
            if ffi::lua_rawgeti(self.state, list, place) != ffi::LUA_TTABLE || open > MAX_OPEN {
                ffi::lua_pop(self.state, 1);
                return None;
            }
        }
        self.open.set(open);
        Some(TableAt(self.base + open, PhantomData))
    }

    /// `to[place] = from[item]`, or false.
    #[inline]
    pub fn copy_item(&self, to: TableAt<'s>, place: usize, from: Option<(TableAt<'s>, u32)>) {
        // SAFETY: both are tables, and what is pushed is popped.
        unsafe {
            match from {
                Some((from, item)) => _ = ffi::lua_rawgeti(self.state, from.0, item as _),
                None => ffi::lua_pushboolean(self.state, 0),
            }
            ffi::lua_rawseti(self.state, to.0, place as _);
        }
    }

    /// Stores an entry of a save, unless its key cannot be one.
    #[inline]
    pub fn set_saved(
        &self,
        table: TableAt<'s>,
        entry: (Datum, Datum),
        SavedLists { strings, tables, code }: SavedLists<'s>,
    ) -> Option<()> {
        // SAFETY: all four are tables, what is pushed is popped, and a key that would raise an error is turned away.
        unsafe {
            for datum in [entry.0, entry.1] {
                match datum {
                    Datum::Nil | Datum::Metatable => ffi::lua_pushnil(self.state),
                    Datum::Code(text) => _ = ffi::lua_rawgeti(self.state, code.0, text.wrapping_add(1) as _),
                    Datum::Bool(flag) => ffi::lua_pushboolean(self.state, flag.into()),
                    #[cfg(feature = "lua54")]
                    Datum::Int(number) => ffi::lua_pushinteger(self.state, number),
                    #[cfg(not(feature = "lua54"))]
                    Datum::Int(number) => ffi::lua_pushnumber(self.state, number as f64),
                    Datum::Float(number) => ffi::lua_pushnumber(self.state, number),
                    Datum::String(text) => {
                        _ = ffi::lua_rawgeti(self.state, strings.0, text.wrapping_add(1) as _)
                    }
                    Datum::Table(inner) => {
                        _ = ffi::lua_rawgeti(self.state, tables.0, inner.wrapping_add(1) as _)
                    }
                }
            }
            let is_nan = matches!(entry.0, Datum::Float(number) if number.is_nan());
            if is_nan || ffi::lua_type(self.state, -2) == ffi::LUA_TNIL {
                ffi::lua_pop(self.state, 2);
                return None;
            }
            ffi::lua_rawset(self.state, table.0);
        }
        Some(())
    }

    /// A field, if it is nil, a bool or a number. It stays on the stack, and counts as an open table.
    #[inline]
    pub fn scalar(&self, table: TableAt<'s>, name: &str) -> Option<Value> {
        self.open.set(Some(self.open.get() + 1).filter(|&open| open <= MAX_OPEN)?);
        // SAFETY: it is a table, there is room for one more, and Lua copies the name.
        unsafe {
            ffi::lua_pushlstring(self.state, name.as_ptr().cast(), name.len());
            match ffi::lua_rawget(self.state, table.0) {
                ffi::LUA_TNIL => Some(Value::Nil),
                ffi::LUA_TBOOLEAN => Some(Value::Bool(ffi::lua_toboolean(self.state, -1) != 0)),
                #[cfg(feature = "lua54")]
                ffi::LUA_TNUMBER if ffi::lua_isinteger(self.state, -1) != 0 => {
                    Some(Value::Int(ffi::lua_tointeger(self.state, -1)))
                }
                ffi::LUA_TNUMBER => {
                    let number = ffi::lua_tonumber(self.state, -1);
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
    pub fn set_scalar(&self, table: TableAt<'s>, name: &str, value: &Value) -> Option<()> {
        if !matches!(value, Value::Bool(_) | Value::Int(_) | Value::Float(_)) {
            return None;
        }
        // SAFETY: it is a table, what is pushed is popped, and Lua copies the name.
        unsafe {
            #[cfg(feature = "luau")]
            if ffi::lua_getreadonly(self.state, table.0) != 0 {
                return None;
            }
            ffi::lua_pushlstring(self.state, name.as_ptr().cast(), name.len());
            match *value {
                Value::Bool(flag) => ffi::lua_pushboolean(self.state, flag.into()),
                #[cfg(feature = "lua54")]
                Value::Int(number) => ffi::lua_pushinteger(self.state, number),
                _ => ffi::lua_pushnumber(self.state, value.as_f64().unwrap_or_default()),
            }
            ffi::lua_rawset(self.state, table.0);
        }
        Some(())
    }
}

/// The bytes of a value, if it is a string of this `lua`.
#[inline]
pub(crate) fn bytes<'a>(lua: &Lua, value: &'a mlua::Value) -> Option<&'a [u8]> {
    value.as_string()?;
    // SAFETY: room is made for the push, which is popped. Lua's strings neither move nor change, and
    // `value` keeps this one alive.
    lua.exec_raw_lua(|raw| unsafe {
        (ffi::lua_checkstack(raw.state(), 1) != 0).then(|| raw.push_value(value))?.ok()?;
        let mut length = 0;
        let start = ffi::lua_tolstring(raw.state(), -1, &mut length);
        ffi::lua_pop(raw.state(), 1);
        Some(std::slice::from_raw_parts(start.cast::<u8>(), length))
    })
}
