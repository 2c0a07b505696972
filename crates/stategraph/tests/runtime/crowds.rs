//! Calls for many instances, and outputs one by one.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use serde_json::json;
use stategraph::{Error, FaultKind, InstanceId, Output, Plain, Runtime, Source, Value};

use crate::budgets::fault_kinds;
use crate::support::{line, project, start, state, trace, vars};

const ANT: &str = r#"(vars: (x: 0, name: "ant"), states: {
    "idle": (rules: [(on: "alarm", call: "event.heard = (event.heard or 0) + 1; self.heard = event.heard", go: "run")]),
    "run": (tags: ["running"], rules: [(on: "calm", go: "idle")]),
})"#;

fn ants<const N: usize>() -> (Runtime, [InstanceId; N]) {
    let source = Source::memory([("graphs/ant.ron", ANT), ("graphs/bee.ron", ANT)]);
    let mut runtime = Runtime::builder(source).build().unwrap();
    let ids = [(); N].map(|()| runtime.spawn("ant").unwrap());
    (runtime, ids)
}

#[test]
fn any_number_of_vars_goes_to_and_fro_in_the_order_of_the_ids() {
    let (mut runtime, [a, _, b]) = ants();
    for count in [0, 1, 5, 8, 9, 30] {
        let names = Vec::from_iter((0..count).map(|place| format!("v{place}")));
        let written = Vec::from_iter((0..2 * count).map(|place| place as f32 + 0.5));
        runtime.write_vars(&[b, a], &names, &written).unwrap();
        let mut read = vec![0.0_f32; 2 * count];
        runtime.read_vars(&[a, b], &names, &mut read).unwrap();
        assert_eq!(read, [&written[count..], &written[..count]].concat());
    }
    assert_eq!(runtime.instance(a).unwrap().get::<f64>("v29").unwrap(), 59.5);
    let mut mixed = vec![Value::Bool(true); 2];
    runtime.read_vars(&[a], &["name", "missing"], &mut mixed).unwrap();
    assert_eq!(mixed, ["ant".into(), Value::Nil]);
}

#[test]
fn a_bad_call_says_why_and_writes_nothing() {
    let (mut runtime, [a, gone]) = ants();
    runtime.despawn(gone).unwrap();
    let why = |result: Result<(), Error>| result.unwrap_err().to_string();
    assert_eq!(why(runtime.write_vars(&[a, gone], &["x"], &[1, 2])), "there is no instance 2");
    assert_eq!(why(runtime.write_vars(&[a], &["x"], &[1, 2])), "2 values are not 1 each for 1 instances");
    assert!(why(runtime.write_vars(&[a], &["x", "state"], &[1, 2])).contains("`state` is a method"));
    assert!(
        why(runtime.read_vars(&[a], &["x", "name"], &mut [0.0; 2])).starts_with("instance 1: var `name`: ")
    );
    assert_eq!(vars(&runtime, a), r#"{"name":"ant","x":0}"#);
}

#[test]
fn an_event_for_many_reaches_only_them_each_with_its_own_payload() {
    let (mut runtime, [a, b]) = ants();
    assert_eq!(runtime.send_to_graph("bee", "alarm", ()).unwrap(), 0);
    let bee = runtime.spawn("bee").unwrap();
    assert_eq!(runtime.send_to_graph("ant", "alarm", json!({})).unwrap(), 2);
    assert_eq!([a, b, bee].map(|id| state(&runtime, id)), ["run", "run", "idle"]);
    assert_eq!(runtime.instance(b).unwrap().get::<i32>("heard").unwrap(), 1);

    runtime.go(bee, "run", ()).and(runtime.go(a, "idle", ())).unwrap();
    assert_eq!(runtime.send_to_tagged("running", "calm", ()).unwrap(), 2);
    assert!(matches!(runtime.send_to_graph("atn", "alarm", ()), Err(Error::UnknownGraph { .. })));
}

#[test]
fn a_child_that_goes_with_its_parent_is_passed_over() {
    let graph = r#"(states: {
        "a": (tags: ["all"], enter: "if not self.is_child then self:spawn_child('g', { is_child = true }, { bound = true }) end",
              rules: [(on: "leave", go: "b")]),
        "b": (),
    })"#;
    let (mut runtime, _) = start(project(graph, ""));
    assert_eq!(runtime.instance_count(), 2);
    assert_eq!(runtime.send_to_tagged("all", "leave", ()).unwrap(), 1);
}

const CLIP: &str = r#"(states: {
    "idle": (rules: [(on: "play", go: "clip")]),
    "clip": (enter: "self:emit('anim', { speed = 1.5 })", rules: [(on: "anim_done", go: "idle")]),
})"#;

