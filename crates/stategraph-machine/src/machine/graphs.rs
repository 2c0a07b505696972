//! The versions of graphs that are loaded.

use std::collections::BTreeSet;
use std::ops::Index;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use stategraph_graph::{Graph, Name};

use super::Machine;
use crate::GraphIx;
use crate::schedule::assign_lanes;

#[derive(Debug, Default)]
pub(crate) struct Graphs {
    versions: Vec<Option<Version>>,
    free: Vec<GraphIx>,
    /// The version of each graph that new children run.
    playing: FxHashMap<Name, GraphIx>,
    by_name: BTreeSet<(Name, GraphIx)>,
    /// `by_name` as a list; empty from a change until the next tick needs it.
    order: Vec<GraphIx>,
}

#[derive(Debug)]
pub(crate) struct Version {
    pub graph: Arc<Graph>,
    /// By state: the lane of its first handler, for each phase.
    pub lanes: Vec<[u32; 3]>,
}

impl Graphs {
    fn add(&mut self, graph: Arc<Graph>) -> GraphIx {
        let ix = self.free.pop().unwrap_or_else(|| {
            self.versions.push(None);
            GraphIx(self.versions.len() as u32 - 1)
        });
        self.by_name.insert((graph.name.clone(), ix));
        self.order.clear();
        self.versions[ix.0 as usize] = Some(Version { lanes: assign_lanes(&graph), graph });
        ix
    }

    pub fn remove(&mut self, ix: GraphIx) {
        if let Some(Version { graph, .. }) = self.versions[ix.0 as usize].take() {
            self.by_name.remove(&(graph.name.clone(), ix));
            self.order.clear();
            self.free.push(ix);
        }
    }

    /// By name, so that the order of play does not depend on the order of loading.
    #[inline]
    pub fn in_order(&mut self) -> &[GraphIx] {
        if self.order.is_empty() {
            self.order.extend(self.by_name.iter().map(|&(_, ix)| ix));
        }
        &self.order
    }
}

impl Index<GraphIx> for Graphs {
    type Output = Version;

    #[inline]
    fn index(&self, ix: GraphIx) -> &Version {
        self.versions[ix.0 as usize].as_ref().expect("a graph outlives its instances")
    }
}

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
