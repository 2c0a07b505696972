//! A short cut through states that have nothing to run, such as those that only group others.
//!
//! No script is called there, so one borrow of the instance serves for them all.

use stategraph_graph::StateIx;

use super::Run;
use crate::instance::States;
use crate::{Machine, Output, Slot};

impl Run<'_> {
    /// Exits the last visits, down to the place `first`, for as long as they are quiet.
    #[inline(always)]
    pub(super) fn exit_quiet_states(&mut self, first: usize) {
        let (graph, id, time) = (self.graph, self.id, self.seconds);
        let Machine { instances, outbox, queues, .. } = &mut **self.machine;
        let instance = &mut instances[self.index as usize];
        // A rule's handler may have left something that has to die with the visit.
        if instance.extras.is_some() || !instance.timers.is_empty() || !queues.events.is_empty() {
            return;
        }
        let mut kept = instance.visits.len();
        for visit in instance.visits[first..].iter().rev() {
            let (state, visit) = (&graph[visit.state], visit.id);
            if !state.is_quiet {
                break;
            }
            outbox.push_with(move || Output::Exit { id, time, state: state.name.clone(), visit });
            kept -= 1;
        }
        instance.visits.truncate(kept);
    }

    /// Enters the states of `way` from its end for as long as they are quiet, and gives the rest.
    #[inline(always)]
    pub(super) fn enter_quiet_states<'w>(&mut self, way: &'w States, args: Option<&Slot>) -> &'w [StateIx] {
        let (graph, id, time, now) = (self.graph, self.id, self.seconds, self.now);
        let Machine { instances, outbox, phase, .. } = &mut **self.machine;
        let (instance, mut way) = (&mut instances[self.index as usize], way.as_slice());
        while let [rest @ .., next] = way
            && let state = &graph[*next]
            && state.is_quiet
            && !state.is_final
        {
            let visit = instance.add_visit(*next, state.builtin_tags, now, *phase, args);
            outbox.push_with(move || Output::Enter { id, time, state: state.name.clone(), visit });
            way = rest;
        }
        way
    }
}
