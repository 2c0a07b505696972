//! The children that are to start or be dropped.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use stategraph_graph::time::Flicks;

use crate::{InstanceId, Slot};

/// The longest line of children that spawn children with no time passing.
const MAX_GENERATIONS: u32 = 100;
/// The most children, in one call from the host, of instances that were themselves spawned in that call.
const MAX_GRANDCHILDREN: u32 = 100_000;

#[derive(Debug)]
pub(crate) enum Job {
    Start(InstanceId, Option<Slot>),
    /// The handler that spawned it failed, so the host never hears of it.
    Discard(InstanceId),
    /// Its parent is done with it.
    Dismiss(InstanceId),
    /// It has stopped.
    Finish(InstanceId),
}

#[derive(Debug, Default)]
pub(crate) struct Family {
    pub jobs: VecDeque<Job>,
    /// By index, those spawned in this call from the host: their generation, and their clock's time then.
    pub newborn: FxHashMap<u32, (u32, Flicks)>,
    pub grandchildren: u32,
}

impl Family {
    #[inline]
    pub fn is_empty(&self) -> bool {
        let Self { jobs, newborn, grandchildren: _ } = self;
        jobs.is_empty() && newborn.is_empty()
    }

    /// The generation of a new child of this parent, unless there have been too many.
    pub fn admit(&mut self, parent: u32, now: Flicks) -> Result<u32, String> {
        let Some(&(generation, born)) = self.newborn.get(&parent) else { return Ok(1) };
        let generation = if born == now { generation + 1 } else { 1 };
        let excess = if generation > MAX_GENERATIONS {
            format!("{MAX_GENERATIONS} generations with no time passing")
        } else if self.grandchildren == MAX_GRANDCHILDREN {
            format!("{MAX_GRANDCHILDREN} of them at once")
        } else {
            self.grandchildren += 1;
            return Ok(generation);
        };
        Err(format!("children spawn children without end: more than {excess}"))
    }
}
