//! The Rust functions that the runtime's own Lua calls, other than the methods of `self`.

use mlua::{FromLuaMulti, IntoLuaMulti, Lua, LuaString, MaybeSend, Table, Value};
use stategraph_graph::StateIx;
use stategraph_machine::{GraphIx, Random};

use super::guard::Guard;
use super::heap::{convert, reflection};
use super::stage::{SharedStage, Stage};
use super::{methods, program, raw};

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

pub(super) fn create(lua: &Lua, stage: &SharedStage, core: &Table, guard: &Guard) -> mlua::Result<Table> {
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

    let (native, own, programs) = (natives.table, stage.clone(), core.raw_get::<Table>("programs")?);
    let make_data = move |lua: &Lua, (graph, state): (u32, u32)| {
        let version = own.with(|stage| stage.machine.graph(GraphIx(graph - 1)).clone())?;
        program::data_of(lua, &programs.raw_get(graph)?, &version, StateIx((state - 1) as _))
    };
    native.raw_set("make_data", lua.create_function(make_data)?)?;
    native.raw_set("sorted_keys", raw::create_sorted_keys(lua)?)?;
    methods::register(lua, &native, stage, core)?;
    program::register(lua, &native)?;
    reflection::register(lua, &native)?;
    guard.register(&native)?;
    Ok(native)
}
