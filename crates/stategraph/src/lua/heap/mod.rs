//! The heap: all the data of play that Lua holds.
//!
//! It has three roots: each instance's `self`, which holds its [vars]; the [values] that the machine knows by
//! their slots; and `shared`. Some of the tables that those lead to are [objects], whose classes belong to modules.
//! No script runs here, so a walk sees a heap that stands still.

mod collector;
pub(crate) mod convert;
mod objects;
pub(super) mod reflection;
mod values;
mod vars;

use std::sync::Arc;

use collector::Collector;
use mlua::{Function, Lua, Table};
pub(crate) use objects::{Address, Code, Uses};
pub use values::HostValue;

use super::raw::Anchors;

pub(crate) struct Heap {
    lua: Lua,
    roots: Roots,
    anchors: Arc<Anchors>,
    /// What the runtime's own Lua defines.
    core: Table,
    addresses: Table,
    address_of: Function,
    /// `None` while Lua collects by itself.
    collector: Option<Collector>,
}

/// The tables that all data hangs from. They do not keep the state alive, so a function in Lua may hold them.
#[derive(Clone)]
pub(super) struct Roots {
    selfs: Table,
    index_of: Table,
    instance_meta: Table,
    shared: Table,
    values: Table,
}

impl Roots {
    pub fn of(core: &Table) -> mlua::Result<Self> {
        Ok(Self {
            selfs: core.raw_get("selfs")?,
            index_of: core.raw_get("index_of")?,
            instance_meta: core.raw_get("instance_meta")?,
            shared: core.raw_get("shared")?,
            values: core.raw_get("values")?,
        })
    }
}

impl Heap {
    pub(super) fn new(lua: &Lua, core: &Table, anchors: Arc<Anchors>) -> mlua::Result<Self> {
        Ok(Self {
            lua: lua.clone(),
            roots: Roots::of(core)?,
            anchors,
            core: core.clone(),
            addresses: core.raw_get("addresses")?,
            address_of: core.raw_get("address_of")?,
            collector: None,
        })
    }

    #[inline]
    pub fn lua(&self) -> &Lua {
        &self.lua
    }

    pub fn shared(&self) -> &Table {
        &self.roots.shared
    }
}
