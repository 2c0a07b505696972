//! The methods of a visit, for the handler's own and for one from `visit_of`. See `core/visits.lua`.

use stategraph_graph::StateIx;
use stategraph_machine::{Slot, VisitId};

use super::{Invocation, Returned, direct};
use crate::lua::raw::{Direct, Reply};

/// All but the first take the visit's number after `self`.
pub(super) const ALL: &[(&str, Direct)] = &[
    direct!("visit_of", visit_of),
    direct!("time", |call| state_of(call).and_then(|state| time(call, state))),
    direct!("args", |call| state_of(call).and_then(|state| args(call, state))),
    direct!("mem", |call| state_of(call).and_then(|state| mem(call, state))),
    direct!("add_tag", |call| set_tag(call, true)),
    direct!("remove_tag", |call| set_tag(call, false)),
];

fn visit_of(call: &mut Invocation<'_>) -> Returned {
    let (state, view) = (call.state(0)?, call.view()?);
    let visit = view.visit(state).filter(|_| view.is_active(state));
    Ok(visit.map_or(Reply::Nil, |visit| Reply::Int(visit.number() as i64)))
}

fn state_of(call: &Invocation<'_>) -> Result<StateIx, String> {
    let visit = VisitId::from_number(call.argument(0).whole_number().unwrap_or(0) as u64);
    let state = call.view()?.state_of(visit);
    state.ok_or_else(|| format!("`{}` was called on a visit that is over; ask `visit_of` again", call.method))
}

fn set_tag(call: &mut Invocation<'_>, present: bool) -> Returned {
    let (state, tag) = (state_of(call)?, call.name(1, "a tag")?);
    call.handler()?.set_tag(state, &tag, present);
    Ok(Reply::Nil)
}

#[inline]
pub(super) fn time(call: &mut Invocation<'_>, state: StateIx) -> Returned {
    // `can_enter` is read before its state has a visit.
    Ok(Reply::Float(call.view()?.seconds_in(state).unwrap_or(0.0)))
}

#[inline]
pub(super) fn args(call: &mut Invocation<'_>, state: StateIx) -> Returned {
    let slot = call.view()?.args(state);
    Ok(slot.map_or(Reply::Nil, |slot| Reply::Item(call.context.anchors.values.anchor(), slot.index())))
}

#[inline]
pub(super) fn mem(call: &mut Invocation<'_>, state: StateIx) -> Returned {
    let (list, known) = (call.context.anchors.values.anchor(), call.view()?.mem(state).map(Slot::index));
    let place = known.unwrap_or_else(|| call.context.machine.add_mem(call.index, state));
    Ok(Reply::Table { list, place, is_new: known.is_none() })
}
