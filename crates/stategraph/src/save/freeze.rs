//! Turns the Lua values that a save reaches into a [`Heap`].
//!
//! Lua walks a table in an order that differs from run to run. So the tables are first read as they
//! come, into a [`Snapshot`], and then numbered by their contents alone.

use std::ffi::c_void;
use std::fmt::Arguments;

use mlua::{LuaString, Table, Value};
use rustc_hash::FxHashMap;
use stategraph_machine::saved::{Datum, Keeper};
use stategraph_machine::{InstanceId, Slot};

use super::flaws::{Flaw, Root, describe_first};
use super::snapshot::Snapshot;
use super::{Heap, SaveError};
use crate::Error;
use crate::lua::Engine;

pub(crate) struct Freezer<'a> {
    engine: &'a Engine,
    is_whole: bool,
    /// Strings and tables by address. Nothing is freed meanwhile, since no script runs.
    seen: FxHashMap<*const c_void, Datum>,
    /// By contents too, since equal strings need not have one address.
    strings: FxHashMap<Vec<u8>, u32>,
    /// By string: whether it starts with `_`.
    is_private: Vec<bool>,
    /// Every table found so far, from 1.
    found: Table,
    /// By table: whether it is `shared`, or is or was an instance's.
    has_private_keys: Vec<bool>,
    /// The first tables.
    roots: Vec<Root>,
    flaws: Vec<Flaw>,
}

impl<'a> Freezer<'a> {
    pub fn new(engine: &'a Engine, is_whole: bool, instances: &[InstanceId]) -> Result<Self, Error> {
        let tables = instances.len() + 1;
        let mut freezer = Self {
            engine,
            is_whole,
            seen: FxHashMap::with_capacity_and_hasher(tables, Default::default()),
            strings: FxHashMap::default(),
            is_private: Vec::new(),
            found: engine.lua.create_table_with_capacity(tables, 0)?,
            has_private_keys: Vec::with_capacity(tables),
            roots: std::iter::once(Root::Shared)
                .chain(instances.iter().copied().map(Root::Instance))
                .collect(),
            flaws: Vec::new(),
        };
        freezer.add_table(&engine.tables.shared, true)?;
        for id in instances {
            freezer.add_table(&engine.table_of(id.index())?, true)?;
        }
        Ok(freezer)
    }

    pub fn finish(mut self) -> Result<Heap, Error> {
        let mut snapshot = Snapshot::new(self.roots.len(), self.strings.len());
        // Breadth first, so that no depth can overflow the stack.
        while snapshot.table_count() < self.has_private_keys.len() {
            let table = snapshot.table_count() as u32;
            if self.is_whole || table > 0 {
                self.found.raw_get::<Table>(table + 1)?.for_each(|key: Value, value: Value| {
                    if let Some(entry) = self.freeze_entry(table, &key, &value) {
                        snapshot.entries.push(entry);
                    }
                    Ok(())
                })?;
            }
            snapshot.end_table();
        }
        snapshot.finish(self.strings);
        match describe_first(&self.flaws, &snapshot, &self.roots) {
            Some(flaw) => Err(SaveError::NotPlainData(flaw).into()),
            None => Ok(snapshot.into_heap()),
        }
    }

    /// `None` if the key is not saved. Flaws are noted, and a flawed value gives nil.
    #[inline]
    fn freeze_entry(&mut self, table: u32, key: &Value, value: &Value) -> Option<(Datum, Datum)> {
        let key = self.known(key).or_else(|| self.add_or_note(key, table, Datum::Nil))?;
        if self.has_private_keys[table as usize]
            && matches!(key, Datum::String(text) if self.is_private[text as usize])
        {
            return None;
        }
        Some((key, self.known(value).or_else(|| self.add_or_note(value, table, key)).unwrap_or(Datum::Nil)))
    }

    /// A scalar, or a string or table that has been seen.
    #[inline(always)]
    #[allow(clippy::useless_conversion, reason = "Lua's integers are narrower on some targets")]
    fn known(&self, value: &Value) -> Option<Datum> {
        match value {
            Value::Nil => Some(Datum::Nil),
            Value::Boolean(flag) => Some(Datum::Bool(*flag)),
            Value::Integer(number) => Some(Datum::Int((*number).into())),
            Value::Number(number) => Some(Datum::Float(*number)),
            Value::String(text) => self.seen.get(&text.to_pointer()).copied(),
            Value::Table(table) => self.seen.get(&table.to_pointer()).copied(),
            _ => None,
        }
    }

    #[inline(never)]
    fn add_or_note(&mut self, value: &Value, table: u32, key: Datum) -> Option<Datum> {
        self.add(value).map_err(|what| self.flaws.push(Flaw { table, key, what })).ok()
    }

    /// Takes in a value that is not known. `Err` says what it is.
    fn add(&mut self, value: &Value) -> Result<Datum, String> {
        match value {
            Value::String(text) => Ok(self.add_string(text)),
            Value::Table(table) => self.add_inner_table(table),
            other => Err(format!("a {}", other.type_name())),
        }
    }

    fn add_string(&mut self, text: &LuaString) -> Datum {
        let number = *self.strings.entry(text.as_bytes().to_vec()).or_insert_with_key(|text| {
            self.is_private.push(text.starts_with(b"_"));
            self.is_private.len() as u32 - 1
        });
        self.seen.insert(text.to_pointer(), Datum::String(number));
        Datum::String(number)
    }

    fn add_inner_table(&mut self, table: &Table) -> Result<Datum, String> {
        let has_metatable = table.has_metatable();
        if has_metatable && !self.engine.is_instance(table) {
            return Err("a table with a metatable".into());
        }
        if has_metatable && self.engine.tables.index_of.contains_key(table).unwrap_or(false) {
            return Err("another instance".into());
        }
        // With a metatable, it is what is left of a despawned instance.
        self.add_table(table, has_metatable).map_err(|error| error.to_string())
    }

    fn add_table(&mut self, table: &Table, has_private_keys: bool) -> mlua::Result<Datum> {
        let datum = Datum::Table(self.has_private_keys.len() as u32);
        self.has_private_keys.push(has_private_keys);
        self.found.raw_seti(self.has_private_keys.len(), table)?;
        self.seen.insert(table.to_pointer(), datum);
        Ok(datum)
    }
}

impl Keeper for Freezer<'_> {
    fn keep(&mut self, slot: &Slot, path: Arguments<'_>) -> Result<Datum, String> {
        let value = self.engine.tables.values.raw_get(slot.index()).unwrap_or_default();
        let datum = self.known(&value).map_or_else(|| self.add(&value), Ok);
        self.roots.resize_with(self.has_private_keys.len(), || Root::Named(path.to_string()));
        datum.map_err(|what| format!("{path} is {what}"))
    }
}
