//! From the stored form to the machine. The instances come to stand in skeleton graphs, from which
//! they are carried to the real ones as in a reload.

use stategraph_graph::{BuiltinTags, EventPattern, StateIx};

use super::{
    Alarm, Clock, Datum, End, Event, Extras, Instance, SpanPhase, SpanState, Timer, TimerStatus, World,
};
use crate::clock::Moment;
use crate::instance::{self as live, Due, Remembered, Task};
use crate::mail::Mail;
use crate::play::Play;
use crate::{ClockIx, GraphIx, InstanceId, Machine, Random, Scale, Slot, Slots, VisitId};

/// Gives a stored value a slot.
pub(super) type RestoreValue<'a> = &'a mut dyn FnMut(&mut Slots, Datum) -> Option<Slot>;

impl Machine {
    /// Replaces every instance and clock with those of a checked world, without running anything.
    /// `skeletons` go with its outlines.
    pub fn restore(&mut self, world: &World, skeletons: &[GraphIx], restore_value: RestoreValue<'_>) {
        let Some(whole) = &world.whole else { return };
        let places = world.instances.len() + whole.despawned.len();
        let gone = |id| live::Instance::despawned(InstanceId::from_number(id));
        let mut instances = std::mem::take(&mut self.play.instances);
        instances.clear();
        instances.resize_with(places, || gone(0));
        for &id in &whole.despawned {
            instances[InstanceId::from_number(id).index() as usize] = gone(id);
        }
        for saved in &world.instances {
            let instance = self.restore_instance(saved, skeletons[saved.graph as usize], restore_value);
            let index = instance.id.index();
            instances[index as usize] = instance;
        }
        let mail = world
            .mail
            .iter()
            .map(|mail| self.restore_mail(mail, InstanceId::from_number(mail.to), restore_value));
        self.play = Play {
            mail: mail.collect(),
            seed: whole.seed,
            random: Random(whole.random),
            clocks: world.clocks.iter().map(restore_clock).collect(),
            instances,
            vacancies: whole.vacancies.clone(),
            // These two are only ever compared with themselves, so they count on.
            ticks: self.play.ticks,
            phase: self.play.phase,
        };
        (0..places as u32).for_each(|index| self.link_bound(index));
        self.rebuild_schedule();
    }

    /// Drops every instance without running anything, for a restore to follow.
    pub fn clear_instances(&mut self) {
        self.play = Play {
            clocks: std::mem::take(&mut self.play.clocks),
            ticks: self.play.ticks,
            phase: self.play.phase,
            ..Play::new(self.play.seed)
        };
        self.rebuild_schedule();
    }

    pub(super) fn restore_instance(
        &mut self,
        saved: &Instance,
        graph: GraphIx,
        restore_value: RestoreValue<'_>,
    ) -> live::Instance {
        let id = InstanceId::from_number(saved.id);
        let mut instance = live::Instance::new(id, graph, ClockIx(saved.clock), Random(saved.random));
        instance.visits.extend(saved.visits.iter().map(|visit| live::Visit {
            id: VisitId::from_number(visit.id),
            state: StateIx(visit.state),
            suspended_by: visit.suspended_by.map(StateIx),
            stopwatch: moment(visit.stopwatch),
            tags: BuiltinTags::NONE,
            phase: self.play.phase,
            args: restore_value(&mut self.slots, visit.args),
            mem: restore_value(&mut self.slots, visit.mem),
        }));
        saved.timers.iter().for_each(|timer| instance.timers.add(self.restore_timer(timer, restore_value)));
        instance.memories.extend(saved.memories.iter().map(|&(state, child, previous)| Remembered {
            state: StateIx(state),
            child: child.map(StateIx),
            previous: previous.map(StateIx),
        }));
        instance.previous = saved.previous.map(StateIx);
        instance.last_visit = saved.last_visit;
        if let Some(extras) = &saved.extras {
            self.restore_extras(&mut instance, extras, restore_value);
        }
        for place in 0..instance.visits.len() {
            instance.refresh_builtin_tags(self.graph(graph), instance.visits[place].state);
        }
        instance
    }

