//! Offering an event to the rules and the tasks.

use super::Run;
use super::effects::resolve_conflicts;
use crate::choose::{Choice, Choices, Delivery, PassedOver, choose, foresee};
use crate::scratch::StepKind;
use crate::{Cause, Event, Fate, Outcome, Output, Unhandled};

impl Run<'_> {
    /// One step: the event is taken or kept, or it is said why not.
    pub fn deliver(&mut self, event: &Event, delivery: Delivery) -> Outcome {
        if let Delivery::To(state) = delivery
            && !self.instance().is_active(state)
        {
            let waiting = &mut self.instance_mut().visit_data_mut(state).waiting;
            waiting.retain(|older| older.name != event.name);
            waiting.push(event.clone());
            self.machine.explain_fate(self.index, &event.name, Fate::Suspended);
            return Outcome::Held;
        }
        self.begin_step(|| StepKind::Event(event.name.clone()));
        let mut passed = PassedOver::default();
        match self.offer(event, delivery, &mut passed) {
            Ok(()) => Outcome::Taken,
            Err(Choice { deferred_by: Some(state), .. }) => self.defer(event, delivery, state),
            Err(_) => self.pass_by(event, passed),
        }
    }

    fn pass_by(&mut self, event: &Event, passed: PassedOver) -> Outcome {
        let (id, time) = (self.id, self.seconds);
        if self.machine.explains(id) {
            let unhandled = Unhandled { id, time, event: event.name.clone(), skipped: passed.skipped };
            self.machine.outbox.explain(Output::Unhandled(Box::new(unhandled)));
        }
        let Some((refusal, movement)) = passed.refused else { return Outcome::Ignored };
        let (target, event) =
            (movement.and_then(|movement| self.target_name(movement)), Some(event.name.clone()));
        self.machine.outbox.push(Output::Refused { id, time, refusal: refusal.clone(), target, event });
        Outcome::Refused(refusal)
    }

    /// What would come of an event. Whatever the guards draw is put back.
    pub fn ask(&mut self, event: &Event, delivery: Delivery) -> Outcome {
        let streams = (self.machine.play.random, self.instance().random);
        let outcome = foresee(self, event, delivery);
        (self.machine.play.random, self.instance_mut().random) = streams;
        outcome
    }

    #[inline]
    pub(super) fn deliver_queued(&mut self) -> bool {
        let Some((event, delivery, depth)) = self.machine.scratch.queues.events.pop_front() else {
            return false;
        };
        self.chain.depth = depth;
        match delivery {
            Delivery::Command => self.deliver_command(&event),
            _ => self.deliver(&event, delivery),
        };
        true
    }

    /// `Err` if nothing takes it.
    #[inline(always)]
    pub(super) fn offer(
        &mut self,
        event: &Event,
        delivery: Delivery,
        passed: &mut PassedOver,
    ) -> Result<(), Choice> {
        let mut choices = Choices::new();
        let choice = choose(self, event, delivery, &mut choices, passed);
        let wakes_task = choice.reaches_tasks
            && self.instance().extras.is_some()
            && self.wake_tasks(event, delivery.addressee());
        resolve_conflicts(&mut choices);
        let cause = if delivery == Delivery::Command { Cause::Command } else { Cause::Event };
        self.act(&choices, cause, Some(event));
        if wakes_task || !choices.is_empty() { Ok(()) } else { Err(choice) }
    }
}
