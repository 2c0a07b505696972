//! The host's access to instances' tables and to payloads.

use mlua::Table;
use stategraph_graph::Value;
use stategraph_machine::{Slot, Slots};

use super::raw::{unlimited, with_stack};
use super::{Engine, Tables, convert};
use crate::Error;
use crate::payload::Parcel;

impl Tables {
    /// Makes a table the `self` of an index that has none.
    pub(super) fn add_self(&self, index: u32, table: &Table) -> mlua::Result<()> {
        self.index_of.raw_set(table, index + 1)?;
        self.selfs.raw_seti(index as usize + 1, table)
    }
}

impl Engine {
    #[inline]
    pub fn unpack(&self, parcel: &Parcel) -> Result<mlua::Value, Error> {
        match parcel {
            Parcel::Plain(value) => {
                convert::to_lua(&self.lua, value).map_err(|error| Error::Value(error.to_string()))
            }
            Parcel::Native(value) if value.weak_lua().is_some_and(|owner| *owner != self.lua.weak()) => {
                Err(Error::Value("this `Native` belongs to another runtime's Lua".to_owned()))
            }
            Parcel::Native(value) => Ok(value.clone()),
        }
    }

    /// Keeps a value for the machine to pass around.
    #[inline]
    pub fn hold(&self, slots: &mut Slots, value: mlua::Value) -> mlua::Result<Option<Slot>> {
        if value.is_nil() {
            return Ok(None);
        }
        let slot = slots.claim();
        self.tables.values.raw_seti(slot.index() as usize, value)?;
        Ok(Some(slot))
    }

    /// Lets the collector have the values that the machine is done with.
    pub fn sweep(&self, slots: &mut Slots) {
        slots.sweep(|index| drop(self.tables.values.raw_seti(index as usize, false)));
    }

    /// Makes a table the `self` of the instance at an index, in place of any other; `None` leaves it none.
    pub fn set_self(&self, index: u32, table: Option<&Table>) -> mlua::Result<()> {
        let place = index as usize + 1;
        if let mlua::Value::Table(old) = self.tables.selfs.raw_get(place)? {
            self.tables.index_of.raw_set(old, mlua::Nil)?;
        }
        let Some(table) = table else { return self.tables.selfs.raw_seti(place, false) };
        table.set_metatable(Some(self.core.instance_meta.clone()))?;
        unlimited(&self.lua, || self.tables.add_self(index, table))
    }

    /// Leaves no instance a `self`.
    pub fn clear_selfs(&self) -> mlua::Result<()> {
        self.tables.index_of.clear()?;
        self.tables.selfs.clear()
    }

    /// Whether the table is, or was, an instance's.
    pub fn is_instance(&self, table: &Table) -> bool {
        table.metatable().is_some_and(|meta| meta == self.core.instance_meta)
    }

    #[inline]
    pub fn table_of(&self, index: u32) -> mlua::Result<Table> {
        self.tables.selfs.raw_get(index + 1)
    }

    #[inline]
    pub fn var(&self, index: u32, name: &str) -> Result<Value, Error> {
        match with_stack(&self.lua, |stack| {
            stack.scalar(stack.open_item(stack.open(&self.anchors.selfs)?, index + 1)?, name)
        }) {
            Some(scalar) => Ok(scalar),
            None => convert::from_lua(&self.table_of(index)?.raw_get(name)?, name).map_err(Error::Value),
        }
    }

    #[inline]
    pub fn set_var(&self, index: u32, name: &str, value: &Parcel) -> Result<(), Error> {
        let as_scalar = with_stack(&self.lua, |stack| {
            let Parcel::Plain(value) = value else { return None };
            stack.set_scalar(stack.open_item(stack.open(&self.anchors.selfs)?, index + 1)?, name, value)
        });
        as_scalar.map_or_else(|| Ok(self.table_of(index)?.raw_set(name, self.unpack(value)?)?), Ok)
    }

    pub fn display_vars(&self, index: u32) -> Value {
        match self.table_of(index).map(|table| convert::for_display(&mlua::Value::Table(table))) {
            Ok(Value::List(items)) => Value::Map((1..).map(Value::Int).zip(items).collect()),
            other => other.unwrap_or_default(),
        }
    }

    /// Gives a var its new default, if it holds the old one. An added var's old default is nil.
    pub fn follow_default(&self, index: u32, name: &str, old: &Value, new: &Value) -> mlua::Result<()> {
        let table = self.table_of(index)?;
        let held: mlua::Value = table.raw_get(name)?;
        let is_object = held.as_table().is_some_and(Table::has_metatable);
        if !is_object && convert::from_lua(&held, name).is_ok_and(|held| held.is_like(old)) {
            table.raw_set(name, convert::to_lua(&self.lua, new)?)?;
        }
        Ok(())
    }
}
