//! The methods that return something.

use mlua::{IntoLua, Table, Value};
use stategraph_graph::{AsName, StateIx};
use stategraph_machine::InstanceId;

use super::arguments::{draw, show, whole_number};
use super::{Answer, Invocation, Method, to_text};
use crate::lua::Failure;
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
    ("time", time),
    ("args", args),
    ("mem", mem),
    ("data", data),
    ("random", random),
    // Lua finishes these two: see `core/methods.lua`.
    ("can_go", can_go),
    ("send_to", send_to),
];

impl Invocation<'_> {
    fn answer(&self, value: impl IntoLua) -> Answer {
        value.into_lua(self.lua).map_err(to_text)
    }

    fn state_name(&self, state: Option<StateIx>) -> Answer {
        let graph = self.view()?.graph();
        self.answer(state.map(|state| graph[state].name.as_str()))
    }

    fn program(&self) -> Result<Table, String> {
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

fn time(call: &mut Invocation<'_>) -> Answer {
    let caller = call.caller()?;
    // `can_enter` is read before its state has a visit.
    Ok(Value::Number(caller.view().seconds_in(caller.state()).unwrap_or(0.0)))
}

fn args(call: &mut Invocation<'_>) -> Answer {
    let caller = call.caller()?;
    let slot = caller.view().args(caller.state()).map_or(0, |slot| slot.index());
    call.tables.values.raw_get(slot).map_err(to_text)
}

fn mem(call: &mut Invocation<'_>) -> Answer {
    let (lua, values) = (call.lua, &call.tables.values);
    let mut caller = call.caller()?;
    if let Some(slot) = caller.mem() {
        return values.raw_get(slot).map_err(to_text);
    }
    let (table, slot) = (lua.create_table().map_err(to_text)?, caller.claim_slot());
    values.raw_seti(slot.index() as usize, &table).map_err(to_text)?;
    caller.set_mem(slot);
    Ok(Value::Table(table))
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

/// A bool, or the target's `can_enter` if that is left to decide.
fn can_go(call: &mut Invocation<'_>) -> Answer {
    let (target, options) = (call.state(0)?, call.move_options(1)?);
    let origin = call.caller().map_or(StateIx::ROOT, |caller| caller.origin());
    match call.view()?.may_go(origin, target, options) {
        Some(Some(can_enter)) => call.program()?.raw_get(can_enter.0 + 1).map_err(to_text),
        verdict => Ok(Value::Boolean(verdict.is_some())),
    }
}

/// Reports a `can_enter` that failed under `can_go`, as a move that tried it would.
pub(super) fn can_enter_failed(call: &mut Invocation<'_>) -> Answer {
    let (target, graph) = (call.state(0)?, call.view()?.graph());
    if let (Some(can_enter), Value::String(problem)) = (graph[target].can_enter, &call.arguments[1]) {
        let error = mlua::Error::RuntimeError(problem.to_string_lossy());
        let fault = Failure::from_error(&error, &call.stage.files).into_fault(&graph[can_enter]);
        call.stage.machine.report(call.seat, fault);
    }
    Ok(Value::Nil)
}

fn send_to(call: &mut Invocation<'_>) -> Answer {
    let id = whole_number(&call.arguments[0]).and_then(|id| u64::try_from(id).ok());
    let id =
        id.ok_or_else(|| format!("`send_to` needs an instance's `id()`, not {}", show(&call.arguments[0])))?;
    let event = call.event(1)?;
    call.handler()?.send_to(InstanceId::from_number(id), event).map(Value::Boolean)
}
