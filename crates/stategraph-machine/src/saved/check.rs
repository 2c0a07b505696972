//! Makes sure that a stored world is one that a machine could have been in, before any of it is used.

use rustc_hash::{FxHashMap, FxHashSet};
use stategraph_graph::time::SECOND;

use super::{Alarm, Clock, Extras, Instance, LocalTime, Outline, TimerStatus, Whole, World};
use crate::clock::MAX_TIME;
use crate::{InstanceId, Scale};

/// Above any limit that graphs have, and low enough to recurse through.
const MAX_DEPTH: usize = 64;

fn require(condition: bool, part: &'static str) -> Result<(), &'static str> {
    if condition { Ok(()) } else { Err(part) }
}

impl World {
    /// `Err` names the part that makes no sense.
    pub fn check(&self) -> Result<(), &'static str> {
        require(!self.clocks.is_empty() && self.clocks.iter().all(is_sound_clock), "its clocks")?;
        let regions: Vec<_> =
            self.graphs.iter().map(count_children).collect::<Option<_>>().ok_or("its graphs")?;
        match &self.whole {
            Some(whole) => require(self.has_sound_ids(whole), "its ids")?,
            None => require(self.is_one_family(), "its instance")?,
        }
        self.instances.iter().try_for_each(|instance| {
            let outline = self.graphs.get(instance.graph as usize).ok_or("an instance's graph")?;
            let clock = self.clocks.get(instance.clock as usize).ok_or("an instance's clock")?;
            require(is_legal(instance, outline, &regions[instance.graph as usize]), "an instance's states")?;
            require(has_sound_timers(instance, outline), "an instance's timers")?;
            require(has_sound_spans(instance, outline), "an instance's spans")?;
            let extras = instance.extras.as_deref();
            require(
                extras.is_none_or(|extras| are_sound_extras(extras, instance, outline, clock)),
                "an instance",
            )
        })
    }

    /// Each instance but the first has an earlier one for its parent, which alone may have it bound.
    fn is_one_family(&self) -> bool {
        let mut parents = FxHashMap::default();
        let is_tree = self.instances.iter().enumerate().all(|(place, instance)| {
            let parent = instance.extras.as_ref().and_then(|extras| extras.parent);
            parent.map_or(place == 0, |parent| parents.contains_key(&parent))
                && parents.insert(instance.id, parent).is_none()
        });
        let binds_own = |instance: &Instance| {
            let mut bound = instance.extras.iter().flat_map(|extras| &extras.bound);
            bound.all(|(_, child)| parents.get(child) == Some(&Some(instance.id)))
        };
        self.instances.first().is_some_and(|first| first.graph == 0)
            && is_tree
            && self.instances.iter().all(binds_own)
    }

    /// Every place is used once, and only empty ones are vacant.
    fn has_sound_ids(&self, whole: &Whole) -> bool {
        let mut is_alive = vec![None; self.instances.len() + whole.despawned.len()];
        let alive = self.instances.iter().map(|instance| (instance.id, true));
        alive.chain(whole.despawned.iter().map(|&id| (id, false))).all(|(id, alive)| {
            let id = InstanceId::from_number(id);
            let place = is_alive.get_mut(id.index() as usize);
            id.generation() <= InstanceId::MAX_GENERATION
                && place.is_some_and(|place| place.replace(alive).is_none())
        }) && whole.vacancies.iter().all(|&index| {
            is_alive.get_mut(index as usize).is_some_and(|place| place.replace(true) == Some(false))
        })
    }
}

fn is_time(time: i64) -> bool {
    (0..=MAX_TIME).contains(&time)
}

fn is_scale(scale: i64) -> bool {
    (0..=Scale::MAX as i64 * SECOND).contains(&scale)
}

fn is_sound_clock(clock: &Clock) -> bool {
    is_scale(clock.scale)
        && [clock.now.0, clock.now.1, clock.fixed_debt].into_iter().all(is_time)
        && (0..=clock.now.0).contains(&clock.tick_start)
        && (0..SECOND).contains(&clock.remainder)
}

/// How many children each state has, if the states are a tree in file order with distinct names.
fn count_children(outline: &Outline) -> Option<Vec<usize>> {
    let states = &outline.states;
    let (mut children, mut path, mut names) = (vec![0; states.len()], vec![0], FxHashSet::default());
    for (ix, state) in states.iter().enumerate().skip(1) {
        let parent = usize::from(state.parent?);
        path.truncate(path.iter().position(|&outer| outer == parent)? + 1);
        path.push(ix);
        children[parent] += 1;
        let scope_is_around = path[..path.len() - 1].contains(&usize::from(state.scope));
        (path.len() <= MAX_DEPTH && scope_is_around && names.insert(&state.name)).then_some(())?;
    }
    let signatures =
        states.iter().flat_map(|state| state.timers.iter().map(|it| &it.signature).chain(&state.watches));
    let aims_at_states =
        signatures.filter_map(|it| it.target).all(|target| usize::from(target) < states.len());
    ((2..usize::from(u16::MAX)).contains(&states.len())
        && states[0].parent.is_none()
        && states[0].scope == 0
        && aims_at_states)
        .then_some(children)
}

fn place_of(instance: &Instance, state: u16) -> Option<usize> {
    instance.visits.binary_search_by_key(&state, |visit| visit.state).ok()
}

