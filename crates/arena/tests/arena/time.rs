use arena::Action;
use macroquad::math::vec2;

use crate::session::{ATTACK, Session, assert_near};

#[test]
fn a_pause_stops_all_but_the_camera() {
    let mut session = Session::new();
    let before = session.game.scene().bodies.clone();
    session.stick = vec2(1.0, 0.0);
    for action in [Action::Pause, ATTACK, Action::NextPreset, Action::Zoom(2.0)] {
        session.press(action);
    }
    session.play(2.0);
    assert_eq!(session.game.scene().bodies, before);
    assert_eq!(session.game.scene().view.fov.round(), 19.0);

    session.press(Action::Pause);
    assert_eq!(session.entered(), ["run"]);
}

#[test]
fn slow_motion_is_a_quarter_of_the_speed() {
    let mut session = Session::new();
    session.press(Action::SlowMotion);
    session.stick = vec2(-1.0, 0.0);
    session.play(1.0);
    assert_near(session.hero().at, vec2(-9.5, 3.0));
    session.press(Action::SlowMotion);
    assert_near(session.hero().at, vec2(-9.6, 3.0));
}

#[test]
fn play_after_a_quick_load_repeats_play_after_the_save() {
    let mut session = Session::with_edits(&[("graphs/arena.ron", r#""wave": 0"#, r#""wave": 20"#)]);
    session.play(2.0);
    let mut play_on = |action| {
        session.press(action);
        session.press(ATTACK);
        session.play(4.0);
        session.game.scene().clone()
    };
    let first = play_on(Action::QuickSave);
    assert_ne!(play_on(ATTACK), first);
    assert_eq!(play_on(Action::QuickLoad), first);
}

#[test]
fn a_quick_load_with_no_save_says_so() {
    let mut session = Session::new();
    session.press(Action::QuickLoad);
    assert_eq!(session.notices(), ["nothing is saved yet"]);
}

#[test]
fn a_clip_goes_on_from_a_quick_save_and_ends_its_state() {
    let mut session =
        Session::with_edits(&[("graphs/character.ron", r#""bored_after": 6.0"#, r#""bored_after": 1.0"#)]);
    session.play(1.5);
    session.press(Action::QuickSave);
    let saved = session.hero().pose().1;
    session.play(2.0);
    session.press(Action::QuickLoad);
    assert_eq!(session.hero().pose(), ("twirl", saved));
    session.play(1.1 - saved);
    assert_eq!(session.hero().pose().0, "stand");
}
