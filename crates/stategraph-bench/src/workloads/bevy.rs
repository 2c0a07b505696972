//! The patrol as entities in a headless Bevy app, against the runtime by itself.
//!
//! `App::update` of a headless app with the patrol as entities, and a system that reads every output.

use anyhow::Result;

use super::patrol;
use crate::plan::Plan;
use crate::row::{Row, grouped};

pub fn run(plan: Plan) -> Result<Vec<Row>> {
    let count = plan.size(patrol::COUNT);
    Ok(vec![row(format!("patrol of {} in Bevy, over the runtime alone", grouped(count)), plan, count)?])
}

#[cfg(feature = "bevy")]
fn row(label: String, plan: Plan, count: usize) -> Result<Row> {
    let mut app = crate::sides::bevy::Entities::new(&patrol::graph("walk"), count)?;
    let race = crate::race::Race { warm_up: crate::movers::CYCLE, rounds: plan.rounds(21), steps: 20 };
    let [app, alone] = race.run([&mut app, &mut patrol::ours(count, "walk")?])?;
    let row = Row::ratio(label, count, [("Bevy", &app.rounds), (crate::row::OURS, &alone.rounds)]);
    Ok(row.at_most(1.3).peer("Bevy 0.19"))
}

#[cfg(not(feature = "bevy"))]
fn row(label: String, _: Plan, _: usize) -> Result<Row> {
    Ok(Row::skipped(label, "Bevy needs `--features bevy`"))
}
