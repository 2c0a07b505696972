use arena::{Action, Role, Visual};
use macroquad::math::{Vec2, vec2};

use crate::session::{Session, assert_near};

fn count(session: &Session, role: Role) -> usize {
    session.game.scene().bodies.iter().filter(|body| body.role == role).count()
}

fn places_of(session: &Session, visual: Visual) -> Vec<Vec2> {
    session.game.effects().iter().filter(|effect| effect.visual == visual).map(|effect| effect.at).collect()
}

/// The boss begins an attack on the hero, who is 8 away, and stays in "think" afterwards.
fn under_attack(attack: &str) -> Session {
    let mut session = Session::new();
    let (hero, boss) = (session.hero().id, session.boss().id);
    session.set(hero, "x", -2.0);
    session.set(hero, "y", -2.0);
    session.play(0.1);
    session.game.runtime_mut().go(boss, attack, ()).unwrap();
    session.game.runtime_mut().set_state_enabled(boss, "snipe", false).unwrap();
    session
}

#[test]
fn bolts_hurt_the_hero_and_are_gone() {
    let mut session = under_attack("snipe");
    session.play(1.2);
    assert_eq!((count(&session, Role::Missile), session.hero().hp), (2, 100.0));
    session.play(0.25);
    assert_eq!((count(&session, Role::Missile), session.hero().hp), (1, 93.0));
    assert_eq!(places_of(&session, Visual::Departure(0.25)).len(), 1);
    session.play(1.5);
    assert_eq!((count(&session, Role::Missile), session.notices()), (0, vec![]));
}

#[test]
fn bolts_pass_a_hero_who_jumps() {
    let mut session = under_attack("snipe");
    session.play(1.2);
    session.press(Action::Command("jump"));
    session.play(0.7);
    assert_eq!((count(&session, Role::Missile), session.hero().hp), (2, 100.0));
}

#[test]
fn the_bosss_minions_are_seen_to_come_and_go() {
    let mut session = under_attack("summon");
    let boss = session.boss().id;
    session.play(0.6);
    let slime = session.game.scene().find(Role::Minion).unwrap().clone();
    assert_eq!(session.game.runtime().instance(slime.id).unwrap().parent(), Some(boss));
    assert_eq!(places_of(&session, Visual::Arrival(0.45)), [slime.at]);

    session.set(slime.id, "hp", 0.0);
    session.play(0.35);
    assert_eq!(places_of(&session, Visual::Departure(0.45)), [slime.at]);
    assert_eq!((count(&session, Role::Minion), session.notices()), (0, vec![]));
}

#[test]
fn the_spawn_emit_makes_an_instance_that_is_dropped_once_it_stops() {
    let rule =
        r#"rules: [(on: "horde", emit: "spawn", args: (graph: "slime", vars: (x: 3, y: 9), clock: "own")), "#;
    let mut session = Session::with_edits(&[("graphs/arena.ron", "rules: [", rule)]);
    session.press(Action::Horde);
    session.play(0.1);
    let slime = session.game.scene().find(Role::Minion).unwrap().clone();
    assert_near(slime.at, vec2(3.0, 9.0));
    let instance = session.game.runtime().instance(slime.id).unwrap();
    assert_eq!((instance.clock().as_str(), instance.parent()), ("own", None));

    session.set(slime.id, "hp", 0.0);
    session.play(0.4);
    assert!(session.game.runtime().instance(slime.id).is_err());
}

#[test]
fn the_game_waits_for_a_broken_graph_that_only_a_child_spawns() {
    let mut session = Session::with_edits(&[("graphs/bolt.ron", "final:", "finale:")]);
    assert_eq!((session.game.scene().bodies.len(), session.game.notices().errors().len()), (0, 1));
    session.edit("graphs/bolt.ron", "finale:", "final:");
    session.play(0.1);
    assert_eq!((session.game.scene().bodies.len(), session.game.notices().errors().len()), (2, 0));
}
