//! Loading and reloading through the asset server. Each trace is whole, so a passing error would show.

use bevy_ecs::prelude::*;
use bevy_stategraph::stategraph::Source;
use bevy_stategraph::*;

use crate::game::{Assets, DOOR, Game, LAMP};

const EVERY_KIND: [Assets; 3] = [Assets::Folder, Assets::Watched, Assets::Unlisted];

const BIRD: &str = r#"(script: "bird", states: {"perch": (rules: [(on: "sing", call: "sing")])})"#;
const SONG: &str = "return { sing = function(self) self:emit('song', 1) end }";

fn game(assets: Assets, files: &[(&str, &str)]) -> Game {
    println!("with {assets:?}");
    Game::with(assets, files, |_| {})
}

fn perched_bird(assets: Assets) -> (Game, Entity) {
    let mut game = game(assets, &[("graphs/bird.ron", BIRD), ("scripts/bird.lua", SONG)]);
    let bird = game.spawn(StateGraph::new("bird"));
    game.expect_soon(&["load bird ok", "a enter perch"]);
    (game, bird)
}

#[track_caller]
fn expect_song(game: &mut Game, bird: Entity, song: u32) {
    game.entity(bird).send_event("sing", ());
    game.expect(&[&format!("a emit song {song}")]);
}

