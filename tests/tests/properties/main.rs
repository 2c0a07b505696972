//! Properties that hold for any graph and any input, tried on seeded random ones.
//!
//! Every run goes through [`Play`], whose [`ledger`] checks the invariants after each input.

mod cases;
mod edit;
mod generate;
mod input;
mod ledger;
mod model;
mod play;

use cases::{for_cases, reach};
use edit::Edit;
use generate::{Chance, Features, Generator};
use input::Input;
use model::State;
use play::{Play, assert_same_trace, unchecked_trace};
use stategraph::{Reload, Value};

/// What a run is too tame without.
const EVENTFUL: [&str; 7] =
    ["regions", "resume", "stop", "later", "failure", "held command", "blocked timer"];

/// The active states are a legal configuration, each entry has one exit, nothing fires outside its
/// visit, and `atomic` yields only to `force` and to moves from inside.
#[test]
fn any_run_keeps_the_invariants() {
    let refusals = ["atomic", "busy", "can_enter", "restart", "disabled", "active"];
    let exits = ["atomic left by force", "atomic left from inside", "exit of a suspended state"];
    let situations = [&EVENTFUL[..], &refusals, &exits, &["update", "task", "fired"]].concat();
    for_cases(30, Features::ALL, &situations, |random| {
        let graph = random.graph();
        let mut play = Play::new(&graph, random.features, true);
        play.run(&random.inputs(&graph, 80));
        play.finish();
    });
}

#[test]
fn one_long_tick_does_what_many_short_ones_do() {
    let situations = [&EVENTFUL[..], &["task", "several timers in a tick"]].concat();
    for_cases(15, Features { per_tick: false, ..Features::ALL }, &situations, |random| {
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
    for_cases(15, Features::ALL, &situations, |random| {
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

/// Plays a graph twice, with `interrupt` done now and then to the second play.
fn assert_unnoticed(random: &mut Generator, interrupt: impl Fn(&mut Play, &State, u32)) {
    let graph = random.graph();
    let [mut calm, mut interrupted] = [(); 2].map(|()| Play::new(&graph, random.features, true));
    for round in 0..5 {
        let count = random.rng.u32(1..25) as usize;
        let inputs = random.inputs(&graph, count);
        calm.run(&inputs);
        interrupted.run(&inputs);
        assert_same_trace(&calm.take_trace(), &interrupted.take_trace());
        assert_eq!(calm.vars(), interrupted.vars());
        reach("interrupted while suspended", calm.runtime.instances().any(|it| it.suspended().count() > 0));
        reach("interrupted while scaled", calm.runtime.instances().any(|it| it.time_scale() != 1.0));
        interrupt(&mut interrupted, &graph, round);
    }
}

const INTERRUPTED: [&str; 2] = ["interrupted while suspended", "interrupted while scaled"];

#[test]
fn reloading_a_comment_changes_nothing() {
    for_cases(12, Features::NO_TASKS, &[&EVENTFUL[..], &INTERRUPTED].concat(), |random| {
        assert_unnoticed(random, |play, graph, round| {
            // Any reload turns a cycle's rules on again.
            if !play.has_cycled() {
                assert_eq!(play.reload(graph, &format!("round {round}")).moved, []);
            }
        });
    });
}

#[test]
fn a_restored_save_goes_on_output_for_output() {
    for_cases(12, Features::NO_TASKS, &[&EVENTFUL[..], &INTERRUPTED].concat(), |random| {
        assert_unnoticed(random, |play, graph, _| {
            assert!(play.restore(graph).iter().all(|it| it.moved.is_empty() && it.changes.is_empty()));
        });
    });
}

/// Edits a running graph over and over; `carry` takes the instances to each new version.
fn assert_edits_lose_nothing(carry: impl Fn(&mut Play, &State) -> Vec<Reload>) {
    let moving = Edit::ALL.iter().filter(|edit| !edit.is_harmless()).map(|edit| format!("moved by {edit:?}"));
    let moving: Vec<String> = moving.collect();
    let mut situations = vec!["task", "resume", "edit to a suspended state"];
    situations.extend(moving.iter().map(String::as_str));
    for_cases(12, Features::ALL, &situations, |random| {
        let mut graph = random.graph();
        let mut play = Play::new(&graph, random.features, true);
        for _ in 0..8 {
            play.run(&random.inputs(&graph, 10));
            let heirlooms = |play: &Play| -> Vec<Value> {
                play.runtime.instances().map(|instance| instance.get("heirloom").unwrap()).collect()
            };
            let before = heirlooms(&play);
            let edits = edit_in_play(random, &mut graph, &play);
            let moved: Vec<_> =
                carry(&mut play, &graph).into_iter().flat_map(|reload| reload.moved).collect();
            assert_eq!(heirlooms(&play), before);
            assert!(moved.is_empty() || !edits.iter().all(|edit| edit.is_harmless()), "{edits:?}: {moved:?}");
            reach(&format!("moved by {:?}", edits[0]), edits.len() == 1 && !moved.is_empty());
            // Whatever an edit leaves behind must be fit to save.
            if random.rng.percent(30) {
                play.restore(&graph);
            }
        }
        play.run(&random.inputs(&graph, 10));
        play.finish();
    });
}

/// Makes an edit or a few, mostly to states that some instance is in.
fn edit_in_play(random: &mut Generator, graph: &mut State, play: &Play) -> Vec<Edit> {
    let suspended: Vec<String> =
        play.runtime.instances().flat_map(|it| it.suspended()).map(ToString::to_string).collect();
    let active = play.runtime.instances().flat_map(|it| it.active()).map(ToString::to_string);
    let visited: Vec<String> = active.chain(suspended.clone()).chain(suspended.clone()).collect();
    let edits: Vec<_> = (0..random.rng.pick(&[1, 1, 1, 2, 4])).map(|_| random.rng.pick(&Edit::ALL)).collect();
    for &edit in &edits {
        let mut names = graph.names();
        names.extend(visited.iter().filter(|name| graph.find(name).is_some()).cloned());
        let name = random.rng.pick(&names);
        reach("edit to a suspended state", suspended.contains(&name));
        random.edit(graph, edit, &name);
    }
    edits
}

#[test]
fn reloading_any_edit_loses_nothing() {
    assert_edits_lose_nothing(|play, graph| vec![play.reload(graph, "")]);
}

#[test]
fn restoring_after_any_edit_loses_nothing() {
    assert_edits_lose_nothing(Play::restore);
}
