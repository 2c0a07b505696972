//! All the state there is.

mod clocks;
mod graphs;
mod instances;
mod lists;

use std::collections::BTreeMap;
use std::sync::Arc;

use stategraph_graph::time::Flicks;
use stategraph_graph::{Graph, Name};

use crate::caller::{Intent, Running};
use crate::instance::{Instance, Visit};
use crate::run::Queues;
use crate::schedule::{Changes, Roster, RosterKey, Seat};
use crate::tick::Verdict;
use crate::{Clock, Event, GraphIx, InstanceId, Outbox, Random, RosterEdit, Slots};

/// What stays the same for a machine's life.
#[derive(Debug, Clone, Copy)]
pub struct Settings {
    /// The length of a fixed step.
    pub fixed_step: Flicks,
    /// The most fixed steps in one tick.
    pub max_fixed_steps: u32,
    /// If false, updates and watches go one call at a time, as a check on the batches.
    pub batched: bool,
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
    /// The stream behind `math.random`.
    pub random: Random,
    /// Whose steps are explained.
    pub explain: Explain,
    pub(crate) settings: Settings,
    pub(crate) seed: u64,
    pub(crate) graphs: Vec<Option<Loaded>>,
    /// By name, so that the order of play does not depend on the order of loading.
    pub(crate) graph_order: Vec<GraphIx>,
    pub(crate) clocks: Vec<Clock>,
    pub(crate) instances: Vec<Instance>,
    /// Places of despawned instances, used again last first.
    pub(crate) vacancies: Vec<u32>,
    pub(crate) population: usize,
    /// By instance, up to the last that may have a `dt` of its own.
    pub(crate) off_pace: Vec<bool>,
    pub(crate) restless: Vec<u32>,
    /// From `send_to`, for the next tick.
    pub(crate) mail: Vec<(InstanceId, Event)>,
    pub(crate) ticks: u64,
    /// Changes as each phase begins and ends.
    pub(crate) phase: u32,
    pub(crate) running: Running,
    /// The seats of the roster that is being run.
    pub(crate) batch: Vec<Seat>,
    /// What the running handlers have asked for, by instance.
    pub(crate) intents: Vec<(u32, Intent)>,
    pub(crate) verdicts: Vec<Verdict>,
    pub(crate) queues: Queues,
    /// Kept between uses, so that a steady tick allocates nothing.
    pub(crate) woken: Vec<u32>,
    pub(crate) edits: Vec<RosterEdit>,
    /// `None` until a host asks.
    changes: Option<Changes>,
    roster_count: u32,
    /// Empty lists for new instances.
    spare_visits: Vec<Vec<Visit>>,
    free_rosters: Vec<u32>,
}

#[derive(Debug)]
pub(crate) struct Loaded {
    pub graph: Arc<Graph>,
    pub lanes: Vec<[u32; 3]>,
    pub rosters: BTreeMap<RosterKey, Roster>,
}

impl Machine {
    /// The name of [`ClockIx::DEFAULT`](crate::ClockIx::DEFAULT).
    pub const DEFAULT_CLOCK: &str = "game";

    /// A machine with no graph yet.
    pub fn new(settings: Settings, seed: u64, outbox: Outbox) -> Box<Self> {
        Box::new(Self {
            outbox,
            slots: Slots::default(),
            random: Random::new(seed, 0),
            explain: Explain::default(),
            settings,
            seed,
            graphs: Vec::new(),
            graph_order: Vec::new(),
            clocks: vec![Clock::new(Name::new(Self::DEFAULT_CLOCK))],
            instances: Vec::new(),
            vacancies: Vec::new(),
            population: 0,
            off_pace: Vec::new(),
            restless: Vec::new(),
            mail: Vec::new(),
            ticks: 0,
            phase: 0,
            running: Running::Nothing,
            batch: Vec::new(),
            intents: Vec::new(),
            verdicts: Vec::new(),
            queues: Queues::default(),
            woken: Vec::new(),
            edits: Vec::new(),
            changes: None,
            roster_count: 0,
            spare_visits: Vec::new(),
            free_rosters: Vec::new(),
        })
    }

    /// The settings that it runs by.
    pub fn settings(&self) -> Settings {
        self.settings
    }

    /// The seed of all its random streams.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// How many ticks have begun.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }
}
