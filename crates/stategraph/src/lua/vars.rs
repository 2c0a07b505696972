//! The host's access to instances' tables and to payloads.

use mlua::Table;
use serde::de::DeserializeOwned;
use smallvec::SmallVec;
use stategraph_graph::{AsName, Value};
use stategraph_machine::{InstanceId, Slot, Slots};

use super::raw::{KeyAt, Record, unlimited, with_stack};
use super::{Engine, Tables, convert};
use crate::Error;
use crate::payload::Parcel;

/// As many as the stack has room for.
const KEYS_AT_ONCE: usize = 8;

impl Tables {
    /// Makes a table the `self` of an index that has none.
    pub(super) fn add_self(&self, index: u32, table: &Table) -> mlua::Result<()> {
        self.index_of.raw_set(table, index + 1)?;
        self.selfs.raw_seti(index as usize + 1, table)
    }

    pub fn hold(&self, slots: &mut Slots, value: mlua::Value) -> mlua::Result<Option<Slot>> {
        if value.is_nil() {
            return Ok(None);
        }
        let slot = slots.claim();
        self.values.raw_seti(slot.index() as usize, value).map(|()| Some(slot))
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

    /// Keeps a value for the machine to pass around, unless it is nil.
    #[inline]
    pub fn hold(&self, slots: &mut Slots, parcel: &Parcel) -> Result<Option<Slot>, Error> {
        match parcel {
            Parcel::Plain(value) => self.hold_plain(slots, value),
            Parcel::Native(_) => Ok(self.tables.hold(slots, self.unpack(parcel)?)?),
        }
    }

    #[inline]
    pub(super) fn hold_plain(&self, slots: &mut Slots, value: &Value) -> Result<Option<Slot>, Error> {
        if value.is_nil() {
            return Ok(None);
        }
        let slot = slots.claim();
        let stored = with_stack(&self.lua, |stack| {
            stack.set_item(stack.open(&self.anchors.values)?, slot.index(), value)
        });
        stored.map(|()| Some(slot)).ok_or_else(|| self.why_not_stored(value))
    }

    #[cold]
    fn why_not_stored(&self, value: &Value) -> Error {
        match convert::to_lua(&self.lua, value) {
            Err(error) => Error::Value(error.to_string()),
            Ok(_) => Error::Lua("Lua is out of memory, or the table is frozen".to_owned()),
        }
    }

    /// Lets the collector have the values that the machine is done with.
    pub fn sweep(&self, slots: &mut Slots) {
        if slots.has_released() {
            with_stack(&self.lua, |stack| {
                let values = stack.open(&self.anchors.values)?;
                slots.sweep(|index| stack.copy_item(values, index as usize, None));
                Some(())
            });
        }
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
        let read = with_stack(&self.lua, |stack| {
            let (selfs, key) = (stack.open(&self.anchors.selfs)?, stack.key(name)?);
            stack.with_item(selfs, index + 1, |mut own| Some(convert::read(own.get(key), name)))
        });
        read.ok_or_else(|| self.why_not_stored(&Value::Nil))?.map_err(Error::Value)
    }

    #[inline]
    pub fn set_var(&self, index: u32, name: &str, value: &Parcel) -> Result<(), Error> {
        let Parcel::Plain(value) = value else {
            return Ok(self.table_of(index)?.raw_set(name, self.unpack(value)?)?);
        };
        let stored = with_stack(&self.lua, |stack| {
            let (selfs, key) = (stack.open(&self.anchors.selfs)?, stack.key(name)?);
            stack.with_item(selfs, index + 1, |mut own| own.set(key, value))
        });
        stored.ok_or_else(|| self.why_not_stored(value))
    }

    pub fn read_vars<T: DeserializeOwned>(
        &self,
        ids: &[InstanceId],
        vars: &[impl AsName],
        values: &mut [T],
    ) -> Result<(), Error> {
        let mut problem = None;
        let read = self.for_each_var(ids, vars, |own, key, place| {
            let value = own.get(key);
            let name = || vars[place % vars.len()].as_name().text();
            let plain = value.scalar().map_or_else(|| convert::read(value, name()), Ok);
            match plain
                .and_then(|value| T::deserialize(value).map_err(|error| format!("var `{}`: {error}", name())))
            {
                Ok(value) => values[place] = value,
                Err(cause) => problem = Some(format!("instance {}: {cause}", ids[place / vars.len()])),
            }
            problem.is_none().then_some(())
        });
        read.ok_or_else(|| problem.map_or_else(|| self.why_not_stored(&Value::Nil), Error::Value))
    }

    pub fn write_vars<T: Copy + Into<Value>>(
        &self,
        ids: &[InstanceId],
        vars: &[impl AsName],
        values: &[T],
    ) -> Result<(), Error> {
        let written = self.for_each_var(ids, vars, |own, key, place| own.set(key, &values[place].into()));
        written.ok_or_else(|| self.why_not_stored(&Value::Nil))
    }

    /// `visit` also gets the var's place in a list of all the first instance's, then all the next one's.
    #[inline(always)]
    fn for_each_var(
        &self,
        ids: &[InstanceId],
        vars: &[impl AsName],
        mut visit: impl for<'s> FnMut(&mut Record<'_, 's>, KeyAt<'s>, usize) -> Option<()>,
    ) -> Option<()> {
        (0..).step_by(KEYS_AT_ONCE).zip(vars.chunks(KEYS_AT_ONCE)).try_for_each(|(skipped, some)| {
            with_stack(&self.lua, |stack| {
                let selfs = stack.open(&self.anchors.selfs)?;
                let keys = some.iter().map(|var| stack.key(var.as_name().text()));
                let keys: &[_] = &keys.collect::<Option<SmallVec<[_; KEYS_AT_ONCE]>>>()?;
                ids.iter().enumerate().try_for_each(|(row, id)| {
                    let first = row * vars.len() + skipped;
                    stack.with_item(selfs, id.index() + 1, |mut own| {
                        keys.iter()
                            .enumerate()
                            .try_for_each(|(place, &key)| visit(&mut own, key, first + place))
                    })
                })
            })
        })
    }

    pub fn display_vars(&self, index: u32) -> Value {
        match self.table_of(index).map(|table| convert::for_display(&self.lua, &mlua::Value::Table(table))) {
            Ok(Value::List(items)) => Value::Map((1..).map(Value::Int).zip(items).collect()),
            other => other.unwrap_or_default(),
        }
    }

    /// Gives a var its new default, if it holds the old one. An added var's old default is nil.
    pub fn follow_default(&self, index: u32, name: &str, old: &Value, new: &Value) -> mlua::Result<()> {
        let table = self.table_of(index)?;
        let held: mlua::Value = table.raw_get(name)?;
        let is_object = held.as_table().is_some_and(Table::has_metatable);
        if !is_object && convert::from_lua(&self.lua, &held, name).is_ok_and(|held| held.is_like(old)) {
            table.raw_set(name, convert::to_lua(&self.lua, new)?)?;
        }
        Ok(())
    }
}
