//! Putting an instance on the agendas and rosters that it belongs on.

use stategraph_graph::{Phase, StateIx};

use super::{Loaded, Machine};
use crate::schedule::{Duty, Roster};

impl Machine {
    /// Makes sure that the instance is looked at when it next needs to be.
    #[inline]
    pub(crate) fn schedule(&mut self, index: u32) {
        let instance = &self.instances[index as usize];
        if !instance.timers.is_empty() || instance.extras.is_some() {
            self.put_on_lists(index);
        }
    }

    #[inline(never)]
    fn put_on_lists(&mut self, index: u32) {
        let instance = &mut self.instances[index as usize];
        instance.schedule(&mut self.clocks[instance.clock.0 as usize]);
        if !instance.restless && instance.needs_every_tick() {
            instance.restless = true;
            self.restless.push(index);
        }
    }

    /// Tells the rosters of all the instance's states to look at it again.
    pub(crate) fn enrol(&mut self, index: u32) {
        for place in 0..self.instances[index as usize].visits.len() {
            self.touch_rosters(index, self.instances[index as usize].visits[place].state);
        }
    }

    /// Tells a state's rosters that it has become active or inactive in the instance.
    pub(crate) fn touch_rosters(&mut self, index: u32, state: StateIx) {
        let instance = &self.instances[index as usize];
        let Some(Loaded { graph, lanes, rosters }) = &mut self.graphs[instance.graph.0 as usize] else {
            return;
        };
        let mut touch = |key| {
            let roster = rosters.entry(key).or_insert_with(|| {
                Roster::new(self.free_rosters.pop().unwrap_or_else(|| {
                    self.roster_count += 1;
                    self.roster_count
                }))
            });
            roster.touch(index, state);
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
}
