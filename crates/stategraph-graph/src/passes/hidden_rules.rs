//! Warns of rules that can never run.
//!
//! Reading a file found the rules that earlier ones of the same definition cover. Such a rule still
//! runs if the earlier one's move is refused, so it is reported only where that is ruled out. Rules
//! of different layers are never compared: hiding a template's rule is how it is overridden.

use std::cell::LazyCell;

use super::Context;
use super::overrides::Overrides;
use super::tree::Tree;
use crate::{Action, BuiltinTags, Code, FunctionKind, Graph, Move, Rule, Shape, State, StateIx};

pub(super) fn warn(graph: &Graph, tree: &Tree, context: &mut Context) {
    let may_be_atomic = LazyCell::new(|| may_be_atomic(graph));
    for ix in tree.indices() {
        let (layers, mut all) = (tree.layers(ix), graph[ix].rules.iter());
        if layers.iter().flat_map(|layer| &layer.def.rules).all(|def| def.shadowed_by.is_empty()) {
            continue;
        }
        let overrides = Overrides::new(layers);
        for (place, defs) in layers.iter().map(|layer| &layer.def.rules).enumerate() {
            // `None` where a higher layer has left the rule out.
            let kept =
                defs.iter().map(|def| overrides.keeps(place, &def.action.name).then(|| all.next()).flatten());
            let rules: Vec<_> = kept.collect();
            for (def, rule) in defs.iter().zip(&rules).filter_map(|(def, rule)| Some((def, (*rule)?))) {
                let hides = |&earlier: &usize| {
                    rules[earlier].is_some_and(|Rule { action, .. }| {
                        let is_resolved =
                            defs[earlier].action.movement.is_some() == action.movement.is_some();
                        is_resolved && !gives_way(graph, ix, action, &rule.action, *may_be_atomic)
                    })
                };
                if let Some(&first) = def.shadowed_by.first().filter(|_| def.shadowed_by.iter().all(hides)) {
                    let help = "the first enabled rule takes an event; put this one first, or give the other a guard";
                    let message = "this rule can never run: an earlier one hides it";
                    let reported =
                        context.problems.warning(Code::HiddenRule, &def.action.span, message, help);
                    reported.note(&defs[first].action.span, "this rule takes the event first");
                }
            }
        }
    }
}

/// Whether any state can ever have the tag. Any handler might add it.
fn may_be_atomic(graph: &Graph) -> bool {
    let adds_it = |action: &Action| BuiltinTags::among(&action.tag).has(BuiltinTags::ATOMIC);
    let has_it = |state: &State| {
        let mut tags = state.spans.iter().map(|span| span.builtin_tags).chain([state.builtin_tags]);
        tags.any(|tags| tags.has(BuiltinTags::ATOMIC)) || state.actions().any(adds_it)
    };
    graph.functions.iter().any(|function| !matches!(function.kind, FunctionKind::Expression { .. }))
        || graph.states.iter().any(has_it)
}

/// Whether the `earlier` rule of a state may be refused at a moment when the `later` one is not.
fn gives_way(graph: &Graph, state: StateIx, earlier: &Action, later: &Action, may_be_atomic: bool) -> bool {
    let Some(movement) = earlier.movement else { return false };
    if !earlier.pick.is_empty() || !later.pick.is_empty() {
        return true;
    }
    if later.movement == Some(movement) && later.reenter == earlier.reenter && (earlier.force || !later.force)
    {
        return false;
    }
    let Move::Go(target) = movement else { return true };
    if !graph[target].admits_any_move() {
        return true;
    }
    if earlier.force || !may_be_atomic {
        return false;
    }
    // `atomic` never stops a move from inside, so only another region or a descendant can refuse this one.
    let has_regions = graph.lineage(state).any(|outer| graph[outer].shape == Shape::Parallel);
    let later_is_refused_too = match later.movement {
        Some(Move::Go(target)) => {
            !later.force && (!graph.contains(state, target) || graph[target].parent == Some(state))
        }
        _ => false,
    };
    has_regions || (graph[state].shape != Shape::Leaf && !later_is_refused_too)
}
