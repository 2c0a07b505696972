//! Walks Lua's tables into a [`Heap`], breadth first, so that no depth can overflow the stack.

use std::ffi::c_void;
use std::fmt::Arguments;

use mlua::{Table, Value};
use rustc_hash::FxHashMap;
use stategraph_machine::saved::{Datum, Keeper};
use stategraph_machine::{InstanceId, Slot};

use super::{Heap, SaveError};
use crate::Error;
use crate::lua::{Engine, convert};

pub(crate) struct Freezer<'a> {
    engine: &'a Engine,
    is_whole: bool,
    heap: Heap,
    /// Strings and tables by address. Nothing is freed meanwhile, since no script runs.
    seen: FxHashMap<*const c_void, Datum>,
    /// Every table found so far, from 1, and how each was reached.
    found: Table,
    origins: Vec<Origin>,
}

enum Origin {
    Shared,
    Instance(InstanceId),
    Named(String),
    /// Under this key of this table.
    Within(u32, Datum),
}

impl<'a> Freezer<'a> {
    pub fn new(engine: &'a Engine, is_whole: bool) -> Result<Self, Error> {
        let found = engine.lua.create_table()?;
        let mut freezer = Self {
            engine,
            is_whole,
            heap: Heap::default(),
            seen: FxHashMap::default(),
            found,
            origins: Vec::new(),
        };
        freezer.add_table(&engine.tables.shared, Origin::Shared)?;
        Ok(freezer)
    }

    pub fn add_instances(&mut self, ids: impl ExactSizeIterator<Item = InstanceId>) -> Result<(), Error> {
        self.seen.reserve(ids.len());
        for id in ids {
            self.add_table(&self.engine.table_of(id.index())?, Origin::Instance(id))?;
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<Heap, Error> {
        while let Some(origin) = self.origins.get(self.heap.tables.len()) {
            let (number, before) = (self.heap.tables.len() as u32, self.heap.entries.len());
            let has_private_keys = matches!(origin, Origin::Shared | Origin::Instance(_));
            let mut flaw = None;
            if self.is_whole || number > 0 {
                self.found.raw_get::<Table>(number + 1)?.for_each(|key: Value, value: Value| {
                    flaw =
                        flaw.take().or_else(|| self.add_entry(number, has_private_keys, &key, &value).err());
                    Ok(())
                })?;
            }
            flaw.map_or(Ok(()), |flaw| Err(SaveError::NotPlainData(flaw)))?;
            self.heap.tables.push((self.heap.entries.len() - before) as u32);
        }
        Ok(self.heap)
    }

    fn add_entry(
        &mut self,
        table: u32,
        has_private_keys: bool,
        key: &Value,
        value: &Value,
    ) -> Result<(), String> {
        let key = self.freeze(key, || Origin::Within(table, Datum::Nil));
        let key = key.map_err(|what| format!("a key of {} is {what}", self.path(table, Datum::Nil)))?;
        if has_private_keys
            && matches!(key, Datum::String(text) if self.heap.strings[text as usize].starts_with(b"_"))
        {
            return Ok(());
        }
        let value = self.freeze(value, || Origin::Within(table, key)).map_err(|what| {
            format!(
                "{} is {what}; keep it in a var whose name starts with `_`, which is not saved",
                self.path(table, key)
            )
        })?;
        self.heap.entries.push((key, value));
        Ok(())
    }

    /// `Err` says what the value is.
    #[allow(clippy::useless_conversion, reason = "Lua's integers are narrower on some targets")]
    fn freeze(&mut self, value: &Value, origin: impl FnOnce() -> Origin) -> Result<Datum, String> {
        Ok(match value {
            Value::Nil => Datum::Nil,
            Value::Boolean(flag) => Datum::Bool(*flag),
            Value::Integer(number) => Datum::Int((*number).into()),
            Value::Number(number) => Datum::Float(*number),
            Value::String(text) => *self.seen.entry(text.to_pointer()).or_insert_with(|| {
                self.heap.strings.push(text.as_bytes().to_vec());
                Datum::String(self.heap.strings.len() as u32 - 1)
            }),
            Value::Table(table) => match self.seen.get(&table.to_pointer()) {
                Some(&known) => known,
                None if self.engine.tables.index_of.contains_key(table).unwrap_or(false) => {
                    return Err("another instance".into());
                }
                None if table.has_metatable() && !self.engine.is_instance(table) => {
                    return Err("a table with a metatable".into());
                }
                None => self.add_table(table, origin()).map_err(|error| error.to_string())?,
            },
            other => return Err(format!("a {}", other.type_name())),
        })
    }

    fn add_table(&mut self, table: &Table, origin: Origin) -> mlua::Result<Datum> {
        let datum = Datum::Table(self.origins.len() as u32);
        self.origins.push(origin);
        self.found.raw_seti(self.origins.len(), table)?;
        self.seen.insert(table.to_pointer(), datum);
        Ok(datum)
    }

    /// How a script would reach a key of a table.
    fn path(&self, mut table: u32, key: Datum) -> String {
        let mut keys = vec![key];
        let (owner, root) = loop {
            match &self.origins[table as usize] {
                Origin::Shared => break (String::new(), "shared"),
                Origin::Instance(id) => break (format!(" of instance {id}"), "self"),
                Origin::Named(name) => break (format!(" of {name}"), ""),
                &Origin::Within(outer, key) => {
                    keys.push(key);
                    table = outer;
                }
            }
        };
        let steps = keys.into_iter().rev().map(|key| match key {
            Datum::Nil => String::new(),
            Datum::Bool(flag) => format!("[{flag}]"),
            Datum::Int(number) => format!("[{number}]"),
            Datum::Float(number) => format!("[{number}]"),
            Datum::String(text) => convert::path_step(&convert::string(&self.heap.strings[text as usize])),
            Datum::Table(_) => "[a table]".to_owned(),
        });
        format!("`{}`{owner}", (root.to_owned() + &steps.collect::<String>()).trim_start_matches('.'))
    }
}

impl Keeper for Freezer<'_> {
    fn keep(&mut self, slot: &Slot, path: Arguments<'_>) -> Result<Datum, String> {
        let value = self.engine.tables.values.raw_get(slot.index()).unwrap_or_default();
        self.freeze(&value, || Origin::Named(path.to_string())).map_err(|what| format!("{path} is {what}"))
    }
}
