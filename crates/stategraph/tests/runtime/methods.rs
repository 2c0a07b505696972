//! All that has `self`'s methods agrees with the one list of them.

use std::collections::BTreeSet;

use stategraph::mlua::{Function, Table};
use stategraph::{Error, Spawn};
use stategraph_graph::METHODS;

use crate::support::{project, start, trace};

const EMPTY: &str = r#"(states: {"a": ()})"#;

#[track_caller]
fn assert_has_the_listed_methods<'a>(place: &str, names: impl Iterator<Item = &'a str>) {
    let (listed, found) = (BTreeSet::from_iter(METHODS.iter().map(|it| it.name)), BTreeSet::from_iter(names));
    let (lacking, extra) = (&listed - &found, &found - &listed);
    assert!(listed == found, "{place} lacks {lacking:?}, and has {extra:?} that `METHODS` lacks");
}

#[test]
fn the_runtime_has_the_listed_methods() {
    let (runtime, id) = start(project(EMPTY, ""));
    let meta = runtime.instance(id).unwrap().table().unwrap().metatable().unwrap();
    let methods: Table = meta.raw_get("__index").unwrap();
    let names: Vec<_> = methods.pairs::<String, Function>().map(|pair| pair.unwrap().0).collect();
    assert_has_the_listed_methods("src/lua/methods", names.iter().map(String::as_str));
}

#[test]
fn the_definitions_have_the_listed_methods() {
    let lines = stategraph::LUA_DEFINITIONS.lines();
    let names = lines.filter_map(|line| line.strip_prefix("function Instance:")?.split('(').next());
    assert_has_the_listed_methods("src/lua/definitions.lua", names);
}

#[test]
fn the_manual_has_the_listed_methods() {
    let mut sections = include_str!("../../../../docs/lua.md").split("\n## ");
    let rows = sections.find(|section| section.starts_with("Methods")).unwrap().lines();
    let first_cells = rows.filter_map(|row| row.strip_prefix("| ")?.split('|').next());
    let names = first_cells.flat_map(|cell| cell.split('`')).filter_map(|code| Some(code.split_once('(')?.0));
    assert_has_the_listed_methods("docs/lua.md", names);
}

#[test]
fn no_var_may_have_a_methods_name() {
    let parent =
        r#"(states: {"a": (), "b": (enter: "print(pcall(self.spawn_child, self, 'g', { [event] = 1 }))")})"#;
    let (mut runtime, id) = start(project(parent, ""));
    for name in METHODS.iter().map(|method| method.name) {
        let graph = format!(r#"(vars: {{"{name}": 1}}, states: {{"a": ()}})"#);
        let error = project(&graph, "").build().unwrap().load("g").unwrap_err().to_string();
        assert!(error.contains(&format!("the var `{name}` has the name of a method")), "{error}");

        let refusals = [
            runtime.spawn_with(Spawn::new("g").var(name, 1)).map(drop),
            runtime.set(id, name, 1),
            runtime.write_vars(&[id], &[name], &[1]),
        ];
        assert!(
            refusals.iter().all(|it| matches!(it, Err(Error::ReservedVar(var)) if var == name)),
            "{name}"
        );

        runtime.go(id, "b", name).unwrap();
        let trace = trace(&mut runtime).join("\n");
        assert!(trace.contains(&format!("`{name}` is a method of `self`, so it cannot be a var")), "{trace}");
    }
}
