//! The entities of instances that scripts spawn.

use bevy_ecs::prelude::*;
use bevy_stategraph::stategraph::Source;
use bevy_stategraph::*;

use crate::game::{Assets, Game};

const FILES: [(&str, &str); 2] = [
    (
        "graphs/bolt.ron",
        r#"(states: { "fly": (tags: ["hot"], enter: "if self.is_dud then self:stop() end", rules: [(on: "hit", call: "self:stop()")]) })"#,
    ),
    (
        "graphs/mage.ron",
        r#"(states: { "idle": (rules: [
            (on: "cast", call: "self:spawn_child('bolt')"),
            (on: "fumble", call: "self:spawn_child('bolt', { is_dud = true })"),
            (on: "child.done", emit: "done"),
        ]) })"#,
    ),
];

fn bolts(game: &mut Game) -> Vec<Entity> {
    let mut query = game.world().query::<(Entity, &StateGraph)>();
    query.iter(game.world()).filter(|(_, graph)| graph.graph() == "bolt").map(|(entity, _)| entity).collect()
}

fn mage() -> (Game, Entity) {
    let mut game = Game::loaded(&FILES);
    let mage = game.spawn(StateGraph::new("mage"));
    game.expect(&["a enter idle"]);
    (game, mage)
}

fn mage_and_bolt() -> (Game, Entity, Entity) {
    let (mut game, mage) = mage();
    game.entity(mage).send_event("cast", ());
    game.expect(&["b spawn bolt", "b enter fly"]);
    let [bolt] = bolts(&mut game)[..] else { panic!("there is not exactly one bolt") };
    (game, mage, bolt)
}

#[test]
fn a_child_gets_an_entity_and_loses_it() {
    let (mut game, _, bolt) = mage_and_bolt();
    assert_eq!(game.state(bolt).current(), Some("fly"));
    game.entity(bolt).send_event("hit", ());
    game.expect(&["b exit fly", "b stop", "b despawn", "a emit done"]);
    game.expect(&[]);
    assert_eq!((bolts(&mut game), game.runtime().instance_count()), (vec![], 1));
}

#[test]
fn observers_find_the_entity_whole_from_its_first_output_to_its_last() {
    #[derive(Resource, Default)]
    struct Seen(Vec<(bool, Option<Entity>)>);

    let (mut game, mage) = mage();
    game.world().init_resource::<Seen>();
    game.world().add_observer(
        |on: On<GraphOutput>, tags: Query<&GraphTags>, graphs: Res<StateGraphs>, mut seen: ResMut<Seen>| {
            let is_hot = tags.get(on.entity).unwrap().has("hot");
            match on.output {
                Output::Spawn { parent, .. } => seen.0.push((is_hot, graphs.entity(parent))),
                Output::Despawn { .. } => seen.0.push((is_hot, None)),
                _ => {}
            }
        },
    );
    game.entity(mage).send_event("cast", ());
    game.expect(&["b spawn bolt", "b enter fly"]);
    assert_eq!(game.world().resource::<Seen>().0, [(true, Some(mage))]);
    let bolt = bolts(&mut game)[0];
    game.entity(bolt).send_event("hit", ());
    game.expect(&["b exit fly", "b stop", "b despawn", "a emit done"]);
    assert_eq!(game.world().resource::<Seen>().0.len(), 2);
}

#[test]
fn a_child_that_ends_as_it_begins_leaves_nothing_behind() {
    let (mut game, mage) = mage();
    game.entity(mage).send_event("fumble", ());
    game.expect(&["b spawn bolt", "b enter fly", "b exit fly", "b stop", "b despawn", "a emit done"]);
    game.expect(&[]);
    assert_eq!((bolts(&mut game), game.runtime().instance_count()), (vec![], 1));
}

#[test]
fn despawning_the_entity_ends_the_child() {
    let (mut game, _, bolt) = mage_and_bolt();
    game.entity(bolt).despawn();
    game.expect(&["b exit fly", "b stop", "b despawn", "a emit done"]);
    assert_eq!(game.runtime().instance_count(), 1);
}

#[test]
fn an_entity_that_is_given_another_graph_is_the_games_own() {
    let (mut game, _, bolt) = mage_and_bolt();
    game.entity(bolt).insert(StateGraph::new("mage"));
    game.expect(&["b exit fly", "b stop", "b despawn", "b enter idle", "a emit done"]);
    assert_eq!(game.state(bolt).current(), Some("idle"));
}

#[test]
fn a_restore_leaves_each_child_one_entity() {
    let (mut game, mage) = mage();
    let without = game.runtime().save().unwrap();
    game.entity(mage).send_event("cast", ());
    game.expect(&["b spawn bolt", "b enter fly"]);
    let (with, first) = (game.runtime().save().unwrap(), bolts(&mut game));
    let id = game.state(first[0]).id().unwrap();

    game.runtime().restore(&with).unwrap();
    game.expect(&[]);
    assert_eq!(bolts(&mut game), first);

    game.runtime().restore(&without).unwrap();
    game.expect(&[]);
    assert_eq!((bolts(&mut game), game.runtime().instance_count()), (vec![], 1));

    game.runtime().restore(&with).unwrap();
    game.expect(&[]);
    let [second] = bolts(&mut game)[..] else { panic!("there is not exactly one bolt") };
    assert_eq!((game.state(second).id(), game.state(second).current()), (Some(id), Some("fly")));

    let heir = game.spawn(StateGraph::new("bolt").adopt(id));
    game.expect(&[]);
    assert_eq!(bolts(&mut game), [heir]);
    game.entity(heir).send_event("hit", ());
    game.expect(&["c exit fly", "c stop", "c despawn", "a emit done"]);
    assert_eq!(bolts(&mut game), []);
}

#[test]
fn children_get_entities_though_their_outputs_are_lost() {
    let runtime = Runtime::builder(Source::default()).output_limit(4).build().unwrap();
    let mut game = Game::with(Assets::Folder, &FILES, |app| {
        app.insert_non_send(runtime);
    });
    let mage = game.spawn(StateGraph::new("mage"));
    game.expect_soon(&["load mage ok", "a enter idle"]);
    for _ in 0..10 {
        game.entity(mage).send_event("cast", ());
    }
    game.world().run_schedule(bevy_app::Update);
    assert_eq!(bolts(&mut game).len(), 10);
}

#[test]
fn a_childs_files_are_fetched_with_its_parents() {
    let mut game = Game::with(Assets::Unlisted, &FILES, |_| {});
    let mage = game.spawn(StateGraph::new("mage"));
    game.entity(mage).send_event("cast", ());
    game.play_until(|game| game.state(mage).is_running());
    assert_eq!(bolts(&mut game).len(), 1);
}
