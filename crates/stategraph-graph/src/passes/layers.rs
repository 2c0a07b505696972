//! Where each state's definitions are written, for tools.

use super::tree::Tree;
use crate::{Span, StateIx};

/// The layers of all of a graph's states.
#[derive(Debug, Default)]
pub struct Layers {
    all: Vec<Span>,
    /// By state: where its layers end in `all`.
    ends: Vec<usize>,
}

impl Layers {
    pub(super) fn of(tree: &Tree) -> Self {
        let all = tree.all_layers.iter().map(|layer| layer.def.name.span.clone()).collect();
        Self { all, ends: tree.states.iter().map(|state| state.layers.end).collect() }
    }

    /// The names of its definitions, highest first. For the graph's own fields, that is the start of a file's graph.
    pub fn of_state(&self, state: StateIx) -> &[Span] {
        let start = state.index().checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.all[start..self.ends[state.index()]]
    }
}
