//! Says where a value is that cannot be saved or restored.

use stategraph_machine::InstanceId;
use stategraph_machine::saved::Datum;

use super::snapshot::{Snapshot, compare_keys};
use crate::lua::convert;

/// A key or value that is in the way.
pub(super) struct BadValue {
    pub table: u32,
    /// `Nil` if the key is itself the bad value.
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
struct Edge {
    from: u32,
    /// `Nil` if the table is itself a key.
    key: Datum,
    /// How many tables are reached before it.
    rank: usize,
}

/// A bad value as scripts see it.
pub(super) struct Description<'a> {
    /// Such as "`self.bag[2]` of instance 1".
    pub path: String,
    pub what: &'a str,
    /// The bad value is a key of the table at that path.
    pub is_key: bool,
    /// The bad value is the metatable of the table at that path, or in it.
    pub is_in_metatable: bool,
}

/// The bad value that is nearest to the roots, so that every run names the same one.
pub(super) fn find_first<'a>(
    bad_values: &'a [BadValue],
    snapshot: &Snapshot,
    roots: &[Root],
) -> Option<Description<'a>> {
    bad_values.first()?;
    let edges = first_edges(snapshot, roots.len());
    let rank = |bad: &BadValue| edges[bad.table as usize].map_or(bad.table as usize, |edge| edge.rank);
    let BadValue { table, key, what } = bad_values.iter().min_by(|a, b| {
        rank(a).cmp(&rank(b)).then(compare_keys(&snapshot.strings, a.key, b.key)).then(a.what.cmp(&b.what))
    })?;

    let (mut table, mut keys) = (*table, vec![*key]);
    while let Some(edge) = edges[table as usize] {
        keys.push(edge.key);
        table = edge.from;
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
    Some(Description { path, what, is_key: *key == Datum::Nil && !is_in_metatable, is_in_metatable })
}

/// By table; `None` for the roots.
fn first_edges(snapshot: &Snapshot, roots: usize) -> Vec<Option<Edge>> {
    let mut edges = vec![None; snapshot.table_count()];
    let (mut reached, mut done) = (Vec::from_iter(0..roots as u32), 0);
    while let Some(&from) = reached.get(done) {
        let held = snapshot.table(from).iter().flat_map(|&(key, value)| [(Datum::Nil, key), (key, value)]);
        for (key, datum) in held {
            if let Datum::Table(table) = datum
                && table as usize >= roots
                && edges[table as usize].is_none()
            {
                edges[table as usize] = Some(Edge { from, key, rank: reached.len() });
                reached.push(table);
            }
        }
        done += 1;
    }
    edges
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
