//! No move targets a state that is cooling down.

use std::collections::BTreeMap;

use stategraph::{Instance, InstanceId, Name, Output, Value};

use super::text;
use crate::cases::reach;
use crate::model::State;

/// Seconds are floats here, and whole numbers in the machine.
const ROUNDING: f64 = 1e-7;

#[derive(Default)]
pub struct Cooldowns(BTreeMap<InstanceId, Cooling>);

/// Times are the instance's own, since it started. Only the graph's `transition` reports them.
#[derive(Default)]
struct Cooling {
    /// The earliest that each state may be ready.
    ready: BTreeMap<Name, f64>,
    /// The states that the current move has exited, each with the least that its cooldown can be.
    exited: Vec<(Name, f64)>,
    /// The time of the current move.
    now: Option<f64>,
}

impl Cooldowns {
    pub fn read(&mut self, output: &Output, graph: &State) {
        let Some(cooling) = output.id().map(|id| self.0.entry(id).or_default()) else { return };
        match output {
            Output::Exit { state, .. } => {
                let cooldown = graph.find(state).and_then(|state| state.cooldown);
                cooling.exited.extend(cooldown.map(|cooldown| (state.clone(), cooldown.least_seconds)));
            }
            Output::Emit { name, data, .. } if name == "transition" => {
                let (now, verb) = (data.get("time").and_then(Value::as_f64).unwrap(), text(data, "verb"));
                cooling.now = Some(now);
                reach(verb, true);
                // A pop names no target.
                if let Some(ready) = cooling.ready.get(&Name::new(text(data, "to"))).filter(|_| verb != "Pop")
                {
                    assert!(now + ROUNDING >= *ready, "cooling down until {ready}: {output:?}");
                    reach("move to a state that has cooled down", true);
                }
            }
            Output::Enter { state, .. } | Output::Resume { state, .. } => {
                let (exited, now) = (cooling.exited.drain(..), cooling.now.take());
                cooling.ready.extend(exited.filter_map(|(state, seconds)| Some((state, now? + seconds))));
                cooling.ready.remove(state);
            }
            Output::Stop { .. } => *cooling = Cooling::default(),
            _ => {}
        }
    }

    /// Forgets the states that an edit has renamed, or left without a cooldown.
    pub fn carry(&mut self, graph: &State) {
        for cooling in self.0.values_mut() {
            cooling.ready.retain(|name, _| graph.find(name).is_some_and(|state| state.cooldown.is_some()));
        }
    }

    /// An edit can exit a state with no move, or put a visit in one with no entry.
    pub fn check(&mut self, instance: Instance<'_>) {
        let cooling = self.0.entry(instance.id()).or_default();
        cooling.exited.clear();
        cooling.ready.retain(|name, _| instance.visit(name).is_none());
    }
}
