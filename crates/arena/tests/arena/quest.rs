use arena::Action;

use crate::session::Session;

#[test]
fn the_cutscene_goes_on_from_a_quick_save() {
    let caption = |session: &Session| session.game.scene().caption.clone().unwrap();
    let mut session = Session::new();
    session.press(Action::Quest);
    session.play(3.0);
    session.press(Action::Quest);
    session.press(Action::QuickSave);
    session.play(7.5);
    let (first_time, bodies) = (caption(&session), session.game.scene().bodies.len());
    assert_eq!((first_time.as_str(), bodies), ("Slimes left: 3. Gold: 10.", 5));

    session.press(Action::QuickLoad);
    assert_eq!(caption(&session), "One lives here...");
    assert_eq!(session.game.scene().view.preset, "showcase");
    session.play(7.5);
    assert_eq!((caption(&session), session.game.scene().bodies.len()), (first_time, bodies));
}
