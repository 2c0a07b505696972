//! The limits and the host's side of deferring, picking, asking and children. Scenarios test the rest.

use stategraph::describe::{Movement, Wait, Weight};
use stategraph::{Outcome, Output, Runtime, Source};

use crate::support::{project, start, state, trace, vars};

fn errors(runtime: &mut Runtime) -> Vec<String> {
    runtime
        .outputs()
        .filter_map(|it| if let Output::Error(fault) = it { Some(fault.message) } else { None })
        .collect()
}

#[test]
fn a_thousand_events_are_kept_and_all_delivered_and_one_more_is_dropped() {
    let graph = r#"(vars: {"n": 0}, states: {
        "a": (defer: "e"),
        "b": (rules: [(on: "e", call: "self.n = self.n + 1 self:go('b')", go: "b")]),
    })"#;
    let (mut runtime, id) = start(project(graph, ""));
    (0..1_000).for_each(|_| assert_eq!(runtime.send(id, "e", ()).unwrap(), Outcome::Held));
    assert_eq!(runtime.would_send(id, "e", ()).unwrap(), Outcome::Ignored);
    assert_eq!(runtime.send(id, "e", ()).unwrap(), Outcome::Ignored);
    assert_eq!(
        errors(&mut runtime),
        ["graphs/g.ron:2: `e` is dropped: 1000 deferred events are waiting already"]
    );
    runtime.go(id, "b", ()).unwrap();
    assert_eq!((errors(&mut runtime).len(), vars(&runtime, id).as_str()), (0, r#"{"n":1000}"#));
}

#[test]
fn a_cycle_through_a_deferred_event_is_an_error() {
    let graph = r#"(states: {
        "a": (defer: "e", enter: "self:send('e') self:send('on')", rules: [(on: "on", go: "b")]),
        "b": (rules: [(on: "e", go: "a")]),
    })"#;
    let mut runtime = project(graph, "").build().unwrap();
    runtime.spawn("g").unwrap();
    assert!(errors(&mut runtime)[0].contains("steps with no time passing"));
}

#[test]
fn a_pick_follows_its_weights() {
    let graph =
        r#"(rules: [(on: "e", pick: {"a": 1, "b": "event", "c": 0})], states: {"a": (), "b": (), "c": ()})"#;
    let (mut runtime, id) = start(project(graph, ""));
    let mut draw = || runtime.send(id, "e", 3).map(|_| state(&runtime, id)).unwrap();
    let drawn: Vec<String> = (0..2_000).map(|_| draw()).collect();
    let [a, b, c] = ["a", "b", "c"].map(|name| drawn.iter().filter(|it| *it == name).count());
    assert!((430..570).contains(&a) && c == 0, "{a} {b} {c}");
}

#[test]
fn asking_leaves_the_random_streams_as_they_were() {
    let graph = r#"(states: {"a": (rules: [
        (on: "roll", when: "self:random() + math.random() < 9", pick: {"a": "self:random(5)"}),
        (on: "ask", call: "assert(self:can_take('roll'))"),
        (on: "draw", call: "self:emit('drawn', { self:random(), math.random() })"),
    ])})"#;
    let [calm, asked] = [false, true].map(|asks| {
        let (mut runtime, id) = start(project(graph, ""));
        if asks {
            assert_eq!(runtime.would_send(id, "roll", ()).unwrap(), Outcome::Taken);
            assert_eq!(runtime.would_command(id, "roll", ()).unwrap(), Outcome::Taken);
            runtime.send(id, "ask", ()).unwrap();
        }
        runtime.send(id, "draw", ()).unwrap();
        trace(&mut runtime)
    });
    assert_eq!(calm, asked);
}

