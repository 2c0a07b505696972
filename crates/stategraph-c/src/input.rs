//! Spawning instances, and telling them things.

use std::ffi::c_char;

use stategraph::{Outcome, Runtime, Spawn, VisitId};

use crate::arguments::{Out, growing, instance, optional_text, text};
use crate::handle::{call, sgr_runtime};
use crate::status::{Result, sgr_status};
use crate::values::{sgr_id, sgr_value};

/// What became of an event, a command or a move. A pointer to one may always be null.
#[repr(u32)]
#[non_exhaustive]
pub enum sgr_outcome {
    /// A rule or a waiting task took it, or the move was made.
    SGR_TAKEN = 0,
    /// It waits: a command in the buffer, a deferred event, or an event for a suspended state.
    SGR_HELD = 1,
    /// Something stood in its way, which `sgr_refusal` names.
    SGR_REFUSED = 2,
    /// Nothing wanted it, its visit is over, or the instance is stopped.
    SGR_IGNORED = 3,
}

/// How to spawn an instance. A field that is zero has its default.
#[repr(C)]
pub struct sgr_spawn_options {
    /// `sizeof(sgr_spawn_options)`
    pub size: usize,
    /// Leaves it stopped, until `sgr_start`.
    pub stopped: bool,
    /// In place of `game`. It is added if it is new.
    pub clock: *const c_char,
    /// A map of vars, which are set before the first `enter`.
    pub vars: sgr_value,
    /// For the first `enter` handlers.
    pub args: sgr_value,
}

#[inline]
unsafe fn order(
    runtime: *mut sgr_runtime,
    outcome: *mut sgr_outcome,
    body: impl FnOnce(&mut Runtime) -> Result<Outcome>,
) -> sgr_status {
    call(runtime, |runtime, extras| {
        let (answer, refusal) = match body(runtime)? {
            Outcome::Taken => (sgr_outcome::SGR_TAKEN, None),
            Outcome::Held => (sgr_outcome::SGR_HELD, None),
            Outcome::Refused(refusal) => (sgr_outcome::SGR_REFUSED, Some(refusal)),
            _ => (sgr_outcome::SGR_IGNORED, None),
        };
        extras.refusal = refusal;
        Out::optional(outcome).set(answer)
    })
}

/// Makes an instance of a graph and starts it. `options` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sgr_spawn(
    runtime: *mut sgr_runtime,
    graph: *const c_char,
    options: *const sgr_spawn_options,
    id: *mut sgr_id,
) -> sgr_status {
    call(runtime, |runtime, _| {
        let (mut spawn, out) = (Spawn::new(text(graph, "graph")?), Out::required(id, "id")?);
        if !options.is_null() {
            let options = growing(options, "options")?;
            let vars = options.vars.read()?;
            spawn = spawn.args(options.args.read()?);
            if !vars.is_nil() {
                spawn = spawn.vars(vars);
            }
            if let Some(clock) = optional_text(options.clock, "clock")? {
                spawn = spawn.clock(clock);
            }
            if options.stopped {
                spawn = spawn.stopped();
            }
        }
        out.set(runtime.spawn_with(spawn)?.number())
    })
}

/// Exits an instance's states, and removes it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sgr_despawn(runtime: *mut sgr_runtime, id: sgr_id) -> sgr_status {
    call(runtime, |runtime, _| Ok(runtime.despawn(instance(id))?))
}

/// Starts an instance that is stopped.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sgr_start(
    runtime: *mut sgr_runtime,
    id: sgr_id,
    args: sgr_value,
    outcome: *mut sgr_outcome,
) -> sgr_status {
    order(runtime, outcome, |runtime| Ok(runtime.start(instance(id), args.read()?)?))
}

/// Exits an instance's states. It keeps its vars, and can start again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sgr_stop(
    runtime: *mut sgr_runtime,
    id: sgr_id,
    outcome: *mut sgr_outcome,
) -> sgr_status {
    order(runtime, outcome, |runtime| Ok(runtime.stop(instance(id))?))
}

/// Says what has happened.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sgr_send(
    runtime: *mut sgr_runtime,
    id: sgr_id,
    event: *const c_char,
    payload: sgr_value,
    outcome: *mut sgr_outcome,
) -> sgr_status {
    order(runtime, outcome, |runtime| {
        Ok(runtime.send(instance(id), text(event, "event")?, payload.read()?)?)
    })
}

/// Says what the player wants. It obeys `busy` and the buffer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sgr_command(
    runtime: *mut sgr_runtime,
    id: sgr_id,
    event: *const c_char,
    payload: sgr_value,
    outcome: *mut sgr_outcome,
) -> sgr_status {
    order(runtime, outcome, |runtime| {
        Ok(runtime.command(instance(id), text(event, "event")?, payload.read()?)?)
    })
}

