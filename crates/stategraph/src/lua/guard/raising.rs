//! Tells what a script raised from what Lua did.
//!
//! Lua has no error code for a stack overflow, and `pcall` drops the one for a lack of memory. So
//! scripts get an `error` and an `assert` that note their value in the cursor. A noted value is an
//! ordinary error whatever it says, and only Lua's own messages are ever read for their meaning.

#![allow(unsafe_code, reason = "a function made by mlua cannot raise a plain Lua value")]

use std::ffi::c_int;

use mlua::{Error, Lua, Table, Value, ffi, lua_State};

use super::cursor::{self, RAISED, RAISED_AT};
use super::time::Resource;
use crate::lua::failure::TRACEBACK;
use crate::lua::heap::convert;
use crate::lua::raw::push_place;

const OUT_OF_MEMORY: &str = "not enough memory";

/// Adds `error` and `assert`.
pub(super) fn register(lua: &Lua, native: &Table) -> mlua::Result<()> {
    // SAFETY: both keep to the stack room that every C function has, and own nothing when they raise.
    unsafe {
        native.raw_set("error", lua.create_c_function(error)?)?;
        native.raw_set("assert", lua.create_c_function(assert)?)
    }
}

unsafe extern "C-unwind" fn error(state: *mut lua_State) -> c_int {
    // SAFETY: Lua is calling it.
    unsafe { raise(state, ffi::luaL_optinteger(state, 2, 1) as c_int) }
}

unsafe extern "C-unwind" fn assert(state: *mut lua_State) -> c_int {
    // SAFETY: Lua is calling it.
    unsafe {
        if ffi::lua_toboolean(state, 1) != 0 {
            return ffi::lua_gettop(state);
        }
        ffi::luaL_checkany(state, 1);
        ffi::lua_remove(state, 1);
        if ffi::lua_gettop(state) == 0 || (cfg!(feature = "luau") && ffi::lua_isnil(state, 1) != 0) {
            ffi::lua_settop(state, 0);
            ffi::lua_pushstring(state, c"assertion failed!".as_ptr());
        }
        raise(state, 1)
    }
}

/// Raises the first argument, as the standard `error` does.
///
/// # Safety
/// It must be called from a C function that Lua called.
unsafe fn raise(state: *mut lua_State, level: c_int) -> ! {
    // SAFETY: the caller's promise.
    unsafe {
        ffi::lua_settop(state, 1);
        let kind = ffi::lua_type(state, 1);
        let is_text = kind == ffi::LUA_TSTRING || (!cfg!(feature = "lua54") && kind == ffi::LUA_TNUMBER);
        if is_text && level > 0 {
            push_place(state, level);
            ffi::lua_insert(state, 1);
            ffi::lua_concat(state, 2);
        }
        if cursor::push(state) {
            ffi::lua_pushvalue(state, 1);
            ffi::lua_rawseti(state, 2, RAISED.into());
            if kind == ffi::LUA_TTABLE {
                push_place(state, level.max(1));
                ffi::lua_rawseti(state, 2, RAISED_AT.into());
            }
        }
        ffi::lua_settop(state, 1);
        ffi::lua_error(state)
    }
}

/// What Lua ran out of, if that is what this error is.
pub(super) fn exhaustion(error: &Error, cursor: &Table) -> Option<Resource> {
    match error {
        // With no traceback, a host's function made the error itself.
        Error::CallbackError { cause, .. } => match &**cause {
            Error::RuntimeError(text) if !text.contains(TRACEBACK) => None,
            cause => exhaustion(cause, cursor),
        },
        // Lua 5.4 gives this code to any error with this text.
        Error::MemoryError(_) => exhaustion_in(OUT_OF_MEMORY.as_bytes(), cursor),
        Error::RuntimeError(text) => exhaustion_in(text.as_bytes(), cursor),
        _ => None,
    }
}

/// The same, for an error that is a Lua string.
pub(super) fn exhaustion_in(message: &[u8], cursor: &Table) -> Option<Resource> {
    fn first_line(text: &[u8]) -> &[u8] {
        text.split(|&byte| byte == b'\n').next().unwrap_or_default()
    }
    let line = first_line(message);
    let raised = cursor.raw_get::<Value>(RAISED).unwrap_or_default();
    if raised.as_string().is_some_and(|raised| first_line(&raised.as_bytes()) == line) {
        return None;
    }
    let says = |ending: &str| {
        line.strip_suffix(ending.as_bytes()).is_some_and(|start| start.is_empty() || start.ends_with(b": "))
    };
    if says(OUT_OF_MEMORY) {
        return Some(Resource::Memory);
    }
    ["stack overflow", "C stack overflow", "error in error handling"]
        .into_iter()
        .any(says)
        .then_some(Resource::Stack)
}

/// If the message begins with the address of the table that a script raised, this puts the table's
/// place and contents there instead.
pub(super) fn spell_out(lua: &Lua, message: &str, cursor: &Table) -> Option<String> {
    let raised: Value = cursor.raw_get(RAISED).ok()?;
    let meta = raised.as_table()?.metatable();
    if meta.is_some_and(|meta| !meta.raw_get::<Value>("__tostring").is_ok_and(|it| it.is_nil())) {
        return None;
    }
    let digits = message.split_once(": ")?.1.trim_start_matches("0x");
    let rest = digits.trim_start_matches(|c: char| c.is_ascii_hexdigit());
    let address = usize::from_str_radix(&digits[..digits.len() - rest.len()], 16).ok()?;
    if address != raised.to_pointer().addr() {
        return None;
    }
    Some(format!("{}{}{rest}", cursor.raw_get::<String>(RAISED_AT).ok()?, convert::for_display(lua, &raised)))
}
