//! Warns of states that nothing leads to. It runs apart from the other passes, since scripts lead to states too.

use crate::diagnostic::{Problems, Quoted};
use crate::{Code, Diagnostic, Graph, Move, Name, Shape, StateIx, Value};

/// A warning for each outermost state that cannot be reached from the start.
///
/// `mentioned` tells whether a string in the graph's scripts is a state's name. That counts as a
/// way in, as does such a string in `vars`, `data` or `args`. Call it only for a graph without
/// errors, since a misspelt `go` leads nowhere.
pub fn unreachable_states(graph: &Graph, mentioned: &dyn Fn(&str) -> bool) -> Vec<Diagnostic> {
    let unmarked = vec![false; graph.states.len()];
    let mut search =
        Search { graph, active: unmarked.clone(), targeted: unmarked, targets: vec![StateIx::ROOT] };
    let named = (0..).map(StateIx).zip(&graph.states).skip(1);
    search
        .targets
        .extend(named.filter(|(_, it)| mentioned(&it.name) || mentioned(&it.own_name)).map(|(ix, _)| ix));
    for (_, value) in &graph.vars {
        search.follow_strings(StateIx::ROOT, value);
    }
    while let Some(target) = search.targets.pop() {
        search.enter(target);
    }
    let mut problems = Problems::default();
    for (state, &is_active) in graph.states.iter().zip(&search.active) {
        if !is_active && state.parent.is_some_and(|parent| search.active[parent.index()]) {
            let help = "lead to it or remove it; if only the host goes there, name it in a `data` or `vars`";
            problems.warning(
                Code::UnreachableState,
                &state.span,
                format_args!("nothing leads to the state {}", Quoted(&state.name)),
                help,
            );
        }
    }
    problems.finish()
}

struct Search<'a> {
    graph: &'a Graph,
    active: Vec<bool>,
    /// Entered with no descendant named, so its default children start.
    targeted: Vec<bool>,
    targets: Vec<StateIx>,
}

impl Search<'_> {
    fn enter(&mut self, target: StateIx) {
        if std::mem::replace(&mut self.targeted[target.index()], true) {
            return;
        }
        let state = &self.graph[target];
        self.targets.extend(state.initial.or((state.shape == Shape::Compound).then(|| target.next())));
        for ix in self.graph.lineage(target) {
            if !std::mem::replace(&mut self.active[ix.index()], true) {
                self.follow_leads(ix);
            }
        }
    }

    fn follow_leads(&mut self, ix: StateIx) {
        let state = &self.graph[ix];
        if state.shape == Shape::Parallel {
            self.targets.extend(self.graph.children(ix));
        }
        self.follow_strings(ix, &state.data);
        for action in state.actions() {
            match action.movement {
                Some(Move::Go(target) | Move::Push(target)) => self.targets.push(target),
                // With nothing suspended, it goes to the parent's `initial`.
                Some(Move::Pop) => self.targets.extend(state.parent),
                None => {}
            }
            self.targets.extend(action.pick.iter().map(|&(target, _)| target));
            action.args.iter().for_each(|args| self.follow_strings(ix, args));
        }
    }

    fn follow_strings(&mut self, from: StateIx, value: &Value) {
        match value {
            Value::String(text) => self.targets.extend(self.graph.look_up(from, &Name::new(text))),
            Value::List(items) => items.iter().for_each(|item| self.follow_strings(from, item)),
            Value::Map(entries) => {
                entries
                    .iter()
                    .flat_map(|(key, value)| [key, value])
                    .for_each(|part| self.follow_strings(from, part));
            }
            _ => {}
        }
    }
}
