//! All the state there is.

use std::collections::BTreeMap;
use std::sync::Arc;

use stategraph_graph::time::Flicks;
use stategraph_graph::{Graph, Name, NameRef, Phase, StateIx};

use crate::caller::{Intent, Running};
use crate::instance::{Instance, Pace};
use crate::run::Queues;
use crate::schedule::{Changes, Duty, Roster, RosterKey, Seat, assign_lanes};
use crate::tick::Verdict;
use crate::{
    Clock, ClockIx, Event, GraphIx, InstanceId, Outbox, Random, Reason, Refusal, RosterEdit, Scale, Slots,
    View,
};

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
    free_rosters: Vec<u32>,
}

#[derive(Debug)]
pub(crate) struct Loaded {
    pub graph: Arc<Graph>,
    pub lanes: Vec<[u32; 3]>,
    pub rosters: BTreeMap<RosterKey, Roster>,
}

impl Machine {
    /// The name of [`ClockIx::DEFAULT`].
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

    /// Every clock, oldest first.
    pub fn clocks(&self) -> &[Clock] {
        &self.clocks
    }

    /// For scaling and pausing.
    pub fn clock_mut(&mut self, clock: ClockIx) -> &mut Clock {
        &mut self.clocks[clock.0 as usize]
    }

    /// The clock of this name.
    pub fn find_clock(&self, name: NameRef<'_>) -> Option<ClockIx> {
        self.clocks.iter().position(|clock| name.is(&clock.name)).map(|place| ClockIx(place as u32))
    }

    /// The clock of this name, which starts at zero if it is new.
    pub fn ensure_clock(&mut self, name: NameRef<'_>) -> ClockIx {
        self.find_clock(name).unwrap_or_else(|| {
            self.clocks.push(Clock::new(name.to_name()));
            ClockIx(self.clocks.len() as u32 - 1)
        })
    }

    #[inline]
    pub(crate) fn clock_of(&self, instance: &Instance) -> &Clock {
        &self.clocks[instance.clock.0 as usize]
    }

    /// Adds a stopped instance.
    pub fn add_instance(&mut self, graph: GraphIx, clock: ClockIx) -> InstanceId {
        let id = match self.vacancies.pop() {
            Some(index) => InstanceId::new(index, self.instances[index as usize].id.generation() + 1),
            None => InstanceId::new(self.instances.len() as u32, 0),
        };
        let instance = Instance::new(id, graph, clock, Random::new(self.seed, id.number()));
        if let Some(place) = self.instances.get_mut(id.index() as usize) {
            *place = instance;
        } else {
            if self.instances.len() == self.instances.capacity() {
                // Doubling would waste as much as the instances' vars take.
                self.instances.reserve_exact(self.instances.len() / 4 + 8);
            }
            self.instances.push(instance);
        }
        self.population += 1;
        id
    }

    /// Drops a stopped instance.
    pub fn remove_instance(&mut self, index: u32) {
        let Instance { id, clock, .. } = self.instances[index as usize];
        self.clock_mut(clock).forget(index);
        self.instances[index as usize] = Instance::despawned(id);
        self.population -= 1;
        if id.generation() < InstanceId::MAX_GENERATION {
            self.vacancies.push(index);
        }
    }

    /// How many instances there are.
    pub fn population(&self) -> usize {
        self.population
    }

    /// The instance, unless the id is stale.
    #[inline]
    pub fn view(&self, id: InstanceId) -> Option<View<'_>> {
        self.view_at(id.index()).filter(|view| view.id() == id)
    }

    /// The instance at an index.
    #[inline]
    pub fn view_at(&self, index: u32) -> Option<View<'_>> {
        let instance = self.instances.get(index as usize).filter(|instance| instance.alive)?;
        Some(View { machine: self, instance })
    }

    /// Every instance, by index.
    pub fn views(&self) -> impl Iterator<Item = View<'_>> {
        (0..self.instances.len() as u32).filter_map(|index| self.view_at(index))
    }

    /// The instances that have run or been carried over since the last call; the first call gives all.
    pub fn drain_changed(&mut self) -> impl Iterator<Item = InstanceId> {
        let changes = self.changes.get_or_insert_with(|| {
            let mut all = Changes::default();
            (0..self.instances.len() as u32).for_each(|index| all.note(index));
            all
        });
        let instances = changes.drain().filter_map(|index| self.instances.get(index as usize));
        instances.filter(|instance| instance.alive).map(|instance| instance.id)
    }

    #[inline]
    pub(crate) fn note_change(&mut self, index: u32) {
        if let Some(changes) = &mut self.changes {
            changes.note(index);
        }
    }

    /// Sets an instance's time scale, for `duration` on its clock if that is given.
    pub fn set_time_scale(&mut self, index: u32, scale: Scale, duration: Option<Flicks>) {
        let instance = &mut self.instances[index as usize];
        let clock = &self.clocks[instance.clock.0 as usize];
        instance
            .extras_mut()
            .pace
            .get_or_insert_with(|| Pace::new(clock, clock.now))
            .set(clock, scale, duration);
        self.mark_off_pace(index);
        self.schedule(index);
    }

    pub(crate) fn mark_off_pace(&mut self, index: u32) {
        self.off_pace.resize(self.off_pace.len().max(index as usize + 1), false);
        self.off_pace[index as usize] = true;
    }

    /// Moves an instance to another clock. Its own time goes on from where it is.
    pub fn set_clock(&mut self, index: u32, to: ClockIx) {
        self.enrol(index);
        let instance = &mut self.instances[index as usize];
        instance.change_clock(&self.clocks[instance.clock.0 as usize], &self.clocks[to.0 as usize]);
        let from = std::mem::replace(&mut instance.clock, to);
        self.clock_mut(from).forget(index);
        self.mark_off_pace(index);
        self.enrol(index);
        self.schedule(index);
    }

    /// Turns a state off or on for one instance.
    pub fn set_enabled(&mut self, index: u32, state: StateIx, enabled: bool) -> Result<(), Refusal> {
        let instance = &self.instances[index as usize];
        if !enabled && instance.visit(state).is_some() {
            return Err(Refusal {
                reason: Reason::Active,
                state: self.graph(instance.graph)[state].name.clone(),
            });
        }
        let disabled = &mut self.instances[index as usize].extras_mut().disabled;
        disabled.retain(|&other| other != state);
        disabled.extend((!enabled).then_some(state));
        Ok(())
    }

    /// Makes sure that the instance is looked at when it next needs to be.
    #[inline]
    pub(crate) fn schedule(&mut self, index: u32) {
        let instance = &mut self.instances[index as usize];
        if instance.timers.is_empty() && instance.extras.is_none() {
            return;
        }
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
