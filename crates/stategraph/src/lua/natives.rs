//! The Rust functions that the runtime's own Lua calls, other than the methods of `self`.

use mlua::{FromLuaMulti, IntoLuaMulti, Lua, LuaString, MaybeSend, Table, Value};
use stategraph_graph::StateIx;
use stategraph_machine::{GraphIx, Random};

use super::context::{Context, SharedContext};
use super::failure::Failure;
use super::guard::Guard;
use super::heap::{convert, reflection};
use super::{methods, phrase, program, raw};

struct Natives<'a> {
    lua: &'a Lua,
    table: Table,
    context: &'a SharedContext,
}

impl Natives<'_> {
    /// Adds a function that uses the context.
    fn add<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        name: &str,
        body: impl Fn(&Lua, &mut Context, A) -> R + MaybeSend + 'static,
    ) -> mlua::Result<()> {
        let context = self.context.clone();
        let function = move |lua: &Lua, arguments| context.with(|context| body(lua, context, arguments));
        self.table.raw_set(name, self.lua.create_function(function)?)
    }
}

pub(super) fn create(lua: &Lua, context: &SharedContext, core: &Table, guard: &Guard) -> mlua::Result<Table> {
    let natives = Natives { lua, table: lua.create_table()?, context };
    natives
        .add("guard_holds", |_, context, seat: usize| context.machine.guard_holds(seat.wrapping_sub(1)))?;
    natives.add("lap", |_, context, seat: usize| {
        context.stopwatch.lap(&context.machine, seat.wrapping_sub(1))
    })?;
    natives.add("log", |_, context, (seat, message): (usize, LuaString)| {
        context.machine.log(seat.wrapping_sub(1), message.to_string_lossy());
    })?;
    natives.add("random", |lua, context, (low, high): (Value, Value)| {
        let random = context.machine.random();
        let drawn = raw::with_arguments(lua, &[low, high], |it| methods::draw(random, it.get(0), it.get(1)));
        methods::reply(drawn.map(|number| convert::to_lua(lua, &number).unwrap_or_default()))
    })?;
    // Neither fits in a number on every backend.
    natives.add("begin_own_stream", |_, context, ()| {
        let own = context.stream_for_loads();
        context.is_loading = true;
        std::mem::replace(context.machine.random(), own).0.to_string()
    })?;
    natives.add("end_own_stream", |_, context, plays: String| {
        context.is_loading = false;
        let own = std::mem::replace(context.machine.random(), Random(plays.parse().unwrap_or(0)));
        (own.0 != context.stream_for_loads().0).then(|| context.seed_for_loads().to_string())
    })?;
    natives.add("cause", |_, context, message: LuaString| {
        Failure::from_message(&message.to_string_lossy(), &context.files).cause
    })?;
    natives.add("seed_random", |_, context, seed: f64| {
        *context.machine.random() = Random::new(seed.to_bits(), 0)
    })?;
    natives.add("game_time", |_, context, ()| {
        context.machine.clocks().first().filter(|_| !context.is_loading).map_or(0.0, |it| it.seconds())
    })?;
    natives
        .add("note_unordered_walk", |lua, context, ()| context.unordered_walks.note(lua, &context.files))?;

    let (native, own, programs) = (natives.table, context.clone(), core.raw_get::<Table>("programs")?);
    let make_data = move |lua: &Lua, (graph, state): (u32, u32)| {
        let version = own.with(|context| context.machine.graph(GraphIx(graph - 1)).clone())?;
        program::data_of(lua, &programs.raw_get(graph)?, &version, StateIx((state - 1) as _))
    };
    native.raw_set("make_data", lua.create_function(make_data)?)?;
    native.raw_set(
        "phrase",
        lua.create_function(|_, route: LuaString| Ok(phrase(&route.to_string_lossy())))?,
    )?;
    native.raw_set("sorted_keys", raw::create_sorted_keys(lua)?)?;
    methods::register(lua, &native, context, core)?;
    program::register(lua, &native)?;
    reflection::register(lua, &native)?;
    guard.register(&native)?;
    Ok(native)
}
