//! Turns the Lua values that a save reaches into a [`SavedHeap`].
//!
//! Lua walks a table in an order that differs from run to run. So the tables are first read as they
//! come, into a [`Snapshot`], and then numbered by their contents alone.

use std::ffi::c_void;
use std::fmt::Arguments;

use mlua::{LuaString, Table, Value};
use rustc_hash::FxHashMap;
use stategraph_machine::saved::{Datum, Keeper};
use stategraph_machine::{InstanceId, Slot};

use super::bad_values::{BadValue, Root, find_first};
use super::snapshot::Snapshot;
use super::{SaveError, SavedHeap};
use crate::Error;
use crate::lua::Heap;

pub(crate) struct HeapEncoder<'a> {
    heap: &'a Heap,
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
    bad_values: Vec<BadValue>,
    /// The functions that have an address. Each is a bad value unless it turns out to be within an object.
    functions: Vec<BadValue>,
    /// What each table that is in use as a metatable or an `__index` is saved as.
    prototypes: FxHashMap<*const c_void, Datum>,
    /// The string `__index`, once it has been seen.
    index_key: Option<Datum>,
    /// How many of the first tables are `shared` and the instances'.
    owners: usize,
}

const UNKNOWN_CLASS: &str = "a table with a metatable";

impl<'a> HeapEncoder<'a> {
    pub fn new(heap: &'a Heap, is_whole: bool, instances: &[InstanceId]) -> Result<Self, Error> {
        let tables = instances.len() + 1;
        let mut encoder = Self {
            heap,
            is_whole,
            seen: FxHashMap::with_capacity_and_hasher(tables, Default::default()),
            strings: FxHashMap::default(),
            is_private: Vec::new(),
            found: heap.lua().create_table_with_capacity(tables, 0)?,
            has_private_keys: Vec::with_capacity(tables),
            roots: std::iter::once(Root::Shared)
                .chain(instances.iter().copied().map(Root::Instance))
                .collect(),
            bad_values: Vec::new(),
            functions: Vec::new(),
            prototypes: FxHashMap::default(),
            index_key: None,
            owners: tables,
        };
        encoder.add_table(heap.shared(), true)?;
        for id in instances {
            encoder.add_table(&heap.table_of(id.index())?, true)?;
        }
        Ok(encoder)
    }

