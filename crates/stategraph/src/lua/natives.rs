//! The Rust functions that the runtime's own Lua calls, other than the methods of `self`.

use std::sync::Arc;

use mlua::{Lua, LuaString, Table, Thread, Value};
use parking_lot::Mutex;
use stategraph_machine::Random;

use super::failure::{flatten, is_exhaustion};
use super::guard::Watch;
use super::{Stage, Tables, methods, program};
use crate::project::module_path;

pub(super) fn create(
    lua: &Lua,
    stage: &Arc<Mutex<Stage>>,
    tables: &Tables,
    watch: &Arc<Watch>,
) -> mlua::Result<Table> {
    let native = lua.create_table()?;
    methods::register(lua, &native, stage, tables)?;
    program::register(lua, &native)?;
    register_guard(lua, &native, tables, watch)?;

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

fn register_guard(lua: &Lua, native: &Table, tables: &Tables, watch: &Arc<Watch>) -> mlua::Result<()> {
    let (cursor, own) = (tables.cursor.clone(), watch.clone());
    let follow = move |lua: &Lua, thread: Option<Thread>| {
        let thread = thread.unwrap_or_else(|| lua.current_thread());
        own.follow(&thread);
        cursor.raw_seti(2, thread)
    };
    native.raw_set("guard_thread", lua.create_function(follow.clone())?)?;

    // Being handed a host function's panic makes mlua raise it again, so `pcall` cannot keep that either.
    let watch = watch.clone();
    let check_failure = move |lua: &Lua, problem: Value| {
        let message = match &problem {
            Value::String(text) => {
                String::from_utf8_lossy(text.as_bytes().get(..400).unwrap_or(&text.as_bytes())).into_owned()
            }
            Value::Error(error) => flatten(error),
            _ => String::new(),
        };
        // The error may have come out of a coroutine before the guard was told that it had ended.
        follow(lua, None)?;
        if is_exhaustion(&message) {
            watch.end_for_memory();
        }
        if watch.overrun().is_some() { Err(mlua::Error::RuntimeError(message)) } else { Ok(()) }
    };
    native.raw_set("check_failure", lua.create_function(check_failure)?)?;

    let traceback = |lua: &Lua, problem: LuaString| lua.traceback(Some(&problem.to_string_lossy()), 1);
    native.raw_set("traceback", lua.create_function(traceback)?)
}
