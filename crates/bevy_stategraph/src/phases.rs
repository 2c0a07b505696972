//! The systems. But for bound components, each does work in proportion to what has changed, never to the number of
//! entities. They are exclusive, so that scripts can be lent the world.

use bevy_asset::AssetServer;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::query::Allow;
use bevy_ecs::system::{SystemParam, SystemState};
use bevy_time::{Fixed, Time, Virtual};
use log::error;
use stategraph::{Error, Instance, Output, Runtime, journal};

use crate::bindings::{Bindings, Flow};
use crate::host::Host;
use crate::loading::Deliveries;
use crate::output::News;
use crate::{GraphState, GraphTags, StateGraphs};

type Prepared = SystemState<Stage<'static, 'static>>;

pub(crate) fn receive_files(
    mut graphs: ResMut<StateGraphs>,
    mut runtime: NonSendMut<Runtime>,
    mut deliveries: Deliveries,
) {
    graphs.library.receive(&mut deliveries, &mut runtime);
}

pub(crate) fn load(world: &mut World, stage: &mut Prepared) {
    play(world, stage, Flow::ToVars, |_| Ok(()));
}

pub(crate) fn fixed_update(world: &mut World, stage: &mut Prepared) {
    let step = world.resource::<Time<Fixed>>().delta_secs_f64();
    play(world, stage, Flow::ToVars, |runtime| runtime.fixed_update(step));
}

pub(crate) fn update(world: &mut World, stage: &mut Prepared) {
    let delta = world.resource::<Time<Virtual>>().delta();
    play(world, stage, Flow::BothWays, |runtime| {
        if delta.is_zero() {
            runtime.stand_by();
            return Ok(());
        }
        runtime.advance(delta.as_secs_f64()).map(|()| runtime.update())
    });
}

pub(crate) fn late_update(world: &mut World, stage: &mut Prepared) {
    let is_paused = world.resource::<Time<Virtual>>().delta().is_zero();
    play(world, stage, Flow::ToVars, |runtime| {
        if !is_paused {
            runtime.late_update();
        }
        Ok(())
    });
}

/// `quiet_flow` is how bound components are synced if no script has run.
fn play(
    world: &mut World,
    stage: &mut Prepared,
    quiet_flow: Flow,
    phase: impl FnOnce(&mut Runtime) -> Result<(), Error>,
) {
    let was_restored = stage.get_mut(world).is_ok_and(|mut stage| stage.look_for_restore());
    let (mut news, server) = (News::default(), world.resource::<AssetServer>().clone());
    Host::with(world, |host| {
        let (mut links, calls) = (std::mem::take(&mut host.graphs().links), journal::calls(host.runtime));
        Bindings::sync(host, &links, Flow::ToVars);
        links.carry_out(host, &mut news);
        let library = &mut host.world.resource_mut::<StateGraphs>().into_inner().library;
        links.can_start |= library.load_wanted(&server, host.runtime, &mut news);
        links.start_waiting(host, &mut news);
        host.play(&mut links.entities, phase)
            .unwrap_or_else(|cause| error!("the graphs skip a phase: {cause}"));
        let flow = if journal::calls(host.runtime) == calls { quiet_flow } else { Flow::BothWays };
        Bindings::sync(host, &links, flow);
        host.graphs().links = links;
    });
    if let Ok(mut stage) = stage.get_mut(world) {
        stage.publish(news, was_restored);
    }
    stage.apply(world);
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
    copies: Query<'w, 's, Copies, Allow<Disabled>>,
    commands: Commands<'w, 's>,
}

impl Stage<'_, '_> {
    fn publish(&mut self, mut news: News, was_restored: bool) {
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
