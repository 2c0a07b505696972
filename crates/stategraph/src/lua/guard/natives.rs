//! What the runtime's own `pcall` and coroutines call, so that none of them can swallow an overrun.

use mlua::{Lua, LuaString, Table, Thread, Value};

use super::time::Resource;
use super::{Guard, raising};
use crate::platform;

impl Guard {
    pub fn register(&self, native: &Table) -> mlua::Result<()> {
        let (lua, cursor, monitor) = (&self.lua, &self.cursor, &self.time_limit.monitor);
        raising::register(lua, native)?;

        let (own_cursor, own) = (cursor.clone(), monitor.clone());
        let follow = move |lua: &Lua, coroutine: Option<Thread>| {
            own.follow(&own_cursor, &coroutine.unwrap_or_else(|| lua.current_thread()))
        };
        native.raw_set("follow", lua.create_function(follow.clone())?)?;

        // Being handed a host function's panic makes mlua raise it again, so `pcall` cannot keep that either.
        let (own_cursor, own) = (cursor.clone(), monitor.clone());
        let check_failure = move |lua: &Lua, problem: Value| {
            // The error may have come out of a coroutine before the monitor was told that it had ended.
            follow(lua, None)?;
            let lacking = match &problem {
                Value::String(text) => raising::exhaustion_in(&text.as_bytes(), &own_cursor),
                Value::Error(error) => raising::exhaustion(error, &own_cursor),
                _ => None,
            };
            lacking.inspect(|&lacking| own.end_call(lacking));
            match (own.exhausted(), problem) {
                (None, _) => Ok(()),
                (_, Value::Error(error)) => Err(*error),
                (_, problem) => Err(mlua::Error::runtime(
                    problem.as_string().map(LuaString::to_string_lossy).unwrap_or_default(),
                )),
            }
        };
        native.raw_set("check_failure", lua.create_function(check_failure)?)?;

        let own = monitor.clone();
        let check_stack = move |_: &Lua, ()| {
            if platform::is_stack_nearly_full() {
                own.end_call(Resource::Stack);
                return Err(mlua::Error::runtime("C stack overflow"));
            }
            Ok(())
        };
        native.raw_set("check_stack", lua.create_function(check_stack)?)?;

        let own_cursor = cursor.clone();
        let spell_out = move |lua: &Lua, message: LuaString| {
            let message = message.to_string_lossy();
            Ok(raising::spell_out(lua, &message, &own_cursor).unwrap_or(message))
        };
        native.raw_set("spell_out", lua.create_function(spell_out)?)?;

        let traceback = |lua: &Lua, problem: LuaString| lua.traceback(Some(&problem.to_string_lossy()), 1);
        native.raw_set("traceback", lua.create_function(traceback)?)
    }
}
