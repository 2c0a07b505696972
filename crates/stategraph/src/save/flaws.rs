//! Says where a value is that cannot be saved or restored.

use stategraph_machine::InstanceId;
use stategraph_machine::saved::Datum;

use super::snapshot::{Snapshot, compare_keys};
use crate::lua::convert;

/// A key or value that is in the way.
pub(super) struct Flaw {
    pub table: u32,
    /// `Nil` if the key is itself the flaw.
    pub key: Datum,
    /// Such as "a function".
    pub what: String,
}

/// A table that a save starts from.
pub(super) enum Root {
    Shared,
    Instance(InstanceId),
    Named(String),
}

/// How a table is first reached from another.
#[derive(Clone, Copy)]
struct Step {
    from: u32,
    /// `Nil` if the table is itself a key.
    key: Datum,
    /// How many tables are reached before it.
    rank: usize,
}

/// A flaw as scripts see it.
pub(super) struct Finding<'a> {
    /// Such as "`self.bag[2]` of instance 1".
    pub path: String,
    pub what: &'a str,
    /// The flaw is a key of the table at that path.
    pub is_key: bool,
    /// The flaw is the metatable of the table at that path, or in it.
    pub is_in_metatable: bool,
}

/// The flaw that is nearest to the roots, so that every run names the same one.
pub(super) fn find_first<'a>(flaws: &'a [Flaw], snapshot: &Snapshot, roots: &[Root]) -> Option<Finding<'a>> {
    flaws.first()?;
    let steps = first_steps(snapshot, roots.len());
    let rank = |flaw: &Flaw| steps[flaw.table as usize].map_or(flaw.table as usize, |step| step.rank);
    let Flaw { table, key, what } = flaws.iter().min_by(|a, b| {
        rank(a).cmp(&rank(b)).then(compare_keys(&snapshot.strings, a.key, b.key)).then(a.what.cmp(&b.what))
    })?;

    let (mut table, mut keys) = (*table, vec![*key]);
    while let Some(step) = steps[table as usize] {
        keys.push(step.key);
        table = step.from;
    }
    let (root, owner) = match roots.get(table as usize) {
        Some(Root::Shared) => ("shared", String::new()),
        Some(Root::Instance(id)) => ("self", format!(" of instance {id}")),
        Some(Root::Named(name)) => ("", format!(" of {name}")),
        None => ("", " of a table".to_owned()),
    };
    let is_in_metatable = keys.contains(&Datum::Metatable);
    let keys = keys.into_iter().rev().take_while(|key| *key != Datum::Metatable);
    let written = root.to_owned() + &keys.map(|key| as_index(snapshot, key)).collect::<String>();
    let path = match written.trim_start_matches('.') {
        "" => owner.trim_start_matches(" of ").to_owned(),
        written => format!("`{written}`{owner}"),
    };
    Some(Finding { path, what, is_key: *key == Datum::Nil && !is_in_metatable, is_in_metatable })
}

/// By table; `None` for the roots.
fn first_steps(snapshot: &Snapshot, roots: usize) -> Vec<Option<Step>> {
    let mut steps = vec![None; snapshot.table_count()];
    let (mut reached, mut done) = (Vec::from_iter(0..roots as u32), 0);
    while let Some(&from) = reached.get(done) {
        let held = snapshot.table(from).iter().flat_map(|&(key, value)| [(Datum::Nil, key), (key, value)]);
        for (key, datum) in held {
            if let Datum::Table(table) = datum
                && table as usize >= roots
                && steps[table as usize].is_none()
            {
                steps[table as usize] = Some(Step { from, key, rank: reached.len() });
                reached.push(table);
            }
        }
        done += 1;
    }
    steps
}

/// A key as a script writes it after a table.
fn as_index(snapshot: &Snapshot, key: Datum) -> String {
    match key {
        Datum::Nil | Datum::Metatable => String::new(),
        Datum::Bool(flag) => format!("[{flag}]"),
        Datum::Int(number) => format!("[{number}]"),
        Datum::Float(number) => format!("[{number}]"),
        Datum::String(text) => convert::path_step(&convert::string(&snapshot.strings[text as usize])),
        Datum::Table(_) | Datum::Code(_) => "[a table]".to_owned(),
    }
}
