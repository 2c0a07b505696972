//! When warnings are given, and how they are silenced.

use stategraph::{Output, Runtime, Source};

use crate::{brief, check, project};

const STATES: &str = r#"states: {"idle": (update: "run")}"#;

#[test]
fn a_comment_silences_its_code_on_its_line_or_the_next() {
    let body = "function M.run(self)
        self:go('a') -- stategraph: allow(unknown-state)
        self:go('b')
        -- stategraph: allow(unknown-tag, unknown-state)
        -- The game adds these.
        self:go('c') self:has_tag('d')
        self:go('e') -- stategraph: allow(unknown-tag)
    end";
    assert_eq!(check(STATES, body, &[]), ["unknown-state b", "unknown-state e"]);
    let whole_file = format!("{body}\n-- stategraph: allow-file(unknown-state)");
    assert_eq!(check(STATES, &whole_file, &[]), [""; 0]);
    let graph = "states: {\"a\": (),\n// stategraph: allow(unreachable-state)\n\"b\": (),\n\"c\": ()}";
    assert_eq!(check(graph, "", &[]), ["unreachable-state \"c\""]);
}

#[test]
fn a_load_and_a_reload_warn_too() {
    let mut runtime = project(STATES, "function M.run(self) self:has_tag('wet') end", &[]);
    runtime.spawn("g").unwrap();
    let warnings = runtime.load("g").unwrap();
    assert_eq!(brief(&runtime, &warnings), ["unknown-tag wet"]);
    assert_eq!(runtime.load("g").unwrap(), warnings);

    runtime.set_file("scripts/s.lua", "return { run = function(self) self:is('idel') end }").unwrap();
    runtime.reload();
    let reload = runtime
        .outputs()
        .find_map(|it| if let Output::Reload(reload) = it { Some(reload) } else { None })
        .unwrap();
    assert!(reload.ok);
    assert_eq!(brief(&runtime, &reload.diagnostics), ["unknown-state idel -> idle"]);
}

#[test]
fn a_host_can_turn_them_off() {
    let source =
        Source::memory([("graphs/g.ron", r#"(states: {"a": (timers: [(after: 1, send: "lost")])})"#)]);
    let count =
        |checks| Runtime::builder(source.clone()).checks(checks).build().unwrap().load("g").unwrap().len();
    assert_eq!([true, false].map(count), [1, 0]);
}

#[test]
fn the_hosts_globals_are_known_and_suggested() {
    let mut runtime = project(STATES, "function M.run(self) wait(1) ray_csat() physics.swep() end", &[]);
    let lua = runtime.lua();
    let function = lua.create_function(|_, ()| Ok(())).unwrap();
    ["wait", "ray_cast"].into_iter().for_each(|name| lua.globals().set(name, &function).unwrap());
    lua.globals().set("physics", lua.create_table_from([("sweep", function)]).unwrap()).unwrap();
    let found = runtime.check();
    assert_eq!(
        brief(&runtime, &found),
        ["unknown-global ray_csat -> ray_cast", "unknown-global swep -> sweep"]
    );
}

#[test]
fn every_code_is_in_the_manual() {
    let manual = include_str!("../../../docs/checks.md");
    let missing = stategraph_graph::Code::of_warnings()
        .filter(|code| !manual.contains(&format!("| `{}` |", code.as_str())));
    assert_eq!(missing.collect::<Vec<_>>(), []);
}
