use arena::{Action, Sweep, Visual};
use macroquad::math::vec2;

use crate::session::{ATTACK, Session, assert_near};

fn visuals(session: &Session) -> Vec<Visual> {
    session.game.effects().iter().map(|effect| effect.visual).collect()
}

#[test]
fn the_hero_walks_no_faster_on_a_diagonal_and_the_camera_follows() {
    let mut session = Session::new();
    session.stick = vec2(-3.0, 4.0);
    session.play(1.0);
    session.stick = vec2(0.0, 0.0);
    session.play(2.0);
    assert_near(session.hero().at, vec2(-11.6, 7.8));
    assert_near(session.game.scene().view.centre, vec2(-11.6, 7.8));
}

#[test]
fn the_wall_stops_the_hero() {
    let mut session = Session::new();
    session.stick = vec2(-8.0, 3.0);
    session.play(4.0);
    assert_near(session.hero().at, vec2(-8.0, 3.0).normalize() * 21.5);
}

#[test]
fn walking_shoves_a_slime_and_a_dash_passes_through() {
    let mut session = Session::new();
    let slime = session.add_slime(vec2(2.0, 0.0), 0.0);
    session.press(Action::Command("dash"));
    session.play(0.3);
    assert_near(session.game.scene().body(slime).unwrap().at, vec2(-6.0, 3.0));
    assert!(session.hero().at.x > -4.5);

    session.stick = vec2(-1.0, 0.0);
    session.play(1.0);
    assert_near(session.game.scene().body(slime).unwrap().at, session.hero().at - vec2(0.95, 0.0));
}

#[test]
fn a_slash_hits_what_is_ahead_and_in_reach_and_both_freeze() {
    let mut session = Session::new();
    let slimes = [vec2(2.5, 0.0), vec2(-2.0, 0.0), vec2(2.5, 1.5)].map(|at| session.add_slime(at, 0.0));
    session.press(ATTACK);
    session.play(0.12);

    assert_eq!(slimes.map(|id| session.game.scene().body(id).unwrap().hp), [12.0, 24.0, 24.0]);
    let scale = |id| session.game.runtime().instance(id).unwrap().time_scale();
    assert_eq!([session.hero().id, slimes[0], slimes[1]].map(scale), [0.0, 0.0, 1.0]);
    assert_eq!(visuals(&session), [Visual::Swing(Sweep { reach: 2.2, arc: 150.0 }), Visual::Hurt(12.0)]);
    session.play(1.0);
    assert_eq!(visuals(&session), []);
}

#[test]
fn a_buffered_combo_ends_in_a_spin_that_kills_what_is_behind() {
    let mut session = Session::new();
    let slime = session.add_slime(vec2(-3.0, 0.0), 0.0);
    for _ in 0..3 {
        session.press(ATTACK);
        session.play(0.15);
    }
    session.play(1.0);
    assert_eq!(session.entered(), ["attack", "backhand", "finisher", "idle"]);
    assert!(session.game.runtime().instance(slime).is_err());
}

#[test]
fn a_bite_staggers_the_hero_and_shakes_the_camera() {
    let mut session = Session::new();
    let slime = session.add_slime(vec2(1.5, 0.0), 9.0);
    session.game.runtime_mut().go(slime, "bite", ()).unwrap();
    session.play(0.7);
    assert_eq!((session.hero().state.as_str(), session.hero().hp), ("stagger", 94.0));
    assert!((session.game.scene().view.centre.y - 3.0).abs() > 0.01);
}

#[test]
fn a_telegraph_ends_with_the_bite_that_it_warned_of() {
    let mut session = Session::new();
    let slime = session.add_slime(vec2(1.5, 0.0), 9.0);
    session.game.runtime_mut().go(slime, "bite", ()).unwrap();
    session.press(ATTACK);
    assert_eq!(visuals(&session), [Visual::Telegraph(Some(Sweep { reach: 1.8, arc: 90.0 }))]);
    session.play(0.4);
    assert_eq!(visuals(&session), [Visual::Hurt(12.0)]);
}

#[test]
fn the_boss_kills_a_weak_hero_who_relives_after_the_fade() {
    let mut session = Session::new();
    let hero = session.hero().id;
    session.set(hero, "x", 0.0);
    session.set(hero, "hp", 15.0);
    session.play(3.9);
    assert_eq!((session.boss().state.as_str(), session.hero().hp), ("cast", 15.0));
    session.play(4.0);
    assert!(session.game.scene().view.faded);
    assert!(!session.boss().has_tag("casting"));
    session.play(1.3);
    assert!(!session.game.scene().view.faded);
    assert_eq!(session.entered(), ["death", "relive", "idle"]);
    assert_eq!(session.hero().hp, 100.0);
}

#[test]
fn the_camera_shows_the_fallen_boss() {
    let mut session = Session::new();
    session.set(session.boss().id, "hp", 0.0);
    session.play(1.9);
    assert_eq!(session.game.scene().view.preset, "showcase");
    assert_near(session.game.scene().view.centre, vec2(6.0, -2.0));
}

#[test]
fn the_horde_is_a_thousand_more() {
    let mut session = Session::new();
    session.press(Action::Horde);
    session.play(0.7);
    let bodies = &session.game.scene().bodies;
    assert_eq!(bodies.len(), 1002);
    assert!(bodies.iter().all(|body| body.at.length() + body.radius < 22.001));
    assert_eq!(session.game.notices().errors(), [""; 0]);
}

#[test]
fn a_slime_hops_aside_from_one_that_is_in_its_way() {
    let mut session = Session::new();
    let [_, back] = [3.0, 4.0].map(|x| session.add_slime(vec2(x, 0.0), 0.0));
    session.game.runtime_mut().set_state_enabled(back, "hop", true).unwrap();
    let aside = (0..100).map(|_| {
        session.play(0.02);
        (session.game.scene().body(back).unwrap().at.y - 3.0).abs()
    });
    assert!(aside.fold(0.0, f32::max) > 1.4);
    assert_eq!(session.notices(), [""; 0]);
}
