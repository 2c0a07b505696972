//! Rewrites an instance's indices from the old version's to the new one's.

use smallvec::SmallVec;
use stategraph_graph::{Graph, Move, StateIx};

use super::{Mapping, Repair};
use crate::GraphIx;
use crate::instance::{Alarm, Instance, Pending, TimerStatus, Trigger};
use crate::run::{Queues, Request};

impl Mapping {
    /// Translates in place, and says whether the state still exists.
    #[inline]
    fn rewrite(&self, state: &mut StateIx) -> bool {
        self.state(*state).map(|heir| *state = heir).is_some()
    }

    fn rewrite_watch(&self, (state, index): &mut Trigger) -> bool {
        let paired = self.of(*state).watches.as_ref().map_or(Some(*index), |pairs| pairs[*index as usize]);
        paired.map(|paired| *index = paired).is_some() && self.rewrite(state)
    }

    fn rewrite_timer(&self, (state, index): &mut Trigger) -> bool {
        let paired = match &self.of(*state).timers {
            Some(fates) => fates.paired[*index as usize].map(|fate| fate.index),
            None => Some(*index),
        };
        paired.map(|paired| *index = paired).is_some() && self.rewrite(state)
    }
}

impl Instance {
    /// Every visit must have an heir. Gives the new and old state of each visit whose declared timers
    /// need another look; those keep their old indices until then.
    pub(super) fn translate(
        &mut self,
        new: &Graph,
        to: GraphIx,
        mapping: &Mapping,
        repair: Option<&Repair>,
    ) -> SmallVec<[(StateIx, StateIx); 4]> {
        self.graph = to;
        let mut retimed = SmallVec::new();
        for visit in &mut self.visits {
            let old = visit.state;
            mapping.rewrite(&mut visit.state);
            visit.tags = new[visit.state].builtin_tags;
            let moved = |pushed| repair?.pushed.get(&pushed).copied();
            visit.suspended_by =
                visit.suspended_by.and_then(|pushed| moved(pushed).or(mapping.state(pushed)));
            let is_off = |timer: &Pending| {
                timer.state == old
                    && timer.status == TimerStatus::Off
                    && matches!(timer.alarm, Alarm::Declared { .. })
            };
            if repair.is_some() && (mapping.of(old).timers.is_some() || self.timers.iter().any(is_off)) {
                retimed.push((visit.state, old));
            }
        }
        self.visits.sort_unstable_by_key(|visit| visit.state);
        self.timers.retain(|timer| mapping.rewrite(&mut timer.state));
        self.timers.sort_by_key(|timer| timer.state);
        self.previous = self.previous.and_then(|state| mapping.state(state));
        if !self.memories.is_empty() {
            self.translate_memories(new, mapping);
        }
        if self.extras.is_some() {
            self.translate_extras(new, mapping);
        }
        retimed
    }

    fn translate_memories(&mut self, new: &Graph, mapping: &Mapping) {
        let mut wrapped: SmallVec<[(StateIx, StateIx); 2]> = SmallVec::new();
        for memory in std::mem::take(&mut self.memories) {
            let Some(state) = mapping.state(memory.state) else { continue };
            let inside = |old: Option<StateIx>| {
                mapping.state(old?).filter(|&it| it != state && new.contains(state, it))
            };
            let (child, previous) = (inside(memory.child), inside(memory.previous));
            let translated = self.memory_mut(state);
            (translated.child, translated.previous) =
                (child.map(|child| new.child_toward(state, child)), previous);
            wrapped
                .extend(child.filter(|&child| new[child].parent != Some(state)).map(|child| (state, child)));
        }
        // A remembered child that has been put inside new states is remembered by those too.
        for (state, child) in wrapped {
            for (inner, outer) in
                new.lineage(child).zip(new.lineage(child).skip(1)).take_while(|step| step.1 != state)
            {
                self.memory_mut(outer).child.get_or_insert(inner);
            }
        }
    }

    fn translate_extras(&mut self, new: &Graph, mapping: &Mapping) {
        let extras = self.extras_mut();
        extras.tag_changes.retain_mut(|change| mapping.rewrite(&mut change.state));
        extras.tasks.retain_mut(|task| mapping.rewrite(&mut task.state));
        extras.tasks.sort_by_key(|task| task.state);
        extras.waiting.retain_mut(|(state, _)| mapping.rewrite(state));
        extras.disabled.retain_mut(|state| mapping.rewrite(state));
        extras.latched.retain_mut(|watch| mapping.rewrite_watch(watch));
        extras.restarted.retain_mut(|(watch, _)| mapping.rewrite_watch(watch));
        extras.silenced_watches.retain_mut(|watch| !mapping.revives && mapping.rewrite_watch(watch));
        extras.silenced_timers.retain_mut(|timer| !mapping.revives && mapping.rewrite_timer(timer));
        if !extras.tag_changes.is_empty() {
            for place in 0..self.visits.len() {
                self.refresh_builtin_tags(new, self.visits[place].state);
            }
        }
    }
}

impl Queues {
    /// Translates what old `exit` handlers asked for. A move to a removed state is dropped.
    pub(super) fn translate(&mut self, mapping: &Mapping) {
        self.requests.retain_mut(|request| {
            let Request::Move { route, .. } = request else { return true };
            for state in [&mut route.owner, &mut route.origin] {
                *state = mapping.state(*state).unwrap_or(StateIx::ROOT);
            }
            match &mut route.movement {
                Move::Go(target) | Move::Push(target) => mapping.rewrite(target),
                Move::Pop => true,
            }
        });
    }
}
