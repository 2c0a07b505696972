//! The methods that change an instance, and return nothing.

use stategraph_graph::{Move, StateIx};
use stategraph_machine::{Duration, MoveOptions, Scale};

use super::arguments::{duration, show};
use super::{Invocation, Returned, direct};
use crate::lua::failure::places::innermost;
use crate::lua::heap::convert;
use crate::lua::raw::{Direct, Reply};

pub(super) const ALL: &[(&str, Direct)] = &[
    direct!("go", |call| request(call, Move::Go)),
    direct!("push", |call| request(call, Move::Push)),
    direct!("pop", |call| ask_for(call, Move::Pop, 0, MoveOptions::default())),
    direct!("stop", |call| done(call.handler().map(|mut handler| handler.stop()))),
    direct!("add_tag", |call| set_tag(call, true)),
    direct!("remove_tag", |call| set_tag(call, false)),
    direct!("send", |call| send(call, false)),
    direct!("send_command", |call| send(call, true)),
    direct!("play_clip", play_clip),
    direct!("emit", emit),
    direct!("after", |call| after(call, false)),
    direct!("after_frames", |call| after(call, true)),
    direct!("cancel", cancel),
    direct!("set_time_scale", set_time_scale),
];

/// The methods of these names in `core/methods.lua` call them.
pub(super) const INNER: &[(&str, Direct)] = &[
    direct!("send_to", |call| send_to(call, false)),
    direct!("send_command_to", |call| send_to(call, true)),
    direct!("wait", |call| check_wait(call, false)),
    direct!("wait_frames", |call| check_wait(call, true)),
    direct!("wait_for", |call| check_wait(call, false)),
];

fn done(result: Result<(), String>) -> Returned {
    result.map(|()| Reply::Nothing)
}

fn request(call: &mut Invocation<'_>, movement: fn(StateIx) -> Move) -> Returned {
    let (target, options) = (call.state(0)?, call.move_options(2)?);
    ask_for(call, movement(target), 1, options)
}

fn ask_for(call: &mut Invocation<'_>, movement: Move, args_place: usize, options: MoveOptions) -> Returned {
    let is_explained = call.handler()?.is_explained();
    let line =
        if is_explained { innermost(call.arguments.calling_lines(), &call.context.files) } else { None };
    let args = call.payload(args_place);
    done(call.handler().map(|mut handler| handler.request(movement, args, options, line)))
}

fn set_tag(call: &mut Invocation<'_>, present: bool) -> Returned {
    let tag = call.name(0, "a tag")?;
    done(call.handler().map(|mut handler| handler.set_tag(handler.state(), &tag, present)))
}

fn play_clip(call: &mut Invocation<'_>) -> Returned {
    let name = call.name(0, "a clip")?;
    done(call.handler().map(|mut handler| handler.play_clip(name)))
}

fn send(call: &mut Invocation<'_>, is_command: bool) -> Returned {
    let event = call.event(0)?;
    done(call.handler().map(|mut handler| handler.send(event, is_command)))
}

fn emit(call: &mut Invocation<'_>) -> Returned {
    let name = call.name(0, "an output")?;
    let data = convert::read(call.argument(1), "payload")
        .map_err(|cause| format!("cannot emit `{name}`: {cause}"))?;
    done(call.handler().map(|mut handler| handler.emit(name, data)))
}

fn after(call: &mut Invocation<'_>, in_frames: bool) -> Returned {
    let (wait, event) = (duration(call.argument(0), in_frames)?, call.event(1)?);
    done(call.handler()?.after(wait, event))
}

fn cancel(call: &mut Invocation<'_>) -> Returned {
    let event = call.name(0, "an event")?;
    done(call.handler().map(|mut handler| handler.cancel(&event)))
}

fn set_time_scale(call: &mut Invocation<'_>) -> Returned {
    let (factor, seconds) = (call.argument(0), call.argument(1));
    let scale = factor.number().and_then(Scale::new);
    let scale = scale
        .ok_or_else(|| format!("a time scale is a number from 0 to {}, not {}", Scale::MAX, show(factor)))?;
    let lasts = (!seconds.is_nil()).then(|| duration(seconds, false)).transpose()?;
    let lasts = lasts.and_then(|lasts| if let Duration::Time(time) = lasts { Some(time) } else { None });
    done(call.handler().map(|mut handler| handler.set_time_scale(scale, lasts)))
}

fn send_to(call: &mut Invocation<'_>, is_command: bool) -> Returned {
    let (id, event) = (call.id(0)?, call.event(1)?);
    call.handler()?.send_to(id, event, is_command).map(Reply::Bool)
}

/// Checks a wait's amount and event while the script's line is still on the stack.
fn check_wait(call: &mut Invocation<'_>, in_frames: bool) -> Returned {
    if !call.argument(0).is_nil() {
        duration(call.argument(0), in_frames)?;
    }
    if !call.argument(1).is_nil() {
        call.text(1, "an event")?;
    }
    done(call.handler().map(drop))
}
