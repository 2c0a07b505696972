//! What events, watches and timers share once they are chosen: effects, and acting together.

use smallvec::SmallVec;
use stategraph_graph::{Action, Name, Span, StateIx, Value};

use super::Run;
use super::moves::OngoingMove;
use crate::choose::{Choices, Chosen, Context, Decision, Delivery};
use crate::plan::Plan;
use crate::{Cause, Event, Fault, FaultKind, Slot};

/// Puts choices that were made from the last state to the first in file order, and drops each whose
/// move would exit what an earlier one's does.
#[inline(always)]
pub(super) fn resolve_conflicts(choices: &mut Choices<'_>) {
    if choices.len() > 1 {
        keep_the_earliest(choices);
    }
}

fn keep_the_earliest(choices: &mut Choices<'_>) {
    choices.reverse();
    let mut kept: SmallVec<[Plan; 4]> = SmallVec::new();
    choices.retain(|chosen| {
        let Some(plan) = &chosen.decision.plan else { return true };
        let is_clear = !kept.iter().any(|earlier| earlier.conflicts_with(plan));
        kept.extend(is_clear.then(|| plan.clone()));
        is_clear
    });
}

impl<'g> Run<'g> {
    /// A fresh copy of `args`, which handlers may change, or else the payload.
    #[inline]
    fn args_of(&mut self, action: &Action, payload: Option<&Slot>) -> Option<Slot> {
        match &action.args {
            Some(args) => self.scripts.store(self.machine, args),
            None => payload.cloned(),
        }
    }

    /// All effects, then all exits, then all entries.
    #[inline(always)]
    pub(super) fn act(&mut self, choices: &[Chosen<'g>], cause: Cause, event: Option<&Event>) {
        if let [only] = choices {
            let args = self.take_effect(only, cause, event);
            if let Some(plan) = &only.decision.plan {
                self.travel(&mut [OngoingMove { plan, args, from: None }]);
            }
        } else if !choices.is_empty() {
            self.act_together(choices, cause, event);
        }
    }

    #[inline(never)]
    fn act_together(&mut self, choices: &[Chosen<'g>], cause: Cause, event: Option<&Event>) {
        let mut journeys: SmallVec<[OngoingMove<'_>; 4]> = SmallVec::new();
        for chosen in choices {
            let args = self.take_effect(chosen, cause, event);
            journeys.extend(chosen.decision.plan.as_ref().map(|plan| OngoingMove { plan, args, from: None }));
        }
        // A rule can move another region than its own.
        journeys.sort_by_key(|journey| journey.plan.scope.start);
        self.travel(&mut journeys);
    }

    /// Does all but the move, and gives the move's args.
    #[inline(always)]
    fn take_effect(&mut self, chosen: &Chosen<'g>, cause: Cause, event: Option<&Event>) -> Option<Slot> {
        let Chosen { action, context, decision: Decision { plan, computed }, .. } = chosen;
        self.explain(cause, context.state, event.map(|event| &event.name), || Some(action.span.location()));
        let needs_args =
            plan.is_some() || action.send.is_some() || action.command.is_some() || !action.call.is_empty();
        let payload = if action.pass.is_some() {
            computed.as_ref()
        } else {
            event.and_then(|event| event.payload.as_ref())
        };
        let args = if needs_args { self.args_of(action, payload) } else { None };
        if action.has_effects() {
            self.apply_effects(action, *context, event.map(|event| &event.name), payload, args.as_ref());
        }
        args
    }

    fn apply_effects(
        &mut self,
        action: &Action,
        context: Context,
        event: Option<&Name>,
        payload: Option<&Slot>,
        args: Option<&Slot>,
    ) {
        let (graph, state) = (self.graph, context.state);
        for tag in &action.untag {
            self.instance_mut().set_tag(graph, state, tag, false);
        }
        for tag in &action.tag {
            self.instance_mut().set_tag(graph, state, tag, true);
        }
        self.call_all(&action.call, context, args, [event, None]);
        if let Some(output) = &action.emit {
            self.emit_for(action, state, output, payload);
        }
        for (name, delivery) in [(&action.send, Delivery::Plain), (&action.command, Delivery::Command)] {
            if let Some(name) = name {
                self.queue(Event { name: name.clone(), payload: args.cloned() }, delivery);
            }
        }
    }

    fn emit_for(&mut self, action: &Action, state: StateIx, name: &Name, payload: Option<&Slot>) {
        let data = match (&action.args, payload) {
            (Some(args), _) => Ok(args.clone()),
            (None, Some(payload)) => self.scripts.read(payload),
            (None, None) => Ok(Value::Nil),
        };
        match data {
            Ok(data) => self.machine.emit(self.index, state, name.clone(), data),
            Err(cause) => {
                self.blame(FaultKind::Script, state, &action.span, &format!("cannot emit `{name}`: {cause}"))
            }
        }
    }

    /// Reports a fault at a place in the graph.
    pub(super) fn blame(&mut self, kind: FaultKind, state: StateIx, span: &Span, cause: &str) {
        self.machine.report_for(
            self.index,
            state,
            Fault::new(kind, span.source().path(), span.line(), cause),
        );
    }
}
