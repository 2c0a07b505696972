//! Who takes an event, and the command buffer.

use stategraph_graph::{Action, Move, StateIx};

use super::cycle::StepKind;
use super::rules::{Choices, Chosen, resolve_conflicts};
use super::{Context, Run};
use crate::plan::{Plan, Route};
use crate::view::public_name;
use crate::{Cause, Event, Obstacle, Outcome, Output, Reason, Refusal, Skipped, Slot, Unhandled};

/// How an event arrives.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Delivery {
    Plain,
    Command,
    /// Addressed to this state's visit.
    To(StateIx),
}

/// Why the rules for an event passed it by.
#[derive(Default)]
struct Passed {
    refused: Option<(Refusal, Option<Move>)>,
    /// Filled only for observers.
    skipped: Vec<Skipped>,
}

impl<'g> Run<'g> {
    /// One step: the event is taken, or it is said why not.
    pub fn deliver(&mut self, event: &Event, delivery: Delivery) -> Outcome {
        if let Delivery::To(state) = delivery
            && !self.instance().is_active(state)
        {
            let waiting = &mut self.instance_mut().belongings_mut(state).waiting;
            waiting.retain(|older| older.name != event.name);
            waiting.push(event.clone());
            return Outcome::Held;
        }
        self.begin_step(|| StepKind::Event(event.name.clone()));
        let mut passed = Passed::default();
        if self.offer(event, delivery, &mut passed) {
            return Outcome::Taken;
        }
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

    /// A command from the host, to rest.
    pub fn command(&mut self, event: Event) -> Outcome {
        self.take_held();
        let outcome = self.deliver(&event, Delivery::Command);
        let is_held = outcome != Outcome::Taken && self.graph.buffer > 0;
        if is_held {
            let now = self.now.time;
            self.instance_mut().extras_mut().held = Some((event, now));
            self.offer_due = false;
        }
        self.settle();
        match (is_held, self.took_held) {
            (false, _) => outcome,
            (true, true) => Outcome::Taken,
            (true, false) => Outcome::Held,
        }
    }

    #[inline]
    fn take_held(&mut self) -> Option<(Event, i64)> {
        self.instance_mut().extras.as_mut()?.held.take()
    }

    #[inline]
    pub(super) fn deliver_queued(&mut self) -> bool {
        let Some((event, addressee)) = self.machine.scratch.queues.events.pop_front() else { return false };
        self.deliver(&event, addressee.map_or(Delivery::Plain, Delivery::To));
        true
    }

    /// Offers the held command again, which is a step only if something takes it.
    #[inline]
    pub(super) fn offer_held(&mut self) -> bool {
        if !std::mem::take(&mut self.offer_due) {
            return false;
        }
        let Some((event, since)) = self.take_held() else { return false };
        if self.now.time.saturating_sub(since) > self.graph.buffer {
            return false;
        }
        if !self.offer(&event, Delivery::Command, &mut Passed::default()) {
            self.instance_mut().extras_mut().held = Some((event, since));
            return false;
        }
        self.begin_step(|| StepKind::Event(event.name));
        self.took_held = true;
        true
    }

    #[inline(always)]
    fn offer(&mut self, event: &Event, delivery: Delivery, passed: &mut Passed) -> bool {
        let graph = self.graph;
        let busy = if delivery == Delivery::Command { self.instance().busy_state() } else { None };
        let addressee = if let Delivery::To(state) = delivery { Some(state) } else { None };
        let mut choices = Choices::new();
        // Backwards, every state comes after its descendants.
        for place in (0..self.instance().visits.len()).rev() {
            let visit = &self.instance().visits[place];
            let state = visit.state;
            if graph[state].rules.is_empty()
                || !visit.is_active()
                || choices.last().is_some_and(|taker| graph.contains(state, taker.context.state))
                || addressee.is_some_and(|addressee| !graph.contains(state, addressee))
            {
                continue;
            }
            let context = Context { state, origin: addressee.unwrap_or(state) };
            if let Some(chosen) = self.first_enabled(context, event, busy, passed) {
                choices.push(chosen);
            }
        }
        let wakes_task =
            busy.is_none() && self.instance().extras.is_some() && self.wake_tasks(event, addressee);
        resolve_conflicts(&mut choices);
        let cause = if delivery == Delivery::Command { Cause::Command } else { Cause::Event };
        self.act(&choices, cause, Some(event));
        wakes_task || !choices.is_empty()
    }

    #[inline(always)]
    fn first_enabled(
        &mut self,
        context: Context,
        event: &Event,
        busy: Option<StateIx>,
        passed: &mut Passed,
    ) -> Option<Chosen<'g>> {
        let (graph, payload) = (self.graph, event.payload.as_ref());
        for (index, rule) in graph[context.state].rules.iter().enumerate() {
            if !rule.on.iter().any(|pattern| pattern.matches(&event.name)) {
                continue;
            }
            let action = &rule.action;
            let chosen = |plan| Some(Chosen { action, context, plan, index: index as u32 });
            let busy = busy.filter(|_| !action.while_busy);
            if busy.is_none() && self.is_plain_rule(action) {
                // The usual case, kept free of what it takes to say why not.
                let Some(route) = Route::of(action, context.state, context.origin) else {
                    return chosen(None);
                };
                let plan = Plan::new(graph, self.instance(), route);
                if self.is_plainly_allowed(&plan) {
                    return chosen(Some(plan));
                }
            }
            if let Some(plan) = self.try_rule(action, context, payload, busy, passed) {
                return chosen(plan);
            }
        }
        None
    }

    /// The rule's plan, if it may act. If not, notes why.
    #[inline(never)]
    fn try_rule(
        &mut self,
        action: &Action,
        context: Context,
        payload: Option<&Slot>,
        busy: Option<StateIx>,
        passed: &mut Passed,
    ) -> Option<Option<Plan>> {
        let verdict = match busy {
            Some(state) => Err(Obstacle::Refused(self.refusal(Reason::Busy, state))),
            None => self
                .guard_allows(action, context.state, payload)
                .and_then(|()| self.plan_for(action, context, payload).map_err(Obstacle::Refused)),
        };
        let obstacle = match verdict {
            Ok(plan) => return Some(plan),
            Err(obstacle) => obstacle,
        };
        if let Obstacle::Refused(refusal) = &obstacle {
            passed.refused.get_or_insert_with(|| (refusal.clone(), action.movement));
        }
        if self.machine.explains(self.id) {
            let state = public_name(self.graph, context.state);
            passed.skipped.push(Skipped { state, location: action.span.location(), obstacle });
        }
        None
    }
}
