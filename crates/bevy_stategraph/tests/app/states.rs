//! `GraphState` and `GraphTags`, and when they count as changed.

use bevy_app::Last;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_stategraph::*;

use crate::game::{DOOR, Game};

#[derive(Resource, Default)]
struct Changes(Vec<String>);

fn note_changes(
    states: Query<&GraphState, Changed<GraphState>>,
    tags: Query<&GraphTags, Changed<GraphTags>>,
    mut changes: ResMut<Changes>,
) {
    changes.0.extend(states.iter().map(|state| format!("states {:?}", state.active())));
    changes.0.extend(tags.iter().map(|tags| format!("tags {:?}", tags.all())));
}

fn changes(game: &mut Game) -> Vec<String> {
    std::mem::take(&mut game.world().resource_mut::<Changes>().0)
}

#[test]
fn change_detection_fires_only_on_a_real_change() {
    let graph = r#"(script: "knight", states: {
        "idle": (update: "think", rules: [(on: "again", go: "idle"), (on: "walk", go: "walk")]),
        "walk": (rules: [(on: "attack", go: "swing")]),
        "swing": (tags: ["busy"], timers: [(after: 0.2, untag: ["busy"])], rules: [(on: "glow", call: "glow")]),
    })"#;
    let script = "return { think = function() end, glow = function(self) self:add_tag('lit') end }";
    let mut game = Game::loaded(&[("graphs/knight.ron", graph), ("scripts/knight.lua", script)]);
    game.app.init_resource::<Changes>().add_systems(Last, note_changes);
    let knight = game.spawn(StateGraph::new("knight"));

    let frames: [(&str, &[&str], &[&str]); 8] = [
        ("nothing", &["a enter idle"], &[r#"states ["idle"]"#, "tags []"]),
        ("nothing", &[], &[]),
        ("again", &["a exit idle", "a enter idle"], &[]),
        ("walk", &["a exit idle", "a enter walk"], &[r#"states ["walk"]"#]),
        ("attack", &["a exit walk", "a enter swing"], &[r#"states ["swing"]"#, r#"tags ["busy"]"#]),
        ("nothing", &[], &["tags []"]),
        ("glow", &[], &[r#"tags ["lit"]"#]),
        ("glow", &[], &[]),
    ];
    for (event, trace, changed) in frames {
        game.entity(knight).send_event(event, ());
        game.expect(trace);
        assert_eq!(changes(&mut game), changed, "after {event}");
    }

    game.save("graphs/knight.ron", &graph.replace(r#"tags: ["busy"]"#, r#"tags: ["busy", "heavy"]"#));
    game.expect_soon(&["load knight ok"]);
    assert_eq!(changes(&mut game), [r#"tags ["heavy", "lit"]"#]);
    game.save("scripts/knight.lua", &format!("{script} -- a comment"));
    game.expect_soon(&["load knight ok"]);
    assert_eq!(changes(&mut game), [""; 0]);
}

#[test]
fn the_copies_answer_for_nested_and_parallel_states() {
    let graph = r#"(parallel: true, states: {
        "legs": (tags: ["nomove"], states: {"run": (tags: ["canmove"])}),
        "arms": (states: {"aim": (tags: ["norotate", "busy"])}),
    })"#;
    let mut game = Game::loaded(&[("graphs/archer.ron", graph)]);
    let archer = game.spawn(StateGraph::new("archer"));
    game.expect(&["a enter legs", "a enter run", "a enter arms", "a enter aim"]);

    let state = game.state(archer);
    assert_eq!((state.current(), state.is("arms"), state.is("head")), (Some("run"), true, false));
    assert_eq!(state.leaves(), ["run", "aim"]);
    assert_eq!(state.active(), ["legs", "run", "arms", "aim"]);
    let tags = game.world().get::<GraphTags>(archer).unwrap();
    assert_eq!(tags.all(), ["busy", "canmove", "nomove", "norotate"]);
    assert_eq!(
        (tags.can_move(), tags.can_rotate(), tags.is_busy(), tags.has("x")),
        (true, false, true, false)
    );
}

#[test]
fn the_copies_follow_the_runtime_even_while_the_entity_is_disabled() {
    let mut game = Game::loaded(&[DOOR]);
    let door = game.spawn(StateGraph::new("door"));
    game.expect(&["a enter shut"]);
    let id = game.state(door).id().unwrap();

    game.entity(door).insert(Disabled);
    game.runtime().go(id, "open", ()).unwrap();
    game.expect(&["a exit shut", "a enter open"]);
    assert_eq!(game.state(door).current(), Some("open"));

    game.entity(door).send_event("break", ());
    game.expect(&["a exit open", "a enter broken", "a exit broken", "a stop"]);
    assert_eq!((game.state(door).id(), game.state(door).is_running()), (Some(id), false));
}
