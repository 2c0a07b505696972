//! Builds a [`SavedHeap`]'s tables in Lua, where nothing sees them until the restore is certain.

use mlua::{Function, IntoLua, Table, Value};
use stategraph_machine::saved::Datum;
use stategraph_machine::{Slot, Slots};

use super::SavedHeap;
use crate::lua::Heap;
use crate::lua::raw::{Anchored, SavedLists, with_stack};

/// Its lists count from 1.
pub(crate) struct DecodedHeap {
    strings: Table,
    /// By the number of the string that is its address.
    code: Table,
    /// What each of the save's tables stands for. The first is the live `shared`.
    values: Table,
    /// Where each one's entries go. For plain data that is the value itself.
    contents: Table,
}

fn damaged(what: &str) -> mlua::Error {
    mlua::Error::runtime(what)
}

fn find(entries: &[(Datum, Datum)], key: Datum) -> Option<Datum> {
    entries.iter().find(|entry| entry.0 == key).map(|entry| entry.1)
}

impl DecodedHeap {
    /// An error means that the save is damaged.
    pub fn new(
        heap: &Heap,
        saved: &SavedHeap,
        addresses: impl Iterator<Item = u32>,
        instances: usize,
    ) -> mlua::Result<Self> {
        let lua = heap.lua();
        let list = |count| lua.create_table_with_capacity(count, 0);
        let count = saved.tables.len();
        let decoded = Self {
            strings: list(saved.strings.len())?,
            code: list(0)?,
            values: list(count)?,
            contents: list(count)?,
        };
        for (place, text) in (1..).zip(&saved.strings) {
            decoded.strings.raw_seti(place, lua.create_string(text)?)?;
        }
        for number in addresses {
            let address = decoded.value(heap, Datum::String(number))?;
            decoded
                .code
                .raw_set(u64::from(number) + 1, heap.call_core::<Value>("look_up_saved", address)?)?;
        }
        let tables = saved.split_tables();
        let mut special = Vec::new();
        for (place, entries) in (1..).zip(&tables) {
            let table = decoded.add_table(heap, entries)?;
            decoded.contents.raw_seti(place, &table)?;
            decoded.values.raw_seti(place, if place == 1 { heap.shared() } else { &table })?;
            if entries.iter().any(|(key, _)| matches!(key, Datum::Origin | Datum::Metatable)) {
                special.push(
                    Some(place)
                        .filter(|&place| place > instances + 1)
                        .ok_or_else(|| damaged("an instance cannot be right"))?,
                );
            }
        }
        decoded.revive(heap, &tables, &special)?;
        // While the tables are empty, so that no `__gc` in one of them counts.
        for place in special {
            if let Some(meta) = find(tables[place - 1], Datum::Metatable) {
                let Value::Table(meta) = decoded.value(heap, meta)? else {
                    return Err(damaged("a metatable cannot be right"));
                };
                decoded.contents.raw_get::<Table>(place)?.set_metatable(Some(meta))?;
            }
        }
        decoded.fill(heap, &tables).map(|()| decoded)
    }

    /// A list with holes has the length of its array, if that ends in a value.
    fn add_table(&self, heap: &Heap, entries: &[(Datum, Datum)]) -> mlua::Result<Table> {
        let run = entries.iter().zip(1..).take_while(|((key, _), index)| *key == Datum::Int(*index)).count();
        let has_holes = matches!(entries.get(run), Some((Datum::Int(_), _)));
        let (length, listed) = match has_holes.then(|| find(entries, Datum::Length)).flatten() {
            Some(Datum::Int(length)) => (
                length as usize,
                entries
                    .iter()
                    .filter(|(key, _)| matches!(key, Datum::Int(place) if (1..=length).contains(place)))
                    .count(),
            ),
            _ => (run, run),
        };
        heap.lua().create_table_with_capacity(length, entries.len() - listed)
    }

    /// Finds what each header stands for.
    fn revive(&self, heap: &Heap, tables: &[&[(Datum, Datum)]], places: &[usize]) -> mlua::Result<()> {
        let revive: Function = heap.core_value("revive")?;
        for &place in places {
            let Some(Datum::Table(origin)) = find(tables[place - 1], Datum::Origin) else { continue };
            // A copy, which nothing else in the save can refer to.
            let header = heap.lua().create_table()?;
            for &(key, value) in
                tables[origin as usize].iter().take(16).filter(|entry| !matches!(entry.1, Datum::Table(_)))
            {
                header.raw_set(self.value(heap, key)?, self.value(heap, value)?)?;
            }
            self.values.raw_seti(
                place,
                revive.call::<Value>((header, origin, self.contents.raw_get::<Table>(place)?))?,
            )?;
        }
        Ok(())
    }

    fn fill(&self, heap: &Heap, tables: &[&[(Datum, Datum)]]) -> mlua::Result<()> {
        let lua = heap.lua();
        let [strings, values, code, contents] =
            [&self.strings, &self.values, &self.code, &self.contents].map(|it| Anchored::new(lua, it));
        let (strings, values, code, contents) = (strings?, values?, code?, contents?);
        let filled = (1..).zip(tables).try_for_each(|(place, entries)| {
            with_stack(lua, |stack| {
                let lists = SavedLists {
                    strings: stack.open(&strings)?,
                    tables: stack.open(&values)?,
                    code: stack.open(&code)?,
                };
                let table = stack.open_item(stack.open(&contents)?, place)?;
                let mut fields = entries
                    .iter()
                    .filter(|(key, _)| !matches!(key, Datum::Metatable | Datum::Origin | Datum::Length));
                fields.try_for_each(|&entry| stack.set_saved(table, entry, lists))
            })
        });
        drop((strings, values, code, contents));
        lua.expire_registry_values();
        filled.ok_or_else(|| damaged("a table has a key that none can have"))
    }

    #[inline]
    pub fn value(&self, heap: &Heap, datum: Datum) -> mlua::Result<Value> {
        match datum {
            Datum::Nil | Datum::Metatable | Datum::Origin | Datum::Length => Ok(Value::Nil),
            Datum::Code(text) => self.code.raw_get(u64::from(text) + 1),
            Datum::Bool(flag) => Ok(Value::Boolean(flag)),
            Datum::Int(number) => number.into_lua(heap.lua()),
            Datum::Float(number) => Ok(Value::Number(number)),
            Datum::String(text) => self.strings.raw_get(u64::from(text) + 1),
            Datum::Table(table) => self.values.raw_get(u64::from(table) + 1),
        }
    }

    pub fn hold(&self, heap: &Heap, slots: &mut Slots, datum: Datum) -> Option<Slot> {
        self.value(heap, datum).and_then(|value| heap.hold_native(slots, value)).ok()?
    }

    /// The table of the instance at this place in the world's list.
    pub fn instance(&self, place: usize) -> mlua::Result<Table> {
        self.contents.raw_get(place + 2)
    }

    /// What `shared` is to hold.
    pub fn shared(&self) -> mlua::Result<Table> {
        self.contents.raw_get(1)
    }

    /// Refills `shared` in place, since scripts hold it. Its fields that are never saved stay.
    pub fn replace_shared(&self, heap: &Heap) -> mlua::Result<()> {
        let (shared, new) = (heap.shared(), self.shared()?);
        shared.for_each(|key: Value, value: Value| match key.as_string() {
            Some(name) if name.as_bytes().starts_with(b"_") => new.raw_set(key, value),
            _ => Ok(()),
        })?;
        shared.clear()?;
        new.for_each(|key: Value, value: Value| shared.raw_set(key, value))
    }
}
