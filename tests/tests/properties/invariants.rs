//! What the ledger holds every run to. Each test here makes sure that one part of it has work to do.

use crate::EVENTFUL;
use crate::cases::for_cases;
use crate::generate::Features;
use crate::play::Play;

/// Each `series` has graphs of its own.
fn assert_invariants(series: usize, situations: &[&str]) {
    for_cases(12, Features::ALL, situations, |random| {
        (0..series).for_each(|_| random.rng = random.rng.fork());
        let graph = random.graph();
        let mut play = Play::new(&graph, random.features, true);
        play.run(&random.inputs(&graph, 100));
        play.finish();
    });
}

/// The active states are a legal configuration, each entry has one exit, nothing fires outside its
/// visit, and `atomic` yields only to `force` and to moves from inside.
#[test]
fn any_run_keeps_the_invariants() {
    let refusals = ["atomic", "busy", "can_enter", "restart", "disabled", "active"];
    let exits = ["atomic left by force", "atomic left from inside", "exit of a suspended state"];
    let situations =
        [&EVENTFUL[..], &refusals, &exits, &["update", "task", "fired", "several held commands"]].concat();
    assert_invariants(0, &situations);
}

#[test]
fn each_span_that_opens_closes_once_before_its_state_exits() {
    assert_invariants(1, &["opened", "closed", "overlapping spans", "span closed while suspended", "stop"]);
}

#[test]
fn kept_events_come_once_and_oldest_first() {
    let kept = ["kept by a span", "kept for a suspended visit"];
    let ends =
        ["kept events came in order", "kept reply came", "kept reply died", "kept event dropped by a stop"];
    assert_invariants(2, &[&kept[..], &ends].concat());
}

#[test]
fn children_live_from_spawn_to_despawn_and_no_longer_than_their_visits() {
    let lives = ["grandchild", "orphan", "child bound to a suspended visit"];
    let ends = ["visit of a bound child ended", "dismissed", "child done", "discarded child"];
    assert_invariants(3, &[&lives[..], &ends].concat());
}

#[test]
fn no_move_targets_a_state_that_is_cooling_down() {
    assert_invariants(4, &["cooldown", "move to a state that has cooled down", "Pick", "Push"]);
}

#[test]
fn the_outputs_tell_of_every_clip_that_plays() {
    assert_invariants(5, &["clip joined late", "clip in a region", "clip of a script", "resume"]);
}
