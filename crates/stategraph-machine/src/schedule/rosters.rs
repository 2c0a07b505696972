//! All the rosters, by graph.

use std::collections::BTreeMap;

use stategraph_graph::{Phase, StateIx};

use super::{Duty, Roster, RosterKey};
use crate::GraphIx;
use crate::instance::Instance;
use crate::versions::{Graphs, Version};

#[derive(Debug, Default)]
pub(crate) struct Rosters {
    by_graph: Vec<BTreeMap<RosterKey, Roster>>,
    /// The highest number that a roster has had.
    last_number: u32,
    free_numbers: Vec<u32>,
    /// Rosters that are gone, but whose copies the scripts still hold.
    dropped: Vec<u32>,
}

impl Rosters {
    /// Tells the rosters of all the instance's states to look at it again.
    pub fn enrol(&mut self, instance: &Instance, graphs: &Graphs) {
        for visit in &instance.visits {
            self.touch(instance, visit.state, graphs);
        }
    }

    /// Tells a state's rosters that it has become active or inactive in the instance.
    pub fn touch(&mut self, instance: &Instance, state: StateIx, graphs: &Graphs) {
        let (Version { graph, lanes }, place) = (&graphs[instance.graph], instance.graph.0 as usize);
        if self.by_graph.len() <= place {
            self.by_graph.resize_with(place + 1, BTreeMap::new);
        }
        let mut touch = |key| {
            let roster = self.by_graph[place].entry(key).or_insert_with(|| {
                Roster::new(self.free_numbers.pop().unwrap_or_else(|| {
                    self.last_number += 1;
                    self.last_number
                }))
            });
            roster.touch(instance.id.index(), state);
        };
        if !graph[state].watches.is_empty() {
            touch((Duty::Watch, state.0.into()));
        }
        for phase in Phase::ALL {
            let first = lanes[state.index()][phase as usize];
            for lane in (first..).take(graph[state].updates[phase as usize].len()) {
                touch((Duty::Update(phase, instance.clock), lane));
            }
        }
    }

    /// The first of a graph's rosters that has the duty of `from`, and its lane or a later one.
    #[inline]
    pub fn next_key(&self, graph: GraphIx, from: RosterKey) -> Option<RosterKey> {
        let (&key, _) = self.by_graph.get(graph.0 as usize)?.range(from..).next()?;
        (key.0 == from.0).then_some(key)
    }

    #[inline]
    pub fn get_mut(&mut self, graph: GraphIx, key: RosterKey) -> Option<&mut Roster> {
        self.by_graph.get_mut(graph.0 as usize)?.get_mut(&key)
    }

    pub fn drop_graph(&mut self, graph: GraphIx) {
        let rosters = self.by_graph.get_mut(graph.0 as usize).map(std::mem::take).unwrap_or_default();
        self.dropped.extend(rosters.values().map(|roster| roster.number));
    }

    pub fn drop_all(&mut self) {
        (0..self.by_graph.len() as u32).for_each(|graph| self.drop_graph(GraphIx(graph)));
    }

    /// A dropped roster's number, for the scripts to discard their copy. It may then be used again.
    #[inline]
    pub fn pop_dropped(&mut self) -> Option<u32> {
        self.dropped.pop().inspect(|&number| self.free_numbers.push(number))
    }
}
