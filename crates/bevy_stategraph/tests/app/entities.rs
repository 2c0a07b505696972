//! Instances that come and go with their entities, and what goes in and out.

use bevy_app::Update;
use bevy_ecs::prelude::*;
use bevy_stategraph::*;

use crate::game::{Assets, DOOR, Game, LAMP};

#[test]
fn an_entity_starts_once_loaded_with_its_vars_args_and_clock() {
    let mut game = Game::new(&[
        (
            "graphs/cat.ron",
            r#"(script: "cat", vars: {"a": 1, "b": 2, "c": 3}, states: {"up": (enter: "up")})"#,
        ),
        ("scripts/cat.lua", "return { up = function(self, args) print(self.a, self.b, self.c, args) end }"),
    ]);
    let cat = game.spawn(StateGraph::new("cat").var("a", 10).args("hello").clock("pets"));
    game.entity(cat).set_var("b", 20);
    assert_eq!(game.state(cat), &GraphState::default());

    game.expect_soon(&["load cat ok", "a enter up", "a log 10\t20\t3\thello"]);
    assert_eq!(game.log(), [format!("INFO entity {cat}: 10\t20\t3\thello")]);
    let id = game.state(cat).id().unwrap();
    assert_eq!(game.runtime().instance(id).unwrap().clock(), "pets");
    assert_eq!(game.world().resource::<StateGraphs>().entity(id), Some(cat));
}

#[test]
fn waiting_entities_start_in_the_order_that_they_came() {
    let mut game = Game::new(&[LAMP]);
    let lamps: Vec<_> = (0..20).map(|_| game.spawn(StateGraph::new("lamp"))).collect();
    let enters: Vec<_> = ('a'..='t').map(|label| format!("{label} enter lit")).collect();
    game.expect_soon(&Vec::from_iter(["load lamp ok"].into_iter().chain(enters.iter().map(String::as_str))));
    assert!(lamps.iter().map(|lamp| game.state(*lamp).id().unwrap().number()).eq(1..=20));
}

#[test]
fn an_entity_from_before_the_plugin_starts() {
    let mut game = Game::with(Assets::Folder, &[LAMP], |app| {
        app.world_mut().spawn(StateGraph::new("lamp"));
    });
    game.expect_soon(&["load lamp ok", "? enter lit"]);
}

#[test]
fn a_despawned_entity_hears_its_last_event_and_its_exits_carry_it() {
    let mut game = Game::loaded(&[DOOR]);
    let door = game.spawn(StateGraph::new("door"));
    game.expect(&["a enter shut"]);
    let id = game.state(door).id().unwrap();

    game.world().commands().entity(door).send_event("use", ()).despawn();
    game.world().commands().entity(door).send_event("use", ());
    game.world().flush();
    game.spawn(StateGraph::new("door"));
    game.expect(&["a exit shut", "a enter open", "a exit open", "a stop", "b enter shut"]);
    assert_eq!(game.runtime().instance_count(), 1);
    assert_eq!(game.world().resource::<StateGraphs>().entity(id), None);
}

#[test]
fn an_entity_that_goes_before_the_load_never_starts() {
    let mut game = Game::new(&[DOOR]);
    let [despawned, stripped, _] = [(); 3].map(|()| game.spawn(StateGraph::new("door")));
    game.entity(despawned).despawn();
    game.entity(stripped).remove::<StateGraph>();
    game.expect_soon(&["load door ok", "c enter shut"]);
    assert_eq!(game.runtime().instance_count(), 1);
}

#[test]
fn removing_the_component_ends_the_instance_and_its_copies() {
    let mut game = Game::loaded(&[DOOR]);
    let door = game.spawn(StateGraph::new("door"));
    game.expect(&["a enter shut"]);
    game.entity(door).remove::<StateGraph>().send_event("use", ());
    game.expect(&["a exit shut", "a stop"]);
    assert!(!game.entity(door).contains::<GraphState>() && !game.entity(door).contains::<GraphTags>());
    assert_eq!(game.runtime().instance_count(), 0);
}

#[test]
fn replacing_the_component_starts_anew() {
    let mut game = Game::new(&[DOOR, LAMP]);
    let thing = game.spawn(StateGraph::new("door"));
    game.expect_soon(&["load door ok", "a enter shut"]);

    game.entity(thing).send_event("knock", 1).insert(StateGraph::new("door")).send_event("knock", 2);
    game.expect(&["a emit knock 1", "a exit shut", "a stop", "a enter shut", "a emit knock 2"]);
    game.entity(thing).remove::<StateGraph>().insert(StateGraph::new("lamp"));
    game.expect(&["load lamp ok", "a exit shut", "a stop", "a enter lit"]);
    assert_eq!(game.state(thing).current(), Some("lit"));

    game.entity(thing).insert(StateGraph::new("dorr"));
    let failure = "load dorr failed: there is no graph `dorr`: did you mean `door`?";
    game.expect_soon(&["a exit lit", "a stop", failure]);
    assert_eq!(game.state(thing), &GraphState::default());
}

