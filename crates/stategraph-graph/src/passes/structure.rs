//! Checks and fills in the fields that hang on a state's place in the tree: `parallel`, `final`,
//! `history`, `initial` and `was`.

use rustc_hash::FxHashMap;

use super::Context;
use super::tree::Tree;
use crate::diagnostic::Quoted;
use crate::document::Spanned;
use crate::{Graph, History, Name, Shape, Span, StateIx};

pub(super) fn resolve(graph: &mut Graph, tree: &Tree, context: &mut Context) {
    for ix in tree.indices() {
        resolve_shape(graph, ix, tree, context);
        graph.states[ix.index()].initial = resolve_initial(graph, ix, tree, context);
    }
    resolve_earlier_names(graph, tree, context);
}

fn resolve_shape(graph: &mut Graph, ix: StateIx, tree: &Tree, context: &mut Context) {
    let parallel = tree.first(ix, |def| &def.parallel).filter(|flag| flag.value);
    let is_final = tree.first(ix, |def| &def.is_final).filter(|flag| flag.value && ix != StateIx::ROOT);
    let history = tree.first(ix, |def| &def.history).filter(|history| history.value != History::Off);
    let state = &mut graph.states[ix.index()];
    let has_children = state.end != ix.next();
    state.is_final = is_final.is_some();
    if let Some(is_final) = is_final.filter(|_| has_children || parallel.is_some()) {
        let fault = if has_children { "have children" } else { "be parallel" };
        let message = format!("the final state {} cannot {fault}", Quoted(&state.name));
        context.problems.error(&is_final.span, message, "put `final: true` on a state that has no children");
    } else if let Some(parallel) = parallel.filter(|_| !has_children) {
        needs_children(graph, ix, "parallel", &parallel.span, context);
    }
    if has_children {
        let state = &mut graph.states[ix.index()];
        state.shape = if parallel.is_some() { Shape::Parallel } else { Shape::Compound };
        state.history = history.map_or(History::Off, |history| history.value);
    } else if let Some(history) = history {
        needs_children(graph, ix, "history", &history.span, context);
    }
}

fn needs_children(graph: &Graph, ix: StateIx, field: &str, span: &Span, context: &mut Context) {
    // A graph without states has an error of its own.
    if ix != StateIx::ROOT && !context.has_gaps {
        let message = format!("`{field}` needs children, and {} has none", Quoted(&graph[ix].name));
        context.problems.error(span, message, format_args!("give it `states`, or remove `{field}`"));
    }
}

fn resolve_initial(graph: &Graph, ix: StateIx, tree: &Tree, context: &mut Context) -> Option<StateIx> {
    let initial = tree.first(ix, |def| &def.initial)?;
    if graph[ix].shape == Shape::Leaf {
        needs_children(graph, ix, "initial", &initial.span, context);
        return None;
    }
    let target = tree.resolve(ix, initial, context)?;
    let (name, owner) = (Quoted(&initial.value), Quoted(&graph[ix].name));
    let (message, help) = if target == ix || !graph.contains(ix, target) {
        (
            format!("the initial state {name} is not inside {owner}"),
            "name one of its children, or a state inside one",
        )
    } else if graph[ix].shape == Shape::Parallel && graph[target].parent == Some(ix) {
        let help = "all regions start together; remove `initial`, or name a state inside a region";
        (format!("the initial state {name} is a region of the parallel state {owner}"), help)
    } else {
        return Some(target);
    };
    context.problems.error(&initial.span, message, help).note(&graph[target].span, "that state is here");
    None
}

fn resolve_earlier_names(graph: &mut Graph, tree: &Tree, context: &mut Context) {
    let mut claims: FxHashMap<(StateIx, &Name), (StateIx, &Span)> = FxHashMap::default();
    for ix in tree.indices().skip(1) {
        for Spanned { value: name, span } in tree.layers(ix).iter().flat_map(|layer| &layer.def.was) {
            let key = (graph[ix].scope, name);
            match claims.get(&key) {
                None => {
                    claims.insert(key, (ix, span));
                    graph.states[ix.index()].was.push(name.clone());
                }
                Some(&(owner, _)) if owner == ix => {}
                Some(&(owner, first)) => {
                    let message = format!("two states say that they were {}", Quoted(name));
                    let help = "an instance in that state can go to only one of them; remove one `was`";
                    let note = format!("{} says so here", Quoted(&graph[owner].name));
                    context.problems.error(span, message, help).note(first, note);
                }
            }
        }
    }
}
