use std::sync::{Arc, Mutex};

use stategraph::describe::{Movement, Trigger};
use stategraph::{Interest, Observer, Output, Runtime};

use crate::support::{line, project, start, trace};

const GRAPH: &str = r#"(script: "s", states: {
    "a": (rules: [(on: "x", when: "event", go: "b"), (on: "x", with: ["keen"], go: "b")]),
    "b": (enter: "leave"),
    "c": (timers: [(after: 1, every: (2, 3), pop: true)]),
})"#;
const BODY: &str = "local function onward(self)\nself:go('c')\nend\nfunction M.leave(self) onward(self) end
    function M.unused(self) self:go('a') end";

struct Tool {
    interest: Interest,
    seen: Arc<Mutex<Vec<String>>>,
    turn: fn(&mut Runtime),
}

impl Observer for Tool {
    fn interest(&self) -> Interest {
        self.interest.clone()
    }

    fn output(&mut self, output: &Output) {
        self.seen.lock().unwrap().push(line(output));
    }

    fn before_tick(&mut self, runtime: &mut Runtime) {
        (self.turn)(runtime);
    }
}

fn tool(turn: fn(&mut Runtime)) -> (Tool, Arc<Mutex<Vec<String>>>) {
    let (mut interest, seen) = (Interest::default(), Arc::default());
    (interest.outputs, interest.causes, interest.timings) = (true, true, true);
    (Tool { interest, seen: Arc::clone(&seen), turn }, seen)
}

#[test]
fn an_observer_gets_causes_and_takes_nothing_from_the_game() {
    let (mut runtime, id) = start(project(GRAPH, BODY));
    let (tool, seen) = tool(|_| {});
    let observer = runtime.add_observer(tool);
    runtime.send(id, "x", false).unwrap();
    runtime.send(id, "x", true).unwrap();
    let timed: Vec<_> = runtime.take_handler_times().into_iter().filter_map(|time| time.state).collect();
    runtime.remove_observer(observer);
    runtime.stop(id).unwrap();
    assert_eq!(
        *seen.lock().unwrap(),
        [
            r#"unhandled x [Guard("event"), MissingTag("keen")]"#,
            "Event at graphs/g.ron:2",
            "exit a",
            "enter b",
            "Script at scripts/s.lua:2",
            "exit b",
            "enter c"
        ]
    );
    assert_eq!(trace(&mut runtime), ["exit a", "enter b", "exit b", "enter c", "exit c", "stop"]);
    assert_eq!(timed, ["a", "b"]);
}

#[test]
fn an_observer_may_drive_the_runtime_in_its_turn() {
    let (mut runtime, _) = start(project(GRAPH, BODY));
    let (tool, seen) = tool(|runtime| {
        let id = runtime.instances().next().unwrap().id();
        runtime.go(id, "c", ()).unwrap();
        runtime.step_clock("game", 0.25).unwrap();
    });
    runtime.add_observer(tool);
    runtime.tick(0.25).unwrap();
    assert_eq!(*seen.lock().unwrap(), ["Host at -", "exit a", "enter c"]);
    assert_eq!(runtime.clock("game").unwrap().now, 0.5);
}

#[test]
fn an_observer_that_pauses_stops_every_phase_until_it_goes() {
    let graph =
        r#"(script: "s", states: {"a": (fixed_update: "beat", update: "beat", late_update: "beat")})"#;
    let (mut runtime, _) = start(project(graph, "function M.beat(self) self:emit('beat') end"));
    let frame = |runtime: &mut Runtime| {
        runtime.fixed_update(0.02).unwrap();
        runtime.advance(0.02).unwrap();
        runtime.update();
        runtime.late_update();
        runtime.tick(0.02).unwrap();
        runtime.step_clock("game", 0.02).unwrap();
        let outputs = runtime.outputs().len();
        (outputs, runtime.clock("game").unwrap().now, runtime.is_held())
    };
    assert_eq!(frame(&mut runtime), (9, 0.06, false));
    let (mut tool, _) = tool(|_| {});
    tool.interest.pause = true;
    let observer = runtime.add_observer(tool);
    assert_eq!(frame(&mut runtime), (0, 0.06, true));
    runtime.remove_observer(observer);
    assert_eq!(frame(&mut runtime), (9, 0.12, false));
}

#[test]
fn a_description_has_the_rules_and_the_moves_that_scripts_make() {
    let (runtime, _) = start(project(GRAPH, BODY));
    let graph = runtime.describe("g").unwrap();
    assert_eq!(graph.states.iter().map(|state| &*state.name).collect::<Vec<_>>(), ["g", "a", "b", "c"]);
    let moves: Vec<_> =
        graph.states[2].script_moves.iter().map(|it| (it.location.to_string(), it.movement)).collect();
    assert_eq!(moves, [("scripts/s.lua:2:6".to_owned(), Movement::Go(3))]);
    let Trigger::Timer { first, every: Some(every), .. } = &graph.states[3].rules[0].trigger else {
        panic!("no timer")
    };
    assert_eq!(format!("{first} {every}"), "1s 2..3s");
}

#[test]
fn an_observer_that_panics_in_its_turn_keeps_its_place() {
    struct Clumsy(Arc<Mutex<u32>>);
    impl Observer for Clumsy {
        fn interest(&self) -> Interest {
            Interest::default()
        }

        fn before_tick(&mut self, _: &mut Runtime) {
            *self.0.lock().unwrap() += 1;
            let turns = *self.0.lock().unwrap();
            assert!(turns > 1, "on purpose");
        }
    }
    let (mut runtime, _) = start(project(r#"(states: {"a": ()})"#, ""));
    let turns = [0, 10].map(|start| Arc::new(Mutex::new(start)));
    for count in &turns {
        runtime.add_observer(Clumsy(count.clone()));
    }
    assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| runtime.tick(0.1))).is_err());
    runtime.tick(0.1).unwrap();
    assert_eq!(turns.map(|count| *count.lock().unwrap()), [2, 12]);
}