#[test]
fn a_waiting_entity_keeps_its_newest_64_events() {
    for (sent, warnings) in [(64, 0), (65, 1), (500, 1)] {
        let mut game = Game::new(&[DOOR]);
        let door = game.spawn(StateGraph::new("door"));
        for number in 0..sent {
            game.entity(door).send_event("knock", number).set_var("key", number);
        }
        let knocks: Vec<_> = (sent - 64..sent).map(|number| format!("a emit knock {number}")).collect();
        let lines = ["load door ok", "a enter shut"].into_iter().chain(knocks.iter().map(String::as_str));
        game.expect_soon(&Vec::from_iter(lines));
        assert_eq!(game.var(door, "key"), sent - 1);
        let warning = format!("WARN entity {door} waits for `door`: only its newest 64 events are kept");
        assert_eq!(game.log(), vec![warning; warnings]);
    }
}

#[test]
fn commands_replies_and_vars_reach_the_instance() {
    let graph = r#"(vars: {"hp": 5}, rules: [(when: "self.hp == 0", emit: "dead")], states: {
        "cast": (tags: ["busy"], rules: [(on: "jump", emit: "jump"), (on: "end", go: "cast")]),
    })"#;
    let mut game = Game::loaded(&[("graphs/mage.ron", graph)]);
    let mage = game.spawn(StateGraph::new("mage"));
    game.entity(mage).send_command("jump", ()).send_event("jump", ());
    game.expect(&["a enter cast", "a refused: cast is busy", "a emit jump"]);

    let id = game.state(mage).id().unwrap();
    let visit = game.runtime().instance(id).unwrap().visit("cast").unwrap();
    game.entity(mage).send_reply(visit, "end", ()).send_reply(visit, "end", ()).set_var("hp", 0);
    game.expect(&["a exit cast", "a enter cast", "a emit dead"]);
}

#[test]
fn what_an_instance_cannot_take_is_reported_with_the_entity() {
    let mut game = Game::loaded(&[DOOR]);
    let reserved = "`go` is a method of `self`, so it cannot be a var";
    let refused = game.spawn(StateGraph::new("door").var("go", 1));
    let door = game.spawn(StateGraph::new("door"));
    game.entity(door).set_var("go", 1).send_event("knock", Unwritable).send_event("knock", 1);
    game.spawn(StateGraph::new("door").var("key", Unwritable));
    game.expect(&[
        &format!("a failed: {reserved}"),
        &format!("b failed: {reserved}"),
        "b failed: `knock`: no",
        "c failed: var `key`: no",
        "b enter shut",
        "b emit knock 1",
    ]);
    assert_eq!(game.log()[0], format!("ERROR entity {refused}: {reserved}"));
    game.expect(&[]);
}

struct Unwritable;

impl serde::Serialize for Unwritable {
    fn serialize<S: serde::Serializer>(&self, _: S) -> Result<S::Ok, S::Error> {
        Err(serde::ser::Error::custom("no"))
    }
}

#[test]
fn an_observer_sees_the_new_state_and_may_despawn_its_entity() {
    let mut game = Game::loaded(&[DOOR]);
    let [door, other] = [(); 2].map(|()| game.spawn(StateGraph::new("door")));
    game.entity(door).observe(
        |output: On<GraphOutput>, states: Query<&GraphState>, mut commands: Commands| {
            if output.exited("shut") && states.get(output.entity).unwrap().is("open") {
                commands.entity(output.entity).despawn();
            }
        },
    );
    game.expect(&["a enter shut", "b enter shut"]);
    game.entity(other).send_event("use", ());
    game.entity(door).send_event("use", ());
    game.expect(&["b exit shut", "b enter open", "a exit shut", "a enter open", "a exit open", "a stop"]);
}

#[test]
fn input_before_a_set_is_answered_after_it_in_the_same_frame() {
    #[derive(Resource, Default)]
    struct Answers(Vec<Option<i64>>);

    let mut game = Game::loaded(&[DOOR]);
    let door = game.spawn(StateGraph::new("door"));
    let knock = move |mut commands: Commands| {
        commands.entity(door).send_event("knock", 7);
    };
    let listen = |mut outputs: MessageReader<GraphOutput>, mut answers: ResMut<Answers>| {
        answers.0.extend(outputs.read().map(|output| output.emitted("knock")?.as_i64()));
    };
    let set = StateGraphSystems::Update;
    game.app.init_resource::<Answers>().add_systems(Update, (knock.before(set), listen.after(set)));
    game.expect(&["a enter shut", "a emit knock 7"]);
    assert_eq!(game.world().resource::<Answers>().0, [None, Some(7)]);
}

#[test]
fn the_game_may_spawn_and_despawn_through_the_runtime() {
    let mut game = Game::loaded(&[LAMP]);
    let lamps = [(); 2].map(|()| game.spawn(StateGraph::new("lamp")));
    game.runtime().spawn("lamp").unwrap();
    game.expect(&["a enter lit", "b enter lit", "- enter lit"]);
    for (lamp, label) in lamps.into_iter().zip('a'..) {
        let id = game.state(lamp).id().unwrap();
        game.runtime().despawn(id).unwrap();
        game.expect(&[&format!("{label} exit lit"), &format!("{label} stop"), &format!("{label} enter lit")]);
    }
}
