//! The methods that change an instance, and return nothing.

use mlua::Value;
use stategraph_graph::{Location, Move, StateIx};
use stategraph_machine::{Duration, MoveOptions, Scale};

use super::arguments::{duration, number, show};
use super::{Answer, Invocation, Method};
use crate::lua::convert;
use crate::lua::places::locate;

pub(super) const ALL: &[(&str, Method)] = &[
    ("go", |call| request(call, Move::Go)),
    ("push", |call| request(call, Move::Push)),
    ("pop", |call| ask_for(call, Move::Pop, 0, MoveOptions::default())),
    ("stop", |call| done(call.handler().map(|mut handler| handler.stop()))),
    ("add_tag", |call| set_tag(call, true)),
    ("remove_tag", |call| set_tag(call, false)),
    ("send", send),
    ("emit", emit),
    ("after", |call| after(call, false)),
    ("after_frames", |call| after(call, true)),
    ("cancel", cancel),
    ("set_time_scale", set_time_scale),
];

fn done(result: Result<(), String>) -> Answer {
    result.map(|()| Value::Nil)
}

fn request(call: &mut Invocation<'_>, movement: fn(StateIx) -> Move) -> Answer {
    let (target, options) = (call.state(0)?, call.move_options(2)?);
    ask_for(call, movement(target), 1, options)
}

fn ask_for(call: &mut Invocation<'_>, movement: Move, args_place: usize, options: MoveOptions) -> Answer {
    let line = if call.handler()?.is_explained() { calling_line(call) } else { None };
    let args = call.payload(args_place)?;
    done(call.handler().map(|mut handler| handler.request(movement, args, options, line)))
}

/// The innermost line of a script, or of inline code, on the stack.
fn calling_line(call: &Invocation<'_>) -> Option<Location> {
    (1..8).find_map(|level| {
        call.lua.inspect_stack(level, |frame| {
            let source = frame.source().source?;
            let (path, line) = locate(
                source.trim_start_matches(['@', '=']),
                frame.current_line()? as u32,
                &call.stage.files,
            )?;
            Some(call.stage.files.get(&path)?.text().ok()?.line_span(line).location())
        })?
    })
}

fn set_tag(call: &mut Invocation<'_>, present: bool) -> Answer {
    let tag = call.name(0, "a tag")?;
    done(call.handler().map(|mut handler| handler.set_tag(handler.state(), &tag, present)))
}

fn send(call: &mut Invocation<'_>) -> Answer {
    let event = call.event(0)?;
    done(call.handler().map(|mut handler| handler.send(event)))
}

fn emit(call: &mut Invocation<'_>) -> Answer {
    let name = call.name(0, "an output")?;
    let data = convert::from_lua(&call.arguments[1], "payload")
        .map_err(|cause| format!("cannot emit `{name}`: {cause}"))?;
    done(call.handler().map(|mut handler| handler.emit(name, data)))
}

fn after(call: &mut Invocation<'_>, in_frames: bool) -> Answer {
    let (wait, event) = (duration(&call.arguments[0], in_frames)?, call.event(1)?);
    done(call.handler()?.after(wait, event))
}

fn cancel(call: &mut Invocation<'_>) -> Answer {
    let event = call.name(0, "an event")?;
    done(call.handler().map(|mut handler| handler.cancel(&event)))
}

fn set_time_scale(call: &mut Invocation<'_>) -> Answer {
    let [factor, seconds, _] = &call.arguments;
    let scale = number(factor).and_then(Scale::new);
    let scale = scale
        .ok_or_else(|| format!("a time scale is a number from 0 to {}, not {}", Scale::MAX, show(factor)))?;
    let lasts = (!seconds.is_nil()).then(|| duration(seconds, false)).transpose()?;
    let lasts = lasts.and_then(|lasts| if let Duration::Time(time) = lasts { Some(time) } else { None });
    done(call.handler().map(|mut handler| handler.set_time_scale(scale, lasts)))
}

/// Checks a wait's unit (true for frames), amount and event while the script's line is still on the stack.
pub(super) fn check_wait(call: &mut Invocation<'_>) -> Answer {
    let [in_frames, amount, event] = &call.arguments;
    if !amount.is_nil() {
        duration(amount, *in_frames == Value::Boolean(true))?;
    }
    if !event.is_nil() {
        call.name(2, "an event")?;
    }
    done(call.handler().map(drop))
}
