//! Where a thread's Lua has got to.

use std::ffi::CStr;

use mlua::{Thread, ffi, lua_State};

/// Enough to get past the runtime's own functions.
const LEVELS: i32 = 8;

pub(in crate::lua) fn waiting_lines(thread: &Thread) -> Vec<(String, u32)> {
    // SAFETY: the handle keeps the thread alive.
    unsafe { of(thread.state()) }
}

/// The chunk and the line of each of a live thread's innermost Lua functions.
pub(super) unsafe fn of(state: *mut lua_State) -> Vec<(String, u32)> {
    // SAFETY: zeros are a valid record, which Lua fills. These options push nothing.
    let line_at = |level| unsafe {
        let mut frame: ffi::lua_Debug = std::mem::zeroed();
        #[cfg(feature = "luau")]
        let exists = ffi::lua_getinfo(state, level, c"sl".as_ptr(), &mut frame) != 0;
        #[cfg(not(feature = "luau"))]
        let exists = ffi::lua_getstack(state, level, &mut frame) != 0
            && ffi::lua_getinfo(state, c"Sl".as_ptr(), &mut frame) != 0;
        let line = u32::try_from(frame.currentline).ok().filter(|_| exists && !frame.source.is_null())?;
        Some((CStr::from_ptr(frame.source).to_string_lossy().into_owned(), line))
    };
    (0..LEVELS).filter_map(line_at).collect()
}
