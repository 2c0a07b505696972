//! From the stored form to the machine. The instances come to stand in skeleton graphs, from which
//! they are carried to the real ones as in a reload.

use stategraph_graph::{AsName, BuiltinTags, StateIx};

use super::{Alarm, Clock, Datum, Event, Extras, Instance, Timer, TimerStatus, World};
use crate::instance::{self as live, Due, Memory, TagChange, Task};
use crate::schedule::Moment;
use crate::{ClockIx, GraphIx, InstanceId, Machine, Random, Scale, Slot, Slots, VisitId};

/// Gives a stored value a slot.
type Thaw<'a> = &'a mut dyn FnMut(&mut Slots, Datum) -> Option<Slot>;

impl Machine {
    /// Replaces every instance and clock with those of a checked world, without running anything.
    /// `skeletons` go with its outlines.
    pub fn restore(&mut self, world: &World, skeletons: &[GraphIx], thaw: Thaw<'_>) {
        let Some(whole) = &world.whole else { return };
        for index in 0..self.instances.len() as u32 {
            self.enrol(index);
        }
        let places = world.instances.len() + whole.despawned.len();
        let gone = |id| live::Instance::despawned(InstanceId::from_number(id));
        self.instances.clear();
        self.instances.resize_with(places, || gone(0));
        for &id in &whole.despawned {
            self.instances[InstanceId::from_number(id).index() as usize] = gone(id);
        }
        (self.seed, self.random) = (whole.seed, Random(whole.random));
        self.clocks = world.clocks.iter().map(restore_clock).collect();
        self.vacancies.clone_from(&whole.vacancies);
        self.population = world.instances.len();
        self.restless.clear();
        self.off_pace.clear();
        self.mail.clear();
        for saved in &world.instances {
            let instance = self.restore_instance(saved, skeletons[saved.graph as usize], thaw);
            self.place(instance);
        }
        for (id, event) in &world.mail {
            let event = self.restore_event(event, thaw);
            self.mail.push((InstanceId::from_number(*id), event));
        }
    }

    /// Puts the one instance of a checked world in the place of another, without running anything.
    pub fn restore_one(&mut self, world: &World, skeleton: GraphIx, index: u32, thaw: Thaw<'_>) {
        let Some(saved) = world.instances.first() else { return };
        self.enrol(index);
        let live::Instance { id, clock, restless, .. } = self.instances[index as usize];
        self.clock_mut(clock).forget(index);
        self.mail.retain(|(addressee, _)| *addressee != id);
        let then = restore_clock(&world.clocks[saved.clock as usize]);
        let clock = self.ensure_clock(then.name.as_name());
        let mut instance =
            live::Instance { id, clock, restless, ..self.restore_instance(saved, skeleton, thaw) };
        instance.change_clock(&then, &self.clocks[clock.0 as usize]);
        self.place(instance);
        for (_, event) in &world.mail {
            let event = self.restore_event(event, thaw);
            self.mail.push((id, event));
        }
    }

    fn place(&mut self, mut instance: live::Instance) {
        let index = instance.id.index();
        for place in 0..instance.visits.len() {
            instance.refresh_builtin_tags(self.graph(instance.graph), instance.visits[place].state);
        }
        if instance.pace().is_some() {
            self.mark_off_pace(index);
        }
        self.instances[index as usize] = instance;
        self.schedule(index);
    }

    fn restore_instance(&mut self, saved: &Instance, graph: GraphIx, thaw: Thaw<'_>) -> live::Instance {
        let id = InstanceId::from_number(saved.id);
        let mut instance = live::Instance::new(id, graph, ClockIx(saved.clock), Random(saved.random));
        instance.visits.extend(saved.visits.iter().map(|visit| live::Visit {
            id: VisitId::from_number(visit.id),
            state: StateIx(visit.state),
            suspended_by: visit.suspended_by.map(StateIx),
            stopwatch: moment(visit.stopwatch),
            tags: BuiltinTags::NONE,
            phase: self.phase,
            args: thaw(&mut self.slots, visit.args),
            mem: thaw(&mut self.slots, visit.mem),
        }));
        instance.timers.extend(saved.timers.iter().map(|timer| self.restore_timer(timer, thaw)));
        instance.memories.extend(saved.memories.iter().map(|&(state, child, previous)| Memory {
            state: StateIx(state),
            child: child.map(StateIx),
            previous: previous.map(StateIx),
        }));
        instance.previous = saved.previous.map(StateIx);
        instance.last_visit = saved.last_visit;
        instance.extras = saved.extras.as_deref().map(|extras| Box::new(self.restore_extras(extras, thaw)));
        instance
    }

    fn restore_extras(&mut self, saved: &Extras, thaw: Thaw<'_>) -> live::Extras {
        let triggers =
            |list: &[(u16, u32)]| list.iter().map(|&(state, index)| (StateIx(state), index)).collect();
        let changes = saved.tag_changes.iter().cloned();
        live::Extras {
            pace: saved.pace.as_ref().map(|pace| live::Pace {
                scale: Scale(pace.scale),
                then: pace.then.map(|(end, scale)| (end, Scale(scale))),
                clock_base: moment(pace.clock_base),
                own_base: moment(pace.own_base),
                remainder: pace.remainder,
                own_tick_start: pace.own_tick_start,
            }),
            held: saved.held.as_ref().map(|(event, since)| (self.restore_event(event, thaw), *since)),
            tag_changes: changes
                .map(|(state, tag, present)| TagChange { state: StateIx(state), tag, present })
                .collect(),
            tasks: saved.tasks.iter().map(|&state| Task::unstarted(StateIx(state))).collect(),
            waiting: saved
                .waiting
                .iter()
                .map(|(state, event)| (StateIx(*state), self.restore_event(event, thaw)))
                .collect(),
            latched: triggers(&saved.latched),
            restarted: saved
                .restarted
                .iter()
                .map(|&(state, index)| ((StateIx(state), index), self.ticks))
                .collect(),
            silenced_watches: triggers(&saved.silenced_watches),
            silenced_timers: triggers(&saved.silenced_timers),
            disabled: saved.disabled.iter().copied().map(StateIx).collect(),
        }
    }

    fn restore_timer(&mut self, saved: &Timer, thaw: Thaw<'_>) -> live::Pending {
        live::Pending {
            state: StateIx(saved.state),
            status: match saved.status {
                TimerStatus::Counting => live::TimerStatus::Counting,
                TimerStatus::Blocked => live::TimerStatus::Blocked,
                TimerStatus::Off => live::TimerStatus::Off,
            },
            due: if saved.counts_ticks { Due::Ticks(saved.due) } else { Due::Time(saved.due) },
            alarm: match &saved.alarm {
                &Alarm::Declared { index, last_fired } => live::Alarm::Declared { index, last_fired },
                Alarm::Send(event) => live::Alarm::Send(self.restore_event(event, thaw)),
            },
        }
    }

    fn restore_event(&mut self, saved: &Event, thaw: Thaw<'_>) -> live::Event {
        live::Event { name: saved.name.clone(), payload: thaw(&mut self.slots, saved.payload) }
    }
}

fn moment((time, ticks): (i64, i64)) -> Moment {
    Moment { time, ticks }
}

fn restore_clock(saved: &Clock) -> crate::Clock {
    crate::Clock {
        scale: Scale(saved.scale),
        paused: saved.paused,
        now: moment(saved.now),
        remainder: saved.remainder,
        tick_start: saved.tick_start,
        running: saved.running,
        fixed_debt: saved.fixed_debt,
        ..crate::Clock::new(saved.name.clone())
    }
}
