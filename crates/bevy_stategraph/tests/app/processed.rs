//! `AssetMode::Processed`: with Bevy's processor running, and in a shipped game without it.

use bevy_app::App;
use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetApp, AssetLoader, AssetServer, LoadContext};
use bevy_reflect::TypePath;
use bevy_stategraph::*;

use crate::game::{Assets, Game, LAMP};

const BIRD: (&str, &str) = ("graphs/bird.ron", r#"(script: "bird", enter: "sing", states: {"perch": ()})"#);
const SONG: (&str, &str) = ("scripts/bird.lua", "return { sing = function(self) self:emit('song', 1) end }");

#[test]
fn graphs_load_and_reload_through_the_processor_and_ship_without_it() {
    let mut game = Game::with(Assets::Processed, &[BIRD, SONG], |_| {});
    game.spawn(StateGraph::new("bird"));
    game.expect_soon(&["load bird ok", "a emit song 1", "a enter perch"]);

    let mut game = game.restart();
    game.spawn(StateGraph::new("bird"));
    game.expect_soon(&["load bird ok", "a emit song 1", "a enter perch"]);
    game.save(SONG.0, &SONG.1.replace('1', "2"));
    game.expect_soon(&["load bird ok"]);

    let mut game = game.ship();
    game.spawn(StateGraph::new("bird"));
    game.expect_soon(&["load bird ok", "a emit song 2", "a enter perch"]);
}

#[test]
fn a_missing_graph_loads_once_it_is_written_and_processed() {
    let mut game = Game::with(Assets::Processed, &[BIRD, SONG], |_| {});
    game.spawn(StateGraph::new("lamp"));
    game.expect_soon(&["load lamp failed: there is no graph `lamp`: the project has `bird`"]);
    game.save(LAMP.0, LAMP.1);
    game.expect_soon(&["load lamp ok", "a enter lit"]);
}

#[derive(Asset, TypePath)]
struct Level;

#[derive(TypePath)]
struct LevelLoader([&'static str; 1]);

impl AssetLoader for LevelLoader {
    type Asset = Level;
    type Settings = ();
    type Error = std::io::Error;

    async fn load(&self, _: &mut dyn Reader, _: &(), _: &mut LoadContext<'_>) -> std::io::Result<Level> {
        Ok(Level)
    }

    fn extensions(&self) -> &[&str] {
        &self.0
    }
}

/// A game with a loader of its own for this ending, which is seen to load a file.
fn game_with_levels(ending: &'static str, files: &[(&str, &str)]) -> Game {
    let add_loader = |app: &mut App| {
        app.init_asset::<Level>().register_asset_loader(LevelLoader([ending]));
    };
    let mut game = Game::with(Assets::Processed, &[files, &[("cave.level.ron", "")]].concat(), add_loader);
    let server = game.world().resource::<AssetServer>().clone();
    let level = server.load::<Level>("cave.level.ron");
    game.play_until(|_| server.is_loaded(&level));
    assert!(server.is_loaded(&level));
    game
}

#[test]
fn a_loader_for_a_longer_ending_keeps_its_files() {
    let mut game = game_with_levels("level.ron", &[LAMP]);
    game.spawn(StateGraph::new("lamp"));
    game.expect_soon(&["load lamp ok", "a enter lit"]);
}

#[test]
fn beside_a_loader_for_all_ron_files_a_graph_needs_the_meta_file_from_the_docs() {
    let docs = include_str!("../../../../docs/bevy.md");
    let meta = docs.lines().find(|line| line.starts_with("(meta_format_version")).unwrap();
    let mut game = game_with_levels("ron", &[LAMP, BIRD, SONG, ("graphs/bird.ron.meta", meta)]);
    game.spawn(StateGraph::new("bird"));
    game.expect_soon(&["load bird ok", "a emit song 1", "a enter perch"]);

    game.spawn(StateGraph::new("lamp"));
    game.expect_soon(&["load lamp failed: there is no graph `lamp`: the project has `bird`\n\n\
         graphs/lamp.ron: the asset server refused to load it; if another loader claims its ending, \
         give it a .meta file that names `bevy_stategraph::loading::asset::ProjectFileLoader`"]);
}
