//! Asking about instances.

use std::ffi::c_char;

use stategraph::{Instance, InstanceId, Name, Remaining, TimerInfo, Value, VisitId};

use crate::arguments::{Out, instance, optional_text, text};
use crate::handle::{call, sgr_runtime};
use crate::results::{Arena, Results};
use crate::status::{Result, sgr_status};
use crate::values::{sgr_id, sgr_value};

/// An instance.
#[repr(C)]
pub struct sgr_instance_info {
    /// The name of its graph.
    pub graph: *const c_char,
    /// The name of its clock.
    pub clock: *const c_char,
    /// The instance whose script spawned it, or 0.
    pub parent: sgr_id,
    /// The seconds on its clock.
    pub now: f64,
    /// The seconds that it has spent in its current state.
    pub time_in_state: f64,
    /// Its own time scale.
    pub time_scale: f64,
    /// Whether it has started and not stopped.
    pub is_running: bool,
    /// Whether it has the tag `busy`.
    pub is_busy: bool,
    /// False under `nomove`, unless a state further in says `canmove`.
    pub can_move: bool,
    /// False under `norotate`, unless a state further in says `canrotate`.
    pub can_rotate: bool,
}

/// One of an instance's states. If the graph has no such state, all of it is zero.
#[repr(C)]
pub struct sgr_state_info {
    /// Its visit, for `sgr_reply`; 0 unless it is active or suspended.
    pub visit: u64,
    /// The seconds spent in that visit.
    pub time: f64,
    /// The seconds for which it is still cooling down.
    pub cooldown: f64,
    /// Whether moves may lead to it.
    pub is_enabled: bool,
}

#[inline]
pub(crate) unsafe fn ask<T>(
    runtime: *mut sgr_runtime,
    id: sgr_id,
    answer: *mut T,
    question: impl FnOnce(Instance<'_>, &mut Results) -> Result<T>,
) -> sgr_status {
    call(runtime, |runtime, extras| {
        Out::required(answer, "answer")?.set(question(runtime.instance(instance(id))?, &mut extras.results)?)
    })
}

fn map<const N: usize>(entries: [(&str, Value); N]) -> Value {
    Value::Map(entries.map(|(key, value)| (key.into(), value)).into())
}

fn name(name: Option<&Name>) -> Value {
    name.map_or(Value::Nil, |name| name.as_str().into())
}

fn names<'a>(names: impl Iterator<Item = &'a Name>) -> Value {
    Value::List(names.map(Some).map(name).collect())
}

fn timer(timer: &TimerInfo) -> Value {
    let left = match timer.remaining {
        Remaining::Seconds(seconds) => ("seconds", seconds.into()),
        Remaining::Ticks(ticks) => ("ticks", Value::Int(ticks.cast_signed())),
        Remaining::Blocked => ("blocked", true.into()),
        _ => ("off", true.into()),
    };
    map([("state", name(timer.state.as_ref())), ("event", name(timer.event.as_ref())), left])
}

fn list_ids(arena: &Arena, found: &[sgr_id], ids: Out<*const sgr_id>, count: Out<usize>) -> Result {
    ids.set(arena.array(found.iter().copied()))?;
    count.set(found.len())
}

/// Gives the current state, or null while it is stopped. With a `region`, which may be null, it looks only in there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sgr_state(
    runtime: *mut sgr_runtime,
    id: sgr_id,
    region: *const c_char,
    answer: *mut *const c_char,
) -> sgr_status {
    ask(runtime, id, answer, |it, results| {
        let state = optional_text(region, "region")?.map_or_else(|| it.state(), |region| it.state_in(region));
        Ok(results.of("state").name(state))
    })
}

/// Gives the state that the latest move left, or null. With a `region`, which may be null, it looks only in there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sgr_previous(
    runtime: *mut sgr_runtime,
    id: sgr_id,
    region: *const c_char,
    answer: *mut *const c_char,
) -> sgr_status {
    ask(runtime, id, answer, |it, results| {
        let state =
            optional_text(region, "region")?.map_or_else(|| it.previous(), |region| it.previous_in(region));
        Ok(results.of("previous").name(state))
    })
}

/// Whether a state is active, as a leaf or around one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sgr_is(
    runtime: *mut sgr_runtime,
    id: sgr_id,
    state: *const c_char,
    answer: *mut bool,
) -> sgr_status {
    ask(runtime, id, answer, |it, _| Ok(it.is(text(state, "state")?)))
}

/// Whether any active state has a tag.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sgr_has_tag(
    runtime: *mut sgr_runtime,
    id: sgr_id,
    tag: *const c_char,
    answer: *mut bool,
) -> sgr_status {
    ask(runtime, id, answer, |it, _| Ok(it.has_tag(text(tag, "tag")?)))
}

