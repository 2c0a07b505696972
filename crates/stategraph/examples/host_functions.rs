//! Lets a graph ask and change the game's world: `cargo run -p stategraph --example host_functions`.

use stategraph::{Error, Runtime, Source};

const GUARD: &str = r#"(states: {
    "watch": (rules: [(when: "world.distance() < 3", go: "alarm")]),
    "alarm": (enter: "world.ring_bell()"),
})"#;

struct World {
    thief_distance: f64,
    bell_rings: bool,
}

fn main() -> Result<(), Error> {
    let mut runtime = Runtime::builder(Source::memory([("graphs/guard.ron", GUARD)])).build()?;
    runtime.register_function("world.distance", |world: &mut World, _, ()| Ok(world.thief_distance))?;
    runtime.register_function("world.ring_bell", |world: &mut World, caller, ()| {
        println!("guard {} rings the bell, with the thief {} m away", caller.id()?, world.thief_distance);
        world.bell_rings = true;
        Ok(())
    })?;

    let mut world = World { thief_distance: 10.0, bell_rings: false };
    runtime.lend(&mut world, |runtime| runtime.spawn("guard"))?;
    for _ in 0..10 {
        world.thief_distance -= 1.0;
        runtime.lend(&mut world, |runtime| runtime.tick(0.5))?;
    }
    assert!(world.bell_rings);
    Ok(())
}
