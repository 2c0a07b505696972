//! What becomes of entities when the game restores a save.

use bevy_ecs::prelude::*;
use bevy_stategraph::stategraph::Save;
use bevy_stategraph::*;

use crate::game::{DOOR, Game, LAMP};

/// An open door, whose key is 7, saved.
fn saved_door() -> (Game, Entity, InstanceId, Save) {
    let mut game = Game::loaded(&[DOOR, LAMP]);
    let door = game.spawn(StateGraph::new("door").var("key", 7));
    game.entity(door).send_event("use", ());
    game.expect(&["a enter shut", "a exit shut", "a enter open"]);
    let (id, save) = (game.state(door).id().unwrap(), game.runtime().save().unwrap());
    (game, door, id, save)
}

#[test]
fn a_quick_load_rewinds_old_entities_and_restarts_newer_ones() {
    let (mut game, door, _, save) = saved_door();
    game.entity(door).send_event("use", ()).set_var("key", 8);
    let lamp = game.spawn(StateGraph::new("lamp"));
    game.expect(&["a exit open", "a enter shut", "b enter lit"]);

    game.runtime().restore(&save).unwrap();
    // It is given the id that the lamp had.
    let newest = game.spawn(StateGraph::new("door"));
    game.expect(&["c enter shut", "b enter lit"]);
    assert_eq!([door, lamp, newest].map(|it| game.state(it).current().unwrap()), ["open", "lit", "shut"]);
    assert_eq!((game.var(door, "key"), game.runtime().instance_count()), (7, 3));
}

#[test]
fn an_instance_whose_entity_has_gone_plays_on_until_it_is_adopted() {
    let (mut game, door, id, save) = saved_door();
    game.entity(door).despawn();
    game.expect(&["a exit open", "a stop"]);

    game.runtime().restore(&save).unwrap();
    game.runtime().send(id, "use", ()).unwrap();
    game.expect(&["- exit open", "- enter shut"]);
    let heir = game.spawn(StateGraph::new("door").adopt(id));
    game.entity(heir).send_event("knock", ());
    game.expect(&["b emit knock"]);
    assert_eq!((game.state(heir).current(), game.state(heir).id()), (Some("shut"), Some(id)));
}

#[test]
fn old_entities_may_be_swapped_for_new_ones_in_either_order() {
    for despawn_first in [true, false] {
        let (mut game, door, id, save) = saved_door();
        game.runtime().restore(&save).unwrap();
        if despawn_first {
            game.world().despawn(door);
        }
        let heir = game.spawn(StateGraph::new("door").adopt(id));
        let _ = game.world().try_despawn(door);
        game.expect(&[]);
        assert_eq!((game.var(heir, "key"), game.runtime().instance_count()), (7, 1));
        game.entity(heir).despawn();
        game.expect(&["b exit open", "b stop"]);
    }
}

#[test]
fn a_save_from_another_run_never_gives_an_entity_another_graph() {
    let (_, _, id, save) = saved_door();
    let mut game = Game::loaded(&[DOOR, LAMP]);
    let lamp = game.spawn(StateGraph::new("lamp"));
    game.expect(&["a enter lit"]);
    assert_eq!(game.state(lamp).id(), Some(id));

    game.runtime().restore(&save).unwrap();
    game.expect(&["a enter lit"]);
    game.entity(lamp).despawn();
    let door = game.spawn(StateGraph::new("door").adopt(id));
    game.expect(&["a exit lit", "a stop"]);
    assert_eq!(game.state(door).current(), Some("open"));
}

#[test]
fn no_two_entities_share_an_instance() {
    let (mut game, door, id, _) = saved_door();
    let heir = game.spawn(StateGraph::new("door").adopt(id));
    game.spawn(StateGraph::new("lamp").adopt(id));
    game.expect(&["c failed: there is no instance 1 of `lamp` to adopt", "c enter lit", "a enter shut"]);
    assert_eq!([door, heir].map(|it| game.state(it).current().unwrap()), ["shut", "open"]);
}

#[test]
fn restoring_one_instance_leaves_the_others_alone() {
    let (mut game, door, id, _) = saved_door();
    let checkpoint = game.runtime().save_instance(id).unwrap();
    let lamp = game.spawn(StateGraph::new("lamp"));
    game.entity(door).send_event("use", ());
    game.expect(&["b enter lit", "a exit open", "a enter shut"]);

    game.runtime().restore_instance(id, &checkpoint).unwrap();
    game.expect(&[]);
    assert_eq!([door, lamp].map(|it| game.state(it).current().unwrap()), ["open", "lit"]);
}
