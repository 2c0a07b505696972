//! All the state there is.

mod clocks;
mod graphs;
mod instances;
mod view;

use stategraph_graph::time::Flicks;
pub use view::{Clip, OpenSpan, Remaining, TimerInfo, View};

use crate::play::Play;
use crate::schedule::{InstanceSet, Schedule};
use crate::scratch::Scratch;
use crate::versions::Graphs;
use crate::{InstanceId, Outbox, Random, Slots};

/// What stays the same for a machine's life.
#[derive(Debug, Clone, Copy)]
pub struct Settings {
    /// The length of a fixed step.
    pub fixed_step: Flicks,
    /// The most fixed steps in one tick.
    pub max_fixed_steps: u32,
    /// If false, updates and watches go one call at a time, as a check on the batches.
    pub batched: bool,
    /// If false, every step takes the general path, as a check on the short cuts.
    pub short_cuts: bool,
}

/// Whose steps are explained to observers.
#[derive(Debug, Clone, Default)]
pub struct Explain {
    /// Every instance's.
    pub all: bool,
    /// These instances'.
    pub only: Vec<InstanceId>,
}

/// Every graph, clock and instance.
#[derive(Debug)]
pub struct Machine {
    /// Outputs for the host.
    pub outbox: Outbox,
    /// Script values in use.
    pub slots: Slots,
    /// Whose steps are explained.
    pub explain: Explain,
    pub(crate) settings: Settings,
    pub(crate) graphs: Graphs,
    pub(crate) play: Play,
    pub(crate) schedule: Schedule,
    pub(crate) scratch: Scratch,
    /// The instances that have run since the host last asked. `None` until it first does.
    changed: Option<InstanceSet>,
}

impl Machine {
    /// The name of [`ClockIx::DEFAULT`](crate::ClockIx::DEFAULT).
    pub const DEFAULT_CLOCK: &str = Play::DEFAULT_CLOCK;

    /// A machine with no graph yet.
    pub fn new(settings: Settings, seed: u64, outbox: Outbox) -> Box<Self> {
        let (graphs, play) = (Graphs::default(), Play::new(seed));
        let mut schedule = Schedule::default();
        schedule.rebuild(&play, &graphs);
        Box::new(Self {
            outbox,
            slots: Slots::default(),
            explain: Explain::default(),
            settings,
            graphs,
            play,
            schedule,
            scratch: Scratch::default(),
            changed: None,
        })
    }

    /// Whether no work is half done, as must hold between the host's calls.
    pub fn is_at_rest(&self) -> bool {
        self.scratch.is_empty()
    }

    /// Works the schedule out afresh, which changes nothing that a game can see.
    pub fn rebuild_schedule(&mut self) {
        self.schedule.rebuild(&self.play, &self.graphs);
    }

    /// The stream behind `math.random`.
    pub fn random(&mut self) -> &mut Random {
        &mut self.play.random
    }

    /// The settings that it runs by.
    pub fn settings(&self) -> Settings {
        self.settings
    }

    /// The seed of all its random streams.
    pub fn seed(&self) -> u64 {
        self.play.seed
    }

    /// How many ticks have begun.
    pub fn ticks(&self) -> u64 {
        self.play.ticks
    }
}