    pub fn finish(mut self) -> Result<SavedHeap, Error> {
        let mut snapshot = Snapshot::new(self.roots.len(), self.strings.len());
        // Breadth first, so that no depth can overflow the stack.
        while snapshot.table_count() < self.has_private_keys.len() {
            let table = snapshot.table_count() as u32;
            if self.is_whole || table > 0 {
                let found: Table = self.found.raw_get(table + 1)?;
                found.for_each(|key: Value, value: Value| {
                    if let Some(entry) = self.freeze_entry(table, &key, &value) {
                        snapshot.entries.push(entry);
                    }
                    Ok(())
                })?;
                if !self.has_private_keys[table as usize]
                    && let Some(meta) = found.metatable()
                {
                    let meta = self.add_prototype(Value::Table(meta), table, Datum::Metatable);
                    snapshot.entries.push((Datum::Metatable, meta));
                }
            }
            snapshot.end_table();
        }
        snapshot.finish(self.strings);
        if !self.functions.is_empty() {
            let is_within = snapshot.within_objects(self.owners);
            self.bad_values.extend(self.functions.into_iter().filter(|bad| !is_within[bad.table as usize]));
        }
        let Some(found) = find_first(&self.bad_values, &snapshot, &self.roots) else {
            return Ok(snapshot.into_heap());
        };
        let (path, what) = (found.path, if found.is_in_metatable { UNKNOWN_CLASS } else { found.what });
        let problem = match found.is_key {
            true => format!("a key of {path} is {what}"),
            false => {
                format!("{path} is {what}; keep it in a var whose name starts with `_`, which is not saved")
            }
        };
        Err(SaveError::NotPlainData(problem).into())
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
        if value.is_table() && Some(key) == self.index_key {
            return Some((key, self.add_prototype(value.clone(), table, key)));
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
        if value.is_function()
            && let Some(code) = self.add_code(value, false)
        {
            self.functions.push(BadValue { table, key, what: "a function".to_owned() });
            return Some(code);
        }
        self.add(value).map_err(|what| self.bad_values.push(BadValue { table, key, what })).ok()
    }

    /// A metatable that no module has is saved with its object, as in `setmetatable({}, { __index = Bow })`.
    fn add_prototype(&mut self, value: Value, table: u32, key: Datum) -> Datum {
        let code = self.prototypes.get(&value.to_pointer()).copied().or_else(|| self.add_code(&value, true));
        if let Some(code) = code {
            self.prototypes.insert(value.to_pointer(), code);
            return code;
        }
        let is_event =
            |(key, _): (Value, Value)| key.as_string().is_some_and(|it| it.as_bytes().starts_with(b"__"));
        // With no metamethod, it can only serve to tell objects apart, which a copy would not.
        if key == Datum::Metatable && !value.as_table().is_some_and(|it| it.pairs().flatten().any(is_event)) {
            self.bad_values.push(BadValue { table, key, what: UNKNOWN_CLASS.to_owned() });
            return Datum::Nil;
        }
        self.known(&value).or_else(|| self.add_or_note(&value, table, key)).unwrap_or(Datum::Nil)
    }

    fn add_code(&mut self, value: &Value, is_prototype: bool) -> Option<Datum> {
        let address = self.heap.address_of(value, is_prototype)?;
        Some(Datum::Code(self.number_string(&address.as_bytes())))
    }

    /// Takes in a value that is not known. `Err` says what it is.
    fn add(&mut self, value: &Value) -> Result<Datum, String> {
        match value {
            Value::String(text) => Ok(self.add_string(text)),
            Value::Table(table) => match self.add_code(value, false) {
                Some(class) => Ok(*self.seen.entry(table.to_pointer()).or_insert(class)),
                None => self.add_inner_table(table),
            },
            other => Err(format!("a {}", other.type_name())),
        }
    }

    fn add_string(&mut self, text: &LuaString) -> Datum {
        let datum = Datum::String(self.number_string(&text.as_bytes()));
        self.seen.insert(text.to_pointer(), datum);
        datum
    }

    fn number_string(&mut self, text: &[u8]) -> u32 {
        *self.strings.entry(text.to_vec()).or_insert_with(|| {
            let number = self.is_private.len() as u32;
            self.is_private.push(text.starts_with(b"_"));
            if text == b"__index" {
                self.index_key = Some(Datum::String(number));
            }
            number
        })
    }

    fn add_inner_table(&mut self, table: &Table) -> Result<Datum, String> {
        let is_instance = table.has_metatable() && self.heap.is_instance(table);
        if is_instance && self.heap.is_live_instance(table) {
            return Err("another instance".into());
        }
        // What is left of a despawned instance is saved as a plain table.
        self.add_table(table, is_instance).map_err(|error| error.to_string())
    }

    fn add_table(&mut self, table: &Table, has_private_keys: bool) -> mlua::Result<Datum> {
        let datum = Datum::Table(self.has_private_keys.len() as u32);
        self.has_private_keys.push(has_private_keys);
        self.found.raw_seti(self.has_private_keys.len(), table)?;
        self.seen.insert(table.to_pointer(), datum);
        Ok(datum)
    }
}

impl Keeper for HeapEncoder<'_> {
    fn keep(&mut self, slot: &Slot, path: Arguments<'_>) -> Result<Datum, String> {
        let value = self.heap.held(slot);
        let datum = self.known(&value).map_or_else(|| self.add(&value), Ok);
        self.roots.resize_with(self.has_private_keys.len(), || Root::Named(path.to_string()));
        datum.map_err(|what| format!("{path} is {what}"))
    }
}
