//! Questions about an instance.

use stategraph_graph::time;
use stategraph_graph::{BuiltinTags, Graph, Location, Name, NameRef, StateIx};

use crate::instance::{Alarm, Due, Instance, Playing, TimerStatus};
use crate::output::public_name;
use crate::{Clock, GraphIx, InstanceId, Machine, Slot, VisitId};

/// One instance, to ask about.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub(crate) machine: &'a Machine,
    pub(crate) instance: &'a Instance,
}

/// A timer that has yet to fire, as tools show it.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct TimerInfo {
    /// Its state; `None` for the graph's own.
    pub state: Option<Name>,
    /// Its place among that state's `timers`; `None` if a script set it or a task waits on it.
    pub index: Option<usize>,
    /// Where the graph declares it.
    pub location: Option<Location>,
    /// The event that it sends, if `self:after` set it.
    pub event: Option<Name>,
    /// How long it has to go.
    pub remaining: Remaining,
}

/// A span that is open, as tools show it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct OpenSpan {
    /// Its state; `None` for the graph's own.
    pub state: Option<Name>,
    /// Its place among that state's `spans`.
    pub index: usize,
    /// Its `name`.
    pub name: Option<Name>,
    /// Where the graph declares it.
    pub location: Location,
}

/// An animation that is playing.
#[derive(Debug, Clone, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Clip {
    /// The state that asks for it; `None` for the graph itself.
    pub state: Option<Name>,
    /// That state's visit, to which the host replies `clip.done`.
    pub visit: VisitId,
    /// `None` outside all regions.
    pub region: Option<Name>,
    /// The clip.
    pub name: Name,
    /// The seconds into it.
    pub at: f64,
    /// The instance's time scale, which is 0 in hit-stop.
    pub time_scale: f64,
}

/// How long a timer has to go, in the instance's own time.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Remaining {
    /// So many seconds.
    Seconds(f64),
    /// So many ticks.
    Ticks(u64),
    /// It is due, and waits for `atomic` to lift.
    Blocked,
    /// It is off until a reload, after an error.
    Off,
}

impl<'a> View<'a> {
    /// Its id.
    #[inline]
    pub fn id(self) -> InstanceId {
        self.instance.id
    }

    /// The version of the graph that it runs.
    #[inline]
    pub fn graph_ix(self) -> GraphIx {
        self.instance.graph
    }

