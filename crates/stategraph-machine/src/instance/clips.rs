//! Which clip plays in each region.

use smallvec::SmallVec;
use stategraph_graph::time::Flicks;
use stategraph_graph::{Graph, Name, Shape, StateIx};

use super::{Instance, Visit};

/// A clip that a visit has the say over.
pub(crate) struct Playing<'a> {
    /// The nearest state around the visit, or its own, whose parent is parallel; else the root.
    pub region: StateIx,
    pub visit: &'a Visit,
    pub name: &'a Name,
    /// The visit's age when it began.
    pub began: Flicks,
}

impl Instance {
    /// In file order.
    pub fn clips<'a>(&'a self, graph: &'a Graph) -> SmallVec<[Playing<'a>; 2]> {
        let mut all = SmallVec::<[Playing<'a>; 2]>::new();
        for visit in self.active() {
            let played = self
                .visit_data(visit.state)
                .and_then(|own| own.clip.as_ref())
                .map(|(name, began)| (name, *began));
            let Some((name, began)) = played.or(graph[visit.state].clip.as_ref().map(|name| (name, 0)))
            else {
                continue;
            };
            let is_region =
                |&state: &StateIx| graph[state].parent.is_none_or(|it| graph[it].shape == Shape::Parallel);
            let region = graph.lineage(visit.state).find(is_region).unwrap_or(StateIx::ROOT);
            // The active states of one region are one inside another.
            all.truncate(all.len() - usize::from(all.last().is_some_and(|outer| outer.region == region)));
            all.push(Playing { region, visit, name, began });
        }
        all
    }
}
