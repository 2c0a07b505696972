//! What the game tells entities. It all goes through one queue, with the comings and goings of their
//! components, so an instance hears it in the order in which Bevy applied it.

use bevy_ecs::prelude::*;
use serde::Serialize;
use stategraph::{AsName, Name, Order, Value, VisitId};

use crate::component::{Request, Requests, SentOrder};

/// Sends things to an entity's instance, from `commands.entity(..)` or `world.entity_mut(..)`.
///
/// They arrive in order when the next of the [`StateGraphSystems`](crate::StateGraphSystems) runs. An
/// entity whose instance has yet to start keeps the newest 64 events and commands; one without a
/// [`StateGraph`](crate::StateGraph), or that is gone by then, ignores them. A payload is any serde value, or `()` for none.
pub trait SendToGraph: Recipient {
    /// Sends an event: something that happened to the entity. `busy` does not hold it back.
    fn send_event(&mut self, event: impl AsName, payload: impl Serialize) -> &mut Self {
        send(self, event, payload, Order::Send)
    }

    /// Sends a command: something that the player or the AI wants. See [`command`](crate::Runtime::command).
    fn send_command(&mut self, event: impl AsName, payload: impl Serialize) -> &mut Self {
        send(self, event, payload, Order::Command)
    }

    /// Sends an event to the visit that an output came from. See [`reply`](crate::Runtime::reply).
    fn send_reply(&mut self, visit: VisitId, event: impl AsName, payload: impl Serialize) -> &mut Self {
        send(self, event, payload, |event, payload| Order::Reply(visit, event, payload))
    }

    /// Writes a var. Before the instance has started, this is like [`StateGraph::var`](crate::StateGraph::var).
    fn set_var(&mut self, var: impl AsName, value: impl Serialize) -> &mut Self {
        send(self, var, value, Order::Set)
    }
}

impl SendToGraph for EntityCommands<'_> {}

impl SendToGraph for EntityWorldMut<'_> {}

fn send<R: Recipient + ?Sized>(
    to: &mut R,
    name: impl AsName,
    value: impl Serialize,
    order: impl FnOnce(Name, Value) -> Order,
) -> &mut R {
    let name = name.as_name().to_name();
    let (value, bad_value) = match Value::of(&value) {
        Ok(value) => (value, None),
        Err(cause) => (Value::Nil, Some((name.clone(), cause))),
    };
    to.accept(SentOrder { order: order(name, value), bad_value });
    to
}

/// Not nameable outside, which seals [`SendToGraph`].
pub trait Recipient {
    #[doc(hidden)]
    fn accept(&mut self, order: SentOrder);
}

impl Recipient for EntityCommands<'_> {
    fn accept(&mut self, order: SentOrder) {
        let entity = self.id();
        self.commands().queue(move |world: &mut World| {
            Requests::push(&mut world.into(), entity, Request::Send(order));
        });
    }
}

impl Recipient for EntityWorldMut<'_> {
    fn accept(&mut self, order: SentOrder) {
        let entity = self.id();
        self.world_scope(|world| Requests::push(&mut world.into(), entity, Request::Send(order)));
    }
}
