//! Says where a value is that cannot be saved.

use stategraph_machine::InstanceId;
use stategraph_machine::saved::Datum;

use super::snapshot::{Snapshot, compare_keys};
use crate::lua::convert;

/// A key or value that is not plain data.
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

/// The flaw that is nearest to the roots, so that every run names the same one.
pub(super) fn describe_first(flaws: &[Flaw], snapshot: &Snapshot, roots: &[Root]) -> Option<String> {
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
    let (root, owner) = match &roots[table as usize] {
        Root::Shared => ("shared", String::new()),
        Root::Instance(id) => ("self", format!(" of instance {id}")),
        Root::Named(name) => ("", format!(" of {name}")),
    };
    let keys: String = keys.into_iter().rev().map(|key| as_index(snapshot, key)).collect();
    let path = format!("`{}`{owner}", format!("{root}{keys}").trim_start_matches('.'));
    Some(match key {
        Datum::Nil => format!("a key of {path} is {what}"),
        _ => format!("{path} is {what}; keep it in a var whose name starts with `_`, which is not saved"),
    })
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
        Datum::Nil => String::new(),
        Datum::Bool(flag) => format!("[{flag}]"),
        Datum::Int(number) => format!("[{number}]"),
        Datum::Float(number) => format!("[{number}]"),
        Datum::String(text) => convert::path_step(&convert::string(&snapshot.strings[text as usize])),
        Datum::Table(_) => "[a table]".to_owned(),
    }
}
