//! The classes and functions that a save needs from the scripts.

use std::collections::{BTreeMap, BTreeSet};

use stategraph_machine::InstanceId;
use stategraph_machine::saved::Datum;

use super::bad_values::{BadValue, Root, find_first};
use super::snapshot::Snapshot;
use super::{Contents, SaveError};
use crate::lua::Address;

impl Contents {
    /// By the number of each one's string.
    pub fn addresses(&self) -> BTreeMap<u32, Address> {
        let in_heap = self.heap.entries.iter().flat_map(|&(key, value)| [key, value]);
        let all = in_heap.chain(self.world.values().map(|(datum, _)| datum));
        let numbers: BTreeSet<u32> =
            all.filter_map(|datum| if let Datum::Code(text) = datum { Some(text) } else { None }).collect();
        let address = |text: u32| Some((text, Address(self.heap.strings.get(text as usize)?.clone())));
        numbers.into_iter().filter_map(address).collect()
    }

    /// Says which object needs what is at the address.
    pub fn missing_class(self, number: u32, address: &Address) -> SaveError {
        let (code, snapshot) = (Datum::Code(number), Snapshot::of(self.heap));
        let ids = self.world.instances.iter().map(|instance| InstanceId::from_number(instance.id));
        let mut roots: Vec<Root> = std::iter::once(Root::Shared).chain(ids.map(Root::Instance)).collect();
        let mut user = None;
        for (datum, words) in self.world.values() {
            match datum {
                Datum::Table(table) if (roots.len()..snapshot.table_count()).contains(&(table as usize)) => {
                    let words = words();
                    roots.resize_with(table as usize + 1, || Root::Named(words.clone()));
                }
                _ if datum == code => drop(user.get_or_insert_with(words)),
                _ => {}
            }
        }
        let uses = (0..snapshot.table_count() as u32).flat_map(|table| {
            let entries = snapshot.table(table).iter().filter(|(key, value)| *key == code || *value == code);
            entries.map(move |&(key, _)| BadValue {
                table,
                key: if key == code { Datum::Nil } else { key },
                what: String::new(),
            })
        });
        let found = find_first(&uses.collect::<Vec<_>>(), &snapshot, &roots).map(|found| found.path);
        let owner = address.graph().map_or("the host".to_owned(), |graph| format!("graph `{graph}`"));
        SaveError::MissingClass(format!(
            "{} needs {address}, which {owner} does not have",
            found.or(user).unwrap_or_default()
        ))
    }
}
