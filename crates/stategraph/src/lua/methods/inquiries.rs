//! `can_go` and `can_take`. Each step gives the verdict, or an expression for `core/inquiries.lua` to read.

use mlua::Value;
use stategraph_graph::StateIx;
use stategraph_machine::{FaultKind, Inquiry, Quantity, Question};

use super::arguments::quantity;
use super::{Answer, Invocation, Method, to_text};
use crate::lua::{Failure, convert};

pub(super) const ALL: &[(&str, Method)] = &[("can_go", can_go), ("can_take", can_take), ("answer", answer)];

fn can_go(call: &mut Invocation<'_>) -> Answer {
    let (target, options) = (call.state(0)?, call.move_options(1)?);
    let origin = call.caller().map_or(StateIx::ROOT, |caller| caller.origin());
    inquire(call, Question::Go { origin, target, options })
}

fn can_take(call: &mut Invocation<'_>) -> Answer {
    let event = call.name(0, "an event")?;
    inquire(call, Question::Take(event))
}

fn inquire(call: &mut Invocation<'_>, question: Question) -> Answer {
    call.view()?;
    let step = call.stage.machine.inquire(call.index, question);
    to_lua(call, step)
}

/// Takes whether the expression could be read, and then its value or its error. A failure is reported
/// as it would be in a real step.
fn answer(call: &mut Invocation<'_>) -> Answer {
    let Some((expression, is_weight)) = call.stage.machine.awaited_expression() else {
        return Ok(Value::Boolean(false));
    };
    let value = match &call.arguments {
        [Value::Boolean(false), Value::String(problem), _] => {
            Err(Failure::from_message(&problem.to_string_lossy(), &call.stage.files))
        }
        [_, value, _] if is_weight => {
            quantity(value, Quantity::Weight).map_err(|cause| Failure::new(FaultKind::Script, cause))
        }
        [_, value, _] => Ok(f64::from(!matches!(value, Value::Nil | Value::Boolean(false)))),
    };
    let value = match value {
        Ok(value) => value,
        Err(failure) => {
            let fault = failure.into_fault(&call.view()?.graph()[expression]);
            call.stage.machine.report(call.seat, fault);
            0.0
        }
    };
    let step = call.stage.machine.answer(value);
    to_lua(call, step)
}

/// A bool; or the expression's function, in a pair with its `event` if that is a constant.
fn to_lua(call: &Invocation<'_>, step: Inquiry) -> Answer {
    let (expression, constant) = match step {
        Inquiry::Done(verdict) => return Ok(Value::Boolean(verdict)),
        Inquiry::Needs { expression, constant } => (expression, constant),
    };
    let code: Value = call.program()?.raw_get(expression.0 + 1).map_err(to_text)?;
    let Some(constant) = constant else { return Ok(code) };
    let pair =
        convert::to_lua(call.lua, &constant).and_then(|event| call.lua.create_sequence_from([code, event]));
    pair.map(Value::Table).map_err(to_text)
}
