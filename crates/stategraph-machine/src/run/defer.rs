//! Events that states keep for later.

use stategraph_graph::StateIx;

use super::Run;
use crate::choose::Delivery;
use crate::instance::Extras;
use crate::{Event, Fate, FaultKind, Outcome};

impl Run<'_> {
    #[cold]
    pub(super) fn defer(&mut self, event: &Event, delivery: Delivery, by: StateIx) -> Outcome {
        let extras = self.instance_mut().extras_mut();
        if extras.has_room_to_defer() {
            extras.deferred.push((event.clone(), delivery.addressee()));
            self.newly_deferred += 1;
            self.machine.explain_fate(self.index, &event.name, Fate::Deferred);
            return Outcome::Held;
        }
        let cause = format!(
            "`{}` is dropped: {} deferred events are waiting already",
            event.name,
            Extras::MAX_DEFERRED
        );
        self.blame(FaultKind::Deferred, by, &self.graph[by].span, &cause);
        Outcome::Ignored
    }

    /// Delivers the oldest event that no state defers any longer, and says whether there was one.
    #[inline]
    pub(super) fn deliver_deferred(&mut self) -> bool {
        let Some(place) = self.first_released() else { return false };
        let deferred = &mut self.instance_mut().extras_mut().deferred;
        let (from_the_end, (event, addressee)) = (deferred.len() - place, deferred.remove(place));
        if from_the_end <= self.newly_deferred {
            self.newly_deferred -= 1;
        } else {
            // It came before this run began, so it is input and no part of a cycle.
            self.steps = 0;
        }
        self.deliver(&event, addressee.map_or(Delivery::Plain, Delivery::To));
        true
    }

    /// For a cycle, which they would go on with.
    pub(super) fn drop_released(&mut self) {
        while let Some(place) = self.first_released() {
            self.instance_mut().extras_mut().deferred.remove(place);
        }
    }

    #[inline]
    fn first_released(&self) -> Option<usize> {
        let (graph, instance) = (self.graph, self.instance());
        instance.extras.as_ref()?.deferred.iter().position(|(event, addressee)| {
            let sees_it = |state| addressee.is_none_or(|addressee| graph.contains(state, addressee));
            // Let go, a reply to a suspended visit would displace any older one of its name.
            addressee.is_none_or(|addressee| instance.is_active(addressee))
                && !instance
                    .active()
                    .any(|visit| sees_it(visit.state) && instance.defers(graph, visit.state, &event.name))
        })
    }
}
