//! Rules without an event.

use smallvec::SmallVec;
use stategraph_graph::{Action, StateIx};

use super::Run;
use super::effects::resolve_conflicts;
use crate::Cause;
use crate::choose::{Argument, Choices, Chooser, Chosen, Decision, decide, tags_allow};
use crate::instance::{Extras, Instance, Trigger};
use crate::plan::{Plan, PlanKind, Route};
use crate::scratch::GuardResult;
use crate::scratch::StepKind;

impl<'g> Run<'g> {
    /// Lets the watches act, if anything has happened since they were last tried; says whether any did.
    ///
    /// `known` is what a batch has just found for this instance. Any `when` that it lacks is false.
    #[inline]
    pub fn try_watches(&mut self, known: Option<&[GuardResult]>) -> bool {
        let graph = self.graph;
        std::mem::take(&mut self.watches_due)
            && self.instance().visits.iter().any(|visit| !graph[visit.state].watches.is_empty())
            && self.choose_watches(known)
    }

    fn choose_watches(&mut self, known: Option<&[GuardResult]>) -> bool {
        let graph = self.graph;
        self.unlatch_false_watches(known);
        let mut choices = Choices::new();
        for place in (0..self.instance().visits.len()).rev() {
            let visit = &self.instance().visits[place];
            let state = visit.state;
            if visit.is_active()
                && !choices.last().is_some_and(|taker| graph.contains(state, taker.context.state))
            {
                choices.extend(self.first_firing(state, known));
            }
        }
        resolve_conflicts(&mut choices);
        let Some(first) = choices.first() else { return false };
        self.begin_step(|| StepKind::Watch((first.context.state, first.index)));
        for chosen in &choices {
            let (watch, tick) = ((chosen.context.state, chosen.index), self.machine.play.ticks);
            self.note_step(|| StepKind::Watch(watch));
            match &chosen.decision.plan {
                None => self.instance_mut().visit_data_mut(watch.0).latched.push(watch.1),
                Some(plan) if plan.target == watch.0 => {
                    let restarted = &mut self.instance_mut().extras_mut().restarted;
                    restarted.retain(|&(_, earlier)| earlier == tick);
                    restarted.push((watch, tick));
                }
                Some(_) => {}
            }
        }
        self.act(&choices, Cause::Watch, None);
        true
    }

    fn first_firing(&mut self, state: StateIx, known: Option<&[GuardResult]>) -> Option<Chosen<'g>> {
        let (graph, tick) = (self.graph, self.machine.play.ticks);
        let mut shielded: SmallVec<[StateIx; 4]> = SmallVec::new();
        for (index, rule) in (0..).zip(&graph[state].watches) {
            let (action, watch) = (&rule.action, (state, index));
            if self.extras_say(|extras| extras.silenced_watches.contains(&watch)) {
                continue;
            }
            let chosen = |decision| Some(Chosen { action, context: state.into(), decision, index });
            let Some(route) = Route::of(action, state, state) else {
                if !self.instance().visit_data(state).is_some_and(|own| own.latched.contains(&index))
                    && self.holds(action, watch, known)
                    && let Ok(decision) = decide(self, action, state.into(), None)
                {
                    return chosen(decision);
                }
                continue;
            };
            if !self.holds(action, watch, known) {
                continue;
            }
            let disturbs = |instance: &Instance, plan: &Plan| {
                shielded
                    .iter()
                    .filter_map(|&target| instance.visit(target))
                    .any(|visit| plan.disturbs(graph, visit))
            };
            if action.picks_best {
                match decide(self, action, state.into(), None) {
                    Ok(Decision { plan: None, .. }) => shielded.extend(
                        action.pick.iter().map(|it| it.0).filter(|&it| self.instance().is_active(it)),
                    ),
                    Ok(decision) if decision.plan.iter().all(|plan| !disturbs(self.instance(), plan)) => {
                        return chosen(decision);
                    }
                    _ => {}
                }
                continue;
            }
            let instance = self.instance();
            let plan = Plan::new(graph, instance, route);
            let is_there = !matches!(plan.kind, PlanKind::Pop(_)) && instance.visit(plan.target).is_some();
            let may_restart =
                plan.target == state && !self.extras_say(|extras| extras.restarted.contains(&(watch, tick)));
            if (!is_there || may_restart)
                && !disturbs(instance, &plan)
                && let Ok(decision) = decide(self, action, state.into(), None)
            {
                return chosen(decision);
            }
            shielded.extend(is_there.then_some(plan.target));
        }
        None
    }

    fn holds(&mut self, action: &Action, watch: Trigger, known: Option<&[GuardResult]>) -> bool {
        if tags_allow(self, action).is_err() {
            return false;
        }
        let Some(when) = action.when else { return true };
        let found = known
            .map(|known| known.binary_search_by_key(&watch, |verdict| verdict.watch).map(|at| known[at]));
        match found {
            Some(Err(_)) => false,
            Some(Ok(verdict)) if verdict.is_certain => true,
            _ => self.test(when, watch.0, Argument::Payload(None)),
        }
    }

    pub fn extras_say(&self, question: impl FnOnce(&Extras) -> bool) -> bool {
        self.instance().extras.as_deref().is_some_and(question)
    }

    /// Apart from the choosing, which stops at the first watch that fires and would miss a guard that
    /// is false only for one step.
    fn unlatch_false_watches(&mut self, known: Option<&[GuardResult]>) {
        for owner in (0..self.instance().all_visit_data().len()).rev() {
            for place in (0..self.instance().all_visit_data()[owner].latched.len()).rev() {
                let own = &self.instance().all_visit_data()[owner];
                let watch @ (state, index) = (own.state, own.latched[place]);
                let action = &self.graph[state].watches[index as usize].action;
                if self.instance().is_active(state) && !self.holds(action, watch, known) {
                    self.unlatch(watch);
                }
            }
        }
    }

    pub(super) fn unlatch(&mut self, (state, index): Trigger) {
        if let Some(own) = self.instance_mut().existing_visit_data(state) {
            own.latched.retain(|other| *other != index);
        }
    }
}
