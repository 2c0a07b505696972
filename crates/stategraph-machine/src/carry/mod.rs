//! Carrying instances from one version of a graph to another: the one routine behind reload and restore.
//!
//! A [`Mapping`] pairs the versions' states, timers, watches and spans once. Then each instance leaves what
//! it cannot keep, still under the old version; has its indices translated; and enters what it now
//! lacks. Most instances need only the middle part, which runs no script.

mod heirs;
mod mapping;
mod pairing;
mod repair;
mod skeleton;
mod spans;
mod tasks;
mod timers;
mod translate;

pub use mapping::Mapping;
use mapping::TaskFate;
use repair::Repair;
use smallvec::SmallVec;
use stategraph_graph::{Graph, Name, StateIx};

use crate::instance::{Instance, SpanState, TimerStatus};
use crate::run::Run;
use crate::{Cause, Driver, GraphIx, Loss, Moved, Reload};

impl Driver<'_> {
    /// Carries every instance of `from` to `to`. It adds to the report.
    pub fn carry_over(&mut self, from: GraphIx, to: GraphIx, mapping: &Mapping, report: &mut Reload) {
        let (old, new) = (self.machine.graph(from).clone(), self.machine.graph(to).clone());
        let instances = self.machine.instances_of(from);
        for mail in self.machine.play.mail.iter_mut().filter(|_| !mapping.renamed_events.is_empty()) {
            if instances.binary_search(&mail.to.index()).is_ok() {
                mapping.rename(&mut mail.event.name);
            }
        }
        for &index in &instances {
            self.machine.schedule.members.insert(to, index);
            let instance = &mut self.machine.play.instances[index as usize];
            if new.reload.is_empty() && !new.has_clips && is_undisturbed(instance, mapping) {
                instance.translate(&new, to, mapping, None);
                self.machine.enrol(index);
                self.machine.note_change(index);
            } else {
                report.moved.extend(self.carry(index, (&old, &new), to, mapping, &mut report.lost));
            }
        }
        report.instances = instances.len();
    }

    fn carry(
        &mut self,
        index: u32,
        (old, new): (&Graph, &Graph),
        to: GraphIx,
        mapping: &Mapping,
        lost: &mut Vec<Loss>,
    ) -> Option<Moved> {
        let repair = Repair::plan(&self.machine.play.instances[index as usize], old, new, mapping);
        let names =
            |graph: &Graph, states: &[StateIx]| states.iter().map(|&it| graph[it].name.clone()).collect();
        let moved = (!repair.leaving.is_empty() || !repair.entering.is_empty()).then(|| Moved {
            id: self.machine.play.instances[index as usize].id,
            left: names(old, &repair.leaving),
            entered: names(new, &repair.entering),
        });
        let from = repair.left_leaf.map(|leaf| &old[leaf].name);
        self.run_unscheduled(index, |run| {
            if moved.is_some() {
                run.explain(Cause::Reload, StateIx::ROOT, None, || None);
            }
            run.depart(&repair, (new, to), mapping, lost);
        });
        self.machine.scratch.queues.translate(mapping);
        let with_tasks = self.machine.play.instances[index as usize]
            .all_visit_data()
            .iter()
            .filter(|own| own.task.is_some());
        let tasks: SmallVec<[_; 2]> = with_tasks
            .filter_map(|own| Some((mapping.state(own.state)?, mapping.of(own.state).task)))
            .collect();
        let retimed = self.machine.play.instances[index as usize].translate(new, to, mapping, Some(&repair));
        self.machine.enrol(index);
        self.run(index, |run| {
            for (state, old_state) in retimed {
                run.retime(state, mapping.of(old_state), mapping.revives);
            }
            tasks.into_iter().for_each(|(state, fate)| run.carry_task(state, fate, lost));
            let has_changed = run.refit_spans() || moved.is_some();
            run.arrive(&repair, from);
            (run.watches_due, run.offer_due) = (has_changed, has_changed);
            run.settle();
        });
        moved
    }
}

/// Whether the edit changes nothing for this instance but its indices.
fn is_undisturbed(instance: &Instance, mapping: &Mapping) -> bool {
    mapping.renamed_events.is_empty()
        && instance
            .all_visit_data()
            .iter()
            .all(|own| own.task.is_none() && own.spans.iter().all(SpanState::is_read))
        && instance
            .extras
            .as_ref()
            .is_none_or(|extras| extras.deferred.is_empty() && !extras.may_play_clips())
        && instance.timers.iter().all(|timer| timer.status == TimerStatus::Counting)
        && instance.visits.iter().all(|visit| {
            let fate = mapping.of(visit.state);
            fate.keeps_place && fate.timers.is_none() && fate.spans.is_none() && fate.task == TaskFate::Kept
        })
}

impl Run<'_> {
    /// Under the old version: exits what cannot stay.
    fn depart(
        &mut self,
        repair: &Repair,
        (new, to): (&Graph, GraphIx),
        mapping: &Mapping,
        lost: &mut Vec<Loss>,
    ) {
        let destination = repair.destination.map(|state| &new[state].name);
        for &state in &repair.leaving {
            self.cancel_task(state);
            self.close_old_spans(state, (new, to), mapping, true, lost);
            // A state that still exists runs its new `exit`, and a removed one its old.
            let (graph, handlers) = match mapping.state(state) {
                Some(heir) => (to, &new[heir].exit),
                None => (self.graph_ix, &self.graph[state].exit),
            };
            self.call_version(graph, handlers, state, destination);
            if let Some(cooldown) = mapping.state(state).and_then(|heir| new[heir].cooldown) {
                self.start_cooldown(state, cooldown, to);
            }
            self.end_visit(self.instance().place_of(state), state);
        }
        if repair.left_leaf.is_some() {
            self.instance_mut().previous = repair.left_leaf;
        }
        for place in 0..self.instance().visits.len() {
            let state = self.instance().visits[place].state;
            let fate = mapping.of(state);
            self.close_old_spans(state, (new, to), mapping, false, lost);
            self.replace_task(state, new, fate, lost);
        }
    }

    /// Under the new version: enters what is missing, and tells the graph.
    fn arrive(&mut self, repair: &Repair, from: Option<&Name>) {
        for &state in &repair.entering {
            self.enter(state, None, from);
        }
        if !self.instance().visits.is_empty() {
            self.call_all(&self.graph.reload, StateIx::ROOT.into(), None, [None; 2]);
        }
    }
}
