//! The graph that a save's instances stand in.

use stategraph_graph::{Graph, Shape, State, StateIx};

use super::Mapping;
use crate::saved::Outline;

impl Outline {
    /// A graph of this shape with no code, in which restored instances stand until they are carried
    /// to `successor`. It lends its tags and `data`, for any `exit` that has to run on the way.
    pub fn skeleton(&self, successor: &Graph, mapping: &Mapping) -> Graph {
        let mut states: Vec<State> = Vec::with_capacity(self.states.len());
        for (ix, outline) in (0..).map(StateIx).zip(&self.states) {
            let heir = mapping.state(ix).map(|heir| &successor[heir]);
            let span = heir.unwrap_or(&successor[StateIx::ROOT]).span.clone();
            let mut state = State::new(outline.name.clone(), ix, outline.parent.map(StateIx), span);
            if let Some(heir) = heir {
                (state.tags, state.builtin_tags, state.data) =
                    (heir.tags.clone(), heir.builtin_tags, heir.data.clone());
            }
            (state.own_name, state.scope) = (outline.own_name.clone(), StateIx(outline.scope));
            if state.scope != StateIx::ROOT {
                states[state.scope.index()].is_scope = true;
            }
            let mut ancestor = state.parent;
            states.push(state);
            while let Some(outer) = ancestor {
                let shape =
                    if self.states[outer.index()].parallel { Shape::Parallel } else { Shape::Compound };
                (states[outer.index()].shape, states[outer.index()].end) = (shape, ix.next());
                ancestor = states[outer.index()].parent;
            }
        }
        Graph::new(self.name.clone(), states)
    }
}
