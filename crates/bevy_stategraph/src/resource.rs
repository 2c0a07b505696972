use bevy_asset::AssetPath;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use stategraph::{AsName, InstanceId, Runtime};

use crate::host::Host;
use crate::input::Request;
use crate::links::Links;
use crate::loading::Library;

/// Which graphs have loaded, and which entity has which instance.
#[derive(Resource)]
pub struct StateGraphs {
    /// What the next phase has to carry out, oldest first.
    pub(crate) requests: Vec<(Entity, Request)>,
    pub(crate) links: Links,
    pub(crate) library: Library,
}

impl StateGraphs {
    /// Loads a graph before any entity needs it, as for a loading screen or before restoring a save. A
    /// [`GraphLoad`](crate::GraphLoad) says how that went.
    pub fn load(&mut self, graph: impl AsName) {
        self.library.want(&graph.as_name().to_name());
    }

    /// Whether the graph has loaded, so that an entity that names it starts at once.
    pub fn is_loaded(&self, graph: impl AsName) -> bool {
        self.library.is_loaded(&graph.as_name().to_name())
    }

    /// The entity that has an instance, such as one whose `self:id()` a script put in a payload.
    pub fn entity(&self, id: InstanceId) -> Option<Entity> {
        self.links.entity(id)
    }

    /// Calls the runtime with the world lent to scripts. Their [functions](crate::StateGraphAppExt::add_graph_function)
    /// fail in calls that a system makes through `NonSendMut<Runtime>`.
    ///
    /// # Panics
    /// If the plugin has not been added, or from within one of those functions.
    pub fn with_runtime<T>(world: &mut World, calls: impl FnOnce(&mut Runtime) -> T) -> T {
        Host::with(world, |host| host.runtime.lend(host.world, calls))
    }

    pub(crate) fn new(root: AssetPath<'static>) -> Self {
        Self { requests: Vec::new(), links: Links::default(), library: Library::new(root) }
    }

    /// Does nothing in a world without the plugin.
    pub(crate) fn request(world: &mut DeferredWorld<'_>, entity: Entity, request: Request) {
        if let Some(mut graphs) = world.get_resource_mut::<Self>() {
            graphs.requests.push((entity, request));
        }
    }
}
