//! `can_go`, `can_take` and `can_take_command`. Each step gives the verdict, or an expression for `core/inquiries.lua` to read.

use mlua::{IntoLua, Table, Value};
use stategraph_graph::StateIx;
use stategraph_machine::{EventSource, Inquiry, Outcome, Purpose, Quantity, Question};

use super::arguments::quantity;
use super::{Handles, Invocation, Wrapped, to_text};
use crate::lua::failure::{Failure, FailureKind};
use crate::lua::heap::convert;
use crate::lua::raw::Item;

pub(super) const ALL: &[(&str, Wrapped)] =
    &[("can_go", can_go), ("can_take", can_take), ("can_take_command", can_take_command), ("answer", answer)];

fn can_go(call: &mut Invocation<'_>, handles: Handles<'_>) -> Result<Value, String> {
    let (target, options) = (call.state(0)?, call.move_options(1)?);
    let origin = call.caller().map_or(StateIx::ROOT, |caller| caller.origin());
    inquire(call, handles, Question::Go { origin, target, options })
}

fn can_take(call: &mut Invocation<'_>, handles: Handles<'_>) -> Result<Value, String> {
    let event = call.name(0, "an event")?;
    inquire(call, handles, Question::Event(event))
}

fn can_take_command(call: &mut Invocation<'_>, handles: Handles<'_>) -> Result<Value, String> {
    let command = call.name(0, "a command")?;
    inquire(call, handles, Question::Command(command))
}

fn inquire(call: &mut Invocation<'_>, handles: Handles<'_>, question: Question) -> Result<Value, String> {
    call.view()?;
    let step = call.context.machine.inquire(call.index, question);
    to_lua(call, handles, step)
}

/// Takes whether the expression could be read, and then its value or its error. A failure is reported
/// as it would be in a real step.
fn answer(call: &mut Invocation<'_>, handles: Handles<'_>) -> Result<Value, String> {
    let Some((expression, purpose)) = call.context.machine.awaited_expression() else {
        return to_lua(call, handles, Inquiry::Done(Outcome::Ignored));
    };
    let value = match (call.argument(0), call.argument(1)) {
        (Item::Bool(false), Item::Text(problem)) => {
            Err(Failure::from_message(&String::from_utf8_lossy(problem), &call.context.files))
        }
        _ if purpose == Purpose::Pass => Ok(1.0),
        (_, value) if purpose == Purpose::Weight => {
            quantity(value, Quantity::Weight).map_err(|cause| Failure::new(FailureKind::Script, cause))
        }
        (_, value) => Ok(f64::from(value.is_true())),
    };
    let value = match value {
        Ok(value) => value,
        Err(failure) => {
            let fault = failure.into_fault(&call.view()?.graph()[expression]);
            let seat = call.seat();
            call.context.machine.report(seat, fault);
            0.0
        }
    };
    let step = call.context.machine.answer(value);
    to_lua(call, handles, step)
}

/// The outcome's word, or else a `stategraph.Reading`.
fn to_lua(
    call: &Invocation<'_>,
    Handles { lua, programs, .. }: Handles<'_>,
    step: Inquiry,
) -> Result<Value, String> {
    let (expression, purpose, event) = match step {
        Inquiry::Done(outcome) => return outcome.as_str().into_lua(lua).map_err(to_text),
        Inquiry::Needs(expression, purpose, event) => (expression, purpose, event),
    };
    let graph = call.view()?.graph_ix();
    let reading = || {
        let code: Value = programs.raw_get::<Table>(graph.0 + 1)?.raw_get(expression.0 + 1)?;
        let (source, constant) = match &event {
            EventSource::Given if purpose != Purpose::Pass => return Ok(code),
            EventSource::Given => ("given", Value::Nil),
            EventSource::Constant(value) => ("constant", convert::to_lua(lua, value)?),
            EventSource::Computed => ("computed", Value::Nil),
        };
        lua.create_sequence_from([code, source.into_lua(lua)?, constant]).map(Value::Table)
    };
    reading().map_err(to_text)
}