fn is_legal(instance: &Instance, outline: &Outline, children: &[usize]) -> bool {
    let (visits, states) = (&instance.visits, &outline.states);
    let exists = |state: u16| usize::from(state) < states.len();
    let parent = |state: u16| states[usize::from(state)].parent;
    let is_below =
        |inner: u16, outer: u16| std::iter::successors(parent(inner), |&it| parent(it)).any(|it| it == outer);
    if !visits.is_sorted_by(|a, b| a.state < b.state) || !visits.iter().all(|visit| exists(visit.state)) {
        return false;
    }
    let mut active_children: smallvec::SmallVec<[usize; 8]> = smallvec::smallvec![0; visits.len()];
    let hangs_together = visits.iter().all(|visit| match (visit.suspended_by, parent(visit.state)) {
        (None, None) => true,
        (None, Some(outer)) => place_of(instance, outer).is_some_and(|place| {
            active_children[place] += 1;
            visits[place].suspended_by.is_none()
        }),
        (Some(pushed), _) => {
            let beside = |outer: u16| is_below(visit.state, outer) && !states[usize::from(outer)].parallel;
            place_of(instance, pushed).is_some()
                && visit.state != pushed
                && !is_below(visit.state, pushed)
                && parent(pushed).is_some_and(beside)
        }
    });
    let is_full = |(visit, active): (&super::Visit, usize)| {
        let all = children[usize::from(visit.state)];
        visit.suspended_by.is_some()
            || active == if states[usize::from(visit.state)].parallel { all } else { all.min(1) }
    };
    hangs_together
        && visits.iter().zip(active_children).all(is_full)
        && instance.last_visit < 1 << 62
        && instance.previous.is_none_or(exists)
        && instance.memories.is_sorted_by(|a, b| a.0 < b.0)
        && instance.memories.iter().all(|&(state, child, previous)| {
            exists(state)
                && [child, previous]
                    .into_iter()
                    .flatten()
                    .all(|inner| exists(inner) && is_below(inner, state))
        })
}

fn has_sound_timers(instance: &Instance, outline: &Outline) -> bool {
    instance.timers.is_sorted_by_key(|timer| timer.state)
        && instance.timers.iter().all(|timer| {
            place_of(instance, timer.state).is_some()
                && match timer.alarm {
                    Alarm::Declared { index, .. } => {
                        (index as usize) < outline.states[usize::from(timer.state)].timers.len()
                    }
                    Alarm::Span { index, .. } => {
                        let spans = &outline.states[usize::from(timer.state)].spans;
                        (index as usize) < spans.len() && matches!(timer.status, TimerStatus::Counting)
                    }
                    Alarm::Send(_) => true,
                    Alarm::Task => {
                        let mut tasks = instance.extras.iter().flat_map(|extras| &extras.tasks);
                        matches!(timer.status, TimerStatus::Counting)
                            && tasks.any(|task| {
                                (task.state, task.deadline)
                                    == (timer.state, Some((timer.due, timer.counts_ticks)))
                            })
                    }
                }
        })
}

/// Each visit has as many as its state.
fn has_sound_spans(instance: &Instance, outline: &Outline) -> bool {
    let declared =
        instance.visits.iter().map(|it| (it.state, outline.states[usize::from(it.state)].spans.len()));
    let saved = instance.extras.iter().flat_map(|extras| &extras.spans);
    declared.filter(|&(_, count)| count > 0).eq(saved.map(|(state, spans)| (*state, spans.len())))
}

fn are_sound_extras(extras: &Extras, instance: &Instance, outline: &Outline, clock: &Clock) -> bool {
    let state = |state: u16| outline.states.get(usize::from(state));
    let is_sound_local_time = |local: &LocalTime| {
        is_scale(local.scale)
            && local.then.is_none_or(|(end, scale)| (0..=2 * MAX_TIME).contains(&end) && is_scale(scale))
            && (0..=clock.now.0).contains(&local.clock_base.0)
            && (0..=clock.now.1).contains(&local.clock_base.1)
            && (0..SECOND).contains(&local.remainder)
            && [local.own_base.0, local.own_base.1].into_iter().all(is_time)
    };
    let visited =
        extras.tag_changes.iter().map(|change| change.0).chain(extras.waiting.iter().map(|it| it.0));
    let mut watches = extras.latched.iter().chain(&extras.restarted).chain(&extras.silenced_watches);
    extras.local_time.as_ref().is_none_or(is_sound_local_time)
        && (visited
            .chain(extras.tasks.iter().map(|task| task.state))
            .chain(extras.latched.iter().map(|it| it.0)))
        .all(|state| place_of(instance, state).is_some())
        && (extras.lifted.iter().map(|it| it.0).chain(extras.bound.iter().map(|it| it.0)))
            .chain(extras.clips.iter().map(|it| it.0))
            .chain(extras.deferred.iter().filter_map(|it| it.1))
            .all(|state| place_of(instance, state).is_some())
        && extras.cooldowns.iter().all(|&(cooling, _)| state(cooling).is_some())
        && extras.disabled.iter().all(|&disabled| state(disabled).is_some())
        && watches.all(|&(owner, index)| state(owner).is_some_and(|it| (index as usize) < it.watches.len()))
        && (extras.silenced_timers.iter())
            .all(|&(owner, index)| state(owner).is_some_and(|it| (index as usize) < it.timers.len()))
}
