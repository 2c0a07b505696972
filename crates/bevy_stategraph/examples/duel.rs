//! Two fighters duel in a headless app. Edit `examples/assets/` while it runs to change the outcome.

use std::time::Duration;

use bevy_app::ScheduleRunnerPlugin;
use bevy_app::prelude::*;
use bevy_asset::AssetPlugin;
use bevy_ecs::prelude::*;
use bevy_stategraph::{
    GraphLoad, GraphOutput, GraphState, GraphTags, SendToGraph, StateGraph, StateGraphAppExt,
    StateGraphPlugin, StateGraphSystems,
};
use bevy_time::TimePlugin;

#[derive(Component)]
struct Foe(Entity);

/// Where a fighter stands, on a line.
#[derive(Component)]
struct Place(f32);

fn main() -> AppExit {
    let assets = AssetPlugin {
        file_path: concat!(env!("CARGO_MANIFEST_DIR"), "/examples/assets").to_owned(),
        ..AssetPlugin::default()
    };
    App::new()
        .add_plugins((TaskPoolPlugin::default(), TimePlugin, assets, StateGraphPlugin::default()))
        .add_plugins(ScheduleRunnerPlugin::run_loop(Duration::from_secs(1) / 60))
        .bind_graph_vars(["x"], |place: &Place| [place.0], |place, [x]| place.0 = x)
        .add_graph_function("way_to_foe", way_to_foe)
        .add_systems(Startup, spawn_fighters)
        .add_systems(Update, attack.before(StateGraphSystems::Update))
        .add_systems(Update, (show_loads, show_states, land_strikes).after(StateGraphSystems::Update))
        .run()
}

fn spawn_fighters(mut commands: Commands) {
    let knight =
        commands.spawn((Name::new("knight"), StateGraph::new("fighter"), Place(-3.0))).observe(narrate).id();
    let ogre = StateGraph::new("fighter").var("hp", 60).var("strength", 18);
    let ogre = commands.spawn((Name::new("ogre"), ogre, Place(3.0), Foe(knight))).observe(narrate).id();
    commands.entity(knight).insert(Foe(ogre));
}

fn way_to_foe(world: &mut World, fighter: Entity, (): ()) -> Result<f32, Box<dyn std::error::Error>> {
    let Foe(foe) = world.get(fighter).ok_or("it has no foe")?;
    let place = |entity| world.get::<Place>(entity).map(|place| place.0).ok_or("a fighter has no place");
    Ok(place(*foe)? - place(fighter)?)
}

fn attack(fighters: Query<(Entity, &GraphState, &GraphTags)>, mut commands: Commands) {
    for (fighter, state, tags) in &fighters {
        if state.is_running() && !tags.is_busy() {
            commands.entity(fighter).send_command("attack", ());
        }
    }
}

fn land_strikes(mut outputs: MessageReader<GraphOutput>, foes: Query<&Foe>, mut commands: Commands) {
    for output in outputs.read() {
        if let Some(damage) = output.emitted("strike")
            && let Ok(Foe(foe)) = foes.get(output.entity)
        {
            commands.entity(*foe).send_event("hit", damage);
        }
    }
}

fn narrate(output: On<GraphOutput>, names: Query<&Name>, mut exit: MessageWriter<AppExit>) -> Result {
    if let Some(hp) = output.emitted("hurt") {
        println!("{} is hit: {} hp left", names.get(output.entity)?, hp.to::<i64>()?);
    } else if output.entered("fallen") {
        println!("{} has lost", names.get(output.entity)?);
        exit.write(AppExit::Success);
    }
    Ok(())
}

fn show_states(fighters: Query<(&Name, &GraphState, &Place), Changed<GraphState>>) {
    for (name, state, Place(x)) in &fighters {
        println!("{name} at {x:.1}: {}", state.current().unwrap_or("loading"));
    }
}

fn show_loads(mut loads: MessageReader<GraphLoad>) {
    for load in loads.read() {
        match &load.error {
            Some(error) => eprintln!("{error}"),
            None => println!("loaded {}", load.graph),
        }
    }
}
