//! Everything that a host can do to a runtime, as data.
//!
//! **Internal.** It serves the recordings of `stategraph-scenario`, and changes without notice.

#![allow(missing_docs)]

use std::time::Duration;

use stategraph_graph::{Name, Value};
use stategraph_machine::{FaultKind, InstanceId, VisitId};

use crate::{Error, Runtime, Save, Spawn};

/// A call, told to observers before it is carried out, whether or not it then succeeds.
#[derive(Debug, Clone)]
pub enum Input {
    /// These files are new, changed or (`None`) gone, and what uses them reloads; with `all`, every graph does.
    Reload {
        files: Vec<(String, Option<Vec<u8>>)>,
        all: bool,
    },
    Load(Name),
    HostModule(Name),
    Spawn {
        graph: Name,
        vars: Vec<(Name, Value)>,
        args: Value,
        clock: Option<Name>,
        start: bool,
    },
    To(InstanceId, Order),
    AddClock(Name),
    ClockScale(Name, f64),
    ClockPaused(Name, bool),
    StepClock(Name, f64),
    Tick(f64),
    Advance(f64),
    FixedUpdate(f64),
    Update,
    LateUpdate,
    Restore(Save),
    SpawnSaved(Save),
    /// Told after the call in which it happened. Applied, it makes that call overrun when it comes.
    Overrun(Overrun),
    /// A call with a `Native` value in it.
    Unrecordable,
}

/// A call that concerns one instance.
#[derive(Debug, Clone)]
pub enum Order {
    Despawn,
    Start(Value),
    Stop,
    Send(Name, Value),
    Command(Name, Value),
    Reply(VisitId, Name, Value),
    Go(Name, Value),
    Force(Name, Value),
    Push(Name, Value),
    Pop(Value),
    Set(Name, Value),
    TimeScale(f64, Option<f64>),
    Clock(Name),
    Enable(Name, bool),
    Restore(Save),
}

/// A call into Lua that overran a budget.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Overrun {
    /// How many calls into Lua play had made, this one included. A batch is one call.
    ///
    /// Recordings store this and `seat`, so a change in how play is cut into calls has to keep this count.
    pub call: u64,
    /// The place in the batch, or 0.
    pub seat: usize,
    /// `Time` or `Memory`.
    pub kind: FaultKind,
}

/// What a runtime starts from.
#[derive(Debug, Clone)]
pub struct Opening {
    pub seed: u64,
    pub fixed_rate: f64,
    pub max_fixed_steps: u32,
    pub time_budget: Option<Duration>,
    pub memory_budget: Option<usize>,
    pub files: Vec<(String, Vec<u8>)>,
    pub host_module: Option<Name>,
    /// The clocks, oldest first, with their scales and whether they are paused.
    pub clocks: Vec<(Name, f64, bool)>,
}

/// Makes the call.
pub fn apply(runtime: &mut Runtime, input: Input) -> Result<(), Error> {
    match input {
        Input::Reload { files, all } => runtime.reload_with(files, all),
        Input::Load(graph) => drop(runtime.load(graph)?),
        Input::HostModule(module) => runtime.load_host_module(&module)?,
        Input::Spawn { graph, vars, args, clock, start } => {
            let spawn = Spawn { clock, start, ..Spawn::new(graph).args(args) };
            runtime
                .spawn_with(vars.into_iter().fold(spawn, |spawn, (name, value)| spawn.var(name, value)))?;
        }
        Input::To(id, order) => give(runtime, id, order)?,
        Input::AddClock(clock) => runtime.add_clock(clock),
        Input::ClockScale(clock, scale) => runtime.set_clock_scale(clock, scale)?,
        Input::ClockPaused(clock, paused) => runtime.set_clock_paused(clock, paused)?,
        Input::StepClock(clock, dt) => runtime.step_clock(clock, dt)?,
        Input::Tick(dt) => runtime.tick(dt)?,
        Input::Advance(dt) => runtime.advance(dt)?,
        Input::FixedUpdate(dt) => runtime.fixed_update(dt)?,
        Input::Update => runtime.update(),
        Input::LateUpdate => runtime.late_update(),
        Input::Restore(save) => drop(runtime.restore(&save)?),
        Input::SpawnSaved(save) => drop(runtime.spawn_saved(&save)?),
        Input::Overrun(overrun) => runtime.engine.foreseen.push(overrun),
        Input::Unrecordable => return Err(Error::Value("a call was given a native Lua value".to_owned())),
    }
    Ok(())
}

fn give(runtime: &mut Runtime, id: InstanceId, order: Order) -> Result<(), Error> {
    match order {
        Order::Despawn => runtime.despawn(id),
        Order::Start(args) => runtime.start(id, args).map(drop),
        Order::Stop => runtime.stop(id).map(drop),
        Order::Send(event, payload) => runtime.send(id, event, payload).map(drop),
        Order::Command(event, payload) => runtime.command(id, event, payload).map(drop),
        Order::Reply(visit, event, payload) => runtime.reply(id, visit, event, payload).map(drop),
        Order::Go(state, args) => runtime.go(id, state, args).map(drop),
        Order::Force(state, args) => runtime.force(id, state, args).map(drop),
        Order::Push(state, args) => runtime.push(id, state, args).map(drop),
        Order::Pop(args) => runtime.pop(id, args).map(drop),
        Order::Set(var, value) => runtime.set(id, var, value),
        Order::TimeScale(scale, seconds) => runtime.set_time_scale(id, scale, seconds),
        Order::Clock(clock) => runtime.set_clock(id, clock),
        Order::Enable(state, enabled) => runtime.set_state_enabled(id, state, enabled).map(drop),
        Order::Restore(save) => runtime.restore_instance(id, &save).map(drop),
    }
}

/// What a recording must begin with. `None` once a graph has been loaded or time has passed, since
/// what scripts hold by then cannot all be written down.
pub fn opening(runtime: &Runtime) -> Option<Opening> {
    let settings = runtime.machine.settings();
    (runtime.graphs.is_empty() && runtime.machine.ticks() == 0).then(|| Opening {
        seed: runtime.machine.seed(),
        fixed_rate: 1.0 / stategraph_graph::time::to_seconds(settings.fixed_step),
        max_fixed_steps: settings.max_fixed_steps,
        time_budget: runtime.engine.time_budget,
        memory_budget: runtime.engine.memory_budget,
        files: runtime
            .project
            .files()
            .iter()
            .map(|(path, file)| (path.clone(), file.bytes().to_vec()))
            .collect(),
        host_module: runtime.host_module.as_ref().map(|host| host.name.clone()),
        clocks: runtime.clocks().map(|clock| (clock.name, clock.scale, clock.paused)).collect(),
    })
}
