//! The systems. Each does work in proportion to what has changed, never to the number of entities.

use bevy_asset::AssetServer;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;
use bevy_ecs::system::SystemParam;
use bevy_time::{Fixed, Time, Virtual};
use log::error;
use stategraph::{Error, Instance, Output, Runtime};

use crate::loading::Deliveries;
use crate::output::News;
use crate::{GraphState, GraphTags, StateGraphs};

pub(crate) fn load(mut stage: Stage, mut deliveries: Deliveries) {
    stage.graphs.library.receive(&mut deliveries, &mut stage.runtime);
    stage.play(|_| Ok(()));
}

pub(crate) fn fixed_update(mut stage: Stage, time: Res<Time<Fixed>>) {
    stage.play(|runtime| runtime.fixed_update(time.delta_secs_f64()));
}

pub(crate) fn update(mut stage: Stage, time: Res<Time<Virtual>>) {
    stage.play(|runtime| {
        if time.delta().is_zero() {
            runtime.stand_by();
            return Ok(());
        }
        runtime.advance(time.delta_secs_f64()).map(|()| runtime.update())
    });
}

pub(crate) fn late_update(mut stage: Stage, time: Res<Time<Virtual>>) {
    stage.play(|runtime| {
        if !time.delta().is_zero() {
            runtime.late_update();
        }
        Ok(())
    });
}

/// The runtime's count of restores when the entities' ids were last checked.
#[derive(Resource, Default)]
pub(crate) struct RestoresSeen(u64);

type Copies = (&'static mut GraphState, &'static mut GraphTags);

#[derive(SystemParam)]
pub(crate) struct Stage<'w, 's> {
    runtime: NonSendMut<'w, Runtime>,
    restores_seen: ResMut<'w, RestoresSeen>,
    graphs: ResMut<'w, StateGraphs>,
    server: Res<'w, AssetServer>,
    copies: Query<'w, 's, Copies, Allow<Disabled>>,
    commands: Commands<'w, 's>,
}

impl Stage<'_, '_> {
    fn play(&mut self, phase: impl FnOnce(&mut Runtime) -> Result<(), Error>) {
        let mut news = News::default();
        let was_restored = self.look_for_restore();
        self.take_input(&mut news);
        phase(&mut self.runtime).unwrap_or_else(|cause| error!("the graphs skip a phase: {cause}"));
        // An observer of the runtime may restore a save as the tick begins.
        if self.look_for_restore() || was_restored {
            self.graphs.links.add_all_children(&self.runtime, &mut self.commands);
        }
        self.collect_outputs(&mut news);
        self.copy_states();
        if !news.is_empty() {
            self.commands.queue(|world: &mut World| news.publish(world));
        }
        for entity in self.graphs.links.bereft.drain(..) {
            if let Ok(mut entity) = self.commands.get_entity(entity) {
                entity.try_despawn();
            }
        }
    }

    fn take_input(&mut self, news: &mut News) {
        let (StateGraphs { requests, links, library }, runtime) = (&mut *self.graphs, &mut *self.runtime);
        links.carry_out(requests, library, runtime, news);
        links.can_start |= library.load_wanted(&self.server, runtime, news);
        links.start_waiting(library, runtime, news);
    }

    /// Says whether there has been one since the last look.
    fn look_for_restore(&mut self) -> bool {
        let count = self.runtime.restore_count();
        let was_restored = std::mem::replace(&mut self.restores_seen.0, count) != count;
        if was_restored {
            self.graphs.links.drop_broken_links(&self.runtime);
        }
        was_restored
    }

    fn collect_outputs(&mut self, news: &mut News) {
        let StateGraphs { links, library, .. } = &mut *self.graphs;
        let outputs = self.runtime.outputs();
        news.outputs.reserve(outputs.len());
        let mut has_lost_some = false;
        for output in outputs {
            match output {
                Output::Reload(reload) => {
                    library.note_reload(*reload, news);
                    continue;
                }
                Output::Spawn { id, ref graph, .. } => links.add_child(id, graph, &mut self.commands),
                Output::Stop { id, .. } | Output::Despawn { id, .. } => links.note_stop(id),
                // It may be a `require` of a file that nothing had named.
                Output::Error(_) => library.look_again(),
                Output::Lost { .. } => has_lost_some = true,
                _ => {}
            }
            news.output(output.id().and_then(|id| links.entity(id)), output);
        }
        if has_lost_some {
            links.drop_broken_links(&self.runtime);
            links.add_all_children(&self.runtime, &mut self.commands);
        }
        links.forget_despawned(&self.runtime);
    }

    fn copy_states(&mut self) {
        let links = &mut self.graphs.links;
        let mut show = |entity: Entity, instance: Option<Instance<'_>>| {
            let Ok((mut state, mut tags)) = self.copies.get_mut(entity) else { return };
            tags.set_if_neq(instance.map(GraphTags::of).unwrap_or_default());
            match instance {
                Some(instance) => GraphState::follow(state, instance),
                None => drop(state.set_if_neq(GraphState::default())),
            }
        };
        let changed: Vec<_> = self.runtime.drain_changed().collect();
        for id in changed {
            if let Some(entity) = links.entity(id) {
                show(entity, self.runtime.instance(id).ok());
            }
        }
        while let Some(entity) = links.relinked.pop() {
            show(entity, links.id_of(entity).and_then(|id| self.runtime.instance(id).ok()));
        }
        links.fit_out_newborn(&self.runtime, &mut self.commands);
    }
}
