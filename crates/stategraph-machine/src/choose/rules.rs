//! Who takes an event.

use smallvec::SmallVec;
use stategraph_graph::{Action, AsName, Move, Name, StateIx};

use super::{Argument, Chooser, Context, Decision, decide, refusal};
use crate::instance::reaches;
use crate::output::public_name;
use crate::plan::{Plan, Route};
use crate::{Event, Obstacle, Outcome, Reason, Refusal, Skipped, Slot};

/// How an event arrives.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Delivery {
    Plain,
    Command,
    /// Addressed to this state's visit.
    To(StateIx),
}

impl Delivery {
    pub fn addressee(self) -> Option<StateIx> {
        if let Self::To(state) = self { Some(state) } else { None }
    }
}

/// A rule or timer that is going to act.
pub(crate) struct Chosen<'g> {
    pub action: &'g Action,
    pub context: Context,
    pub decision: Decision,
    /// Its place among its state's rules, watches or timers.
    pub index: u32,
}

pub(crate) type Choices<'g> = SmallVec<[Chosen<'g>; 2]>;

/// What the active states make of an event, besides the rules that take it.
#[derive(Clone, Copy)]
pub(crate) struct Choice {
    /// Whether waiting tasks may see it.
    pub reaches_tasks: bool,
    /// The outermost state that defers it.
    pub deferred_by: Option<StateIx>,
}

/// Why the rules for an event passed it by.
#[derive(Default)]
pub(crate) struct PassedOver {
    pub refused: Option<(Refusal, Option<Move>)>,
    /// Filled only for observers.
    pub skipped: Vec<Skipped>,
}

/// Adds to `choices` each region's rule for the event, from the last state to the first.
#[inline(always)]
pub(crate) fn choose<'g>(
    chooser: &mut impl Chooser<'g>,
    event: &Event,
    delivery: Delivery,
    choices: &mut Choices<'g>,
    passed: &mut PassedOver,
) -> Choice {
    let (graph, addressee) = (chooser.graph(), delivery.addressee());
    let busy = if delivery == Delivery::Command { chooser.instance().busy_state() } else { None };
    let (mut last_taker, mut deferred_by) = (None, None);
    // Backwards, every state comes after its descendants.
    for place in (0..chooser.instance().visits.len()).rev() {
        let visit = &chooser.instance().visits[place];
        let state = visit.state;
        if !graph[state].hears_events
            || !visit.is_active()
            || last_taker.is_some_and(|taker| graph.contains(state, taker))
            || !reaches(graph, &event.name, addressee, state)
        {
            continue;
        }
        let context = Context { state, origin: addressee.map_or(state, |addressee| addressee.max(state)) };
        if let Some(chosen) = first_enabled(chooser, context, event, busy, passed) {
            choices.push(chosen);
            last_taker = Some(state);
        } else if delivery != Delivery::Command
            && graph[state].can_defer()
            && chooser.instance().defer_patterns(graph, state).any(|it| it.matches(&event.name))
        {
            (last_taker, deferred_by) = (Some(state), Some(state));
        }
    }
    Choice { reaches_tasks: busy.is_none(), deferred_by }
}

/// What would come of an event or a command from the host.
pub(crate) fn foresee<'g>(chooser: &mut impl Chooser<'g>, event: &Event, delivery: Delivery) -> Outcome {
    let (mut choices, mut passed) = (Choices::new(), PassedOver::default());
    let choice = choose(chooser, event, delivery, &mut choices, &mut passed);
    let (graph, instance) = (chooser.graph(), chooser.instance());
    let wakes_task = || instance.tasks_awaiting(graph, &event.name, None).next().is_some();
    let is_buffered = || graph.buffer.slot_of(&event.name).is_some_and(|(_, time)| time > 0);
    match choice.deferred_by {
        _ if instance.visits.is_empty() => Outcome::Ignored,
        _ if !choices.is_empty() || (choice.reaches_tasks && wakes_task()) => Outcome::Taken,
        Some(_) if instance.extras.as_deref().is_none_or(|extras| !extras.deferred.is_full()) => {
            Outcome::Held
        }
        Some(_) => Outcome::Ignored,
        None if delivery == Delivery::Command && is_buffered() => Outcome::Held,
        None => passed.refused.map_or(Outcome::Ignored, |(refusal, _)| Outcome::Refused(refusal)),
    }
}

