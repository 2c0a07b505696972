//! Turns the Lua values that a save reaches into a [`SavedHeap`].
//!
//! Lua walks a table in an order that differs from run to run. So the tables are first read as they
//! come, into a [`Snapshot`], and then numbered by their contents alone.
//!
//! A function, or a table that a module made, is stored as a table of its contents with a header under
//! [`Datum::Origin`]. `lua/core/keeping` makes and reads those.

use std::ffi::c_void;

use mlua::{Function, LuaString, Table, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use stategraph_machine::saved::{Datum, Keeper};
use stategraph_machine::{InstanceId, Slot};

use super::snapshot::Snapshot;
use super::{MAX_HOLES, SavedHeap};
use crate::lua::Heap;

/// Values by their addresses. Nothing is freed during a save, since no script runs.
pub(crate) type Addresses = FxHashSet<*const c_void>;

pub(crate) struct HeapEncoder<'a> {
    heap: &'a Heap,
    is_whole: bool,
    /// What a soft table is saved without.
    left_out: &'a Addresses,
    seen: FxHashMap<*const c_void, Datum>,
    /// By contents too, since equal strings need not have one address.
    strings: FxHashMap<Vec<u8>, u32>,
    /// By string: whether it starts with `_`.
    is_private: Vec<bool>,
    /// The contents of every table found so far, from 1.
    found: Table,
    nodes: Vec<Node>,
    /// The tables that have a value which cannot be saved, or `None` for a slot.
    holders: Vec<Option<u32>>,
    /// Those values, as keys.
    unsaveable: Table,
    unsaveable_addresses: Addresses,
    /// How many more holes may be saved with their lists' lengths.
    holes: i64,
    failure: Option<mlua::Error>,
    owners: Table,
    describe: Function,
    record_task: Function,
    soft: Table,
}

/// A table of the save.
#[derive(Default, Clone, Copy)]
struct Node {
    address: Option<*const c_void>,
    /// It is `shared`, or is or was an instance's.
    has_private_keys: bool,
    /// What cannot be saved in it is left out, and does not fail the save.
    is_soft: bool,
    origin: Option<Datum>,
}

pub(crate) enum Encoded {
    /// With what play changed in modules.
    Whole(SavedHeap, Datum),
    /// It can be saved without these.
    LeaveOut(Addresses),
    /// It cannot be saved, because of some of this table's keys.
    Unsaveable(Table),
}

impl<'a> HeapEncoder<'a> {
    pub fn new(
        heap: &'a Heap,
        is_whole: bool,
        instances: &[InstanceId],
        left_out: &'a Addresses,
    ) -> mlua::Result<Self> {
        let tables = instances.len() + 1;
        let mut encoder = Self {
            heap,
            is_whole,
            left_out,
            seen: FxHashMap::with_capacity_and_hasher(tables, Default::default()),
            strings: FxHashMap::default(),
            is_private: Vec::new(),
            found: heap.lua().create_table_with_capacity(tables, 0)?,
            nodes: Vec::with_capacity(tables),
            holders: Vec::new(),
            unsaveable: heap.lua().create_table()?,
            unsaveable_addresses: Addresses::default(),
            holes: MAX_HOLES,
            failure: None,
            owners: heap.core_value("owners")?,
            describe: heap.core_value("describe")?,
            record_task: heap.core_value("record_task")?,
            soft: heap.core_value("SOFT")?,
        };
        let root = Node { has_private_keys: true, ..Node::default() };
        encoder.add_node(heap.shared().to_pointer(), heap.shared(), root)?;
        for id in instances {
            let table = heap.table_of(id.index())?;
            encoder.add_node(table.to_pointer(), &table, root)?;
        }
        Ok(encoder)
    }

    pub fn finish(mut self) -> mlua::Result<Encoded> {
        self.failure.take().map_or(Ok(()), Err)?;
        let roots = self.nodes.len();
        let mut snapshot = Snapshot::new(roots, self.strings.len());
        self.read_tables(&mut snapshot)?;
        // Only now is it known which of the modules' tables play data leads to.
        let changes: Table = self.heap.call_core("record_all_changes", self.is_whole)?;
        let last_root = self.nodes.len() as u32;
        self.add_node(changes.to_pointer(), &changes, Node::default())?;
        self.read_tables(&mut snapshot)?;
        if self.holders.is_empty() {
            snapshot.finish(self.strings);
            return Ok(Encoded::Whole(snapshot.into_heap(last_root), Datum::Table(roots as u32)));
        }
        let spoilt = self.spoilt_tables(&snapshot);
        if self.holders.contains(&None) || spoilt[..roots].contains(&true) || !self.left_out.is_empty() {
            return Ok(Encoded::Unsaveable(self.unsaveable));
        }
        let spoilt = self
            .nodes
            .iter()
            .zip(spoilt)
            .filter(|(_, is_spoilt)| *is_spoilt)
            .flat_map(|(node, _)| node.address);
        Ok(Encoded::LeaveOut(spoilt.chain(self.unsaveable_addresses).collect()))
    }

    /// By table: whether it leads to a value that cannot be saved, by a way that has no soft table.
    fn spoilt_tables(&self, snapshot: &Snapshot) -> Vec<bool> {
        let mut holders = vec![Vec::new(); self.nodes.len()];
        for table in 0..self.nodes.len() as u32 {
            for datum in snapshot.table(table).iter().flat_map(|&(key, value)| [key, value]) {
                if let Datum::Table(inner) = datum {
                    holders[inner as usize].push(table);
                }
            }
        }
        let (mut is_spoilt, mut pending) =
            (vec![false; self.nodes.len()], Vec::from_iter(self.holders.iter().flatten()));
        while let Some(&table) = pending.pop() {
            if !self.nodes[table as usize].is_soft && !std::mem::replace(&mut is_spoilt[table as usize], true)
            {
                pending.extend(&holders[table as usize]);
            }
        }
        is_spoilt
    }

