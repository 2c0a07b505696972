//! Finds the legal set of states in a new version that keeps the most of an instance's visits.

use rustc_hash::{FxHashMap, FxHashSet};
use stategraph_graph::{Graph, Shape, StateIx};

use super::Mapping;
use crate::instance::{Instance, States, Visit};
use crate::plan::complete;

#[derive(Debug, Default)]
pub(super) struct Repair {
    /// Old states, in the order of their exits.
    pub leaving: States,
    /// The first active leaf among them.
    pub left_leaf: Option<StateIx>,
    /// New states, in the order of their entries.
    pub entering: States,
    /// The new state that `exit` is told the instance goes to.
    pub destination: Option<StateIx>,
    /// For old pushed states whose place has changed: the new state that now counts as pushed.
    pub pushed: FxHashMap<StateIx, StateIx>,
}

/// Visits that can be active together below one state of the new version.
struct Selection<'g> {
    graph: &'g Graph,
    top: StateIx,
    /// The one child that each compound state on the way to a kept visit has.
    children: FxHashMap<StateIx, StateIx>,
    /// New state to old.
    kept: FxHashMap<StateIx, StateIx>,
}

impl<'g> Selection<'g> {
    /// Keeps the visits that fit together. Leaves have first choice, since they are what is being played.
    fn new(graph: &'g Graph, top: StateIx, candidates: &[(StateIx, StateIx)]) -> Self {
        let mut selection = Self { graph, top, children: FxHashMap::default(), kept: FxHashMap::default() };
        for &(old, heir) in candidates {
            let steps = || {
                let path = graph.lineage(heir).take_while(|&state| state != selection.top);
                let steps = path.filter_map(|child| Some((graph[child].parent?, child)));
                steps.filter(|(parent, _)| graph[*parent].shape == Shape::Compound)
            };
            let fits = steps()
                .all(|(parent, child)| selection.children.get(&parent).is_none_or(|&other| other == child));
            if fits && graph.contains(top, heir) && !selection.kept.contains_key(&heir) {
                let steps: Vec<_> = steps().collect();
                selection.children.extend(steps);
                selection.kept.insert(heir, old);
            }
        }
        selection
    }

    /// What is kept, with all that has to be active beside it, in file order.
    fn completed(&self) -> States {
        let (mut kept, mut all): (States, _) = (self.kept.keys().copied().collect(), States::new());
        kept.sort_unstable();
        complete(self.graph, self.top, &kept, None, &mut all);
        all
    }
}

impl Repair {
    pub fn plan(instance: &Instance, old: &Graph, new: &Graph, mapping: &Mapping) -> Self {
        if instance.visits.iter().all(|visit| mapping.of(visit.state).keeps_place) {
            return Self::default();
        }
        // The surviving visits of one group: leaves in file order, then the others from the inside out.
        let candidates = |suspender: Option<StateIx>| {
            let group = || instance.visits.iter().filter(|visit| visit.suspended_by == suspender);
            let is_leaf = |visit: &&Visit| old[visit.state].shape == Shape::Leaf;
            let ordered = group().filter(is_leaf).chain(group().rev().filter(|visit| !is_leaf(visit)));
            ordered.filter_map(|visit| Some((visit.state, mapping.state(visit.state)?))).collect::<Vec<_>>()
        };
        let active = Selection::new(new, StateIx::ROOT, &candidates(None));
        let all_active = active.completed();
        let mut repair = Self::default();
        repair.entering.extend(all_active.iter().copied().filter(|state| !active.kept.contains_key(state)));

        // A suspended group stays if its pushed state does, and there is still room for it beside that.
        let mut kept: Vec<StateIx> = active.kept.values().copied().collect();
        kept.sort_unstable();
        let mut visited: FxHashSet<StateIx> = all_active.iter().copied().collect();
        let mut claimed = visited.clone();
        let mut next = 0;
        while let Some(&pushed) = kept.get(next) {
            next += 1;
            let group = candidates(Some(pushed));
            let (Some(&(_, first)), Some(heir)) = (group.first(), mapping.state(pushed)) else { continue };
            let Some(fork) = new.lineage(heir).find(|&state| new.contains(state, first)) else { continue };
            let (owner, top) = (new.child_toward(fork, heir), new.child_toward(fork, first));
            let has_room = fork != heir
                && fork != first
                && new[fork].shape == Shape::Compound
                && !claimed.contains(&top);
            if has_room && visited.contains(&owner) && !repair.pushed.values().any(|&other| other == owner) {
                let suspended = Selection::new(new, top, &group);
                let mut states: Vec<_> = suspended.kept.values().copied().collect();
                states.sort_unstable();
                kept.extend(states);
                visited.extend(suspended.kept.keys());
                claimed.extend(suspended.completed());
                repair.pushed.insert(pushed, owner);
            }
        }
        kept.sort_unstable();
        repair.leaving = instance.exit_order(StateIx::ROOT..old[StateIx::ROOT].end, None);
        repair.leaving.retain(|state| kept.binary_search(state).is_err());
        let is_played = |state: &&StateIx| old[**state].shape == Shape::Leaf && instance.is_active(**state);
        repair.left_leaf = repair.leaving.iter().filter(is_played).min().copied();
        let first_leaf =
            |states: &States| states.iter().copied().find(|&state| new[state].shape == Shape::Leaf);
        repair.destination = first_leaf(&repair.entering).or_else(|| first_leaf(&all_active));
        repair
    }
}
