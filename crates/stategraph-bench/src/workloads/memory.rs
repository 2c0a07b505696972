//! What a patrolling instance holds, and what a steady tick allocates.

use anyhow::Result;

use super::patrol;
use crate::counting::{self, Growth};
use crate::movers::CYCLE;
use crate::plan::Plan;
use crate::race::Side;
use crate::row::{Row, grouped};

pub fn run(plan: Plan) -> Result<Vec<Row>> {
    let count = plan.size(patrol::COUNT);
    let mut ours = patrol::ours(0, "walk")?;
    // The list of ids is the game's.
    ours.ids.reserve(count);
    let Growth { rust, lua } = counting::growth(&ours.runtime.lua().clone(), || {
        ours.add_movers(count)?;
        ours.run(2 * CYCLE).map(drop)
    })?;
    ours.run(CYCLE)?;
    let allocations = counting::rust_allocations(|| (0..CYCLE).try_for_each(|_| ours.tick()))?;

    let mut bare = patrol::bare(count, "walk")?;
    bare.run(4 * CYCLE)?;
    ours.work()?.must_match(bare.work()?)?;

    let [rust, lua] = [rust, lua].map(|bytes| bytes as f64 / count as f64);
    Ok(vec![
        Row::new(
            format!("memory for an instance with six vars, among {}", grouped(count)),
            rust + lua,
            " bytes",
        )
        .at_most(800.0)
        .note(format!("{rust:.0} in Rust, {lua:.0} in Lua")),
        Row::new(format!("Rust allocations in {CYCLE} steady patrol ticks"), allocations as f64, "")
            .at_most(0.0),
    ])
}
