//! Random calls from the host. They are plain data, so that two runtimes can get the same ones.

use stategraph::{Error, InstanceId, Runtime, Spawn, Value, VisitId};

use crate::generate::{Chance, EVENTS, Generator};
use crate::model::State;

const CLOCKS: [&str; 2] = ["game", "slow"];
const MOST_INSTANCES: usize = 4;

#[derive(Debug, Clone)]
pub enum Input {
    /// So many sixtieths of a second.
    Tick(u32),
    Spawn(&'static str),
    /// The first instance, so that the next spawn takes a place before the others'.
    Despawn,
    ClockScale(&'static str, f64),
    ClockPaused(&'static str, bool),
    StepClock(&'static str),
    /// To the instance at this place, counted round.
    To(u32, Order),
}

#[derive(Debug, Clone)]
pub enum Order {
    Send(&'static str),
    Command(&'static str),
    /// To the visit of this state or, if it has none, to one that never was.
    Reply(String, &'static str),
    Go(String),
    Force(String),
    Push(String),
    Pop,
    Stop,
    Set(u32),
    Enable(String, bool),
    Scale(f64, Option<f64>),
    Clock(&'static str),
}

impl Generator {
    pub fn inputs(&mut self, graph: &State, count: usize) -> Vec<Input> {
        let names = graph.names();
        (0..count).map(|_| self.input(&names)).collect()
    }

    fn input(&mut self, names: &[String]) -> Input {
        let rng = &mut self.rng;
        let (clock, state, event) = (rng.pick(&CLOCKS), rng.pick(names), rng.pick(&EVENTS));
        let scale = rng.pick(&[0.0, 0.3, 0.5, 1.0, 1.0, 1.7, 3.0]);
        let order = match rng.u32(..100) {
            0..30 => return Input::Tick(rng.pick(&[0, 1, 1, 1, 2, 3, 7, 20])),
            30..34 => return Input::Spawn(clock),
            34..36 => return Input::ClockScale(clock, scale),
            36..38 => return Input::ClockPaused(clock, rng.percent(30)),
            38 => return Input::StepClock(clock),
            39 => return Input::Despawn,
            40 => Order::Stop,
            41..50 => Order::Command(event),
            50..56 => Order::Reply(state, event),
            56..63 => Order::Go(state),
            63..65 => Order::Force(state),
            65..74 => Order::Push(state),
            74..77 => Order::Pop,
            77..80 => Order::Scale(scale, rng.percent(60).then_some(0.11)),
            80 => Order::Clock(clock),
            // Watches notice these two only once a tick.
            81..84 if self.features.per_tick => Order::Set(rng.u32(..10)),
            84..86 if self.features.per_tick => Order::Enable(state, rng.bool()),
            _ => Order::Send(event),
        };
        Input::To(rng.u32(..12), order)
    }
}

impl Input {
    pub fn apply(&self, runtime: &mut Runtime) -> Result<(), Error> {
        match *self {
            Self::Tick(sixtieths) => runtime.tick(f64::from(sixtieths) / 60.0),
            Self::Spawn(_) if runtime.instance_count() == MOST_INSTANCES => Ok(()),
            Self::Spawn(clock) => {
                let heirloom = (runtime.instance_count(), "untouched", [0.1, 0.2]);
                runtime.spawn_with(Spawn::new("random").clock(clock).var("heirloom", heirloom)).map(drop)
            }
            Self::Despawn => {
                let first = runtime.instances().next().map(|instance| instance.id());
                first.map_or(Ok(()), |id| runtime.despawn(id))
            }
            Self::ClockScale(clock, scale) => runtime.set_clock_scale(clock, scale),
            Self::ClockPaused(clock, paused) => runtime.set_clock_paused(clock, paused),
            Self::StepClock(clock) => runtime.step_clock(clock, 0.05),
            Self::To(place, ref order) => {
                let ids: Vec<_> = runtime.instances().map(|instance| instance.id()).collect();
                match ids.iter().cycle().nth(place as usize) {
                    Some(&id) if runtime.instance(id)?.is_running() => order.apply(runtime, id),
                    Some(&id) => runtime.start(id, ()).map(drop),
                    None => Self::Spawn("game").apply(runtime),
                }
            }
        }
    }
}

impl Order {
    fn apply(&self, runtime: &mut Runtime, id: InstanceId) -> Result<(), Error> {
        let by_host = |force| {
            let text = |text: &str| Value::String(text.to_owned());
            Value::Map(vec![(text("by"), text("the host")), (text("force"), Value::Bool(force))])
        };
        let outcome = match self {
            Self::Send(event) => runtime.send(id, *event, ()),
            Self::Command(event) => runtime.command(id, *event, ()),
            Self::Reply(state, event) => {
                let visit =
                    runtime.instance(id)?.visit(state.as_str()).unwrap_or(VisitId::from_number(1 << 40));
                runtime.reply(id, visit, *event, ())
            }
            Self::Go(state) => runtime.go(id, state.as_str(), by_host(false)),
            Self::Force(state) => runtime.force(id, state.as_str(), by_host(true)),
            Self::Push(state) => runtime.push(id, state.as_str(), by_host(false)),
            Self::Pop => runtime.pop(id, by_host(false)),
            Self::Stop => runtime.stop(id),
            Self::Enable(state, enabled) => runtime.set_state_enabled(id, state.as_str(), *enabled),
            Self::Set(n) => return runtime.set(id, "n", *n),
            Self::Scale(scale, seconds) => return runtime.set_time_scale(id, *scale, *seconds),
            Self::Clock(clock) => return runtime.set_clock(id, *clock),
        };
        outcome.map(drop)
    }
}
