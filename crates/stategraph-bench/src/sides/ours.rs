//! A runtime with its default settings, driven as a game would.

use anyhow::{Result, bail};
use stategraph::{Builder, InstanceId, Output, Runtime, Source};

use crate::movers::{self, GRAPH};
use crate::race::{DT, Side, Work, time_each};

pub struct Ours {
    pub runtime: Runtime,
    pub ids: Vec<InstanceId>,
    /// The states entered since the instances were set up.
    pub entries: u64,
    pub emits: usize,
    /// How many instances each reload so far has carried over.
    pub reloads: Vec<usize>,
}

impl Ours {
    pub fn unloaded(runtime: Runtime) -> Self {
        Self { runtime, ids: Vec::new(), entries: 0, emits: 0, reloads: Vec::new() }
    }

    /// With its graph loaded, and no instances.
    pub fn new(runtime: Runtime) -> Result<Self> {
        let mut ours = Self::unloaded(runtime);
        ours.runtime.load(GRAPH)?;
        Ok(ours)
    }

    pub fn in_memory(graph: &str, script: &str) -> Result<Self> {
        Self::configured(|| movers::project(graph, script), |builder| builder)
    }

    pub fn configured(source: impl Fn() -> Source, configure: fn(Builder) -> Builder) -> Result<Self> {
        let make = || Ok(configure(Runtime::builder(source())).build()?);
        Self::new(movers::with_fair_hashes(make, Runtime::lua)?)
    }

    /// Adds instances, whose first entries are not counted.
    pub fn populate(
        &mut self,
        count: usize,
        mut spawn: impl FnMut(&mut Runtime, usize) -> Result<InstanceId, stategraph::Error>,
    ) -> Result<()> {
        let entries = self.entries;
        for index in 0..count {
            self.ids.push(spawn(&mut self.runtime, index)?);
            self.drain()?;
        }
        self.entries = entries;
        Ok(())
    }

    pub fn add_movers(&mut self, count: usize) -> Result<()> {
        self.populate(count, |runtime, index| runtime.spawn_with(movers::spawn(index)))
    }

    pub fn tick(&mut self) -> Result<()> {
        self.runtime.tick(DT)?;
        self.drain()
    }

    /// Reads every output. One that tells of lost work is an error.
    pub fn drain(&mut self) -> Result<()> {
        for output in self.runtime.outputs() {
            match output {
                Output::Enter { .. } => self.entries += 1,
                Output::Emit { .. } => self.emits += 1,
                Output::Exit { .. } | Output::Stop { .. } => {}
                Output::Reload(reload) if reload.ok => self.reloads.push(reload.instances),
                other => bail!("an unexpected output: {other:?}"),
            }
        }
        Ok(())
    }

    pub fn work_on(&self, vars: &[&str]) -> Result<Work> {
        Ok(Work { moves: self.entries, checksum: Self::checksum(&self.runtime, vars)? })
    }

    pub fn checksum(runtime: &Runtime, vars: &[&str]) -> Result<f64> {
        runtime.instances().map(|instance| movers::checksum(vars, |var| Ok(instance.get(var)?))).sum()
    }
}

impl Side for Ours {
    fn run(&mut self, steps: usize) -> Result<Vec<f64>> {
        time_each(steps, || self.tick())
    }

    fn work(&self) -> Result<Work> {
        self.work_on(&movers::VARS)
    }
}
