//! What the runtime's own Lua may see of a value, though scripts may not.

#![allow(unsafe_code, reason = "these run in loops, and a function made by mlua costs ten times as much")]

use std::ffi::{CStr, c_int};

use mlua::{Lua, LuaString, Table, Value, ffi, lua_State};
use stategraph_project::rewrite::{MARKER, Marker};

use super::{convert, images};

pub(in crate::lua) fn register(lua: &Lua, native: &Table) -> mlua::Result<()> {
    let functions: [(&str, ffi::lua_CFunction); 8] = [
        ("copy", copy),
        ("field", field),
        ("metatable", metatable),
        ("unit_of", unit_of),
        ("upvalue", upvalue),
        ("upvalues", upvalues),
        ("set_string_metatable", set_string_metatable),
        ("set_upvalue", set_upvalue),
    ];
    for (name, function) in functions.into_iter().chain(images::ALL) {
        // SAFETY: each keeps to the stack room that every C function has, and owns nothing.
        native.raw_set(name, unsafe { lua.create_c_function(function) }?)?;
    }

    let path_step = |_: &Lua, key: LuaString| Ok(convert::path_step(&convert::string(&key.as_bytes())));
    native.raw_set("path_step", lua.create_function(path_step)?)?;
    let set_metatable =
        |_: &Lua, (table, meta): (Table, Option<Table>)| even_if_frozen(&table, || table.set_metatable(meta));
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

/// A marker as one number.
fn pack_marker(Marker { line, depth, number }: Marker) -> f64 {
    (u64::from(line) << 28 | u64::from(depth) << 18 | u64::from(number)) as f64
}

pub(in crate::lua) fn unpack_marker(packed: f64) -> Marker {
    let packed = packed as u64;
    Marker {
        line: (packed >> 28) as u32,
        depth: (packed >> 18) as u32 % 1024,
        number: packed as u32 % (1 << 18),
    }
}

/// If the value at a place is a rewritten script's function, pushes its unit and gives its marker, but for the line.
///
/// # Safety
/// `place` counts from the bottom, and the stack must have room for two more.
#[inline]
pub(super) unsafe fn push_unit(state: *mut lua_State, place: c_int) -> Option<Marker> {
    let mut own: Option<Marker> = None;
    // SAFETY: the caller's promise. Each upvalue is popped, but for the first marker.
    unsafe {
        if ffi::lua_type(state, place) != ffi::LUA_TFUNCTION || ffi::lua_iscfunction(state, place) != 0 {
            return None;
        }
        for name in
            (1..).map(|number| ffi::lua_getupvalue(state, place, number)).take_while(|name| !name.is_null())
        {
            let digits = (*name.cast::<u8>() == b'_')
                .then(|| CStr::from_ptr(name).to_bytes().strip_prefix(MARKER.as_bytes()));
            let mut numbers =
                digits.flatten().into_iter().flat_map(|digits| digits.split(|&byte| byte == b'_'));
            let mut next = || {
                numbers.next().map(|it| {
                    it.iter().fold(0_u32, |sum, digit| sum.wrapping_mul(10) + u32::from(digit % 16))
                })
            };
            let found = next().map(|depth| Marker {
                line: 0,
                depth,
                number: next().map_or(0, |bit| 1 << (bit % 18)),
            });
            ffi::lua_pop(state, c_int::from(found.is_none() || own.is_some()));
            own = match (own, found) {
                (Some(own), Some(found)) if own.depth == found.depth => {
                    Some(Marker { number: own.number | found.number, ..own })
                }
                (Some(own), Some(found)) if own.depth < found.depth => Some(own),
                _ => found.or(own),
            };
        }
    }
    own
}

unsafe extern "C-unwind" fn unit_of(state: *mut lua_State) -> c_int {
    // SAFETY: Lua is calling it. Zeros are a valid record, and these options push nothing.
    unsafe {
        ffi::lua_settop(state, 1);
        let Some(marker) = push_unit(state, 1).filter(|_| ffi::lua_type(state, 2) == ffi::LUA_TTABLE) else {
            ffi::lua_pushnil(state);
            return 1;
        };
        let mut info: ffi::lua_Debug = std::mem::zeroed();
        #[cfg(feature = "luau")]
        ffi::lua_getinfo(state, -2, c"s".as_ptr(), &mut info);
        #[cfg(not(feature = "luau"))]
        {
            ffi::lua_pushvalue(state, 1);
            ffi::lua_getinfo(state, c">S".as_ptr(), &mut info);
        }
        ffi::lua_pushnumber(state, pack_marker(Marker { line: info.linedefined as u32, ..marker }));
        2
    }
}

/// Those of a Lua function, by name. Every backend has its environment there as `_ENV`, if it has one.
unsafe extern "C-unwind" fn upvalues(state: *mut lua_State) -> c_int {
    // SAFETY: Lua is calling it, the function is checked, and each upvalue is popped.
    unsafe {
        ffi::luaL_checktype(state, 1, ffi::LUA_TFUNCTION);
        ffi::lua_settop(state, 1);
        ffi::lua_createtable(state, 0, 4);
        for name in
            (1..).map(|number| ffi::lua_getupvalue(state, 1, number)).take_while(|name| !name.is_null())
        {
            ffi::lua_setfield(state, 2, name);
        }
        #[cfg(not(feature = "lua54"))]
        {
            ffi::lua_getfenv(state, 1);
            ffi::lua_setfield(state, 2, c"_ENV".as_ptr());
        }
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

/// By name, as in `upvalues`.
unsafe extern "C-unwind" fn set_upvalue(state: *mut lua_State) -> c_int {
    // SAFETY: Lua is calling it. Only a Lua function is changed, any value is safe in an upvalue of one of those, and an
    // environment is checked to be a table.
    unsafe {
        ffi::luaL_checktype(state, 1, ffi::LUA_TFUNCTION);
        let wanted = CStr::from_ptr(ffi::luaL_checkstring(state, 2));
        ffi::lua_settop(state, 3);
        if ffi::lua_iscfunction(state, 1) != 0 {
            return 0;
        }
        #[cfg(not(feature = "lua54"))]
        if wanted == c"_ENV" && ffi::lua_type(state, 3) == ffi::LUA_TTABLE {
            ffi::lua_setfenv(state, 1);
            return 0;
        }
        let mut names =
            (1..).map(|number| ffi::lua_getupvalue(state, 1, number)).take_while(|name| !name.is_null());
        let place = names.position(|name| {
            ffi::lua_pop(state, 1);
            CStr::from_ptr(name) == wanted
        });
        place.map(|place| ffi::lua_setupvalue(state, 1, place as c_int + 1));
        0
    }
}