#[inline(always)]
fn first_enabled<'g>(
    chooser: &mut impl Chooser<'g>,
    context: Context,
    event: &Event,
    busy: Option<StateIx>,
    passed: &mut PassedOver,
) -> Option<Chosen<'g>> {
    let (graph, payload) = (chooser.graph(), event.payload.as_ref());
    for (index, rule) in graph[context.state].rules.iter().enumerate() {
        if !rule.on.iter().any(|pattern| pattern.matches(&event.name)) {
            continue;
        }
        let action = &rule.action;
        let chosen = |decision| Some(Chosen { action, context, decision, index: index as u32 });
        let busy = busy.filter(|_| !action.while_busy);
        if busy.is_none() && action.is_unconditional() && chooser.takes_short_cuts() {
            // The usual case, kept free of what it takes to say why not.
            let Some(route) = Route::of(action, context.state, context.origin) else {
                return chosen(Decision::default());
            };
            let plan = Plan::new(graph, chooser.instance(), route);
            if plan.is_plainly_allowed(graph, chooser.instance()) {
                return chosen(Decision { plan: Some(plan), computed: None });
            }
        }
        if let Some(decision) = try_rule(chooser, action, context, payload, busy, passed) {
            return chosen(decision);
        }
    }
    None
}

/// How the rule acts, if it may. If not, notes why.
#[inline(never)]
fn try_rule<'g>(
    chooser: &mut impl Chooser<'g>,
    action: &Action,
    context: Context,
    payload: Option<&Slot>,
    busy: Option<StateIx>,
    passed: &mut PassedOver,
) -> Option<Decision> {
    let verdict = match busy {
        Some(state) => Err(Obstacle::Refused(refusal(chooser.graph(), Reason::Busy, state))),
        None => guard_allows(chooser, action, context.state, payload)
            .and_then(|()| decide(chooser, action, context, payload)),
    };
    let obstacle = match verdict {
        Ok(decision) => return Some(decision),
        Err(obstacle) => obstacle,
    };
    if let Obstacle::Refused(refusal) = &obstacle {
        passed.refused.get_or_insert_with(|| (refusal.clone(), action.movement));
    }
    if chooser.is_explained() {
        let state = public_name(chooser.graph(), context.state);
        passed.skipped.push(Skipped { state, location: action.span.location(), obstacle });
    }
    None
}

/// The part of the guard that needs no script.
#[inline]
pub(crate) fn tags_allow<'g>(chooser: &impl Chooser<'g>, action: &Action) -> Result<(), Obstacle> {
    let has = |tag: &&Name| chooser.instance().has_tag(chooser.graph(), tag.as_name());
    if let Some(tag) = action.with.iter().find(|tag| !has(tag)) {
        return Err(Obstacle::MissingTag(tag.clone()));
    }
    if !action.with_any.is_empty() && !action.with_any.iter().any(|tag| has(&tag)) {
        return Err(Obstacle::MissingTags(action.with_any.clone()));
    }
    action.without.iter().find(has).map_or(Ok(()), |tag| Err(Obstacle::PresentTag(tag.clone())))
}

#[inline]
pub(crate) fn guard_allows<'g>(
    chooser: &mut impl Chooser<'g>,
    action: &Action,
    state: StateIx,
    payload: Option<&Slot>,
) -> Result<(), Obstacle> {
    if !(action.with.is_empty() && action.without.is_empty() && action.with_any.is_empty()) {
        tags_allow(chooser, action)?;
    }
    match action.when {
        Some(when) if !chooser.test(when, state, Argument::Payload(payload)) => {
            Err(Obstacle::Guard(chooser.graph()[when].text.clone()))
        }
        _ => Ok(()),
    }
}
