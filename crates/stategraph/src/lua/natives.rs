//! The Rust functions that the runtime's own Lua calls, other than the methods of `self`.

use std::sync::Arc;

use mlua::{Lua, LuaString, Table, Thread, Value};
use parking_lot::Mutex;
use stategraph_machine::Random;

use super::budget::{Monitor, Resource};
use super::{Stage, Tables, methods, program, raising, reflection};
use crate::platform;

pub(super) fn create(
    lua: &Lua,
    stage: &Arc<Mutex<Stage>>,
    tables: &Tables,
    monitor: &Arc<Monitor>,
) -> mlua::Result<Table> {
    let native = lua.create_table()?;
    methods::register(lua, &native, stage, tables)?;
    program::register(lua, &native)?;
    reflection::register(lua, &native)?;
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

    let own = stage.clone();
    let game_time = move |_: &Lua, ()| Ok(own.lock().machine.clocks().first().map_or(0.0, |it| it.seconds()));
    native.raw_set("game_time", lua.create_function(game_time)?)?;

    let own = stage.clone();
    let note_unordered_walk = move |lua: &Lua, ()| {
        let Stage { unordered_walks, files, .. } = &mut *own.lock();
        unordered_walks.note(lua, files);
        Ok(())
    };
    native.raw_set("note_unordered_walk", lua.create_function(note_unordered_walk)?)?;
    Ok(native)
}

fn register_failures(lua: &Lua, native: &Table, cursor: &Table, monitor: &Arc<Monitor>) -> mlua::Result<()> {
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
    let spell_out = move |_: &Lua, message: LuaString| {
        let message = message.to_string_lossy();
        Ok(raising::spell_out(&message, &own_cursor).unwrap_or(message))
    };
    native.raw_set("spell_out", lua.create_function(spell_out)?)?;

    let traceback = |lua: &Lua, problem: LuaString| lua.traceback(Some(&problem.to_string_lossy()), 1);
    native.raw_set("traceback", lua.create_function(traceback)?)
}
