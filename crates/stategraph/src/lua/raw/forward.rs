//! Wraps a host function's arguments and results, and keeps mlua's quick way of passing them.

use std::ffi::c_int;

use mlua::state::RawLua;
use mlua::{FromLuaMulti, IntoLuaMulti, Lua, MultiValue, Result};

/// Arguments, or why they do not convert.
pub(in crate::lua) struct Fallible<A>(pub Result<A>);

impl<A: FromLuaMulti> FromLuaMulti for Fallible<A> {
    fn from_lua_multi(values: MultiValue, lua: &Lua) -> Result<Self> {
        Ok(Self(A::from_lua_multi(values, lua)))
    }

    #[inline(always)]
    unsafe fn from_stack_args(count: c_int, first: usize, to: Option<&str>, lua: &RawLua) -> Result<Self> {
        // SAFETY: the caller's promise is passed on.
        Ok(Self(unsafe { A::from_stack_args(count, first, to, lua) }))
    }
}

/// Results as the function gave them, or already converted.
pub(in crate::lua) enum Results<R> {
    Own(R),
    Converted(MultiValue),
}

impl<R: IntoLuaMulti> IntoLuaMulti for Results<R> {
    fn into_lua_multi(self, lua: &Lua) -> Result<MultiValue> {
        match self {
            Self::Own(results) => results.into_lua_multi(lua),
            Self::Converted(values) => Ok(values),
        }
    }

    #[inline(always)]
    unsafe fn push_into_stack_multi(self, lua: &RawLua) -> Result<c_int> {
        // SAFETY: the caller's promise is passed on.
        unsafe {
            match self {
                Self::Own(results) => results.push_into_stack_multi(lua),
                Self::Converted(values) => values.push_into_stack_multi(lua),
            }
        }
    }
}
