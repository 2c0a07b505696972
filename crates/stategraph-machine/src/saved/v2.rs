//! The parts of format version 2 that differ from today's, and their migration. They never change.

use super::{Datum, Event, Extras, Mail, Task};

/// It has the text of inline code, and only the states of its tasks.
pub type World = super::World<super::Outline, Extras<u16, ()>, (u64, Event)>;

impl From<World> for super::World {
    fn from(world: World) -> Self {
        let mail = |(to, event)| Mail { to, event, is_command: false, visit: None };
        world.migrate(super::Outline::with_fingerprints, mail, |old| {
            let task = |state| Task {
                state,
                record: Datum::Bool(false),
                awaited: None,
                deadline: None,
                woken_by: None,
            };
            Extras {
                tasks: old.tasks.into_iter().map(task).collect(),
                local_time: old.local_time,
                held: old.held,
                tag_changes: old.tag_changes,
                waiting: old.waiting,
                latched: old.latched,
                restarted: old.restarted,
                silenced_watches: old.silenced_watches,
                silenced_timers: old.silenced_timers,
                disabled: old.disabled,
                deferred: old.deferred,
                cooldowns: old.cooldowns,
                spans: old.spans,
                lifted: old.lifted,
                parent: old.parent,
                bound: old.bound,
                clips: Vec::new(),
            }
        })
    }
}

impl<G, E, M> super::World<G, E, M> {
    pub(super) fn migrate<NewG, NewE, NewM>(
        self,
        graph: impl Fn(G) -> NewG,
        message: impl Fn(M) -> NewM,
        extras: impl Fn(E) -> NewE,
    ) -> super::World<NewG, NewE, NewM> {
        let instance = |old: super::Instance<E>| {
            let super::Instance {
                id,
                graph,
                clock,
                visits,
                timers,
                memories,
                previous,
                last_visit,
                random,
                extras: own,
            } = old;
            let extras = own.map(|own| Box::new(extras(*own)));
            super::Instance {
                id,
                graph,
                clock,
                visits,
                timers,
                memories,
                previous,
                last_visit,
                random,
                extras,
            }
        };
        let Self { whole, graphs, clocks, instances, mail } = self;
        let (graphs, instances) =
            (graphs.into_iter().map(graph).collect(), instances.into_iter().map(instance).collect());
        super::World { whole, graphs, clocks, instances, mail: mail.into_iter().map(message).collect() }
    }
}
