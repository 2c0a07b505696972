//! Which batch of a phase each update handler runs in.
//!
//! A batch may hold one handler for each instance, and an instance's handlers must run in file order.
//! So a handler's lane is the number of handlers that can come before it. States that are never active
//! together share lanes, and a flat graph's updates are one walk over its instances however many
//! states it has, which is what the processor's caches want.

use stategraph_graph::{Graph, Phase, Shape, StateIx};

/// By state: the lane of its first handler, for each phase.
pub(crate) fn assign_lanes(graph: &Graph) -> Vec<[u32; 3]> {
    let mut lanes = vec![[0; 3]; graph.states.len()];
    for phase in Phase::ALL {
        assign(graph, phase as usize, StateIx::ROOT, 0, &mut lanes);
    }
    lanes
}

/// Gives the first lane that the state and those inside it leave free.
fn assign(graph: &Graph, phase: usize, state: StateIx, first: u32, lanes: &mut [[u32; 3]]) -> u32 {
    lanes[state.index()][phase] = first;
    let inner = first + graph[state].updates[phase].len() as u32;
    graph.children(state).fold(inner, |free, child| {
        let start = if graph[state].shape == Shape::Parallel { free } else { inner };
        free.max(assign(graph, phase, child, start, lanes))
    })
}
