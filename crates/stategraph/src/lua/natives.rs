//! The Rust functions that the runtime's own Lua calls, other than the methods of `self`.

use std::sync::Arc;

use mlua::{Lua, LuaString, Table, Thread, Value};
use parking_lot::Mutex;
use stategraph_machine::Random;

use super::budget::{Monitor, Resource};
use super::failure::flatten;
use super::{Stage, Tables, leaks, methods, program, raising};
use crate::platform;
use crate::project::module_path;

pub(super) fn create(
    lua: &Lua,
    stage: &Arc<Mutex<Stage>>,
    tables: &Tables,
    monitor: &Arc<Monitor>,
) -> mlua::Result<Table> {
    let native = lua.create_table()?;
    methods::register(lua, &native, stage, tables)?;
    program::register(lua, &native)?;
    register_failures(lua, &native, &tables.cursor, monitor)?;

    let own = stage.clone();
    let guard_holds = move |_: &Lua, seat: usize| {
        own.lock().machine.guard_holds(seat.wrapping_sub(1));
        Ok(())
    };
    native.raw_set("guard_holds", lua.create_function(guard_holds)?)?;

    let own = stage.clone();
    let lap = move |_: &Lua, seat: usize| {
        let Stage { stopwatch, machine, .. } = &mut *own.lock();
        stopwatch.lap(machine, seat.wrapping_sub(1));
        Ok(())
    };
    native.raw_set("lap", lua.create_function(lap)?)?;

    let own = stage.clone();
    let log = move |_: &Lua, (seat, message): (usize, LuaString)| {
        own.lock().machine.log(seat.wrapping_sub(1), message.to_string_lossy());
        Ok(())
    };
    native.raw_set("log", lua.create_function(log)?)?;

    let own = stage.clone();
    let random = move |lua: &Lua, (low, high): (Value, Value)| {
        Ok(methods::reply(methods::draw(lua, own.lock().machine.random(), &low, &high)))
    };
    native.raw_set("random", lua.create_function(random)?)?;

    let own = stage.clone();
    let seed_random = move |_: &Lua, seed: f64| {
        *own.lock().machine.random() = Random::new(seed.to_bits(), 0);
        Ok(())
    };
    native.raw_set("seed_random", lua.create_function(seed_random)?)?;

    let load = |lua: &Lua, (text, name, scope): (Value, Option<String>, Table)| {
        let Some(text) = text.as_string() else {
            return Ok((None, Some("`load` takes only text".to_owned())));
        };
        let chunk = program::compile(
            lua,
            &text.as_bytes(),
            &name.unwrap_or_else(|| "=(load)".to_owned()),
            &scope,
            &[],
        );
        Ok(chunk.map_or_else(|error| (None, Some(flatten(&error))), |chunk| (Some(chunk), None)))
    };
    native.raw_set("load", lua.create_function(load)?)?;

    let own = stage.clone();
    let not_a_table = move |_: &Lua, (module, found): (String, String)| {
        let path = module_path(&module);
        let text = own.lock().files.get(&path).and_then(|file| file.text().ok().cloned());
        let last_line = text.map_or(1, |text| text.text().trim_end().lines().count().max(1));
        Ok(format!("{path}:{last_line}: a module must return a table, but this one returns {found}"))
    };
    native.raw_set("not_a_table", lua.create_function(not_a_table)?)?;
    Ok(native)
}

fn register_failures(lua: &Lua, native: &Table, cursor: &Table, monitor: &Arc<Monitor>) -> mlua::Result<()> {
    raising::register(lua, native)?;
    leaks::register(lua, native)?;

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
    let spell_out = move |_: &Lua, message: LuaString| {
        let message = message.to_string_lossy();
        Ok(raising::spell_out(&message, &own_cursor).unwrap_or(message))
    };
    native.raw_set("spell_out", lua.create_function(spell_out)?)?;

    let traceback = |lua: &Lua, problem: LuaString| lua.traceback(Some(&problem.to_string_lossy()), 1);
    native.raw_set("traceback", lua.create_function(traceback)?)
}