    /// Its graph.
    #[inline]
    pub fn graph(self) -> &'a Graph {
        self.machine.graph(self.instance.graph)
    }

    /// Its clock.
    pub fn clock(self) -> &'a Clock {
        self.machine.play.clock_of(self.instance)
    }

    /// Whether it has started and not stopped.
    pub fn is_running(self) -> bool {
        !self.instance.visits.is_empty()
    }

    /// How many visits it has begun.
    pub fn visit_count(self) -> u64 {
        self.instance.last_visit
    }

    /// The active leaves within a state, in file order.
    pub fn leaves(self, within: StateIx) -> impl Iterator<Item = StateIx> + 'a {
        self.instance.innermost(self.graph(), within).filter(|&state| state != StateIx::ROOT)
    }

    /// The first of [`Self::leaves`].
    #[inline]
    pub fn first_leaf(self, within: StateIx) -> Option<StateIx> {
        let graph = self.graph();
        let mut inside = self.instance.active().map(|visit| visit.state).skip_while(|&state| state < within);
        let mut leaf = inside.next().filter(|&state| state < graph[within].end)?;
        while let Some(inner) = inside.next().filter(|&next| next < graph[leaf].end) {
            leaf = inner;
        }
        (leaf != StateIx::ROOT).then_some(leaf)
    }

    /// The named states that are active, or else suspended, in file order.
    pub fn states(self, active: bool) -> impl Iterator<Item = StateIx> + 'a {
        self.instance
            .visits
            .iter()
            .skip(1)
            .filter(move |visit| visit.is_active() == active)
            .map(|visit| visit.state)
    }

    /// The first leaf within a state that the latest move there left.
    pub fn previous(self, within: StateIx) -> Option<StateIx> {
        if within == StateIx::ROOT { self.instance.previous } else { self.instance.memory(within)?.previous }
    }

    /// Whether the state is active, and not suspended.
    pub fn is_active(self, state: StateIx) -> bool {
        self.instance.is_active(state)
    }

    /// Whether the host has turned the state off.
    pub fn is_disabled(self, state: StateIx) -> bool {
        self.instance.is_disabled(state)
    }

    /// The state's visit, active or suspended.
    pub fn visit(self, state: StateIx) -> Option<VisitId> {
        Some(self.instance.visit(state)?.id)
    }

    /// The seconds spent in the state's visit.
    pub fn seconds_in(self, state: StateIx) -> Option<f64> {
        Some(time::to_seconds(self.instance.visit(state)?.age(self.instance.now(self.clock())).time))
    }

    /// The args that the state's visit was entered with.
    pub fn args(self, state: StateIx) -> Option<&'a Slot> {
        self.instance.visit(state)?.args.as_ref()
    }

    /// The `mem` of the state's visit, once it has one.
    pub fn mem(self, state: StateIx) -> Option<&'a Slot> {
        self.instance.visit(state)?.mem.as_ref()
    }

    /// The state of a visit that is active or suspended.
    pub fn state_of(self, visit: VisitId) -> Option<StateIx> {
        self.instance.visits.iter().find(|candidate| candidate.id == visit).map(|visit| visit.state)
    }

    /// Whether any active state has the tag.
    #[inline]
    pub fn has_tag(self, tag: NameRef<'_>) -> bool {
        self.instance.has_tag(self.graph(), tag)
    }

    /// All its tags, sorted.
    pub fn tags(self) -> Vec<Name> {
        let of_visits =
            self.instance.active().flat_map(|visit| self.instance.tags_of(self.graph(), visit.state));
        let mut tags: Vec<Name> = of_visits.cloned().collect();
        tags.sort_unstable();
        tags.dedup();
        tags
    }

    /// Whether commands are kept from its rules.
    #[inline]
    pub fn is_busy(self) -> bool {
        self.instance.busy_state().is_some()
    }

    /// By `nomove` and `canmove`.
    #[inline]
    pub fn can_move(self) -> bool {
        self.instance.permits(self.graph(), BuiltinTags::NO_MOVE, BuiltinTags::CAN_MOVE)
    }

    /// By `norotate` and `canrotate`.
    #[inline]
    pub fn can_rotate(self) -> bool {
        self.instance.permits(self.graph(), BuiltinTags::NO_ROTATE, BuiltinTags::CAN_ROTATE)
    }

    /// Its own time scale.
    pub fn time_scale(self) -> f64 {
        self.instance.local_time().map_or(1.0, |local| local.scale.factor())
    }

    /// The commands in its buffer, in the order in which they are offered.
    pub fn held(self) -> impl Iterator<Item = &'a Name> {
        self.instance.extras.iter().flat_map(|extras| &extras.held).map(|(event, _)| &event.name)
    }

    /// The events that it has deferred, oldest first.
    pub fn deferred(self) -> impl Iterator<Item = &'a Name> {
        self.instance
            .extras
            .iter()
            .flat_map(|extras| extras.deferred.in_order())
            .map(|(event, _)| &event.name)
    }

    /// The instance that spawned it, which may be gone.
    pub fn parent(self) -> Option<InstanceId> {
        self.instance.parent()
    }

    /// The seconds for which moves that target the state are still refused.
    pub fn cooldown(self, state: StateIx) -> f64 {
        time::to_seconds(self.instance.cooldown_left(state, self.instance.now(self.clock()).time))
    }

    /// The states that are cooling down, in file order.
    pub fn cooling(self) -> Vec<StateIx> {
        let all = self.instance.extras.iter().flat_map(|extras| &extras.cooldowns);
        let mut states: Vec<_> =
            all.map(|&(state, _)| state).filter(|&state| self.cooldown(state) > 0.0).collect();
        states.sort_unstable();
        states
    }

    /// What plays in each region that has a clip, in file order.
    pub fn clips(self) -> impl Iterator<Item = Clip> + 'a {
        let (graph, now) = (self.graph(), self.instance.now(self.clock()));
        self.instance.clips(graph).into_iter().map(move |Playing { region, visit, name, began }| Clip {
            state: public_name(graph, visit.state),
            visit: visit.id,
            region: public_name(graph, region),
            name: name.clone(),
            at: time::to_seconds(visit.age(now).time.saturating_sub(began)),
            time_scale: self.time_scale(),
        })
    }

    /// Its open spans, those of suspended states too, outer states first.
    pub fn open_spans(self) -> Vec<OpenSpan> {
        let graph = self.graph();
        let of_visit = |state| {
            self.instance.open_spans(graph, state).map(move |(index, span)| OpenSpan {
                state: public_name(graph, state),
                index,
                name: span.name.clone(),
                location: span.span.location(),
            })
        };
        self.instance.all_visit_data().iter().flat_map(|own| of_visit(own.state)).collect()
    }

    /// Its timers, outer states first.
    pub fn timers(self) -> Vec<TimerInfo> {
        let (graph, now) = (self.graph(), self.instance.now(self.clock()));
        let mut timers: Vec<_> =
            self.instance.timers.iter().filter(|it| !matches!(it.alarm, Alarm::Span { .. })).collect();
        timers.sort_by_key(|timer| (timer.state, timer.alarm.start_order()));
        let timers = timers.into_iter().filter_map(|timer| {
            let age = self.instance.visit(timer.state)?.age(now);
            let index =
                if let Alarm::Declared { index, .. } = timer.alarm { Some(index as usize) } else { None };
            let declared = index.and_then(|index| graph[timer.state].timers.get(index));
            Some(TimerInfo {
                state: public_name(graph, timer.state),
                index,
                location: declared.map(|timer| timer.action.span.location()),
                event: if let Alarm::Send(event) = &timer.alarm { Some(event.name.clone()) } else { None },
                remaining: match (timer.status, timer.due) {
                    (TimerStatus::Blocked, _) => Remaining::Blocked,
                    (TimerStatus::Off | TimerStatus::Overran, _) => Remaining::Off,
                    (_, Due::Time(due)) => {
                        Remaining::Seconds(time::to_seconds(due.saturating_sub(age.time).max(0)))
                    }
                    (_, Due::Ticks(due)) => Remaining::Ticks(due.saturating_sub(age.ticks).max(0) as u64),
                },
            })
        });
        timers.collect()
    }
}