#[test]
fn a_loop_over_the_outputs_can_reply_and_sees_what_follows() {
    let (mut runtime, id) = start(project(CLIP, ""));
    runtime.send(id, "play", ()).unwrap();
    let mut seen = Vec::new();
    while let Some(output) = runtime.next_output() {
        if let Output::Emit { id, visit, .. } = output {
            runtime.reply(id, visit, "anim_done", ()).unwrap();
        }
        seen.push(line(&output)[..9].to_owned());
    }
    assert_eq!(seen, ["exit idle", "enter cli", "emit anim", "exit clip", "enter idl"]);
}

#[test]
fn both_ways_to_take_outputs_keep_one_order() {
    let (mut runtime, id) = start(project(r#"(states: {"a": (), "b": ()})"#, ""));
    runtime.go(id, "b", ()).unwrap();
    assert_eq!(line(&runtime.next_output().unwrap()), "exit a");
    runtime.go(id, "a", ()).unwrap();
    assert_eq!(trace(&mut runtime), ["enter b", "exit b", "enter a"]);

    let (mut runtime, id) = start(project(r#"(states: {"a": (), "b": ()})"#, "").output_limit(1));
    runtime.go(id, "b", ()).unwrap();
    assert!(matches!(runtime.next_output(), Some(Output::Lost { count: 2, .. })));
}

#[test]
fn outputs_and_diagnostics_serialize() {
    let (mut runtime, id) = start(project(CLIP, ""));
    runtime.send(id, "play", ()).unwrap();
    assert_eq!(
        json!(runtime.outputs().next_back()),
        json!({ "type": "emit", "id": 1, "time": 0.0, "name": "anim", "data": { "speed": 1.5 }, "visit": 3 })
    );
    runtime.set_file("graphs/g.ron", r#"(states: {"idle": (rules: [(on: "x", go: "idel")])})"#).unwrap();
    runtime.stand_by();
    let reload = json!(runtime.next_output());
    let problem = &reload["diagnostics"][0];
    assert_eq!((&reload["type"], &reload["ok"]), (&json!("reload"), &json!(false)));
    assert_eq!((&problem["severity"], &problem["suggestions"]), (&json!("error"), &json!(["\"idle\""])));
    assert_eq!(problem["location"], json!({ "file": "graphs/g.ron", "line": 1, "column": 42 }));
}

/// Panics whenever it is converted.
#[derive(Clone, Copy)]
struct Bomb;

impl<'de> serde::Deserialize<'de> for Bomb {
    fn deserialize<D: serde::Deserializer<'de>>(_: D) -> Result<Self, D::Error> {
        resume_unwind(Box::new("bang"))
    }
}

impl serde::Serialize for Bomb {
    fn serialize<S: serde::Serializer>(&self, _: S) -> Result<S::Ok, S::Error> {
        resume_unwind(Box::new("bang"))
    }
}

impl From<Bomb> for Value {
    fn from(_: Bomb) -> Self {
        resume_unwind(Box::new("bang"))
    }
}

#[test]
fn a_panic_in_the_hosts_conversion_reaches_the_host_and_leaves_lua_whole() {
    let calls: [fn(&mut Runtime, InstanceId); 6] = [
        |runtime, id| drop(runtime.read_vars(&[id], &["x"], &mut [Bomb])),
        |runtime, id| drop(runtime.write_vars(&[id], &["x"], &[Bomb])),
        |runtime, id| drop(runtime.instance(id).unwrap().get::<Bomb>("x")),
        |runtime, id| drop(runtime.set(id, "x", Bomb)),
        |runtime, id| drop(runtime.send(id, "alarm", Bomb)),
        |runtime, _| drop(runtime.register_module("bomb", Plain(Bomb))),
    ];
    // Under a limit of the host's own, Lua's stack is used from inside a protected call.
    for limit in [0, 1 << 30] {
        let (mut runtime, [id]) = ants();
        for call in calls {
            runtime.lua().set_memory_limit(limit).unwrap();
            let panic = catch_unwind(AssertUnwindSafe(|| call(&mut runtime, id))).unwrap_err();
            assert_eq!(panic.downcast_ref(), Some(&"bang"));
            assert_eq!(runtime.lua().set_memory_limit(0).unwrap(), limit);
        }
        runtime.send(id, "alarm", json!({})).unwrap();
        assert_eq!(vars(&runtime, id), r#"{"heard":1,"name":"ant","x":0}"#);
    }
}

#[test]
fn a_panic_in_converting_a_functions_argument_or_result_is_a_fault() {
    for call in ["take(1)", "give()"] {
        let graph = format!(r#"(states: {{"a": (), "b": (enter: "{call}")}})"#);
        let (mut runtime, id) = start(project(&graph, ""));
        runtime.register_function("take", |(): &mut (), _, _: Plain<Bomb>| Ok(())).unwrap();
        runtime.register_function("give", |(): &mut (), _, ()| Ok(Plain(Bomb))).unwrap();
        runtime.lend(&mut (), |runtime| runtime.go(id, "b", ())).unwrap();
        assert_eq!((fault_kinds(&mut runtime), &*state(&runtime, id)), (vec![FaultKind::Panic], "b"));
    }
}
