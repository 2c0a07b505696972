//! Builds a [`SavedHeap`]'s tables in Lua, where nothing sees them until the restore is certain.

use mlua::{IntoLua, Table, Value};
use stategraph_machine::saved::Datum;
use stategraph_machine::{Slot, Slots};

use super::{SaveError, SavedHeap};
use crate::Error;
use crate::lua::Heap;
use crate::lua::raw::{Anchored, SavedLists, with_stack};

pub(crate) struct DecodedHeap {
    /// These count from 1. The first table is the live `shared`.
    strings: Table,
    code: Table,
    tables: Table,
    /// What `shared` is to hold.
    new_shared: Table,
}

impl DecodedHeap {
    /// `code` has the class or function for each string that is an address.
    pub fn new(heap: &Heap, saved: SavedHeap, code: Table, instances: usize) -> Result<Self, Error> {
        let lua = heap.lua();
        let decoded = Self {
            strings: lua.create_table_with_capacity(saved.strings.len(), 0)?,
            tables: lua.create_table_with_capacity(saved.tables.len(), 0)?,
            new_shared: lua.create_table()?,
            code,
        };
        for (place, text) in (1..).zip(&saved.strings) {
            decoded.strings.raw_seti(place, lua.create_string(text)?)?;
        }
        let by_table = || {
            saved
                .tables
                .iter()
                .scan(&saved.entries[..], |rest, &count| rest.split_off(..count as usize))
                .zip(1_usize..)
        };
        decoded.tables.raw_seti(1, heap.shared())?;
        for (entries, place) in by_table().skip(1) {
            let listed =
                entries.iter().zip(1..).take_while(|((key, _), index)| *key == Datum::Int(*index)).count();
            decoded
                .tables
                .raw_seti(place, lua.create_table_with_capacity(listed, entries.len() - listed)?)?;
        }
        // While the tables are empty, so that no `__gc` in one of them counts.
        for (entries, place) in by_table() {
            for &(_, meta) in entries.iter().filter(|(key, _)| *key == Datum::Metatable) {
                match decoded.value(heap, meta)? {
                    Value::Table(meta) if place > instances + 1 => {
                        decoded.tables.raw_get::<Table>(place)?.set_metatable(Some(meta))?
                    }
                    _ => return Err(SaveError::Damaged("a metatable cannot be right".to_owned()).into()),
                }
            }
        }
        let [strings, tables, code, new_shared] =
            [&decoded.strings, &decoded.tables, &decoded.code, &decoded.new_shared]
                .map(|it| Anchored::new(lua, it));
        let (strings, tables, code, new_shared) = (strings?, tables?, code?, new_shared?);
        let filled = by_table().try_for_each(|(entries, place)| {
            with_stack(lua, |stack| {
                let lists = SavedLists {
                    strings: stack.open(&strings)?,
                    tables: stack.open(&tables)?,
                    code: stack.open(&code)?,
                };
                let table = if place == 1 {
                    stack.open(&new_shared)
                } else {
                    stack.open_item(lists.tables, place as u32)
                }?;
                let mut fields = entries.iter().filter(|(key, _)| !matches!(key, Datum::Metatable));
                fields.try_for_each(|&entry| stack.set_saved(table, entry, lists))
            })
        });
        drop((strings, tables, code, new_shared));
        lua.expire_registry_values();
        filled.ok_or_else(|| SaveError::Damaged("a table has a key that none can have".to_owned()))?;
        Ok(decoded)
    }

    #[inline]
    fn value(&self, heap: &Heap, datum: Datum) -> mlua::Result<Value> {
        match datum {
            Datum::Nil | Datum::Metatable => Ok(Value::Nil),
            Datum::Code(text) => self.code.raw_get(u64::from(text) + 1),
            Datum::Bool(flag) => Ok(Value::Boolean(flag)),
            Datum::Int(number) => number.into_lua(heap.lua()),
            Datum::Float(number) => Ok(Value::Number(number)),
            Datum::String(text) => self.strings.raw_get(u64::from(text) + 1),
            Datum::Table(table) => self.tables.raw_get(u64::from(table) + 1),
        }
    }

    pub fn hold(&self, heap: &Heap, slots: &mut Slots, datum: Datum) -> Option<Slot> {
        self.value(heap, datum).and_then(|value| heap.hold_native(slots, value)).ok()?
    }

    /// The table of the instance at this place in the world's list.
    pub fn instance(&self, place: usize) -> mlua::Result<Table> {
        self.tables.raw_get(place + 2)
    }

    /// Refills `shared` in place, since scripts hold it. Its fields that are never saved stay.
    pub fn replace_shared(&self, heap: &Heap) -> mlua::Result<()> {
        let shared = heap.shared();
        shared.for_each(|key: Value, value: Value| match key.as_string() {
            Some(name) if name.as_bytes().starts_with(b"_") => self.new_shared.raw_set(key, value),
            _ => Ok(()),
        })?;
        shared.clear()?;
        self.new_shared.for_each(|key: Value, value: Value| shared.raw_set(key, value))
    }
}
