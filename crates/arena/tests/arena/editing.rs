use arena::{Game, Role};
use macroquad::math::vec2;
use stategraph::{Error, Runtime, Source};

use crate::session::{ATTACK, Session, assert_near};

const CHARACTER: &str = "graphs/character.ron";

fn first_lines_of_errors(session: &Session) -> Vec<&str> {
    session.game.notices().errors().into_iter().filter_map(|error| error.lines().next()).collect()
}

#[test]
fn an_edit_changes_the_game_with_a_notice_that_passes() {
    let mut session = Session::new();
    session.edit(CHARACTER, r#""speed": 6.0"#, r#""speed": 2.0"#);
    assert_eq!(session.notices(), ["reloaded character: default of speed changed"]);
    session.stick = vec2(-1.0, 0.0);
    session.play(4.0);
    assert_near(session.hero().at, vec2(-16.0, 3.0));
    assert_eq!(session.notices(), [""; 0]);
}

#[test]
fn a_broken_file_shows_once_until_it_is_mended_and_play_goes_on() {
    let mut session = Session::new();
    session.edit("graphs/creature.ron", "force: true", "forse: true");
    session.press(ATTACK);
    session.play(5.0);
    assert_eq!(session.entered(), ["attack", "idle"]);
    assert_eq!(first_lines_of_errors(&session), ["error: unknown field `forse`"]);

    session.edit("graphs/creature.ron", "forse: true", "force: true");
    assert_eq!(first_lines_of_errors(&session), [""; 0]);
}

#[test]
fn a_failing_handler_shows_its_file_and_line() {
    let mut session = Session::new();
    session.edit("scripts/camera.lua", "local world", "local function fail() error('oops') end local world");
    session.edit("scripts/camera.lua", "world.player(self)", "fail()");
    assert_eq!(first_lines_of_errors(&session), ["scripts/camera.lua:1: oops"]);
}

#[test]
fn a_graph_that_is_broken_at_the_start_joins_once_it_is_mended() {
    let mut session = Session::with_edits(&[("graphs/boss.ron", r#"go: "walk""#, r#"go: "wakl""#)]);
    assert_eq!(session.game.scene().find(Role::Boss), None);
    assert_eq!(first_lines_of_errors(&session), ["error: unknown state `wakl`"]);

    session.edit("graphs/boss.ron", "wakl", "walk");
    session.play(0.1);
    assert_eq!(session.boss().at, vec2(6.0, -2.0));
}

#[test]
fn a_body_with_a_senseless_size_is_left_out() {
    for radius in [r#""big""#, "NaN", "-1"] {
        let mut session = Session::new();
        session.edit("graphs/boss.ron", r#""radius": 1.3"#, &format!(r#""radius": {radius}"#));
        let roles: Vec<_> = session.game.scene().bodies.iter().map(|body| body.role).collect();
        assert_eq!(roles, [Role::Hero]);
    }
}

#[test]
fn a_strike_that_lacks_a_field_says_which() {
    let mut session = Session::with_edits(&[("scripts/creature.lua", "reach = blow.reach,", "")]);
    session.press(ATTACK);
    session.play(0.2);
    assert_eq!(session.notices(), ["missing field `reach`"]);
}

#[test]
fn a_project_without_the_director_is_refused() {
    let runtime = Runtime::builder(Source::default()).build().unwrap();
    assert!(matches!(Game::new(runtime), Err(Error::UnknownGraph { .. })));
}
