//! `can_go` and `can_take`. Each step gives the verdict, or an expression for `core/inquiries.lua` to read.

use mlua::{Table, Value};
use stategraph_graph::StateIx;
use stategraph_machine::{Inquiry, Quantity, Question};

use super::arguments::quantity;
use super::{Handles, Invocation, Wrapped, to_text};
use crate::lua::failure::{Failure, FailureKind};
use crate::lua::heap::convert;
use crate::lua::raw::Item;

pub(super) const ALL: &[(&str, Wrapped)] = &[("can_go", can_go), ("can_take", can_take), ("answer", answer)];

fn can_go(call: &mut Invocation<'_>, handles: Handles<'_>) -> Result<Value, String> {
    let (target, options) = (call.state(0)?, call.move_options(1)?);
    let origin = call.caller().map_or(StateIx::ROOT, |caller| caller.origin());
    inquire(call, handles, Question::Go { origin, target, options })
}

fn can_take(call: &mut Invocation<'_>, handles: Handles<'_>) -> Result<Value, String> {
    let event = call.name(0, "an event")?;
    inquire(call, handles, Question::Take(event))
}

fn inquire(call: &mut Invocation<'_>, handles: Handles<'_>, question: Question) -> Result<Value, String> {
    call.view()?;
    let step = call.context.machine.inquire(call.index, question);
    to_lua(call, handles, step)
}

/// Takes whether the expression could be read, and then its value or its error. A failure is reported
/// as it would be in a real step.
fn answer(call: &mut Invocation<'_>, handles: Handles<'_>) -> Result<Value, String> {
    let Some((expression, is_weight)) = call.context.machine.awaited_expression() else {
        return Ok(Value::Boolean(false));
    };
    let value = match (call.argument(0), call.argument(1)) {
        (Item::Bool(false), Item::Text(problem)) => {
            Err(Failure::from_message(&String::from_utf8_lossy(problem), &call.context.files))
        }
        (_, value) if is_weight => {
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

/// A bool; or the expression's function, in a pair with its `event` if that is a constant.
fn to_lua(
    call: &Invocation<'_>,
    Handles { lua, programs, .. }: Handles<'_>,
    step: Inquiry,
) -> Result<Value, String> {
    let (expression, constant) = match step {
        Inquiry::Done(verdict) => return Ok(Value::Boolean(verdict)),
        Inquiry::Needs { expression, constant } => (expression, constant),
    };
    let program: Table = programs.raw_get(call.view()?.graph_ix().0 + 1).map_err(to_text)?;
    let code: Value = program.raw_get(expression.0 + 1).map_err(to_text)?;
    let Some(constant) = constant else { return Ok(code) };
    let pair = convert::to_lua(lua, &constant).and_then(|event| lua.create_sequence_from([code, event]));
    pair.map(Value::Table).map_err(to_text)
}