#[test]
fn a_guard_that_asks_about_itself_costs_only_that_call() {
    let graph = r#"(states: {"a": (rules: [(on: "e", when: "self:can_take('e')"), (on: "ping", call: "self:emit('pong')")])})"#;
    let (mut runtime, id) = start(project(graph, ""));
    runtime.send(id, "e", ()).unwrap();
    assert!(!errors(&mut runtime).is_empty());
    runtime.send(id, "ping", ()).unwrap();
    assert_eq!(trace(&mut runtime), ["emit pong null"]);
}

#[test]
fn an_endless_line_of_children_is_an_error() {
    for state in
        [r#"(enter: "self:spawn_child('g')")"#, r#"(timers: [(after: 0, call: "self:spawn_child('g')")])"#]
    {
        let mut runtime = project(&format!(r#"(states: {{"a": {state}}})"#), "").build().unwrap();
        runtime.spawn("g").unwrap();
        runtime.tick(0.1).unwrap();
        let cause = "children spawn children without end: more than 100 generations with no time passing";
        assert_eq!(errors(&mut runtime), [format!("graphs/g.ron:1: {cause}")]);
        assert_eq!(runtime.instance_count(), 101);
    }
}

#[test]
fn children_that_multiply_without_end_are_an_error() {
    // The grandchildren spawn none, so that the test is quick.
    let graph = r#"(states: {"a": (enter: "if event ~= 2 then for _ = 1, 1000 do self:spawn_child('g', nil, { args = (event or 0) + 1 }) end end")})"#;
    let mut runtime = project(graph, "").time_budget(None).output_limit(usize::MAX).build().unwrap();
    runtime.spawn("g").unwrap();
    assert!(errors(&mut runtime)[0].ends_with("more than 100000 of them at once"));
    assert_eq!(runtime.instance_count(), 101_001);
}

#[test]
fn a_line_of_children_may_be_long_if_time_passes() {
    let graph = r#"(states: {"a": (timers: [(after: 1, call: "self:spawn_child('g') self:stop()")])})"#;
    let (mut runtime, _) = start(project(graph, ""));
    runtime.tick(300.0).unwrap();
    assert_eq!((errors(&mut runtime).len(), runtime.instance_count()), (0, 2));
}

#[test]
fn child_graphs_load_with_the_graph_that_names_them() {
    let source = Source::memory([
        ("graphs/boss.ron", r#"(script: "boss", states: {"a": ()})"#),
        (
            "scripts/boss.lua",
            "return { cast = function(self)\n self:spawn_child('bolt')\n self:spawn_child('blot') end }",
        ),
        ("graphs/bolt.ron", r#"(states: {"a": (exit: "self:spawn_child('spark')")})"#),
        ("graphs/spark.ron", r#"(states: {"a": ()})"#),
        ("graphs/other.ron", r#"(states: {"a": ()})"#),
    ]);
    let mut runtime = Runtime::builder(source).build().unwrap();
    let [warning] = &runtime.load("boss").unwrap()[..] else { panic!("one warning is expected") };
    assert_eq!(warning.location.to_string(), "scripts/boss.lua:3:19");
    assert_eq!(warning.help.as_deref(), Some("did you mean `bolt`?"));
    assert_eq!(runtime.loaded_graphs().collect::<Vec<_>>(), [&"bolt", &"boss", &"spark"]);
    assert!(runtime.files_of("boss").contains(&"graphs/spark.ron".to_owned()));
    assert_eq!(runtime.describe("boss").unwrap().child_graphs, ["bolt"]);
}

#[test]
fn tools_see_times_as_they_are_written() {
    let graph = r#"(fps: 30, states: {"a": (data: {"hit": 7, "rest": 0.25}, cooldown: "data.rest",
        spans: [(frames: (4, "data.hit")), (seconds: (0.12345, None))], timers: [(frames: [1, 0], command: "b")])})"#;
    let info = start(project(graph, "")).0.describe("g").unwrap();
    let state = &info.states[1];
    let ends = Vec::from_iter(state.spans.iter().map(|span| format!("{} to {}", span.from, span.to)));
    assert_eq!(ends, ["4 frames to data.hit (7 frames)", "0.12345s to the end"]);
    assert_eq!(state.cooldown.as_ref().unwrap().to_string(), "data.rest (0.25s)");
    assert_eq!(Vec::from_iter(state.rules.iter().map(|rule| rule.command.as_deref())), [Some("b"); 2]);
}

#[test]
fn a_loaded_game_is_told_how_far_into_its_clip_it_is() {
    let graph = r#"(parallel: true, states: {"arms": (states: {"swing": (clip: "cut")})})"#;
    let (mut runtime, id) = start(project(graph, ""));
    runtime.tick(0.25).unwrap();
    runtime.set_time_scale(id, 0.0, Some(1.0)).unwrap();
    let (mut loaded, visit) =
        (start(project(graph, "")).0, runtime.instance(id).unwrap().visit("swing").unwrap());
    loaded.outputs().for_each(drop);
    loaded.restore(&runtime.save().unwrap()).unwrap();
    let told = Vec::from_iter(loaded.outputs().map(|output| (output.to_string(), output.fields().visit)));
    assert_eq!(told, [("cut in arms, from 0.250 s".to_owned(), Some(visit))]);
    let clip = loaded.instance(id).unwrap().clips().next().unwrap();
    assert_eq!((clip.name.as_str(), clip.at, clip.time_scale, clip.visit), ("cut", 0.25, 0.0, visit));
}

#[test]
fn tools_see_spans_picks_cooldowns_and_inline_moves() {
    let graph = r#"(buffer: {"dash": 0.5}, states: {"s": (scope: true, states: {
        "a": (cooldown: 2, defer: "talk", spans: [(name: "box", frames: (0, "3"), tags: "hit")], rules: [(on: "e", pick: {"b": "2"})]),
        "b": (enter: "if event then self:go('a') end"),
    })})"#;
    let (mut runtime, id) = start(project(graph, ""));
    let info = runtime.describe("g").unwrap();
    let [_, scope, a, b] = &info.states[..] else { panic!("four states are expected") };
    assert_eq!((scope.is_scope, a.name.as_str(), a.own_name.as_str()), (true, "s/a", "a"));
    assert_eq!(
        (&a.cooldown, &a.defer[0][..], &a.spans[0].to),
        (&Some(Wait::Seconds(2.0)), "talk", &Wait::Frames("3".into()))
    );
    assert_eq!(
        (a.rules[0].movement, &a.rules[0].pick[..]),
        (Some(Movement::Pick), &[(3, Weight::Expression("2".into()))][..])
    );
    assert_eq!(b.script_moves[0].movement, Movement::Go(2));
    assert_eq!(info.buffer, [(Some("dash".into()), 0.5)]);

    assert_eq!(runtime.instance(id).unwrap().open_spans()[0].name, Some("box".into()));
    assert_eq!(runtime.instance(id).unwrap().timers(), []);
    runtime.send(id, "e", ()).unwrap();
    assert_eq!(runtime.instance(id).unwrap().cooldowns().collect::<Vec<_>>(), [(&"s/a".into(), 2.0)]);
}

#[test]
fn a_call_without_parentheses_is_told_how_to_be_inline() {
    for header in ["", r#"script: "s","#] {
        let graph = format!(r#"({header} states: {{"a": (enter: "self:emit 'x'")}})"#);
        let error = project(&graph, "").build().unwrap().load("g").unwrap_err().to_string();
        assert!(error.contains("write calls with parentheses"), "{error}");
    }
}

#[test]
fn a_pick_with_no_weight_does_not_blame_a_guard() {
    let graph = r#"(states: {"a": (rules: [(on: "e", pick: {"a": "0"})])})"#;
    let (mut runtime, id) = start(project(graph, ""));
    runtime.send(id, "e", ()).unwrap();
    assert_eq!(trace(&mut runtime), ["refused: a weighs 0, like every other target of the pick"]);
}
