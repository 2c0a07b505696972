//! From the machine to the stored form.

use std::fmt::Arguments;

use stategraph_graph::StateIx;

use super::{
    Alarm, Clock, Datum, Event, Extras, Instance, Outline, Pace, Timer, TimerStatus, Visit, Whole, World,
};
use crate::instance::{self as live, Due, Trigger};
use crate::schedule::Moment;
use crate::{GraphIx, Machine, Slot};

/// Stores script values.
pub trait Keeper {
    /// The stored form of a slot's value, or why it has none; `path` says whose value it is.
    fn keep(&mut self, slot: &Slot, path: Arguments<'_>) -> Result<Datum, String>;
}

impl Machine {
    /// Saves every instance, or only the one at this index.
    pub fn save(&self, only: Option<u32>, keeper: &mut dyn Keeper) -> Result<World, String> {
        let chosen = only.map_or(&self.instances[..], |index| &self.instances[index as usize..][..1]);
        let mut graphs: Vec<GraphIx> = Vec::new();
        let mut instances = Vec::with_capacity(chosen.len());
        for instance in chosen.iter().filter(|instance| instance.alive) {
            let graph = graphs.iter().position(|&graph| graph == instance.graph).unwrap_or_else(|| {
                graphs.push(instance.graph);
                graphs.len() - 1
            });
            let saved = self.save_instance(instance, graph as u32, keeper);
            instances.push(saved.map_err(|cause| format!("instance {}: {cause}", instance.id))?);
        }
        let mail = self
            .mail
            .iter()
            .filter(|(id, _)| only.is_none_or(|index| self.instances[index as usize].id == *id));
        let despawned = self.instances.iter().filter(|instance| !instance.alive);
        Ok(World {
            whole: only.is_none().then(|| Whole {
                seed: self.seed,
                random: self.random.0,
                despawned: despawned.map(|instance| instance.id.number()).collect(),
                vacancies: self.vacancies.clone(),
            }),
            graphs: graphs.iter().map(|&graph| Outline::of(self.graph(graph))).collect(),
            clocks: self.clocks.iter().map(save_clock).collect(),
            instances,
            mail: mail
                .map(|(id, event)| Ok((id.number(), save_event(event, keeper)?)))
                .collect::<Result<_, String>>()?,
        })
    }

    fn save_instance(
        &self,
        instance: &live::Instance,
        graph: u32,
        keeper: &mut dyn Keeper,
    ) -> Result<Instance, String> {
        let mut visits = Vec::with_capacity(instance.visits.len());
        for visit in &instance.visits {
            let state = &self.graph(instance.graph)[visit.state].name;
            let mut keep = |slot: &Option<Slot>, part: &str| {
                slot.as_ref()
                    .map_or(Ok(Datum::Nil), |slot| keeper.keep(slot, format_args!("{state}'s {part}")))
            };
            visits.push(Visit {
                id: visit.id.number(),
                state: visit.state.0,
                suspended_by: visit.suspended_by.map(number),
                stopwatch: pair(visit.stopwatch),
                args: keep(&visit.args, "args")?,
                mem: keep(&visit.mem, "mem")?,
            });
        }
        let memories = instance.memories.iter();
        Ok(Instance {
            id: instance.id.number(),
            graph,
            clock: instance.clock.0,
            visits,
            timers: instance
                .timers
                .iter()
                .filter_map(|timer| save_timer(timer, keeper).transpose())
                .collect::<Result<_, _>>()?,
            memories: memories
                .map(|it| (it.state.0, it.child.map(number), it.previous.map(number)))
                .collect(),
            previous: instance.previous.map(number),
            last_visit: instance.last_visit,
            random: instance.random.0,
            extras: instance.extras.as_deref().map(|extras| self.save_extras(extras, keeper)).transpose()?,
        })
    }

    fn save_extras(&self, extras: &live::Extras, keeper: &mut dyn Keeper) -> Result<Box<Extras>, String> {
        let triggers = |list: &[Trigger]| list.iter().map(|&(state, index)| (state.0, index)).collect();
        let restarted = extras.restarted.iter().filter(|(_, tick)| *tick == self.ticks);
        let waiting = extras.waiting.iter().map(|(state, event)| Ok((state.0, save_event(event, keeper)?)));
        Ok(Box::new(Extras {
            waiting: waiting.collect::<Result<_, String>>()?,
            pace: extras.pace.as_ref().map(|pace| Pace {
                scale: pace.scale.0,
                then: pace.then.map(|(end, scale)| (end, scale.0)),
                clock_base: pair(pace.clock_base),
                own_base: pair(pace.own_base),
                remainder: pace.remainder,
                own_tick_start: pace.own_tick_start,
            }),
            held: match &extras.held {
                Some((event, since)) => Some((save_event(event, keeper)?, *since)),
                None => None,
            },
            tag_changes: extras
                .tag_changes
                .iter()
                .map(|it| (it.state.0, it.tag.clone(), it.present))
                .collect(),
            tasks: extras.tasks.iter().map(|task| task.state.0).collect(),
            latched: triggers(&extras.latched),
            restarted: restarted.map(|&((state, index), _)| (state.0, index)).collect(),
            silenced_watches: triggers(&extras.silenced_watches),
            silenced_timers: triggers(&extras.silenced_timers),
            disabled: extras.disabled.iter().copied().map(number).collect(),
        }))
    }
}

fn number(state: StateIx) -> u16 {
    state.0
}

fn pair(moment: Moment) -> (i64, i64) {
    (moment.time, moment.ticks)
}

fn save_clock(clock: &crate::Clock) -> Clock {
    Clock {
        name: clock.name.clone(),
        scale: clock.scale.0,
        paused: clock.paused,
        now: pair(clock.now),
        remainder: clock.remainder,
        tick_start: clock.tick_start,
        running: clock.running,
        fixed_debt: clock.fixed_debt,
    }
}

fn save_event(event: &live::Event, keeper: &mut dyn Keeper) -> Result<Event, String> {
    let keep = |slot| keeper.keep(slot, format_args!("`{}`'s payload", event.name));
    Ok(Event { name: event.name.clone(), payload: event.payload.as_ref().map_or(Ok(Datum::Nil), keep)? })
}

/// A task's wait is left out, since the task starts again.
fn save_timer(timer: &live::Pending, keeper: &mut dyn Keeper) -> Result<Option<Timer>, String> {
    let alarm = match &timer.alarm {
        &live::Alarm::Declared { index, last_fired } => Alarm::Declared { index, last_fired },
        live::Alarm::Send(event) => Alarm::Send(save_event(event, keeper)?),
        live::Alarm::Task => return Ok(None),
    };
    let status = match timer.status {
        live::TimerStatus::Counting => TimerStatus::Counting,
        live::TimerStatus::Blocked => TimerStatus::Blocked,
        live::TimerStatus::Off => TimerStatus::Off,
    };
    let (Due::Time(due) | Due::Ticks(due)) = timer.due;
    Ok(Some(Timer {
        state: timer.state.0,
        status,
        due,
        counts_ticks: matches!(timer.due, Due::Ticks(_)),
        alarm,
    }))
}
