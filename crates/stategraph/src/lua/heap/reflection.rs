//! What the runtime's own Lua may see of a value, though scripts may not.

#![allow(unsafe_code, reason = "these run in loops, and a function made by mlua costs ten times as much")]

use std::ffi::c_int;

use mlua::{Function, Lua, Table, Value, ffi, lua_State};

pub(in crate::lua) fn register(lua: &Lua, native: &Table) -> mlua::Result<()> {
    let functions: [(&str, ffi::lua_CFunction); 7] = [
        ("copy", copy),
        ("field", field),
        ("metatable", metatable),
        ("next_reference", next_reference),
        ("upvalue", upvalue),
        ("set_string_metatable", set_string_metatable),
        ("set_upvalue", set_upvalue),
    ];
    for (name, function) in functions {
        // SAFETY: each keeps to the stack room that every C function has, and owns nothing.
        native.raw_set(name, unsafe { lua.create_c_function(function) }?)?;
    }

    let module_of = |_: &Lua, function: Function| {
        let source = function.info().source.unwrap_or_default();
        let path = source.trim_start_matches(['@', '=']).strip_prefix("scripts/");
        Ok(path.and_then(|path| path.strip_suffix(".lua")).map(|path| path.replace('/', ".")))
    };
    native.raw_set("module_of", lua.create_function(module_of)?)?;
    let set_metatable =
        |_: &Lua, (table, meta): (Table, Table)| even_if_frozen(&table, || table.set_metatable(Some(meta)));
    native.raw_set("set_metatable", lua.create_function(set_metatable)?)?;
    let set_field = |_: &Lua, (table, key, value): (Table, Value, Value)| {
        even_if_frozen(&table, || table.raw_set(key, value))
    };
    native.raw_set("set_field", lua.create_function(set_field)?)
}

#[cfg(feature = "luau")]
fn even_if_frozen<T>(table: &Table, write: impl FnOnce() -> T) -> T {
    let is_frozen = table.is_readonly();
    table.set_readonly(false);
    let result = write();
    table.set_readonly(is_frozen);
    result
}

#[cfg(not(feature = "luau"))]
fn even_if_frozen<T>(_: &Table, write: impl FnOnce() -> T) -> T {
    write()
}

/// A table's entries in a new one, which is made large enough at once.
unsafe extern "C-unwind" fn copy(state: *mut lua_State) -> c_int {
    // SAFETY: Lua is calling it, the table is checked, and each turn leaves only the key.
    unsafe {
        ffi::luaL_checktype(state, 1, ffi::LUA_TTABLE);
        ffi::lua_settop(state, 1);
        let mut count = 0;
        ffi::lua_pushnil(state);
        while ffi::lua_next(state, 1) != 0 {
            ffi::lua_pop(state, 1);
            count += 1;
        }
        ffi::lua_createtable(state, 0, count);
        ffi::lua_pushnil(state);
        while ffi::lua_next(state, 1) != 0 {
            ffi::lua_pushvalue(state, 3);
            ffi::lua_insert(state, 4);
            ffi::lua_rawset(state, 2);
        }
        1
    }
}

/// `rawget`, but nil for what is not a table.
unsafe extern "C-unwind" fn field(state: *mut lua_State) -> c_int {
    // SAFETY: Lua is calling it, and the table is checked.
    unsafe {
        ffi::lua_settop(state, 2);
        if ffi::lua_type(state, 1) != ffi::LUA_TTABLE {
            return 0;
        }
        ffi::lua_rawget(state, 1);
        1
    }
}

/// Takes any string, and the metatable.
unsafe extern "C-unwind" fn set_string_metatable(state: *mut lua_State) -> c_int {
    // SAFETY: Lua is calling it, and both arguments are checked.
    unsafe {
        if ffi::lua_type(state, 1) == ffi::LUA_TSTRING && ffi::lua_type(state, -1) == ffi::LUA_TTABLE {
            ffi::lua_setmetatable(state, 1);
        }
        0
    }
}

unsafe extern "C-unwind" fn metatable(state: *mut lua_State) -> c_int {
    // SAFETY: Lua is calling it.
    unsafe {
        ffi::lua_settop(state, 1);
        if ffi::lua_getmetatable(state, 1) == 0 {
            ffi::lua_pushnil(state);
        }
        1
    }
}

/// `next`, but only to the entries whose key or value is a table or a function.
unsafe extern "C-unwind" fn next_reference(state: *mut lua_State) -> c_int {
    // SAFETY: Lua is calling it, the table is checked, and each turn pops the value that it pushed.
    unsafe {
        ffi::luaL_checktype(state, 1, ffi::LUA_TTABLE);
        ffi::lua_settop(state, 2);
        while ffi::lua_next(state, 1) != 0 {
            let is_reference = |at| matches!(ffi::lua_type(state, at), ffi::LUA_TTABLE | ffi::LUA_TFUNCTION);
            if is_reference(3) || is_reference(2) {
                return 2;
            }
            ffi::lua_pop(state, 1);
        }
        ffi::lua_pushnil(state);
        1
    }
}

unsafe extern "C-unwind" fn upvalue(state: *mut lua_State) -> c_int {
    // SAFETY: Lua is calling it, and the function is checked.
    unsafe {
        ffi::luaL_checktype(state, 1, ffi::LUA_TFUNCTION);
        let name = ffi::lua_getupvalue(state, 1, ffi::luaL_checkinteger(state, 2) as c_int);
        if name.is_null() {
            return 0;
        }
        ffi::lua_pushstring(state, name);
        ffi::lua_insert(state, -2);
        2
    }
}

unsafe extern "C-unwind" fn set_upvalue(state: *mut lua_State) -> c_int {
    // SAFETY: Lua is calling it. Only a Lua function is changed, and any value is safe in one of those.
    unsafe {
        ffi::luaL_checktype(state, 1, ffi::LUA_TFUNCTION);
        ffi::lua_settop(state, 3);
        if ffi::lua_iscfunction(state, 1) == 0 {
            ffi::lua_setupvalue(state, 1, ffi::luaL_checkinteger(state, 2) as c_int);
        }
        0
    }
}
