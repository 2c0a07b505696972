//! Calls one handler or expression, with no Lua of the runtime's in between.

use std::ffi::c_int;

use mlua::{Error, Function, Lua, Value, ffi, lua_State};

use super::{Anchored, Anchors, Item, make_room};

/// Indices count from 1. One that is 0 gives nil.
#[derive(Clone, Copy)]
pub(in crate::lua) struct HandlerCall {
    pub graph: u32,
    pub function: u32,
    pub instance: u32,
    pub passed: HandlerArgs,
    /// Whether `core.enter` must come first.
    pub enters: bool,
}

/// What follows `self`.
#[derive(Clone, Copy)]
pub(in crate::lua) enum HandlerArgs {
    Seconds(f64),
    /// Places in `values` and in `strings`.
    Payload {
        slot: u32,
        names: [u32; 2],
    },
}

impl HandlerCall {
    /// Errors are as mlua's `Function::call` would give them.
    #[inline(always)]
    pub fn run<T>(self, lua: &Lua, anchors: &Anchors, read: impl FnOnce(Item<'_>) -> T) -> mlua::Result<T> {
        // SAFETY: the state is locked, room is made, and the result stays until it has been read.
        lua.exec_raw_lua(|raw| unsafe {
            let state = raw.state();
            let base = make_room(state, 12).ok_or_else(no_room)?;
            let _reset = Reset(state, base);
            match self.push_and_call(state, anchors, base) {
                Some((ffi::LUA_OK, place)) => Ok(read(Item::at(state, place))),
                // Popping a host function's panic resumes it.
                Some((status, _)) => Err(to_error(status, raw.pop_value())),
                None => Err(Error::runtime("the handler's graph is not loaded")),
            }
        })
    }

    /// Gives Lua's status, and the place of the result.
    ///
    /// # Safety
    /// This thread must be running the state, whose stack must end at `base` and have room for 12 more.
    #[inline(always)]
    unsafe fn push_and_call(
        self,
        state: *mut lua_State,
        anchors: &Anchors,
        base: c_int,
    ) -> Option<(c_int, c_int)> {
        let table = |sort: c_int| (sort == ffi::LUA_TTABLE).then_some(());
        let [on_error, programs, program, selfs] = [1, 2, 3, 4].map(|place| base + place);
        // SAFETY: the caller's promise. Each table is checked, and nothing outside the protected calls allocates.
        unsafe {
            let push_item = |list: c_int, place: u32| ffi::lua_rawgeti(state, list, place as _);
            anchors.error_handler.anchor().push(state);
            table(anchors.programs.anchor().push(state))?;
            table(push_item(programs, self.graph))?;
            if self.enters {
                table(anchors.core.anchor().push(state))?;
                push_item(-1, ENTER);
                ffi::lua_replace(state, -2);
                ffi::lua_pushvalue(state, program);
                let status = ffi::lua_pcall(state, 1, 0, on_error);
                if status != ffi::LUA_OK {
                    return Some((status, 0));
                }
            }
            table(anchors.selfs.anchor().push(state))?;
            push_item(program, self.function);
            push_item(selfs, self.instance);
            let count = match self.passed {
                HandlerArgs::Seconds(seconds) => {
                    ffi::lua_pushnumber(state, seconds);
                    2
                }
                HandlerArgs::Payload { slot, names: [first, second] } => {
                    let push_from = |list: &Anchored, place: u32| {
                        if place == 0 {
                            ffi::lua_pushnil(state);
                        } else {
                            table(list.anchor().push(state))?;
                            push_item(-1, place);
                            ffi::lua_replace(state, -2);
                        }
                        Some(())
                    };
                    push_from(&anchors.values, slot)?;
                    push_from(&anchors.strings, first)?;
                    push_from(&anchors.strings, second)?;
                    4
                }
            };
            Some((ffi::lua_pcall(state, count, 1, on_error), selfs + 1))
        }
    }
}

/// Where `core` has `enter` a second time; see `core/dispatch.lua`.
const ENTER: u32 = 1;

/// Cuts the stack back when it is dropped.
pub(super) struct Reset(pub *mut lua_State, pub c_int);

impl Drop for Reset {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: it is made only from a running state and its top.
        unsafe { ffi::lua_settop(self.0, self.1) }
    }
}

#[cold]
fn no_room() -> Error {
    Error::StackError
}

#[cold]
fn to_error(status: c_int, raised: Value) -> Error {
    let text = match raised {
        Value::Error(error) => return *error,
        Value::String(text) => text.to_string_lossy(),
        other => format!("<{}>", other.type_name()),
    };
    if status == ffi::LUA_ERRMEM { Error::MemoryError(text) } else { Error::RuntimeError(text) }
}

/// The function that adds a traceback to an error.
pub(in crate::lua) fn create_error_handler(lua: &Lua) -> mlua::Result<Function> {
    // SAFETY: the one argument is one of mlua's errors, which all have one metatable.
    unsafe {
        lua.exec_raw(Error::StackError, |state| {
            ffi::lua_getmetatable(state, 1);
            ffi::lua_pushcclosure(state, add_traceback, 1);
            ffi::lua_remove(state, 1);
        })
    }
}

unsafe extern "C-unwind" fn add_traceback(state: *mut lua_State) -> c_int {
    // SAFETY: Lua is calling it with the error, and it owns nothing.
    unsafe {
        let is_mluas = ffi::lua_getmetatable(state, 1) != 0
            && ffi::lua_rawequal(state, -1, ffi::lua_upvalueindex(1)) != 0;
        ffi::lua_settop(state, 1);
        // Only Luau calls this when there is no memory left for a traceback.
        let lacks_memory =
            cfg!(feature = "luau") && matches!(Item::at(state, 1), Item::Text(b"not enough memory"));
        if !is_mluas && !lacks_memory {
            let text = ffi::luaL_tolstring(state, 1, std::ptr::null_mut());
            if ffi::lua_checkstack(state, ffi::LUA_TRACEBACK_STACK) != 0 {
                ffi::luaL_traceback(state, state, text, 0);
            }
        }
        1
    }
}
