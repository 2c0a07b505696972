//! Whether ten times the size takes ten times as long.
//!
//! Spawning and despawning a patrol in a new runtime, and loading and reloading the long one. This reload comes from
//! memory, so it includes the parsing that a watcher does on its own thread.

use anyhow::{Result, ensure};
use stategraph::Runtime;

use super::patrol;
use super::reload::{Edition, STATES};
use crate::movers::{self, GRAPH};
use crate::plan::Plan;
use crate::race::{Samples, sample, seconds};
use crate::row::{Row, grouped};
use crate::sides::Ours;

pub fn tenfold(what: &str, size: usize, things: &str, small: &Samples, large: &Samples) -> Row {
    let (few, many) = (grouped(size), grouped(10 * size));
    Row::ratio(format!("{what}: {many} {things} over {few}"), 1, [(&many, large), (&few, small)])
        .at_most(12.0)
}

/// The seconds to spawn a patrol in a new runtime, and to despawn it.
fn spawn_and_despawn(count: usize) -> Result<[f64; 2]> {
    let mut ours = patrol::ours(0, "walk")?;
    let spawning = seconds(|| ours.add_movers(count))?;
    ensure!(ours.runtime.instances().filter(|it| it.is("walk")).count() == count, "not all were spawned");
    let despawning = seconds(|| {
        std::mem::take(&mut ours.ids).into_iter().try_for_each(|id| {
            ours.runtime.despawn(id)?;
            ours.drain()
        })
    })?;
    ensure!(ours.runtime.instance_count() == 0, "not all were despawned");
    Ok([spawning, despawning])
}

fn load(states: usize) -> Result<f64> {
    let edition = Edition::new(states, 0);
    let mut runtime = Runtime::builder(movers::project(&edition.graph, &edition.script)).build()?;
    seconds(|| Ok(runtime.load(GRAPH).map(drop)?))
}

/// Gives what times the next reload.
fn reloader(states: usize, count: usize) -> Result<impl FnMut() -> Result<f64>> {
    let first = Edition::new(states, 0);
    let mut ours = Ours::in_memory(&first.graph, &first.script)?;
    first.populate(&mut ours, count)?;
    (0..patrol::WARM_UP).try_for_each(|_| ours.tick())?;
    let mut number = 0;
    Ok(move || {
        number += 1;
        let edition = Edition::new(states, number);
        seconds(|| edition.reload(&mut ours))
    })
}

pub fn run(plan: Plan) -> Result<Vec<Row>> {
    let (states, count, rounds) = (plan.size(STATES), plan.size(patrol::COUNT), plan.rounds(15));
    let [spawn, despawn, large_spawn, large_despawn] = sample(rounds, || {
        let (small, large) = (spawn_and_despawn(count)?, spawn_and_despawn(10 * count)?);
        Ok([small[0], small[1], large[0], large[1]])
    })?;
    let [small_load, large_load] = sample(rounds, || Ok([load(states)?, load(10 * states)?]))?;
    let (mut small, mut large) = (reloader(states, count)?, reloader(10 * states, 10 * count)?);
    let [reload, large_reload] = sample(rounds, || Ok([small()?, large()?]))?;
    Ok(vec![
        tenfold("spawn", count, "instances", &spawn, &large_spawn),
        tenfold("despawn", count, "instances", &despawn, &large_despawn),
        tenfold("load", states, "states", &small_load, &large_load),
        tenfold("reload, with 25 instances a state", states, "states", &reload, &large_reload),
    ])
}
