//! Deferring events, and delivering them later.

use stategraph_graph::StateIx;

use super::Run;
use crate::choose::Delivery;
use crate::instance::DeferredEvents;
use crate::{Event, Fate, FaultKind, Outcome};

impl Run<'_> {
    #[cold]
    pub(super) fn defer(&mut self, event: &Event, delivery: Delivery, by: StateIx) -> Outcome {
        let deferred = &mut self.instance_mut().extras_mut().deferred;
        if !deferred.is_full() {
            self.first_deferred = deferred.push(event.clone(), delivery.addressee()).min(self.first_deferred);
            self.machine.explain_fate(self.index, &event.name, Fate::Deferred);
            return Outcome::Held;
        }
        let cause = format!(
            "`{}` is dropped: {} deferred events are waiting already",
            event.name,
            DeferredEvents::MAX
        );
        self.blame(FaultKind::Deferred, by, &self.graph[by].span, &cause);
        Outcome::Ignored
    }

    /// Delivers the oldest event that no state defers any longer, and says whether there was one.
    #[inline]
    pub(super) fn deliver_deferred(&mut self) -> bool {
        let graph = self.graph;
        let Some((serial, event, addressee)) = self.instance_mut().take_released(graph) else { return false };
        if serial < self.first_deferred {
            // It came before this run began, so it is input and no part of a cycle.
            self.chain.depth = 0;
        }
        self.deliver(&event, addressee.map_or(Delivery::Plain, Delivery::To));
        true
    }

    /// Wakes a task that waits for an event which is being kept for later, and says whether there was one.
    #[inline]
    pub(super) fn give_deferred_to_task(&mut self) -> bool {
        let graph = self.graph;
        let Some((serial, event, addressee)) = self.instance_mut().take_awaited(graph) else { return false };
        if serial < self.first_deferred {
            self.chain.depth = 0;
        }
        self.wake_tasks(&event, addressee)
    }

    /// For a cycle, which they would go on with.
    pub(super) fn drop_released(&mut self) {
        let graph = self.graph;
        while self.instance_mut().take_released(graph).is_some() {}
    }
}
