//! The script values that a save's instances hold besides their vars.

use stategraph_graph::Name;

use super::{Alarm, Datum, Event, World};
use crate::InstanceId;

impl World {
    /// Each `mem`, args, task and payload, with its instance and words for it.
    pub fn values(&self) -> impl Iterator<Item = (InstanceId, Datum, impl FnOnce() -> String)> {
        let of_instances = self.instances.iter().flat_map(|instance| {
            let states = &self.graphs[instance.graph as usize].states;
            let of_visits = instance.visits.iter().flat_map(move |visit| {
                let state = &states[usize::from(visit.state)].name;
                [(visit.args, state, "args"), (visit.mem, state, "mem")]
            });
            let timed = instance.timers.iter().filter_map(|timer| match &timer.alarm {
                Alarm::Send(event) => Some(event),
                _ => None,
            });
            let kept = instance.extras.iter().flat_map(|extras| {
                (extras.held.iter().map(|(event, _)| event))
                    .chain(extras.waiting.iter().map(|(_, event)| event))
                    .chain(extras.deferred.iter().map(|(event, _)| event))
            });
            let tasks = instance.extras.iter().flat_map(|extras| &extras.tasks);
            let kept = kept.chain(tasks.clone().flat_map(|task| &task.woken_by));
            let tasks = tasks.map(move |task| (task.record, &states[usize::from(task.state)].name, "task"));
            of_visits.chain(tasks).chain(timed.chain(kept).map(payload)).map(|value| (instance.id, value))
        });
        let all = of_instances.chain(self.mail.iter().map(|mail| (mail.to, payload(&mail.event))));
        all.map(|(id, (datum, owner, part))| {
            (InstanceId::from_number(id), datum, move || format!("{owner}'s {part}"))
        })
    }
}

fn payload(event: &Event) -> (Datum, &Name, &'static str) {
    (event.payload, &event.name, "payload")
}
