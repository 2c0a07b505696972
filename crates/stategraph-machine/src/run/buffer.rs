//! Commands, and the buffer that holds those that nothing takes.

use stategraph_graph::Graph;
use stategraph_graph::time::Flicks;

use super::Run;
use crate::choose::{Delivery, PassedOver};
use crate::instance::Extras;
use crate::scratch::StepKind;
use crate::{Event, Fate, Outcome};

impl Extras {
    /// Fits the held commands to an edited buffer. Of those that now share a slot, the latest stays.
    pub(crate) fn sort_held(&mut self, graph: &Graph) {
        let slot = |event: &Event| graph.buffer.slot_of(&event.name).map(|(place, _)| place);
        self.held.retain(|(event, _)| slot(event).is_some());
        self.held.sort_by_key(|(event, since)| (slot(event), std::cmp::Reverse(*since)));
        self.held.dedup_by_key(|(event, _)| slot(event));
    }
}

impl Run<'_> {
    /// A command from the host, to rest.
    pub fn command(&mut self, event: Event) -> Outcome {
        let outcome = self.deliver_command(&event);
        self.waiting_command = (outcome == Outcome::Held).then_some(event.name);
        self.settle();
        if outcome == Outcome::Held && self.waiting_command.is_none() { Outcome::Taken } else { outcome }
    }

    /// One step: it is taken or held, or it is said why not.
    pub(super) fn deliver_command(&mut self, event: &Event) -> Outcome {
        let buffer = &self.graph.buffer;
        let slot_of = |event: &Event| buffer.slot_of(&event.name);
        let slot = slot_of(event);
        self.drop_held(Fate::Displaced, |older, _| slot_of(older) == slot);
        let outcome = self.deliver(event, Delivery::Command);
        if outcome == Outcome::Taken || slot.is_none_or(|(_, time)| time == 0) {
            return outcome;
        }
        self.machine.explain_fate(self.index, &event.name, Fate::Held);
        let (now, held) = (self.now.time, &mut self.instance_mut().extras_mut().held);
        held.insert(held.partition_point(|(other, _)| slot_of(other) < slot), (event.clone(), now));
        self.offer_due = false;
        Outcome::Held
    }

    #[inline]
    fn drop_held(&mut self, fate: Fate, is_due: impl Fn(&Event, Flicks) -> bool) {
        while let Some(extras) = &mut self.instance_mut().extras
            && let Some(place) = extras.held.iter().position(|(event, since)| is_due(event, *since))
        {
            let (event, _) = extras.held.remove(place);
            self.machine.explain_fate(self.index, &event.name, fate);
        }
    }

    /// Offers the held commands again, which is a step only if something takes one.
    #[inline]
    pub(super) fn offer_held(&mut self) -> bool {
        std::mem::take(&mut self.offer_due)
            && self.extras_say(|extras| !extras.held.is_empty())
            && self.offer_each_held()
    }

    #[inline(never)]
    fn offer_each_held(&mut self) -> bool {
        let (buffer, now) = (&self.graph.buffer, self.now.time);
        self.drop_held(Fate::Expired, |event, since| {
            buffer.slot_of(&event.name).is_none_or(|(_, time)| now.saturating_sub(since) > time)
        });
        for place in 0..self.instance_mut().extras_mut().held.len() {
            let (event, since) = self.instance_mut().extras_mut().held.remove(place);
            if self.offer(&event, Delivery::Command, &mut PassedOver::default()).is_ok() {
                self.waiting_command.take_if(|name| *name == event.name);
                self.begin_step(|| StepKind::Event(event.name));
                return true;
            }
            self.instance_mut().extras_mut().held.insert(place, (event, since));
        }
        false
    }
}