/// Tells of an instance.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sgr_instance(
    runtime: *mut sgr_runtime,
    id: sgr_id,
    answer: *mut *const sgr_instance_info,
) -> sgr_status {
    ask(runtime, id, answer, |it, results| {
        let arena = results.of("instance");
        Ok(arena.keep(sgr_instance_info {
            graph: arena.name(Some(it.graph())),
            clock: arena.name(Some(it.clock())),
            parent: it.parent().map_or(0, InstanceId::number),
            now: it.now(),
            time_in_state: it.time_in_state(),
            time_scale: it.time_scale(),
            is_running: it.is_running(),
            is_busy: it.is_busy(),
            can_move: it.can_move(),
            can_rotate: it.can_rotate(),
        }))
    })
}

/// Tells of one of an instance's states.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sgr_about_state(
    runtime: *mut sgr_runtime,
    id: sgr_id,
    state: *const c_char,
    answer: *mut *const sgr_state_info,
) -> sgr_status {
    ask(runtime, id, answer, |it, results| {
        let state = text(state, "state")?;
        let info = sgr_state_info {
            visit: it.visit(state).map_or(0, VisitId::number),
            time: it.time_in(state).unwrap_or(0.0),
            cooldown: it.cooldown_of(state),
            is_enabled: it.is_enabled(state),
        };
        Ok(results.of("about_state").keep(info))
    })
}

/// Gives a state's `data`, or nil if the graph has no such state.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sgr_data(
    runtime: *mut sgr_runtime,
    id: sgr_id,
    state: *const c_char,
    answer: *mut sgr_value,
) -> sgr_status {
    ask(runtime, id, answer, |it, results| {
        let data = it.data(text(state, "state")?).unwrap_or(&Value::Nil);
        Ok(results.of("data").value(data))
    })
}

/// Gives a map of all that is under way, for menus and debug views:
/// - `leaves`, `active`, `suspended`, `tags`, `held_commands` and `deferred_events` are lists of names;
/// - `cooldowns` maps states to seconds, and `vars` names to values;
/// - `clips` lists maps of `name`, `at`, `time_scale`, `region`, `state` and `visit`;
/// - `open_spans` lists maps of `state` and `name`;
/// - `timers` lists maps of `state`, `event`, and one of `seconds`, `ticks`, `blocked` and `off`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sgr_details(
    runtime: *mut sgr_runtime,
    id: sgr_id,
    answer: *mut sgr_value,
) -> sgr_status {
    ask(runtime, id, answer, |it, results| {
        let cooldowns = it.cooldowns().map(|(state, seconds)| (name(Some(state)), seconds.into()));
        let spans = it.open_spans().into_iter();
        let spans =
            spans.map(|span| map([("state", name(span.state.as_ref())), ("name", name(span.name.as_ref()))]));
        Ok(results.of("details").value(&map([
            ("leaves", names(it.leaves())),
            ("active", names(it.active())),
            ("suspended", names(it.suspended())),
            ("tags", names(it.tags().iter())),
            ("held_commands", names(it.held_commands())),
            ("deferred_events", names(it.deferred_events())),
            ("cooldowns", Value::Map(cooldowns.collect())),
            ("vars", it.vars()),
            ("clips", Value::of(&Vec::from_iter(it.clips())).unwrap_or_default()),
            ("open_spans", Value::List(spans.collect())),
            ("timers", Value::List(it.timers().iter().map(timer).collect())),
        ])))
    })
}

/// Gives the id of every instance.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sgr_instances(
    runtime: *mut sgr_runtime,
    ids: *mut *const sgr_id,
    count: *mut usize,
) -> sgr_status {
    call(runtime, |runtime, extras| {
        let (ids, count) = (Out::required(ids, "ids")?, Out::required(count, "count")?);
        list_ids(
            extras.results.of("instances"),
            &Vec::from_iter(runtime.instances().map(|it| it.id().number())),
            ids,
            count,
        )
    })
}

/// Gives the instances whose states have changed since this was last called.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sgr_changed(
    runtime: *mut sgr_runtime,
    ids: *mut *const sgr_id,
    count: *mut usize,
) -> sgr_status {
    call(runtime, |runtime, extras| {
        let (ids, count) = (Out::required(ids, "ids")?, Out::required(count, "count")?);
        list_ids(
            extras.results.of("changed"),
            &Vec::from_iter(runtime.drain_changed().map(InstanceId::number)),
            ids,
            count,
        )
    })
}
