//! The parts of format version 1 that differ from version 2, and their migration. They never change.

use serde::Deserialize;
use stategraph_graph::Name;

use super::outline::Effects;
use super::{Constant, Event, LocalTime, TimerOutline};

pub type World = super::World<Outline, Extras, (u64, Event)>;

#[derive(Deserialize)]
pub struct Outline {
    name: Name,
    vars: Vec<(Name, Constant)>,
    states: Vec<StateOutline>,
}

#[derive(Deserialize)]
struct StateOutline {
    name: Name,
    parent: Option<u16>,
    parallel: bool,
    task: Option<Name>,
    timers: Vec<TimerOutline<Signature>>,
    watches: Vec<Signature>,
}

#[derive(Deserialize)]
struct Signature {
    effects: Effects,
    target: Option<u16>,
    when: Option<Name>,
    args: Option<Constant>,
}

#[derive(Deserialize)]
pub struct Extras {
    local_time: Option<LocalTime>,
    held: Option<(Event, i64)>,
    tag_changes: Vec<(u16, Name, bool)>,
    tasks: Vec<u16>,
    waiting: Vec<(u16, Event)>,
    latched: Vec<(u16, u32)>,
    restarted: Vec<(u16, u32)>,
    silenced_watches: Vec<(u16, u32)>,
    silenced_timers: Vec<(u16, u32)>,
    disabled: Vec<u16>,
}

impl From<World> for super::v2::World {
    fn from(world: World) -> Self {
        let outline = |Outline { name, vars, states }| super::Outline {
            name,
            vars,
            states: states.into_iter().map(Into::into).collect(),
        };
        world.migrate(outline, |mail| mail, Into::into)
    }
}

impl From<StateOutline> for super::StateOutline {
    fn from(StateOutline { name, parent, parallel, task, timers, watches }: StateOutline) -> Self {
        let signature = |Signature { effects, target, when, args }| super::Signature {
            effects,
            target,
            when,
            args,
            name: None,
            picks: false,
        };
        let timer = |old: TimerOutline<Signature>| TimerOutline {
            signature: signature(old.signature),
            first: old.first,
            every: old.every,
        };
        Self {
            own_name: name.clone(),
            name,
            parent,
            parallel,
            task,
            timers: timers.into_iter().map(timer).collect(),
            watches: watches.into_iter().map(signature).collect(),
            scope: 0,
            spans: Vec::new(),
            data: None,
        }
    }
}

impl From<Extras> for super::Extras<u16, ()> {
    fn from(old: Extras) -> Self {
        Self {
            local_time: old.local_time,
            held: Vec::from_iter(old.held),
            tag_changes: old.tag_changes,
            tasks: old.tasks,
            waiting: old.waiting,
            latched: old.latched,
            restarted: old.restarted,
            silenced_watches: old.silenced_watches,
            silenced_timers: old.silenced_timers,
            disabled: old.disabled,
            ..Self::default()
        }
    }
}
