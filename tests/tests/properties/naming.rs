//! The names that scopes give to states.

use std::collections::BTreeMap;

use crate::model::State;

/// By the names that the model uses.
pub struct Naming(BTreeMap<String, Entry>);

struct Entry {
    own: String,
    was: Vec<String>,
    full: String,
    /// The graph and the scopes around the state, outermost first.
    scopes: Vec<String>,
    is_scope: bool,
}

impl Naming {
    pub fn of(graph: &State) -> Self {
        let mut naming = Self(BTreeMap::new());
        naming.add(graph, &[], "");
        naming
    }

    fn add(&mut self, state: &State, scopes: &[String], prefix: &str) {
        let (own, was, full) =
            (state.own_name.clone(), state.was.clone(), format!("{prefix}{}", state.own_name));
        let is_scope = scopes.is_empty() || state.is_scope;
        let inner_prefix = if state.is_scope { format!("{full}/") } else { prefix.to_owned() };
        let inner_scopes: Vec<_> = scopes.iter().chain(is_scope.then_some(&state.name)).cloned().collect();
        state.children.iter().for_each(|child| self.add(child, &inner_scopes, &inner_prefix));
        self.0.insert(state.name.clone(), Entry { own, was, full, scopes: scopes.to_vec(), is_scope });
    }

    pub fn full(&self, name: &str) -> &str {
        &self.0[name].full
    }

    /// False for the graph itself.
    pub fn is_outside_scopes(&self, name: &str) -> bool {
        self.0[name].scopes.len() == 1
    }

    /// The model's name for the state that has this full one.
    pub fn with_full(&self, full: &str) -> Option<&String> {
        self.0.iter().find(|(_, entry)| entry.full == full).map(|(name, _)| name)
    }

    /// The shortest way for one state to name another, if that still exists.
    pub fn written(&self, writer: &str, target: &str) -> Option<&str> {
        let (from, to) = (&self.0[writer], self.0.get(target)?);
        let is_seen = |scope: &String| from.scopes.contains(scope) || (from.is_scope && scope == writer);
        Some(if to.scopes.last().is_some_and(is_seen) { &to.own } else { &to.full })
    }

    /// Whether no state has, or had, the name of another in its scope or one around that.
    pub fn is_legal(&self) -> bool {
        let mut bearers: BTreeMap<&String, Vec<&[String]>> = BTreeMap::new();
        self.0.values().all(|entry| {
            entry.was.iter().chain([&entry.own]).all(|name| {
                let others = bearers.entry(name).or_default();
                let clashes =
                    others.iter().any(|it| it.starts_with(&entry.scopes) || entry.scopes.starts_with(it));
                others.push(&entry.scopes);
                !clashes
            })
        })
    }
}

impl State {
    /// The full names of the graph's states.
    pub fn full_names(&self) -> Vec<String> {
        let naming = Naming::of(self);
        self.names().iter().map(|name| naming.full(name).to_owned()).collect()
    }

    /// The graph as a host sees it: each state goes by its full name. Moves are left as they are.
    pub fn with_full_names(&self) -> State {
        let (naming, mut graph) = (Naming::of(self), self.clone());
        graph.for_each(&mut |state| state.name = naming.full(&state.name).to_owned());
        graph
    }

    /// Changes the graph, unless that leaves it empty or with names that clash.
    pub fn try_change(&mut self, change: impl FnOnce(&mut State)) {
        let before = self.clone();
        change(self);
        if self.children.is_empty() || !Naming::of(self).is_legal() {
            *self = before;
        }
    }
}
