//! The versions of graphs that are loaded.

use std::collections::BTreeMap;
use std::sync::Arc;

use stategraph_graph::Graph;

use super::{Loaded, Machine};
use crate::GraphIx;
use crate::schedule::assign_lanes;

impl Machine {
    /// Adds a version of a graph.
    pub fn add_graph(&mut self, graph: Arc<Graph>) -> GraphIx {
        let place = self.graphs.iter().position(Option::is_none).unwrap_or_else(|| {
            self.graphs.push(None);
            self.graphs.len() - 1
        });
        let rank = self.graph_order.partition_point(|&other| self.graph(other).name <= graph.name);
        self.graph_order.insert(rank, GraphIx(place as u32));
        self.graphs[place] = Some(Loaded { lanes: assign_lanes(&graph), graph, rosters: BTreeMap::new() });
        GraphIx(place as u32)
    }

    /// Drops a version that has no instances, and gives the numbers of its rosters.
    pub(crate) fn take_graph(&mut self, graph: GraphIx) -> Vec<u32> {
        self.graph_order.retain(|&other| other != graph);
        let rosters = self.graphs[graph.0 as usize].take().into_iter().flat_map(|loaded| loaded.rosters);
        let numbers: Vec<u32> = rosters.map(|(_, roster)| roster.number).collect();
        self.free_rosters.extend(&numbers);
        numbers
    }

    /// A version that was added and not yet removed.
    #[inline]
    pub fn graph(&self, graph: GraphIx) -> &Arc<Graph> {
        &self.loaded(graph).graph
    }

    #[inline]
    pub(crate) fn loaded(&self, graph: GraphIx) -> &Loaded {
        self.graphs[graph.0 as usize].as_ref().expect("a graph outlives its instances")
    }
}
