//! The runtime, taken out of the world so that scripts can be lent all of that.

use bevy_ecs::prelude::*;
use stategraph::Runtime;

use crate::StateGraphs;
use crate::links::Entities;

pub(crate) struct Host<'a> {
    pub runtime: &'a mut Runtime,
    pub world: &'a mut World,
}

impl Host<'_> {
    /// Puts the runtime back afterwards.
    pub fn with<T>(world: &mut World, body: impl FnOnce(&mut Host<'_>) -> T) -> T {
        let mut runtime =
            world.remove_non_send::<Runtime>().expect("`StateGraphPlugin` has inserted a runtime");
        let result = body(&mut Host { runtime: &mut runtime, world });
        world.insert_non_send(runtime);
        result
    }

    /// Makes calls that may run scripts, whose functions look for `entities` in the world.
    pub fn play<T>(&mut self, entities: &mut Entities, calls: impl FnOnce(&mut Runtime) -> T) -> T {
        std::mem::swap(entities, &mut self.graphs().links.entities);
        let result = self.runtime.lend(self.world, calls);
        std::mem::swap(entities, &mut self.graphs().links.entities);
        result
    }

    pub fn graphs(&mut self) -> &mut StateGraphs {
        self.world.resource_mut::<StateGraphs>().into_inner()
    }
}