/// Answers an emit, by the `visit` of its output. It is ignored if that state has been left since.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sgr_reply(
    runtime: *mut sgr_runtime,
    id: sgr_id,
    visit: u64,
    event: *const c_char,
    payload: sgr_value,
    outcome: *mut sgr_outcome,
) -> sgr_status {
    order(runtime, outcome, |runtime| {
        Ok(runtime.reply(
            instance(id),
            VisitId::from_number(visit),
            text(event, "event")?,
            payload.read()?,
        )?)
    })
}

/// Asks what `sgr_send` would come to, and changes nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sgr_would_send(
    runtime: *mut sgr_runtime,
    id: sgr_id,
    event: *const c_char,
    payload: sgr_value,
    outcome: *mut sgr_outcome,
) -> sgr_status {
    order(runtime, outcome, |runtime| {
        Ok(runtime.would_send(instance(id), text(event, "event")?, payload.read()?)?)
    })
}

/// Asks what `sgr_command` would come to, and changes nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sgr_would_command(
    runtime: *mut sgr_runtime,
    id: sgr_id,
    event: *const c_char,
    payload: sgr_value,
    outcome: *mut sgr_outcome,
) -> sgr_status {
    order(runtime, outcome, |runtime| {
        Ok(runtime.would_command(instance(id), text(event, "event")?, payload.read()?)?)
    })
}

/// Moves to a state.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sgr_go(
    runtime: *mut sgr_runtime,
    id: sgr_id,
    state: *const c_char,
    args: sgr_value,
    outcome: *mut sgr_outcome,
) -> sgr_status {
    order(runtime, outcome, |runtime| Ok(runtime.go(instance(id), text(state, "state")?, args.read()?)?))
}

/// Moves to a state, even out of an `atomic` one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sgr_force(
    runtime: *mut sgr_runtime,
    id: sgr_id,
    state: *const c_char,
    args: sgr_value,
    outcome: *mut sgr_outcome,
) -> sgr_status {
    order(runtime, outcome, |runtime| Ok(runtime.force(instance(id), text(state, "state")?, args.read()?)?))
}

/// Suspends the current state, and enters another.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sgr_push(
    runtime: *mut sgr_runtime,
    id: sgr_id,
    state: *const c_char,
    args: sgr_value,
    outcome: *mut sgr_outcome,
) -> sgr_status {
    order(runtime, outcome, |runtime| Ok(runtime.push(instance(id), text(state, "state")?, args.read()?)?))
}

/// Leaves a pushed state, and resumes what it suspended.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sgr_pop(
    runtime: *mut sgr_runtime,
    id: sgr_id,
    args: sgr_value,
    outcome: *mut sgr_outcome,
) -> sgr_status {
    order(runtime, outcome, |runtime| Ok(runtime.pop(instance(id), args.read()?)?))
}

/// Locks or unlocks a state, for one instance.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sgr_set_state_enabled(
    runtime: *mut sgr_runtime,
    id: sgr_id,
    state: *const c_char,
    enabled: bool,
    outcome: *mut sgr_outcome,
) -> sgr_status {
    order(runtime, outcome, |runtime| {
        Ok(runtime.set_state_enabled(instance(id), text(state, "state")?, enabled)?)
    })
}

/// Gives the reason for the latest outcome, such as `busy` or `cooldown`, and the state that it is about.
/// Both are null unless that was `SGR_REFUSED`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sgr_refusal(
    runtime: *mut sgr_runtime,
    reason: *mut *const c_char,
    state: *mut *const c_char,
) -> sgr_status {
    call(runtime, |_, extras| {
        let (reason, state) = (Out::required(reason, "reason")?, Out::required(state, "state")?);
        let (refusal, arena) = (extras.refusal.as_ref(), extras.results.of("refusal"));
        reason.set(refusal.map_or(std::ptr::null(), |refusal| arena.text(refusal.reason.as_str())))?;
        state.set(arena.name(refusal.map(|refusal| &refusal.state)))
    })
}

/// Sends an event to every instance of a graph. `taken` may be null; it gets how many took it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sgr_send_to_graph(
    runtime: *mut sgr_runtime,
    graph: *const c_char,
    event: *const c_char,
    payload: sgr_value,
    taken: *mut usize,
) -> sgr_status {
    call(runtime, |runtime, _| {
        let (graph, event) = (text(graph, "graph")?, text(event, "event")?);
        Out::optional(taken).set(runtime.send_to_graph(graph, event, payload.read()?)?)
    })
}

/// Sends an event to every instance that has a tag. `taken` may be null; it gets how many took it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sgr_send_to_tagged(
    runtime: *mut sgr_runtime,
    tag: *const c_char,
    event: *const c_char,
    payload: sgr_value,
    taken: *mut usize,
) -> sgr_status {
    call(runtime, |runtime, _| {
        let (tag, event) = (text(tag, "tag")?, text(event, "event")?);
        Out::optional(taken).set(runtime.send_to_tagged(tag, event, payload.read()?)?)
    })
}