    /// Breadth first, so that no depth can overflow the stack.
    fn read_tables(&mut self, snapshot: &mut Snapshot) -> mlua::Result<()> {
        while snapshot.table_count() < self.nodes.len() {
            let table = snapshot.table_count() as u32;
            if self.is_whole || table > 0 {
                self.read_table(table, &mut snapshot.entries)?;
            }
            snapshot.end_table();
        }
        Ok(())
    }

    #[inline]
    fn read_table(&mut self, table: u32, entries: &mut Vec<(Datum, Datum)>) -> mlua::Result<()> {
        let (contents, node) = (self.found.raw_get::<Table>(table + 1)?, self.nodes[table as usize]);
        let (mut listed, mut highest) = (0, 0);
        contents.for_each(|key: Value, value: Value| {
            let is_left_out = |value: &Value| node.is_soft && self.left_out.contains(&value.to_pointer());
            if is_left_out(&key) {
                return Ok(());
            }
            let value = if is_left_out(&value) { self.heap.core_value("UNSTORED")? } else { value };
            let key = self.encode(&key, Some(table))?;
            match key {
                Datum::String(text) if node.has_private_keys && self.is_private[text as usize] => {
                    return Ok(());
                }
                Datum::Int(place) if place > 0 => (listed, highest) = (listed + 1, highest.max(place)),
                _ => {}
            }
            self.encode(&value, Some(table)).map(|value| entries.push((key, value)))
        })?;
        if highest > listed
            && let length = contents.raw_len() as i64
            && length <= self.holes
        {
            self.holes -= length;
            entries.push((Datum::Length, Datum::Int(length)));
        }
        entries.extend(node.origin.map(|header| (Datum::Origin, header)));
        let meta = if node.has_private_keys { None } else { contents.metatable() };
        if let Some(meta) = meta.filter(|meta| !(node.is_soft && self.left_out.contains(&meta.to_pointer())))
        {
            entries.push((Datum::Metatable, self.encode(&Value::Table(meta), Some(table))?));
        }
        Ok(())
    }

    /// A value that cannot be saved is noted, and gives nil.
    #[inline(always)]
    #[allow(clippy::useless_conversion, reason = "Lua's integers are narrower on some targets")]
    fn encode(&mut self, value: &Value, holder: Option<u32>) -> mlua::Result<Datum> {
        Ok(match value {
            Value::Nil => Datum::Nil,
            Value::Boolean(flag) => Datum::Bool(*flag),
            Value::Integer(number) => Datum::Int((*number).into()),
            Value::Number(number) => Datum::Float(*number),
            _ => match self.seen.get(&value.to_pointer()) {
                Some(&known) => known,
                None => return self.add(value, holder),
            },
        })
    }

    #[inline(never)]
    fn add(&mut self, value: &Value, holder: Option<u32>) -> mlua::Result<Datum> {
        let address = value.to_pointer();
        let described: (Value, Option<Table>) = match value {
            Value::String(text) => return Ok(self.add_text(address, text, Datum::String)),
            Value::Table(table) if !self.owners.contains_key(table)? => Default::default(),
            _ => self.describe.call(value)?,
        };
        match (described, value) {
            ((Value::String(text), _), _) => Ok(self.add_text(address, &text, Datum::Code)),
            ((Value::Table(header), Some(contents)), _) => {
                let is_soft = header.contains_key("address")? && !header.contains_key("is_borrowed")?;
                let origin = Some(self.encode(&Value::Table(header), None)?);
                self.add_node(address, &contents, Node { is_soft, origin, ..Node::default() })
            }
            (_, Value::Table(table)) if !(table.has_metatable() && self.heap.is_live_instance(table)) => {
                let is_soft = table.metatable().is_some_and(|meta| meta == self.soft);
                // What is left of a despawned instance is saved as a plain table.
                let has_private_keys = table.has_metatable() && self.heap.is_instance(table);
                self.add_node(address, table, Node { is_soft, has_private_keys, ..Node::default() })
            }
            _ => {
                self.holders.push(holder);
                self.unsaveable_addresses.insert(address);
                self.unsaveable.raw_set(value, true).map(|()| Datum::Nil)
            }
        }
    }

    fn add_text(&mut self, address: *const c_void, text: &LuaString, kind: fn(u32) -> Datum) -> Datum {
        let text = text.as_bytes();
        let number = *self.strings.entry(text.to_vec()).or_insert_with(|| {
            self.is_private.push(text.starts_with(b"_"));
            self.is_private.len() as u32 - 1
        });
        *self.seen.entry(address).or_insert(kind(number))
    }

    fn add_node(&mut self, address: *const c_void, contents: &Table, node: Node) -> mlua::Result<Datum> {
        let datum = Datum::Table(self.nodes.len() as u32);
        self.nodes.push(Node { address: Some(address), ..node });
        self.seen.insert(address, datum);
        self.found.raw_seti(self.nodes.len(), contents).map(|()| datum)
    }
}

impl Keeper for HeapEncoder<'_> {
    fn keep(&mut self, slot: &Slot, is_task: bool) -> Datum {
        let value = self.heap.held(slot);
        let value = if is_task { self.record_task.call(value) } else { Ok(value) };
        let datum = value.and_then(|value| self.encode(&value, None));
        datum.map_err(|error| self.failure = Some(error)).unwrap_or(Datum::Nil)
    }
}