    fn restore_extras(
        &mut self,
        instance: &mut live::Instance,
        saved: &Extras,
        restore_value: RestoreValue<'_>,
    ) {
        let trigger = |&(state, index): &(u16, u32)| (StateIx(state), index);
        *instance.extras_mut() = live::Extras {
            local_time: saved.local_time.as_ref().map(|local| live::LocalTime {
                scale: Scale(local.scale),
                then: local.then.map(|(end, scale)| (end, Scale(scale))),
                clock_base: moment(local.clock_base),
                own_base: moment(local.own_base),
                remainder: local.remainder,
                own_tick_start: local.own_tick_start,
            }),
            held: saved
                .held
                .iter()
                .map(|(event, since)| (self.restore_event(event, restore_value), *since))
                .collect(),
            deferred: Default::default(),
            cooldowns: saved.cooldowns.iter().map(|&(state, end)| (StateIx(state), end)).collect(),
            parent: saved.parent.map(InstanceId::from_number),
            bound_to: None,
            announced_clips: Default::default(),
            visit_data: Vec::new(),
            restarted: saved.restarted.iter().map(|watch| (trigger(watch), self.play.ticks)).collect(),
            silenced_watches: saved.silenced_watches.iter().map(trigger).collect(),
            silenced_timers: saved.silenced_timers.iter().map(trigger).collect(),
            disabled: saved.disabled.iter().copied().map(StateIx).collect(),
        };
        for (event, addressee) in &saved.deferred {
            instance
                .extras_mut()
                .deferred
                .push(self.restore_event(event, restore_value), addressee.map(StateIx));
        }
        for (state, tag, present) in &saved.tag_changes {
            instance.visit_data_mut(StateIx(*state)).tag_changes.set(tag, Some(*present));
        }
        for (state, spans) in &saved.spans {
            instance.visit_data_mut(StateIx(*state)).spans = spans.iter().map(restore_span).collect();
        }
        for (state, name, began) in &saved.clips {
            instance.visit_data_mut(StateIx(*state)).clip = Some((name.clone(), *began));
        }
        for (state, tag) in &saved.lifted {
            instance.visit_data_mut(StateIx(*state)).lifted.push(tag.clone());
        }
        for &(state, child) in &saved.bound {
            instance.visit_data_mut(StateIx(state)).bound.push(InstanceId::from_number(child));
        }
        for task in &saved.tasks {
            instance.visit_data_mut(StateIx(task.state)).task = Some(Task {
                thread: restore_value(&mut self.slots, task.record),
                awaited: task.awaited.as_deref().map(EventPattern::parse),
                deadline: task.deadline.map(|(amount, counts_ticks)| due(amount, counts_ticks)),
                woken_by: task.woken_by.as_ref().map(|event| self.restore_event(event, restore_value)),
            });
        }
        for (state, event) in &saved.waiting {
            instance.visit_data_mut(StateIx(*state)).waiting.push(self.restore_event(event, restore_value));
        }
        for &(state, index) in &saved.latched {
            instance.visit_data_mut(StateIx(state)).latched.push(index);
        }
    }

    fn restore_timer(&mut self, saved: &Timer, restore_value: RestoreValue<'_>) -> live::Pending {
        let status = match saved.status {
            TimerStatus::Counting => live::TimerStatus::Counting,
            TimerStatus::Blocked => live::TimerStatus::Blocked,
            TimerStatus::Off => live::TimerStatus::Off,
            TimerStatus::Overran => live::TimerStatus::Overran,
        };
        let alarm = match &saved.alarm {
            &Alarm::Declared { index, last_fired } => live::Alarm::Declared { index, last_fired },
            &Alarm::Span { index, opens } => live::Alarm::Span { index, opens },
            Alarm::Task => live::Alarm::Task,
            Alarm::Send(event) => live::Alarm::Send(self.restore_event(event, restore_value)),
        };
        live::Pending::new(StateIx(saved.state), status, due(saved.due, saved.counts_ticks), alarm)
    }

    pub(super) fn restore_mail(
        &mut self,
        saved: &super::Mail,
        to: InstanceId,
        restore_value: RestoreValue<'_>,
    ) -> Mail {
        let event = self.restore_event(&saved.event, restore_value);
        Mail { to, event, is_command: saved.is_command, visit: saved.visit.map(VisitId::from_number) }
    }

    pub(super) fn restore_event(&mut self, saved: &Event, restore_value: RestoreValue<'_>) -> live::Event {
        live::Event { name: saved.name.clone(), payload: restore_value(&mut self.slots, saved.payload) }
    }
}

fn due(amount: i64, counts_ticks: bool) -> Due {
    if counts_ticks { Due::Ticks(amount) } else { Due::Time(amount) }
}

fn moment((time, ticks): (i64, i64)) -> Moment {
    Moment { time, ticks }
}

fn restore_span(saved: &SpanState) -> live::SpanState {
    let end = |end| match end {
        End::Time(time) => live::End::At(Due::Time(time)),
        End::Ticks(ticks) => live::End::At(Due::Ticks(ticks)),
        End::Failed => live::End::Failed,
        End::Overran => live::End::Overran,
    };
    let phase = match saved.phase {
        SpanPhase::Unopened => live::SpanPhase::Unopened,
        SpanPhase::Open => live::SpanPhase::Open,
        SpanPhase::Over => live::SpanPhase::Over,
    };
    live::SpanState { ends: saved.ends.map(end), phase, is_unfitted: saved.is_unfitted }
}

pub(super) fn restore_clock(saved: &Clock) -> crate::Clock {
    crate::Clock {
        scale: Scale(saved.scale),
        paused: saved.paused,
        now: moment(saved.now),
        remainder: saved.remainder,
        tick_start: saved.tick_start,
        running: saved.running,
        fixed_debt: saved.fixed_debt,
        name: saved.name.clone(),
    }
}
