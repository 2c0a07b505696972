//! The methods of a visit, for the handler's own and for one from `visit_of`. See `core/visits.lua`.

use mlua::Value;
use stategraph_graph::StateIx;
use stategraph_machine::VisitId;

use super::arguments::whole_number;
use super::{Answer, Invocation, Method, to_text};

/// All but the first take the visit's number first.
pub(super) const ALL: &[(&str, Method)] = &[
    ("visit_of", visit_of),
    ("time", |call| state_of(call).and_then(|state| time(call, state))),
    ("args", |call| state_of(call).and_then(|state| args(call, state))),
    ("mem", |call| state_of(call).and_then(|state| mem(call, state))),
    ("add_tag", |call| set_tag(call, true)),
    ("remove_tag", |call| set_tag(call, false)),
];

fn visit_of(call: &mut Invocation<'_>) -> Answer {
    let (state, view) = (call.state(0)?, call.view()?);
    call.answer(view.visit(state).filter(|_| view.is_active(state)).map(VisitId::number))
}

fn state_of(call: &Invocation<'_>) -> Result<StateIx, String> {
    let visit = VisitId::from_number(whole_number(&call.arguments[0]).unwrap_or(0) as u64);
    let state = call.view()?.state_of(visit);
    state.ok_or_else(|| format!("`{}` was called on a visit that is over; ask `visit_of` again", call.method))
}

fn set_tag(call: &mut Invocation<'_>, present: bool) -> Answer {
    let (state, tag) = (state_of(call)?, call.name(1, "a tag")?);
    call.handler()?.set_tag(state, &tag, present);
    Ok(Value::Nil)
}

pub(super) fn time(call: &mut Invocation<'_>, state: StateIx) -> Answer {
    // `can_enter` is read before its state has a visit.
    Ok(Value::Number(call.view()?.seconds_in(state).unwrap_or(0.0)))
}

pub(super) fn args(call: &mut Invocation<'_>, state: StateIx) -> Answer {
    let slot = call.view()?.args(state).map_or(0, |slot| slot.index());
    call.tables.values.raw_get(slot).map_err(to_text)
}

pub(super) fn mem(call: &mut Invocation<'_>, state: StateIx) -> Answer {
    if let Some(slot) = call.view()?.mem(state) {
        return call.tables.values.raw_get(slot.index()).map_err(to_text);
    }
    let table = Value::Table(call.lua.create_table().map_err(to_text)?);
    if let Some(slot) = call.hold(&table)? {
        call.stage.machine.set_mem(call.index, state, slot);
    }
    Ok(table)
}
