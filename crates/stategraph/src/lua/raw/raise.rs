//! Raises errors at the script's line, rather than at one in the runtime's own Lua.

use std::ffi::{CStr, c_int};

use mlua::{ffi, lua_State};

/// How the names of the runtime's own chunks begin.
pub(in crate::lua) const OWN_CHUNK: &str = "stategraph";

/// Raises the text that is alone on the stack, at the line that called this function. It is not noted.
///
/// # Safety
/// It must be called from a C function that Lua called.
pub(super) unsafe fn raise_text(state: *mut lua_State) -> ! {
    // SAFETY: the caller's promise.
    unsafe {
        push_place(state, 1);
        ffi::lua_insert(state, 1);
        ffi::lua_concat(state, 2);
        ffi::lua_error(state)
    }
}

/// Pushes `chunk:line: ` for a level of the stack or, if that is in the runtime's own Lua, the next that is not.
///
/// # Safety
/// It must be called from a C function that Lua called.
pub(in crate::lua) unsafe fn push_place(state: *mut lua_State, level: c_int) {
    // SAFETY: the caller's promise, and `luaL_where` pushes a string.
    unsafe {
        // Past the end of the stack, the place is empty.
        for level in level..=c_int::MAX {
            ffi::luaL_where(state, level);
            let place = CStr::from_ptr(ffi::lua_tostring(state, -1)).to_bytes();
            if !place.strip_prefix(OWN_CHUNK.as_bytes()).is_some_and(|rest| rest.starts_with(b"/")) {
                return;
            }
            ffi::lua_pop(state, 1);
        }
    }
}
