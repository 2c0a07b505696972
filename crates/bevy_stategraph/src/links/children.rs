//! Entities for the instances that scripts spawn.

use bevy_ecs::prelude::*;
use stategraph::{InstanceId, Name, Runtime};

use super::Links;
use crate::resource::Entities;
use crate::{GraphState, GraphTags, StateGraph};

impl Links {
    /// Gives the child an entity, unless it has one. It may be gone by now, and still have outputs to tell.
    pub fn add_child(
        &mut self,
        id: InstanceId,
        graph: &Name,
        entities: &mut Entities,
        commands: &mut Commands,
    ) {
        let known = entities.get(&id).copied();
        // One that a script's function has made is not linked yet.
        if known.is_some_and(|entity| self.by_entity.contains_key(&entity) || self.leaving.contains(&id)) {
            return;
        }
        let entity = known.unwrap_or_else(|| commands.spawn_empty().id());
        self.new_children.push(entity);
        self.add(entity, StateGraph::new(graph));
        self.adopt(entity, id, true, entities);
        // A restore may have taken it away with no output.
        self.leaving.push(id);
    }

    /// For children that came with no output, as in a restore.
    pub fn add_all_children(&mut self, runtime: &Runtime, entities: &mut Entities, commands: &mut Commands) {
        for child in runtime.instances().filter(|instance| instance.parent().is_some()) {
            self.add_child(child.id(), child.graph(), entities, commands);
        }
    }

    /// Inserts all of a child's components at once, so that observers of one can read the others.
    pub fn insert_child_components(&mut self, runtime: &Runtime, commands: &mut Commands) {
        for entity in self.new_children.drain(..) {
            let link = &self.by_entity[&entity];
            let instance = link.id().and_then(|id| runtime.instance(id).ok());
            let copies = instance.map(|it| (GraphState::of(it), GraphTags::of(it))).unwrap_or_default();
            commands.entity(entity).try_insert((link.graph.clone(), copies));
        }
    }
}
