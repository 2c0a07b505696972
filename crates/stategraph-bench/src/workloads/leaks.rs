//! Memory over many reloads.
//!
//! What is held after 1,000 more reloads of a changed 20-state graph and script, following 300 to warm up.

use anyhow::{Result, ensure};

use super::reload::Edition;
use crate::counting::{self, Growth};
use crate::plan::Plan;
use crate::race::Side;
use crate::row::{Row, grouped};
use crate::sides::Ours;

const STATES: usize = 20;
/// So many that some arrive, and run the new script, on every tick.
const COUNT: usize = 260;

pub fn run(plan: Plan) -> Result<Vec<Row>> {
    let reloads = plan.size(1000);
    let first = Edition::new(STATES, 0);
    let mut ours = Ours::in_memory(&first.graph, &first.script)?;
    first.populate(&mut ours, COUNT)?;
    // The benchmark's own list must not count as growth.
    ours.reloads.reserve(2 * reloads);
    let lua = ours.runtime.lua().clone();
    let mut number = 0;
    let mut edit = |times| {
        for _ in 0..times {
            number += 1;
            let edition = Edition::new(STATES, number);
            edition.reload(&mut ours)?;
            let mut ticks = 0..crate::movers::CYCLE;
            while !edition.has_taken_effect(&ours)? {
                ensure!(ticks.next().is_some(), "edition {number} never took effect");
                ours.run(1)?;
            }
        }
        Ok(())
    };
    // First until the buffers have reached their sizes.
    edit(plan.size(300))?;
    let Growth { rust, lua } = counting::growth(&lua, || edit(reloads))?;
    let row = |(heap, bytes): (&str, isize)| {
        Row::new(
            format!("growth of {heap}'s memory over {} reloads", grouped(reloads)),
            bytes as f64,
            " bytes",
        )
    };
    Ok([("Rust", rust), ("Lua", lua)].map(row).into())
}
