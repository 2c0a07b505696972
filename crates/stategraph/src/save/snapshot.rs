//! Lua's tables as they were read, and their numbering for a save.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;
use stategraph_machine::saved::Datum;

use super::{SavedHeap, table_keys};

/// Its strings and tables are numbered in the order in which Lua happened to give them, but for the
/// roots, which come first and keep their numbers: the machine's part of the save already holds those.
pub(super) struct Snapshot {
    pub strings: Vec<Vec<u8>>,
    /// The keys and values of all the tables.
    pub entries: Vec<(Datum, Datum)>,
    /// Where each table's entries start, and then where the last one's end.
    bounds: Vec<usize>,
    root_tables: usize,
    root_strings: usize,
}

/// New numbers for a snapshot's strings or tables, given out one by one.
pub(super) struct Numbering {
    /// The old numbers, by the new.
    pub order: Vec<u32>,
    new: Vec<Option<u32>>,
}

impl Snapshot {
    pub fn new(root_tables: usize, root_strings: usize) -> Self {
        Self { strings: Vec::new(), entries: Vec::new(), bounds: vec![0], root_tables, root_strings }
    }

    /// Makes a table of the entries that were added since the last.
    #[inline]
    pub fn end_table(&mut self) {
        self.bounds.push(self.entries.len());
    }

    /// Takes the strings with their numbers, and sorts each table by its keys.
    pub fn finish(&mut self, strings: FxHashMap<Vec<u8>, u32>) {
        self.strings.resize(strings.len(), Vec::new());
        strings.into_iter().for_each(|(text, number)| self.strings[number as usize] = text);
        let (mut unsorted, mut order) = (Vec::<(Datum, Datum)>::new(), Vec::new());
        for bounds in self.bounds.windows(2) {
            let table = &mut self.entries[bounds[0]..bounds[1]];
            // Instances mostly have the same keys as the one before, and then its order serves again.
            if table.len() != unsorted.len() || table.iter().zip(&unsorted).any(|(a, b)| a.0 != b.0) {
                order.clear();
                order.extend(0..table.len());
                order.sort_unstable_by(|&a, &b| compare_keys(&self.strings, table[a].0, table[b].0));
            }
            table.clone_into(&mut unsorted);
            table.iter_mut().zip(&order).for_each(|(entry, &place)| *entry = unsorted[place]);
        }
    }

    pub fn table_count(&self) -> usize {
        self.bounds.len() - 1
    }

    pub fn table(&self, table: u32) -> &[(Datum, Datum)] {
        &self.entries[self.bounds[table as usize]..self.bounds[table as usize + 1]]
    }

    /// Numbers everything by how it is first reached, so that equal contents give an equal heap.
    /// `last_root` comes right after the others.
    pub fn into_heap(mut self, last_root: u32) -> SavedHeap {
        let tables = self.number_tables(last_root);
        let mut strings = Numbering::new(self.strings.len(), self.root_strings);
        let (mut sizes, mut entries) = (Vec::new(), Vec::with_capacity(self.entries.len()));
        for &table in &tables.order {
            let own = &mut self.entries[self.bounds[table as usize]..self.bounds[table as usize + 1]];
            if let Some((Datum::Table(_), _)) = own.last() {
                own.sort_by_key(|&(key, _)| if let Datum::Table(key) = key { tables.get(key) } else { None });
            }
            let mut renumber = |datum: &mut Datum| match datum {
                Datum::String(text) | Datum::Code(text) => *text = strings.assign(*text),
                Datum::Table(table) => *table = tables.get(*table).unwrap_or(*table),
                _ => {}
            };
            for (key, value) in &mut *own {
                renumber(key);
                renumber(value);
            }
            sizes.push(own.len() as u32);
            entries.extend_from_slice(own);
        }
        let strings = strings.order.iter().map(|&text| std::mem::take(&mut self.strings[text as usize]));
        SavedHeap { strings: strings.collect(), tables: sizes, entries }
    }

    fn number_tables(&self, last_root: u32) -> Numbering {
        let (mut tables, mut done) = (Numbering::new(self.table_count(), self.root_tables), 0);
        tables.assign(last_root);
        while let Some(&table) = tables.order.get(done) {
            for &entry in self.table(table) {
                match entry {
                    (Datum::Table(_), _) => break,
                    (_, Datum::Table(inner)) => _ = tables.assign(inner),
                    _ => {}
                }
            }
            done += 1;
        }
        if done < self.table_count() {
            table_keys::number_the_rest(self, &mut tables);
        }
        tables
    }
}

impl Numbering {
    fn new(count: usize, roots: usize) -> Self {
        let new = (0..count).map(|old| (old < roots).then_some(old as u32));
        Self { order: (0..roots as u32).collect(), new: new.collect() }
    }

    #[inline]
    pub fn get(&self, old: u32) -> Option<u32> {
        self.new[old as usize]
    }

    /// Its new number, which is the next one if it had none.
    #[inline]
    pub fn assign(&mut self, old: u32) -> u32 {
        *self.new[old as usize].get_or_insert_with(|| {
            self.order.push(old);
            self.order.len() as u32 - 1
        })
    }
}

/// A list's items come first, so that a restore can size it, and tables come last.
#[inline]
fn compare_keys(strings: &[Vec<u8>], a: Datum, b: Datum) -> Ordering {
    let rank = |key| match key {
        Datum::Int(number) => (0, number.wrapping_sub(1).cast_unsigned()),
        Datum::Float(number) => (1, number.to_bits()),
        Datum::Bool(flag) => (2, flag.into()),
        Datum::Nil => (3, 0),
        Datum::String(_) => (4, 0),
        Datum::Metatable => (5, 0),
        Datum::Origin => (5, 1),
        Datum::Length => (5, 2),
        Datum::Code(_) => (6, 0),
        Datum::Table(table) => (7, table.into()),
    };
    match (a, b) {
        (Datum::String(a), Datum::String(b)) | (Datum::Code(a), Datum::Code(b)) => {
            strings[a as usize].iter().cmp(&strings[b as usize])
        }
        _ => rank(a).cmp(&rank(b)),
    }
}
