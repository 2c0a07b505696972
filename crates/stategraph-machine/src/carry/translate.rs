//! Rewrites an instance's indices from the old version's to the new one's.

use smallvec::SmallVec;
use stategraph_graph::{EventPattern, Graph, Move, Name, StateIx};

use super::{Mapping, Repair};
use crate::GraphIx;
use crate::instance::{Alarm, Extras, Instance, Trigger, VisitData};
use crate::scratch::{MoveOrStop, Queues};

impl Mapping {
    /// Translates in place, and says whether the state still exists.
    #[inline]
    fn rewrite(&self, state: &mut StateIx) -> bool {
        self.state(*state).map(|heir| *state = heir).is_some()
    }

    pub(super) fn rename(&self, event: &mut Name) {
        if let Some(renamed) = self.renamed_events.get(event) {
            event.clone_from(renamed);
        }
    }

    /// The new index of an old state's watch.
    fn watch(&self, state: StateIx, index: u32) -> Option<u32> {
        self.of(state).watches.as_ref().map_or(Some(index), |pairs| pairs[index as usize])
    }

    fn rewrite_watch(&self, (state, index): &mut Trigger) -> bool {
        self.watch(*state, *index).map(|paired| *index = paired).is_some() && self.rewrite(state)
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
        // An undisturbed instance has no span to fit.
        for place in 0..repair.map_or(0, |_| self.visits.len()) {
            self.translate_spans(self.visits[place].state, new, mapping);
        }
        let mut retimed = SmallVec::new();
        for visit in &mut self.visits {
            let old = visit.state;
            mapping.rewrite(&mut visit.state);
            visit.tags = new[visit.state].builtin_tags;
            let moved = |pushed| repair?.pushed.get(&pushed).copied();
            visit.suspended_by =
                visit.suspended_by.and_then(|pushed| moved(pushed).or(mapping.state(pushed)));
            let has_off_timers = || self.timers.of(old).any(|timer| timer.status.is_off());
            if repair.is_some() && (mapping.of(old).timers.is_some() || has_off_timers()) {
                retimed.push((visit.state, old));
            }
        }
        self.visits.sort_unstable_by_key(|visit| visit.state);
        if self.timers.iter().any(|timer| mapping.state(timer.state) != Some(timer.state)) {
            self.timers.rewrite(|timer| mapping.rewrite(&mut timer.state));
        }
        self.previous = self.previous.and_then(|state| mapping.state(state));
        if !self.memories.is_empty() {
            self.translate_memories(new, mapping);
        }
        if !mapping.renamed_events.is_empty() {
            self.rename_events(mapping);
        }
        if self.extras.is_some() {
            self.translate_extras(new, mapping);
        }
        retimed
    }

    fn rename_events(&mut self, mapping: &Mapping) {
        self.timers.rewrite(|timer| {
            if let Alarm::Send(event) = &mut timer.alarm {
                mapping.rename(&mut event.name);
            }
            true
        });
        let Some(extras) = &mut self.extras else { return };
        extras.deferred.rename(|name| mapping.rename(name));
        extras.held.iter_mut().for_each(|(event, _)| mapping.rename(&mut event.name));
        for VisitData { task, waiting, .. } in &mut extras.visit_data {
            if let Some(Some(EventPattern::Exact(name) | EventPattern::Family(name))) =
                task.as_mut().map(|task| &mut task.awaited)
            {
                mapping.rename(name);
            }
            let woken_by = task.iter_mut().flat_map(|task| &mut task.woken_by);
            waiting.iter_mut().chain(woken_by).for_each(|event| mapping.rename(&mut event.name));
        }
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
        self.extras_mut().sort_held(new);
        let Extras {
            visit_data,
            restarted,
            silenced_watches,
            silenced_timers,
            disabled,
            deferred,
            cooldowns,
            parent: _,
            bound_to: _,
            announced_clips: _,
            local_time: _,
            held: _,
        } = self.extras_mut();
        visit_data.retain_mut(
            |VisitData {
                 state,
                 latched,
                 tag_changes: _,
                 spans: _,
                 lifted: _,
                 bound: _,
                 clip: _,
                 task: _,
                 waiting: _,
             }| {
                latched.retain(|index| mapping.watch(*state, *index).map(|paired| *index = paired).is_some());
                mapping.rewrite(state)
            },
        );
        visit_data.sort_by_key(|own| own.state);
        deferred.retain_addressees(|state| mapping.rewrite(state));
        cooldowns.retain_mut(|(state, _)| mapping.rewrite(state) && new[*state].cooldown.is_some());
        disabled.retain_mut(|state| mapping.rewrite(state));
        restarted.retain_mut(|(watch, _)| mapping.rewrite_watch(watch));
        silenced_watches.retain_mut(|watch| !mapping.revives && mapping.rewrite_watch(watch));
        silenced_timers.retain_mut(|timer| !mapping.revives && mapping.rewrite_timer(timer));
        // An edit can put an active state in the place of one that was cooling down.
        let mut cooldowns = std::mem::take(cooldowns);
        cooldowns.retain(|&(state, _)| self.visit(state).is_none());
        self.extras_mut().cooldowns = cooldowns;
        for place in 0..self.all_visit_data().len() {
            self.refresh_builtin_tags(new, self.all_visit_data()[place].state);
        }
    }
}

impl Queues {
    /// Translates what old `exit` handlers asked for. A move to a removed state is dropped.
    pub(super) fn translate(&mut self, mapping: &Mapping) {
        self.requests.retain_mut(|(request, _)| {
            let MoveOrStop::Move { route, .. } = request else { return true };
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