#[test]
fn includes_and_modules_are_there_before_the_first_enter() {
    for assets in EVERY_KIND {
        let mut game = game(
            assets,
            &[
                ("graphs/foes/orc #1.ron", r#"(include: ["parts/foe"], states: {"idle": ()})"#),
                ("graphs/parts/foe.ron", r#"(partial: true, include: ["parts/base"])"#),
                ("graphs/parts/base.ron", r#"(partial: true, script: "base", enter: "wake")"#),
                ("scripts/base.lua", "return require('lib.wake')"),
                ("scripts/lib/wake.lua", "return { wake = function() print(require('lib.late').word) end }"),
                ("scripts/lib/late.lua", "return { word = 'grr' }"),
            ],
        );
        let orc = game.spawn(StateGraph::new("foes/orc #1"));
        game.expect_soon(&["load foes/orc #1 ok", "a log grr", "a enter idle"]);
        assert_eq!(game.log(), [format!("INFO entity {orc}: grr")]);
    }
}

#[test]
fn an_edit_reloads_and_may_name_new_files() {
    for assets in EVERY_KIND {
        let (mut game, bird) = perched_bird(assets);
        game.save("scripts/bird.lua", &SONG.replace('1', "2"));
        game.expect_soon(&["load bird ok"]);
        expect_song(&mut game, bird, 2);

        game.write("graphs/wings.ron", r#"(partial: true, rules: [(on: "fly", call: "wings.flap")])"#);
        game.write("scripts/wings.lua", "return { flap = function(self) self:emit('flap') end }");
        game.save("graphs/bird.ron", &BIRD.replace("script:", r#"include: ["wings"], script:"#));
        game.expect_soon(&["load bird ok"]);
        game.entity(bird).send_event("fly", ());
        game.expect(&["a emit flap"]);
        assert_eq!(game.log(), [""; 0]);
    }
}

#[test]
fn files_saved_together_reload_together() {
    for assets in EVERY_KIND {
        let (mut game, bird) = perched_bird(assets);
        // Neither loads without the other, and only the watcher announces the script.
        game.write("scripts/bird.lua", &SONG.replace("sing", "chirp").replace('1', "3"));
        game.save("graphs/bird.ron", &BIRD.replace(r#"call: "sing""#, r#"call: "chirp""#));
        game.expect_soon(&["load bird ok"]);
        expect_song(&mut game, bird, 3);
    }
}

#[test]
fn a_broken_edit_is_reported_once_while_play_goes_on() {
    for assets in EVERY_KIND {
        let (mut game, bird) = perched_bird(assets);
        game.save("scripts/bird.lua", "\nreturn { sing = = }");
        game.expect_soon(&["load bird failed: scripts/bird.lua:2"]);
        expect_song(&mut game, bird, 1);
        let [logged] = &game.log()[..] else { panic!("one error is logged") };
        assert!(logged.starts_with("ERROR `bird` cannot reload") && logged.contains("scripts/bird.lua:2"));

        game.save("scripts/bird.lua", &SONG.replace('1', "2"));
        game.expect_soon(&["load bird ok"]);
        expect_song(&mut game, bird, 2);
    }
}

#[test]
fn a_failed_first_load_is_mended_file_by_file() {
    for assets in EVERY_KIND {
        let mut game = game(assets, &[LAMP, ("scripts/other.lua", "")]);
        game.spawn(StateGraph::new("lamp"));
        game.expect_soon(&["load lamp ok", "a enter lit"]);
        let bird = game.spawn(StateGraph::new("bird"));
        game.entity(bird).send_event("sing", ());
        game.expect_soon(&["load bird failed: there is no graph `bird`: the project has `lamp`"]);
        assert_eq!(game.log(), ["ERROR there is no graph `bird`: the project has `lamp`"]);

        game.save("graphs/bird.ron", "\n\n(states: oops");
        game.expect_soon(&["load bird failed: graphs/bird.ron:3"]);
        game.save("graphs/bird.ron", BIRD);
        game.expect_soon(&["load bird failed: graphs/bird.ron:1"]);
        assert!(!game.world().resource::<StateGraphs>().is_loaded("bird"));
        game.save("scripts/bird.lua", SONG);
        game.expect_soon(&["load bird ok", "b enter perch", "b emit song 1"]);
        assert!(game.world().resource::<StateGraphs>().is_loaded("bird"));
        assert_eq!(game.log().len(), 2);
    }
}

#[test]
fn a_missing_file_is_still_awaited_after_other_edits() {
    for assets in EVERY_KIND {
        let (mut game, bird) = perched_bird(assets);
        game.spawn(StateGraph::new("lamp"));
        game.expect_soon(&["load lamp failed: there is no graph `lamp`: the project has `bird`"]);
        game.save("scripts/bird.lua", &SONG.replace('1', "2"));
        game.expect_soon(&["load bird ok"]);
        expect_song(&mut game, bird, 2);
        // A graph loads only once no file is on its way, so the lamp has been found missing again by then.
        game.write(DOOR.0, DOOR.1);
        game.world().resource_mut::<StateGraphs>().load("door");
        game.expect_soon(&[
            "load door ok",
            "load lamp failed: there is no graph `lamp`: the project has `bird`, `door`",
        ]);
        game.save(LAMP.0, LAMP.1);
        game.expect_soon(&["load lamp ok", "b enter lit"]);
    }
}

#[test]
fn a_deleted_file_counts_from_the_next_change() {
    let (mut game, bird) = perched_bird(Assets::Folder);
    std::fs::remove_file(game.on_disk("scripts/bird.lua")).unwrap();
    game.save("graphs/bird.ron", &format!("\n{BIRD}"));
    game.expect_soon(&["load bird failed: graphs/bird.ron:2"]);
    expect_song(&mut game, bird, 1);
    game.save("scripts/bird.lua", SONG);
    game.expect_soon(&["load bird ok"]);
}

#[test]
fn a_computed_require_works_at_once_or_when_its_file_has_come() {
    let files = [
        ("graphs/bird.ron", BIRD),
        (
            "scripts/bird.lua",
            "return { sing = function(self) self:emit('song', require(self.tune).note) end }",
        ),
        ("scripts/waltz.lua", "return { note = 3 }"),
    ];
    for assets in EVERY_KIND {
        let mut game = game(assets, &files);
        let bird = game.spawn(StateGraph::new("bird").var("tune", "waltz"));
        game.expect_soon(&["load bird ok", "a enter perch"]);
        if assets == Assets::Unlisted {
            game.entity(bird).send_event("sing", ());
            game.expect_soon(&["a error scripts/bird.lua:1", "load bird ok"]);
        }
        expect_song(&mut game, bird, 3);
    }
}

#[test]
fn a_load_that_the_server_refuses_is_reported_and_holds_up_nothing() {
    let mut game = game(Assets::Folder, &[LAMP]);
    game.spawn(StateGraph::new("../../x"));
    game.expect_soon(&["load ../../x failed: there is no graph `../../x`: the project has `lamp`\n\n\
         graphs/../../x.ron: the asset server refused to load it"]);
    game.spawn(StateGraph::new("lamp"));
    game.expect_soon(&["load lamp ok", "b enter lit"]);
    game.save(LAMP.0, r#"(states: {"dark": ()})"#);
    game.expect_soon(&["load lamp ok", "b exit lit", "b enter dark"]);
}

#[test]
fn letter_case_counts_where_the_system_ignores_it() {
    let mut game = game(Assets::CaseBlind, &[LAMP]);
    game.spawn(StateGraph::new("Lamp"));
    game.expect_soon(&["load Lamp failed: there is no graph `Lamp`: \
         `graphs/lamp.ron` differs from `graphs/Lamp.ron` only in letter case, which counts on every system"]);
    game.spawn(StateGraph::new("lamp"));
    game.expect_soon(&["load lamp ok", "b enter lit"]);
}

#[test]
fn the_game_may_bring_its_own_runtime_modules_and_files() {
    let mut runtime = Runtime::builder(Source::memory([("graphs/bird.ron", BIRD)])).build().unwrap();
    let module: stategraph::mlua::Table = runtime.lua().load(SONG).eval().unwrap();
    runtime.register_module("bird", module).unwrap();
    let mut game = Game::with(Assets::Folder, &[], |app| {
        app.insert_non_send(runtime);
    });
    let bird = game.spawn(StateGraph::new("bird"));
    game.expect_soon(&["load bird ok", "a enter perch"]);
    expect_song(&mut game, bird, 1);
    assert_eq!(game.runtime().files_of("bird"), ["graphs/bird.ron"]);

    game.spawn(StateGraph::new("door"));
    game.expect_soon(&["load door failed: there is no graph `door`: the project has `bird`"]);
    game.runtime().set_file(DOOR.0, DOOR.1).unwrap();
    game.expect_soon(&["load door ok", "b enter shut"]);
}
