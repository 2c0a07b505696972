//! Copies of an instance's states and tags, which any system can read on any thread.

use bevy_ecs::prelude::*;
use stategraph::{AsName, Instance, InstanceId, Name};

/// The states that an entity is in. It comes and goes with the entity's [`StateGraph`](crate::StateGraph).
///
/// It counts as changed only when the instance or its active states differ. A state that is left and
/// entered again within one phase shows only in the [outputs](crate::GraphOutput).
#[derive(Component, Debug, Clone, Default, PartialEq, Eq)]
pub struct GraphState {
    id: Option<InstanceId>,
    active: Vec<Name>,
    leaves: Vec<Name>,
}

impl GraphState {
    /// The instance, for calls to the [`Runtime`](crate::Runtime). `None` until it has started.
    pub fn id(&self) -> Option<InstanceId> {
        self.id
    }

    /// Whether the instance has started and not stopped.
    pub fn is_running(&self) -> bool {
        !self.leaves.is_empty()
    }

    /// The first active leaf in file order. `None` unless the instance is running.
    pub fn current(&self) -> Option<&str> {
        self.leaves.first().map(Name::as_str)
    }

    /// Whether the state is active, as a leaf or around one. A suspended state is not.
    pub fn is(&self, state: impl AsName) -> bool {
        contains(&self.active, state)
    }

    /// The active leaves, in file order: one for each region.
    pub fn leaves(&self) -> &[Name] {
        &self.leaves
    }

    /// Every active state, outer ones first, in file order.
    pub fn active(&self) -> &[Name] {
        &self.active
    }

    pub(crate) fn of(instance: Instance<'_>) -> Self {
        let (active, leaves) = (instance.active().cloned().collect(), instance.leaves().cloned().collect());
        Self { id: Some(instance.id()), active, leaves }
    }

    /// Compares before it writes, and keeps its buffers, since this runs for every move of every entity.
    pub(crate) fn follow(mut this: Mut<'_, Self>, instance: Instance<'_>) {
        let id = Some(instance.id());
        if this.id == id && instance.active().eq(&this.active) && instance.leaves().eq(&this.leaves) {
            return;
        }
        let this = &mut *this;
        this.id = id;
        this.active.clear();
        this.active.extend(instance.active().cloned());
        this.leaves.clear();
        this.leaves.extend(instance.leaves().cloned());
    }
}

/// An entity's tags. It comes and goes with the entity's [`StateGraph`](crate::StateGraph).
///
/// It counts as changed only when one of its answers does.
#[derive(Component, Debug, Clone, Default, PartialEq, Eq)]
pub struct GraphTags {
    tags: Vec<Name>,
    cannot_move: bool,
    cannot_rotate: bool,
}

impl GraphTags {
    /// Whether any active state has the tag.
    pub fn has(&self, tag: impl AsName) -> bool {
        contains(&self.tags, tag)
    }

    /// All of them, sorted.
    pub fn all(&self) -> &[Name] {
        &self.tags
    }

    /// Whether it has the tag `busy`, so that the controller may not steer.
    pub fn is_busy(&self) -> bool {
        self.has("busy")
    }

    /// False under `nomove`, unless a state further in says `canmove`.
    pub fn can_move(&self) -> bool {
        !self.cannot_move
    }

    /// False under `norotate`, unless a state further in says `canrotate`.
    pub fn can_rotate(&self) -> bool {
        !self.cannot_rotate
    }

    pub(crate) fn of(instance: Instance<'_>) -> Self {
        Self {
            tags: instance.tags(),
            cannot_move: !instance.can_move(),
            cannot_rotate: !instance.can_rotate(),
        }
    }
}

fn contains(names: &[Name], wanted: impl AsName) -> bool {
    let wanted = wanted.as_name();
    names.iter().any(|name| wanted.is(name))
}
