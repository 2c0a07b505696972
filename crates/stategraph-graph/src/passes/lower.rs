//! Merges each state's layers into the state that runs.

use std::hash::Hash;

use rustc_hash::FxHashSet;

use super::Context;
use super::functions::Functions;
use super::join::Tree;
use super::templates::Layer;
use crate::{BuiltinTags, Graph, Name, Script, State, StateIx, Value};

pub(super) struct Lowering<'a, 't, 'c, 'p> {
    pub tree: &'t Tree<'a>,
    pub context: &'c mut Context<'a, 'p>,
    pub functions: Functions<'a>,
    pub fps: Option<f64>,
}

pub(super) fn lower<'a>(name: &Name, tree: &Tree<'a>, context: &mut Context<'a, '_>) -> Graph {
    let files = context.files;
    let fps = files.iter().find_map(|file| file.fps);
    let mut lowering = Lowering { tree, context, functions: Functions::default(), fps };
    let mut states: Vec<State> = Vec::with_capacity(tree.states.len());
    for ix in tree.indices() {
        let inherited = tree.states[ix.index()].parent.is_none_or(|parent| states[parent.index()].restart);
        states.push(lowering.state(ix, inherited));
    }
    states[0].name = name.clone();
    let mut functions = lowering.functions;
    let scripts = files.iter().filter_map(|file| file.script.as_ref());
    Graph {
        name: name.clone(),
        states,
        by_name: tree.by_name.clone(),
        vars: first_of_each(files.iter().flat_map(|file| &file.vars), |(name, _)| name),
        buffer: files.iter().find_map(|file| file.buffer).unwrap_or(0),
        fps,
        transition: functions.handlers(files.iter().find_map(|file| file.transition.as_ref())),
        reload: functions.handlers(files.iter().find_map(|file| file.reload.as_ref())),
        functions: functions.all,
        scripts: scripts
            .map(|script| Script { module: script.value.clone(), span: script.span.clone() })
            .collect(),
    }
}

impl Lowering<'_, '_, '_, '_> {
    /// All but the fields that [`structure`](super::structure) fills in.
    fn state(&mut self, ix: StateIx, inherited_restart: bool) -> State {
        let tree = self.tree;
        let (joined, layers) = (&tree.states[ix.index()], tree.layers(ix));
        let mut state = State::new(joined.name.value.clone(), ix, joined.parent, joined.name.span.clone());
        state.end = joined.end;
        state.restart = tree.first(ix, |def| &def.restart).copied().unwrap_or(inherited_restart);
        state.tags = merge_tags(layers);
        state.builtin_tags = BuiltinTags::among(&state.tags);
        state.data = merge_data(layers);
        state.enter = self.functions.handlers(tree.first(ix, |def| &def.enter));
        state.exit = self.functions.handlers(tree.first(ix, |def| &def.exit));
        state.pause = self.functions.handlers(tree.first(ix, |def| &def.pause));
        state.resume = self.functions.handlers(tree.first(ix, |def| &def.resume));
        state.updates =
            [0, 1, 2].map(|phase| self.functions.handlers(tree.first(ix, |def| &def.updates[phase])));
        state.task = tree.first(ix, |def| &def.task).map(|code| self.functions.handler(code));
        // No move targets the graph, though a template may give it a guard.
        let can_enter = tree.first(ix, |def| &def.can_enter).filter(|_| ix != StateIx::ROOT);
        state.can_enter = can_enter.map(|code| self.functions.expression(code, ix));
        for Layer { def, .. } in layers {
            state.rules.extend(def.rules.iter().map(|rule| self.rule(rule, ix)));
            state.watches.extend(def.watches.iter().map(|watch| self.watch(watch, ix)));
            state.timers.extend(def.timers.iter().map(|timer| self.timer(timer, ix)));
        }
        state
    }
}

/// The items whose key has not come before.
fn first_of_each<'a, T: Clone + 'a, K: Hash + Eq>(
    items: impl Iterator<Item = &'a T>,
    key: impl Fn(&'a T) -> K,
) -> Vec<T> {
    let mut seen = FxHashSet::default();
    items.filter(|item| seen.insert(key(item))).cloned().collect()
}

fn merge_tags(layers: &[Layer]) -> Vec<Name> {
    let mut tags = first_of_each(layers.iter().flat_map(|layer| &layer.def.tags), |tag| tag);
    for (no, can) in BuiltinTags::OPPOSITES {
        // Of two opposites, the first comes from the higher layer.
        let position = |wanted| tags.iter().position(|tag| *tag == wanted);
        if let Some((no, can)) = position(no).zip(position(can)) {
            tags.remove(no.max(can));
        }
    }
    tags
}

/// Maps merge by key. Any other value stands alone, if it is the highest.
fn merge_data(layers: &[Layer]) -> Value {
    let all = layers.iter().filter_map(|layer| layer.def.data.as_ref());
    match (all.clone().next(), all.clone().nth(1)) {
        (Some(Value::Map(_)), Some(_)) => {
            let entries =
                all.flat_map(|data| if let Value::Map(entries) = data { entries.as_slice() } else { &[] });
            Value::Map(first_of_each(entries, |(key, _)| key.as_str()))
        }
        (highest, _) => highest.cloned().unwrap_or_default(),
    }
}
