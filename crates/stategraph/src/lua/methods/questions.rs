//! The methods that return something.

use mlua::{IntoLua, Table, Value};
use stategraph_graph::{AsName, StateIx};

use super::arguments::draw;
use super::{Answer, Invocation, Method, to_text, visits};
use crate::lua::program::data_of;

pub(super) const ALL: &[(&str, Method)] = &[
    ("state", state),
    ("previous", previous),
    ("is", |call| call.state(0).and_then(|state| Ok(Value::Boolean(call.view()?.is_active(state))))),
    ("id", |call| call.answer(call.view()?.id().number())),
    ("now", now),
    ("can_move", |call| call.answer(call.view()?.can_move())),
    ("can_rotate", |call| call.answer(call.view()?.can_rotate())),
    ("has_tag", |call| {
        call.name(0, "a tag").and_then(|tag| call.answer(call.view()?.has_tag(tag.as_name())))
    }),
    ("time", |call| call.caller().map(|caller| caller.state()).and_then(|state| visits::time(call, state))),
    ("args", |call| call.caller().map(|caller| caller.state()).and_then(|state| visits::args(call, state))),
    ("mem", |call| call.caller().map(|caller| caller.state()).and_then(|state| visits::mem(call, state))),
    ("cooldown_of", |call| call.state(0).and_then(|state| Ok(Value::Number(call.view()?.cooldown(state))))),
    ("find_instance", find_instance),
    ("despawn_child", |call| call.id(0).and_then(|id| call.handler()?.despawn_child(id).map(Value::Boolean))),
    ("data", data),
    ("random", random),
    // Lua copies the payload first: see `core/methods.lua`.
    ("send_to", send_to),
];

impl Invocation<'_> {
    pub(super) fn answer(&self, value: impl IntoLua) -> Answer {
        value.into_lua(self.lua).map_err(to_text)
    }

    fn state_name(&self, state: Option<StateIx>) -> Answer {
        let graph = self.view()?.graph();
        self.answer(state.map(|state| graph[state].name.as_str()))
    }

    pub(super) fn program(&self) -> Result<Table, String> {
        self.tables.programs.raw_get(self.view()?.graph_ix().0 + 1).map_err(to_text)
    }
}

fn state(call: &mut Invocation<'_>) -> Answer {
    let region = call.optional_state(0)?.unwrap_or(StateIx::ROOT);
    call.state_name(call.view()?.leaves(region).next())
}

fn previous(call: &mut Invocation<'_>) -> Answer {
    let region = call.optional_state(0)?.unwrap_or(StateIx::ROOT);
    call.state_name(call.view()?.previous(region))
}

fn now(call: &mut Invocation<'_>) -> Answer {
    if call.arguments[0].is_nil() {
        return Ok(Value::Number(call.view()?.clock().seconds()));
    }
    let name = call.name(0, "a clock")?;
    let clock = call.stage.machine.clocks().iter().find(|clock| clock.name == name);
    Ok(Value::Number(clock.ok_or_else(|| format!("there is no clock `{name}`"))?.seconds()))
}

fn data(call: &mut Invocation<'_>) -> Answer {
    let state = match call.optional_state(0)? {
        Some(state) => state,
        None => call.caller()?.state(),
    };
    data_of(call.lua, &call.program()?, call.view()?.graph(), state).map_err(to_text)
}

fn random(call: &mut Invocation<'_>) -> Answer {
    let (lua, [low, high, _]) = (call.lua, std::mem::take(&mut call.arguments));
    draw(lua, call.caller()?.random(), &low, &high)
}

fn find_instance(call: &mut Invocation<'_>) -> Answer {
    // So that `self:find_instance(self.target)` needs no test for nil before it.
    let id = (!call.arguments[0].is_nil()).then(|| call.id(0)).transpose()?;
    match id.filter(|&id| call.stage.machine.view(id).is_some()) {
        Some(id) => call.tables.selfs.raw_get(id.index() + 1).map_err(to_text),
        None => Ok(Value::Nil),
    }
}

fn send_to(call: &mut Invocation<'_>) -> Answer {
    let (id, event) = (call.id(0)?, call.event(1)?);
    call.handler()?.send_to(id, event).map(Value::Boolean)
}
