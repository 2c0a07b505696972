//! Two ways of playing the same inputs give the same outputs.

use stategraph::Outcome;

use crate::EVENTFUL;
use crate::cases::{for_cases, reach};
use crate::generate::{Chance, EVENTS, Features};
use crate::input::{Input, Order};
use crate::play::{Play, assert_same_trace, unchecked_trace};

#[test]
fn one_long_tick_does_what_many_short_ones_do() {
    let situations = [&EVENTFUL[..], &["task", "several timers in a tick"]].concat();
    for_cases(15, Features { per_tick: false, in_order: false, ..Features::ALL }, &situations, |random| {
        let graph = random.graph();
        let [mut long, mut short] = [(); 2].map(|()| Play::new(&graph, random.features, true));
        for input in random.inputs(&graph, 60) {
            let pieces = match input {
                Input::Tick(sixtieths @ 1..) => vec![Input::Tick(1); sixtieths as usize],
                _ => vec![input.clone()],
            };
            long.run(&[input]);
            short.run(&pieces);
            // Breaking a cycle leaves watches untried until the tick ends.
            if long.has_cycled() {
                return;
            }
            let trace = long.take_trace_by_instance();
            reach("several timers in a tick", pieces.len() > 1 && trace.len() > 10);
            assert_same_trace(&trace, &short.take_trace_by_instance());
        }
        assert_eq!(long.vars(), short.vars());
    });
}

#[test]
fn batches_do_what_single_calls_do() {
    let situations = [&EVENTFUL[..], &["update", "task"]].concat();
    for_cases(15, Features { in_order: false, ..Features::ALL }, &situations, |random| {
        let graph = random.graph();
        let [mut batched, mut plain] =
            [true, false].map(|batched| Play::new(&graph, random.features, batched));
        let inputs = [vec![Input::Spawn("game"); 2], random.inputs(&graph, 60)].concat();
        batched.run(&inputs);
        plain.run(&inputs);
        assert_same_trace(&batched.take_trace_by_instance(), &plain.take_trace_by_instance());
        assert_eq!(batched.vars(), plain.vars());
    });
}

#[test]
fn states_without_handlers_do_what_states_with_empty_ones_do() {
    for_cases(40, Features::NO_TASKS, &[], |random| {
        let mut graph = random.graph();
        // Most of what the generator gives would bar the short cut through such states.
        graph.for_each(&mut |state| {
            state.parallel &= random.rng.percent(20);
            state.timers.retain(|_| random.rng.percent(10));
            state.spans.retain(|_| random.rng.percent(10));
            state.defer.retain(|_| random.rng.percent(20));
            state.cooldown.take_if(|_| random.rng.percent(80));
            state.fields.retain(|_| random.rng.percent(10));
            state.rules.retain(|rule| rule.trigger.starts_with("on:"));
        });
        let mut inputs = vec![Input::Spawn("game"), Input::Spawn("slow")];
        for _ in 0..15 {
            inputs.extend(random.inputs(&graph, 15));
            inputs.extend([Input::Despawn, Input::Spawn("game")]);
        }
        let (quiet, empty) = (r#"pause: "nothing""#, r#"enter: "nothing", exit: "nothing""#);
        let [without, with, general] = [(quiet, true), (empty, true), (quiet, false)]
            .map(|variant| unchecked_trace(&graph, random.features, variant, &inputs));
        assert_same_trace(&without, &with);
        assert_same_trace(&without, &general);
    });
}

#[test]
fn short_cuts_do_what_the_general_path_does() {
    for_cases(15, Features::ALL, &EVENTFUL, |random| {
        let graph = random.graph();
        let mut quick = Play::new(&graph, random.features, true);
        let mut general = Play::without_short_cuts(&graph, random.features);
        let inputs = random.inputs(&graph, 60);
        quick.run(&inputs);
        general.run(&inputs);
        assert_same_trace(&quick.take_trace(), &general.take_trace());
        assert_eq!(quick.vars(), general.vars());
    });
}

#[test]
fn a_graph_in_layers_does_what_a_flat_one_does() {
    for_cases(10, Features::ALL, &EVENTFUL, |random| {
        let layered = random.graph();
        let mut flat = layered.clone();
        flat.for_each(&mut |state| {
            (state.is_layered, state.is_extended, state.uses_template) = (false, false, false)
        });
        let inputs = random.inputs(&flat, 60);
        let [layered, flat] = [layered, flat].map(|graph| {
            let mut play = Play::new(&graph, random.features, true);
            play.run(&inputs);
            play.take_trace()
        });
        assert_same_trace(&layered, &flat);
    });
}

#[test]
fn rebuilding_the_schedule_changes_nothing() {
    for_cases(15, Features::ALL, &[&EVENTFUL[..], &["update", "task"]].concat(), |random| {
        let graph = random.graph();
        let [mut kept, mut rebuilt] = [(); 2].map(|()| Play::new(&graph, random.features, true));
        for input in random.inputs(&graph, 60) {
            rebuilt.runtime.rebuild_schedule();
            rebuilt.run(std::slice::from_ref(&input));
            kept.run(&[input]);
        }
        assert_same_trace(&kept.take_trace(), &rebuilt.take_trace());
        assert_eq!(kept.vars(), rebuilt.vars());
    });
}

#[test]
fn asking_first_changes_nothing_and_tells_what_happens() {
    let answers =
        ["send taken", "send held", "send refused", "send ignored", "command taken", "command held"];
    for_cases(15, Features::ALL, &[&EVENTFUL[..], &answers, &["command refused"]].concat(), |random| {
        let graph = random.graph();
        let mut silent = Play::new(&graph, random.features, true);
        let mut asking = Play::new(&graph, Features { idle_questions: true, ..random.features }, true);
        for input in random.inputs(&graph, 80) {
            let answer = ask_about(&mut asking, &input);
            let outcome = asking.apply(&input);
            assert_eq!(outcome, silent.apply(&input));
            let trace = asking.take_trace();
            assert_same_trace(&trace, &silent.take_trace());
            if let Some(((kind, answer), outcome)) = answer.zip(outcome) {
                // The step that holds a command may set off a watch that frees it.
                let is_freed = (kind, &answer, &outcome) == ("command", &Outcome::Held, &Outcome::Taken);
                assert!(answer == outcome || is_freed, "{answer:?}, but then {outcome:?}");
                reach(&format!("{kind} {}", answer.as_str()), true);
            }
        }
        // A save holds the random streams too.
        let [asking, silent] = [&asking, &silent].map(|play| play.runtime.save().unwrap());
        assert!(asking.as_bytes() == silent.as_bytes(), "the saves differ");
    });
}

/// Asks the input's recipient about every event, and gives the answer that concerns the input.
fn ask_about(play: &mut Play, input: &Input) -> Option<(&'static str, Outcome)> {
    let (id, mut answer) = (input.recipient(&play.runtime)?.id(), None);
    for event in EVENTS {
        let as_event = play.runtime.would_send(id, event, ()).unwrap();
        let as_command = play.runtime.would_command(id, event, ()).unwrap();
        match *input {
            Input::To(_, Order::Send(sent)) if sent == event => answer = Some(("send", as_event)),
            Input::To(_, Order::Command(sent)) if sent == event => answer = Some(("command", as_command)),
            _ => {}
        }
    }
    answer
}
