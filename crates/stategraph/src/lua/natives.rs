//! The Rust functions that the runtime's own Lua calls, other than the methods of `self`.

use std::sync::Arc;

use mlua::{FromLuaMulti, IntoLuaMulti, Lua, LuaString, MaybeSend, Table, Thread, Value};
use stategraph_graph::StateIx;
use stategraph_machine::{GraphIx, Random};

use super::budget::{Monitor, Resource};
use super::stage::{SharedStage, Stage};
use super::{Tables, convert, methods, program, raising, raw, reflection};
use crate::platform;

struct Natives<'a> {
    lua: &'a Lua,
    table: Table,
    stage: &'a SharedStage,
}

impl Natives<'_> {
    /// Adds a function that uses the stage.
    fn add<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        name: &str,
        body: impl Fn(&Lua, &mut Stage, A) -> R + MaybeSend + 'static,
    ) -> mlua::Result<()> {
        let stage = self.stage.clone();
        let function = move |lua: &Lua, arguments| stage.with(|stage| body(lua, stage, arguments));
        self.table.raw_set(name, self.lua.create_function(function)?)
    }
}

pub(super) fn create(
    lua: &Lua,
    stage: &SharedStage,
    tables: &Tables,
    monitor: &Arc<Monitor>,
) -> mlua::Result<Table> {
    let natives = Natives { lua, table: lua.create_table()?, stage };
    natives.add("guard_holds", |_, stage, seat: usize| stage.machine.guard_holds(seat.wrapping_sub(1)))?;
    natives.add("lap", |_, stage, seat: usize| stage.stopwatch.lap(&stage.machine, seat.wrapping_sub(1)))?;
    natives.add("log", |_, stage, (seat, message): (usize, LuaString)| {
        stage.machine.log(seat.wrapping_sub(1), message.to_string_lossy());
    })?;
    natives.add("random", |lua, stage, (low, high): (Value, Value)| {
        let random = stage.machine.random();
        let drawn = raw::with_arguments(lua, &[low, high], |it| methods::draw(random, it.get(0), it.get(1)));
        methods::reply(drawn.map(|number| convert::to_lua(lua, &number).unwrap_or_default()))
    })?;
    natives
        .add("seed_random", |_, stage, seed: f64| *stage.machine.random() = Random::new(seed.to_bits(), 0))?;
    natives.add("game_time", |_, stage, ()| stage.machine.clocks().first().map_or(0.0, |it| it.seconds()))?;
    natives.add("note_unordered_walk", |lua, stage, ()| stage.unordered_walks.note(lua, &stage.files))?;

    let (native, own, programs) = (natives.table, stage.clone(), tables.programs.clone());
    let make_data = move |lua: &Lua, (graph, state): (u32, u32)| {
        let version = own.with(|stage| stage.machine.graph(GraphIx(graph - 1)).clone())?;
        program::data_of(lua, &programs.raw_get(graph)?, &version, StateIx((state - 1) as _))
    };
    native.raw_set("make_data", lua.create_function(make_data)?)?;
    native.raw_set("sorted_keys", raw::create_sorted_keys(lua)?)?;
    methods::register(lua, &native, stage, tables)?;
    program::register(lua, &native)?;
    reflection::register(lua, &native)?;
    register_failures(lua, &native, &tables.cursor, monitor)?;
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
    let spell_out = move |lua: &Lua, message: LuaString| {
        let message = message.to_string_lossy();
        Ok(raising::spell_out(lua, &message, &own_cursor).unwrap_or(message))
    };
    native.raw_set("spell_out", lua.create_function(spell_out)?)?;

    let traceback = |lua: &Lua, problem: LuaString| lua.traceback(Some(&problem.to_string_lossy()), 1);
    native.raw_set("traceback", lua.create_function(traceback)?)
}
