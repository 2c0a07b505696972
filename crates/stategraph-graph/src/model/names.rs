//! Finding states by name, in scopes and out of them.

use rustc_hash::FxHashMap;

use super::{EventPattern, StateIx};
use crate::Name;

/// Every state but the root.
#[derive(Debug, Clone, Default)]
pub struct Names {
    full: FxHashMap<Name, StateIx>,
    /// The states that are in a scope, by that scope and their own name.
    scoped: FxHashMap<StateIx, FxHashMap<Name, StateIx>>,
}

impl Names {
    /// Adds a state, unless another has its full name. Gives the one that has it.
    pub fn add(&mut self, state: StateIx, full: &Name, scope: StateIx, own: &Name) -> StateIx {
        let first = *self.full.entry(full.clone()).or_insert(state);
        if first == state && scope != StateIx::ROOT {
            self.scoped.entry(scope).or_default().insert(own.clone(), state);
        }
        first
    }

    /// The state of this full name.
    #[inline]
    pub fn full(&self, name: &Name) -> Option<StateIx> {
        self.full.get(name).copied()
    }

    /// The state of this name in the first of the scopes that has one, or else the state of this full name.
    #[inline]
    pub fn look_up(&self, mut scopes: impl Iterator<Item = StateIx>, name: &Name) -> Option<StateIx> {
        scopes.find_map(|scope| self.scoped.get(&scope)?.get(name).copied()).or_else(|| self.full(name))
    }
}

impl EventPattern {
    /// If it is `done.<name>`, the same with the full name that `full_name` gives. Otherwise itself.
    #[must_use]
    pub fn with_full_name<'a>(&self, full_name: impl FnOnce(&Name) -> Option<&'a Name>) -> Self {
        let renamed = |event: &Name| {
            let state = full_name(&Name::new(event.strip_prefix("done.")?))?;
            Some(Name::from(format!("done.{state}")))
        };
        match self {
            Self::Exact(event) => renamed(event).map(Self::Exact),
            Self::Family(event) => renamed(event).map(Self::Family),
            Self::Any => None,
        }
        .unwrap_or_else(|| self.clone())
    }
}
