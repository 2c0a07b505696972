//! Calls as data.

use stategraph::{Error, Input, InstanceId, Outcome};

use crate::support::{project, trace, vars};

const GRAPH: &str = r#"(states: {"a": (rules: [(on: "hit", emit: "ouch", go: "b")]), "b": ()})"#;

#[test]
fn inputs_read_from_json_do_what_their_methods_do() {
    let mut runtime = project(GRAPH, "").build().unwrap();
    let mut apply = |json: &str| runtime.apply(serde_json::from_str(json).unwrap());
    let id = apply(r#"{"spawn": {"graph": "g", "vars": [["hp", 3]]}}"#).unwrap().id.unwrap();
    assert_eq!(id, InstanceId::from_number(1));
    assert_eq!(apply(r#"{"to": [1, {"send": ["hit", {"by": 2}]}]}"#).unwrap().outcome, Some(Outcome::Taken));
    assert_eq!(apply(r#"{"to": [1, {"command": ["hit", null]}]}"#).unwrap().outcome, Some(Outcome::Ignored));
    assert_eq!(apply(r#"{"tick": 0.5}"#).unwrap().outcome, None);
    assert!(matches!(apply(r#"{"to": [2, "despawn"]}"#), Err(Error::StaleId(_))));
    assert_eq!(trace(&mut runtime), ["enter a", r#"emit ouch {"by":2}"#, "exit a", "enter b"]);
    assert_eq!((vars(&runtime, id).as_str(), runtime.instance(id).unwrap().now()), (r#"{"hp":3}"#, 0.5));

    let restore = Input::Restore(runtime.save().unwrap());
    let read: Input = serde_json::from_str(&serde_json::to_string(&restore).unwrap()).unwrap();
    assert_eq!(read, restore);
    assert_eq!(runtime.apply(read).unwrap().restored[0].instances, 1);
}

#[test]
fn a_reload_with_a_bad_path_sets_no_file() {
    let mut runtime = project(GRAPH, "").build().unwrap();
    let files = vec![("graphs/new.ron".to_owned(), Some(GRAPH.into())), ("notes.txt".to_owned(), None)];
    assert!(matches!(runtime.apply(Input::Reload { files, all: false }), Err(Error::BadPath(_))));
    runtime.tick(0.1).unwrap();
    assert_eq!(runtime.graph_names(), ["g"]);
}
