//! Adding and finding versions of graphs.

use std::sync::Arc;

use stategraph_graph::{Graph, Name};

use super::Machine;
use crate::GraphIx;

impl Machine {
    /// Adds a version of a graph.
    pub fn add_graph(&mut self, graph: Arc<Graph>) -> GraphIx {
        let ix = self.graphs.add(graph);
        self.schedule.members.add_graph(ix);
        ix
    }

    /// Makes a version the one that new children run. Call it before the one that was is removed.
    pub fn set_playing(&mut self, graph: GraphIx) {
        self.graphs.playing.insert(self.graph(graph).name.clone(), graph);
    }

    /// The version of a graph that new children run.
    pub fn playing(&self, name: &Name) -> Option<GraphIx> {
        self.graphs.playing.get(name).copied()
    }

    /// A version that was added and not yet removed.
    #[inline]
    pub fn graph(&self, graph: GraphIx) -> &Arc<Graph> {
        &self.graphs[graph].graph
    }
}
