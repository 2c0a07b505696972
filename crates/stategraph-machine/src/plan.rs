//! Works out what a move would exit and enter, and whether it may, without changing anything.

use std::ops::Range;

use stategraph_graph::time::Flicks;
use stategraph_graph::{Action, BuiltinTags, Graph, History, Move, Shape, StateIx};

use crate::Reason;
use crate::instance::{Instance, States, Visit};

/// A move that something wants to make.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Route {
    pub movement: Move,
    /// The state whose rule, timer or handler wants it. The host counts as the root.
    pub owner: StateIx,
    /// Where it comes from, for `atomic`: the owner, or the state that the event was addressed to.
    pub origin: StateIx,
    pub force: bool,
    pub reenter: bool,
    pub history: Option<History>,
}

/// The `opts` of `go` and `push`.
#[derive(Debug, Clone, Copy, Default)]
pub struct MoveOptions {
    /// Moves through `atomic`.
    pub force: bool,
    /// In place of the target's own.
    pub history: Option<History>,
}

impl MoveOptions {
    pub(crate) fn route(self, movement: Move, owner: StateIx, origin: StateIx) -> Route {
        Route { movement, owner, origin, force: self.force, reenter: false, history: self.history }
    }
}

impl Route {
    #[inline]
    pub fn of(action: &Action, owner: StateIx, origin: StateIx) -> Option<Self> {
        let Action { force, reenter, history, .. } = *action;
        Some(Self { movement: action.movement?, owner, origin, force, reenter, history })
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum PlanKind {
    Go,
    Push,
    /// Exits this pushed state.
    Pop(StateIx),
}

#[derive(Debug, Clone)]
pub(crate) struct Plan {
    pub kind: PlanKind,
    /// The innermost state that stays as it is.
    pub domain: StateIx,
    /// All that is active in this range is left.
    pub scope: Range<StateIx>,
    /// For a pop, the first leaf that it resumes.
    pub target: StateIx,
    pub history: Option<History>,
}

impl Plan {
    #[inline(always)]
    pub fn new(graph: &Graph, instance: &Instance, route: Route) -> Self {
        match route.movement {
            Move::Go(target) => Self::toward(graph, instance, route, PlanKind::Go, target),
            Move::Push(target) => Self::toward(graph, instance, route, PlanKind::Push, target),
            Move::Pop => Self::pop(graph, instance, route),
        }
    }

    #[inline(always)]
    fn toward(graph: &Graph, instance: &Instance, route: Route, kind: PlanKind, target: StateIx) -> Self {
        let stays = |state| match route.reenter {
            true => {
                state != route.owner
                    && graph.contains(state, route.owner)
                    && graph[state].shape != Shape::Parallel
            }
            false => instance.is_active(state),
        };
        let mut domain = graph[target].parent.unwrap_or(StateIx::ROOT);
        while domain != StateIx::ROOT && !stays(domain) {
            domain = graph[domain].parent.unwrap_or(StateIx::ROOT);
        }
        let scope = if graph[domain].shape == Shape::Parallel && !route.reenter {
            let region = graph.child_toward(domain, target);
            region..graph[region].end
        } else {
            domain.next()..graph[domain].end
        };
        Self { kind, domain, scope, target, history: route.history }
    }

    fn pop(graph: &Graph, instance: &Instance, route: Route) -> Self {
        let is_pushed = |state| instance.is_active(state) && instance.suspended_by(state).next().is_some();
        let pushed = graph.lineage(route.origin).find(|&state| is_pushed(state)).or_else(|| {
            let pushed = instance.visits.iter().filter_map(|visit| instance.visit(visit.suspended_by?));
            pushed.filter(|visit| visit.is_active()).max_by_key(|visit| visit.id).map(|visit| visit.state)
        });
        let Some(pushed) = pushed else {
            let parent = graph[route.owner].parent.unwrap_or(StateIx::ROOT);
            // Regions have no initial one among them, so a region starts over.
            let is_region = graph[parent].shape == Shape::Parallel && parent != route.owner;
            let target = if is_region { route.owner } else { graph[parent].initial.unwrap_or(parent.next()) };
            return Self::toward(graph, instance, route, PlanKind::Go, target);
        };
        let domain = graph[pushed].parent.unwrap_or(StateIx::ROOT);
        let suspended = instance.suspended_by(pushed).map(|visit| visit.state);
        let first_leaf =
            suspended.reduce(|outer, next| if graph.contains(outer, next) { next } else { outer });
        Self {
            kind: PlanKind::Pop(pushed),
            domain,
            scope: domain.next()..graph[domain].end,
            target: first_leaf.unwrap_or(pushed),
            history: None,
        }
    }

    /// Why the move may not be made, `can_enter` aside, and the state that the reason is about.
    #[inline]
    pub fn refusal(
        &self,
        graph: &Graph,
        instance: &Instance,
        route: Route,
        now: Flicks,
    ) -> Option<(Reason, StateIx)> {
        if self.kind == PlanKind::Go && !graph[self.target].restart && instance.is_active(self.target) {
            return Some((Reason::Restart, self.target));
        }
        let any_disabled = instance.extras.as_ref().is_some_and(|extras| !extras.disabled.is_empty());
        if self.kind == PlanKind::Push || (self.kind == PlanKind::Go && any_disabled) {
            for state in self.entries(graph, instance) {
                if instance.is_disabled(state) {
                    return Some((Reason::Disabled, state));
                }
                // Inside it too: a reload can put a new state around suspended ones.
                let next_visit = instance.visits.get(instance.place_of(state));
                if self.kind == PlanKind::Push
                    && let Some(visit) = next_visit.filter(|visit| graph.contains(state, visit.state))
                {
                    return Some((Reason::Active, visit.state));
                }
            }
        }
        if let Some(state) = self.atomic_in_the_way(graph, instance, route) {
            return Some((Reason::Atomic, state));
        }
        (self.asks_target() && instance.cooldown_left(self.target, now) > 0)
            .then_some((Reason::Cooldown, self.target))
    }

    /// Whether the target's `can_enter` and `cooldown` count. A pop only resumes its target.
    #[inline]
    pub fn asks_target(&self) -> bool {
        !matches!(self.kind, PlanKind::Pop(_))
    }

    /// The outermost state that the move would interrupt, and may not.
    #[inline]
    pub fn atomic_in_the_way(&self, graph: &Graph, instance: &Instance, route: Route) -> Option<StateIx> {
        let resists = |visit: &&Visit| {
            visit.tags.has(BuiltinTags::ATOMIC) && !route.force && !graph.contains(visit.state, route.origin)
        };
        instance.active_in(self.scope.clone()).find(resists).map(|visit| visit.state)
    }

    /// Whether two moves would leave the same state.
    pub fn conflicts_with(&self, other: &Self) -> bool {
        self.scope.start < other.scope.end && other.scope.start < self.scope.end
    }

    /// Whether the move would end or suspend this visit.
    pub fn disturbs(&self, graph: &Graph, visit: &Visit) -> bool {
        self.scope.contains(&visit.state)
            && match self.kind {
                PlanKind::Go => true,
                PlanKind::Push => visit.is_active(),
                PlanKind::Pop(pushed) => graph.contains(pushed, visit.state),
            }
    }

    /// The states that are active in the scope afterwards, in the order in which they are entered.
    #[inline]
    pub fn entries(&self, graph: &Graph, instance: &Instance) -> States {
        let mut descent = Descent { graph, instance, plan: self, entries: States::new() };
        if let PlanKind::Pop(pushed) = self.kind {
            // A reload may have left gaps among the suspended states, which are filled only now.
            let suspended: States = instance.suspended_by(pushed).map(|visit| visit.state).collect();
            complete(
                graph,
                graph.child_toward(self.domain, self.target),
                &suspended,
                None,
                &mut descent.entries,
            );
        } else if self.target == StateIx::ROOT {
            descent.enter(StateIx::ROOT, None, false);
        } else if graph[self.domain].shape == Shape::Parallel && graph[self.scope.start].end < self.scope.end
        {
            for region in graph.children(self.domain) {
                descent.enter(region, Some(self.target), false);
            }
        } else {
            descent.enter(graph.child_toward(self.domain, self.target), Some(self.target), false);
        }
        descent.entries
    }

    /// The plan that starts an instance.
    pub fn start(graph: &Graph) -> Self {
        let root = StateIx::ROOT;
        Self { kind: PlanKind::Go, domain: root, scope: root..graph[root].end, target: root, history: None }
    }
}

struct Descent<'a> {
    graph: &'a Graph,
    instance: &'a Instance,
    plan: &'a Plan,
    entries: States,
}

impl Descent<'_> {
    /// Enters a state, and below it the way to `toward`, else what history or `initial` says.
    fn enter(&mut self, state: StateIx, toward: Option<StateIx>, deep: bool) {
        let graph = self.graph;
        self.entries.push(state);
        if graph[state].shape == Shape::Leaf {
            return;
        }
        let named = toward.filter(|&toward| toward != state && graph.contains(state, toward));
        let history = match self.plan.history {
            _ if deep => History::Deep,
            Some(history) if state == self.plan.target => history,
            _ => graph[state].history,
        };
        let remembered = (named.is_none() && history != History::Off)
            .then(|| self.instance.memory(state)?.child)
            .flatten()
            .filter(|&child| !self.instance.is_disabled(child));
        let deep = remembered.is_some() && history == History::Deep;
        let toward = named.or(remembered).or(graph[state].initial);
        if graph[state].shape == Shape::Parallel {
            for region in graph.children(state) {
                self.enter(region, toward, deep);
            }
        } else {
            self.enter(toward.map_or(state.next(), |toward| graph.child_toward(state, toward)), toward, deep);
        }
    }
}

/// Lists `state` and a legal choice of states below it that takes in all of `kept`, which is sorted
/// and can be active together. Elsewhere `initial` applies.
pub(crate) fn complete(
    graph: &Graph,
    state: StateIx,
    kept: &[StateIx],
    toward: Option<StateIx>,
    all: &mut States,
) {
    all.push(state);
    let is_below = |inner: &StateIx| *inner != state && graph.contains(state, *inner);
    // An outer `initial` leads only through states that are being entered.
    let is_new = kept.binary_search(&state).is_err();
    let toward = toward.filter(|toward| is_new && is_below(toward)).or(graph[state].initial);
    match graph[state].shape {
        Shape::Leaf => {}
        Shape::Parallel => {
            graph.children(state).for_each(|region| complete(graph, region, kept, toward, all))
        }
        Shape::Compound => {
            let next_kept = kept.get(kept.partition_point(|&other| other <= state)).copied().filter(is_below);
            let child = next_kept.or(toward).map_or(state.next(), |inner| graph.child_toward(state, inner));
            complete(graph, child, kept, toward, all);
        }
    }
}
