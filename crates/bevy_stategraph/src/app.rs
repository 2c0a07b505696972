//! What a game sets up besides the plugin.

use std::error::Error;

use bevy_app::App;
use bevy_ecs::component::Mutable;
use bevy_ecs::prelude::*;
use serde::de::DeserializeOwned;
use stategraph::mlua::{FromLuaMulti, IntoLuaMulti, MaybeSend};
use stategraph::{Caller, Name, Runtime, Value};

use crate::StateGraphs;
use crate::bindings::{Binding, Bindings};

/// Connects scripts to the [`World`]. Call these after adding the [plugin](crate::StateGraphPlugin).
pub trait StateGraphAppExt: Sealed {
    /// Gives scripts a function that gets the world and the calling entity. See [`Runtime::register_function`].
    ///
    /// The [`Runtime`] is out of the world meanwhile. To tell an entity something, use
    /// [`SendToGraph`](crate::SendToGraph).
    ///
    /// # Panics
    /// If the plugin has not been added, or a part of the name before a dot is taken by something other than a table.
    fn add_graph_function<A: FromLuaMulti, R: IntoLuaMulti>(
        &mut self,
        name: &str,
        function: impl Fn(&mut World, Entity, A) -> Result<R, Box<dyn Error>> + MaybeSend + 'static,
    ) -> &mut Self;

    /// Keeps a component and some vars of its entity's instance the same, whichever side changes.
    ///
    /// `get` gives the values of `vars`, and `set` takes them. If both sides change at once, the component wins.
    fn bind_graph_vars<C, T, const N: usize>(
        &mut self,
        vars: [&str; N],
        get: fn(&C) -> [T; N],
        set: fn(&mut C, [T; N]),
    ) -> &mut Self
    where
        C: Component<Mutability = Mutable>,
        T: Copy + PartialEq + Into<Value> + DeserializeOwned + Send + Sync + 'static;
}

/// Not nameable outside.
pub trait Sealed {}

impl Sealed for App {}

impl StateGraphAppExt for App {
    fn add_graph_function<A: FromLuaMulti, R: IntoLuaMulti>(
        &mut self,
        name: &str,
        function: impl Fn(&mut World, Entity, A) -> Result<R, Box<dyn Error>> + MaybeSend + 'static,
    ) -> &mut Self {
        let with_entity = move |world: &mut World, caller: Caller<'_>, arguments| {
            let entity = entity_of(world, caller)?;
            function(world, entity, arguments)
        };
        let mut runtime =
            self.world_mut().get_non_send_mut::<Runtime>().expect("add `StateGraphPlugin` first");
        runtime.register_function(name, with_entity).unwrap_or_else(|error| panic!("{error}"));
        self
    }

    fn bind_graph_vars<C, T, const N: usize>(
        &mut self,
        vars: [&str; N],
        get: fn(&C) -> [T; N],
        set: fn(&mut C, [T; N]),
    ) -> &mut Self
    where
        C: Component<Mutability = Mutable>,
        T: Copy + PartialEq + Into<Value> + DeserializeOwned + Send + Sync + 'static,
    {
        let binding = Binding::new(self.world_mut(), vars.map(Name::new), get, set);
        self.world_mut().get_resource_or_init::<Bindings>().add(binding);
        self
    }
}

/// A child's first handlers run before the plugin hears of it, so it may get its entity here.
fn entity_of(world: &mut World, caller: Caller<'_>) -> Result<Entity, Box<dyn Error>> {
    let id = caller.id()?;
    if let Some(entity) = world.resource::<StateGraphs>().entity(id) {
        return Ok(entity);
    }
    caller.parent().ok_or_else(|| format!("instance {id} has no entity"))?;
    let entity = world.spawn_empty().id();
    world.resource_mut::<StateGraphs>().entities.insert(id, entity);
    Ok(entity)
}
