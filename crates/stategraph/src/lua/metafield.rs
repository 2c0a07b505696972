//! Reads a field of a metatable, even a protected one.

#![allow(unsafe_code, reason = "`pairs` calls it, and a function made by mlua costs ten times as much")]

use std::ffi::c_int;

use mlua::{Lua, Table, ffi, lua_State};

pub(super) fn register(lua: &Lua, native: &Table) -> mlua::Result<()> {
    // SAFETY: it keeps to the stack room that every C function has, and owns nothing.
    native.raw_set("metafield", unsafe { lua.create_c_function(metafield) }?)
}

unsafe extern "C-unwind" fn metafield(state: *mut lua_State) -> c_int {
    // SAFETY: Lua is calling it, and a metatable is a table.
    unsafe {
        ffi::lua_settop(state, 2);
        if ffi::lua_getmetatable(state, 1) == 0 {
            return 0;
        }
        ffi::lua_pushvalue(state, 2);
        ffi::lua_rawget(state, 3);
        1
    }
}
