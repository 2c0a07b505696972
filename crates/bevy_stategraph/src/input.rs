//! What the game tells entities. It all goes through one queue, with the comings and goings of their
//! components, so an instance hears it in the order in which Bevy applied it.

use bevy_ecs::prelude::*;
use serde::Serialize;
use stategraph::{AsName, Error, InstanceId, Name, Runtime, Value, VisitId};

use crate::component::Converted;
use crate::{StateGraph, StateGraphs};

/// Sends things to an entity's instance, from `commands.entity(..)` or `world.entity_mut(..)`.
///
/// They arrive in order when the next of the [`StateGraphSystems`](crate::StateGraphSystems) runs. An
/// entity whose instance has yet to start keeps the newest 64 events and commands; one without a
/// [`StateGraph`], or that is gone by then, ignores them. A payload is any serde value, or `()` for none.
pub trait SendToGraph: Recipient {
    /// Sends an event: something that happened to the entity. `busy` does not hold it back.
    fn send_event(&mut self, event: impl AsName, payload: impl Serialize) -> &mut Self {
        tell(self, Kind::Event, event, payload)
    }

    /// Sends a command: something that the player or the AI wants. See [`Runtime::command`].
    fn send_command(&mut self, event: impl AsName, payload: impl Serialize) -> &mut Self {
        tell(self, Kind::Command, event, payload)
    }

    /// Sends an event to the visit that an output came from. See [`Runtime::reply`].
    fn send_reply(&mut self, visit: VisitId, event: impl AsName, payload: impl Serialize) -> &mut Self {
        tell(self, Kind::Reply(visit), event, payload)
    }

    /// Writes a var. Before the instance has started, this is like [`StateGraph::var`].
    fn set_var(&mut self, var: impl AsName, value: impl Serialize) -> &mut Self {
        tell(self, Kind::Var, var, value)
    }
}

impl SendToGraph for EntityCommands<'_> {}

impl SendToGraph for EntityWorldMut<'_> {}

fn tell<R: Recipient + ?Sized>(to: &mut R, kind: Kind, name: impl AsName, value: impl Serialize) -> &mut R {
    to.accept(Input { kind, name: name.as_name().to_name(), value: Value::of(&value) });
    to
}

/// Not nameable outside, which seals [`SendToGraph`].
pub trait Recipient {
    #[doc(hidden)]
    fn accept(&mut self, input: Input);
}

impl Recipient for EntityCommands<'_> {
    fn accept(&mut self, input: Input) {
        let entity = self.id();
        self.commands().queue(move |world: &mut World| {
            StateGraphs::order(&mut world.into(), entity, Order::Tell(input));
        });
    }
}

impl Recipient for EntityWorldMut<'_> {
    fn accept(&mut self, input: Input) {
        let entity = self.id();
        self.world_scope(|world| StateGraphs::order(&mut world.into(), entity, Order::Tell(input)));
    }
}

pub(crate) enum Order {
    Start(StateGraph),
    Tell(Input),
    Stop,
}

pub struct Input {
    pub(crate) kind: Kind,
    pub(crate) name: Name,
    pub(crate) value: Converted,
}

#[derive(PartialEq)]
pub(crate) enum Kind {
    Event,
    Command,
    Reply(VisitId),
    Var,
}

impl Input {
    pub(crate) fn deliver(self, runtime: &mut Runtime, id: InstanceId) -> Result<(), Error> {
        let Self { kind, name, value } = self;
        let value = value.map_err(|cause| Error::Value(format!("`{name}`: {cause}")))?;
        match kind {
            Kind::Event => runtime.send(id, name, value).map(drop),
            Kind::Command => runtime.command(id, name, value).map(drop),
            Kind::Reply(visit) => runtime.reply(id, visit, name, value).map(drop),
            Kind::Var => runtime.set(id, name, value),
        }
    }
}
