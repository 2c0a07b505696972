//! What the game pays to ask about every instance, or write to it, each frame.

use anyhow::{Result, ensure};
use stategraph::Name;

use super::patrol;
use crate::plan::Plan;
use crate::race::{sample, seconds};
use crate::row::{OURS, Row};

pub fn run(plan: Plan) -> Result<Vec<Row>> {
    let count = plan.size(patrol::COUNT);
    let mut ours = patrol::steady(count)?;
    let (moving, energy) = (Name::new("moving"), Name::new("energy"));
    let mut level = 0.0;
    let samples = sample(plan.rounds(101), || {
        ours.tick()?;
        let (runtime, ids) = (&mut ours.runtime, &ours.ids);
        let (mut tagged, mut total) = (0, 0.0);
        level += 1.0;
        let tag = seconds(|| {
            for &id in ids {
                tagged += usize::from(runtime.instance(id)?.has_tag(&moving));
            }
            Ok(())
        })?;
        let write = seconds(|| Ok(ids.iter().try_for_each(|&id| runtime.set(id, &energy, level))?))?;
        let read = seconds(|| {
            for &id in ids {
                total += runtime.instance(id)?.get::<f64>(&energy)?;
            }
            Ok(())
        })?;
        ensure!(tagged == runtime.instances().filter(|it| it.is("walk")).count(), "the tags were misread");
        ensure!(total == level * count as f64, "what was read is not what was written");
        Ok([tag, read, write])
    })?;
    let rows =
        ["reads a tag", "reads a var", "writes a var"].into_iter().zip(samples).map(|(what, times)| {
            Row::new(format!("the host {what}"), times.median() * 1e9 / count as f64, " ns")
                .time(OURS, &times, count)
        });
    Ok(rows.collect())
}
