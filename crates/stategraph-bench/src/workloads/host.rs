//! What the game pays to ask about every instance, or write to it, each frame.
//!
//! `has_tag`, `get::<f64>` and `set` for each of 10,000 patrolling instances by id, with each `Name` made once; the
//! same with `read_vars` and `write_vars`; and a handler that calls a function of two numbers 20,000 times.

use anyhow::{Result, ensure};
use stategraph::Name;

use super::calls::Loop;
use super::patrol;
use crate::plan::Plan;
use crate::race::{sample, seconds};
use crate::row::{OURS, Row};
use crate::sides::Ours;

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
    Ok(rows.chain([in_bulk(plan, &mut ours)?, function(plan)?]).collect())
}

fn in_bulk(plan: Plan, Ours { runtime, ids, .. }: &mut Ours) -> Result<Row> {
    let names = ["x", "y"].map(Name::new);
    let (mut singly_read, mut bulk_read) = (vec![0.0_f64; 2 * ids.len()], vec![0.0; 2 * ids.len()]);
    let [bulk, singly] = sample(plan.rounds(101), || {
        let singly = seconds(|| {
            for (&id, values) in ids.iter().zip(singly_read.chunks_mut(2)) {
                for (name, value) in names.iter().zip(values) {
                    *value = runtime.instance(id)?.get::<f64>(name)? + 1.0;
                    runtime.set(id, name, *value)?;
                }
            }
            Ok(())
        })?;
        let bulk = seconds(|| {
            runtime.read_vars(ids, &names, &mut bulk_read)?;
            bulk_read.iter_mut().for_each(|value| *value += 1.0);
            Ok(runtime.write_vars(ids, &names, &bulk_read)?)
        })?;
        ensure!(singly_read.iter().zip(&bulk_read).all(|(a, b)| a + 1.0 == *b), "the vars were misread");
        Ok([bulk, singly])
    })?;
    let label = "the host reads and writes `x` and `y` of 10,000 in bulk, over one call at a time";
    Ok(Row::ratio(label, ids.len(), [("in bulk", &bulk), ("singly", &singly)]).at_most(1.0 / 3.0))
}

fn function(plan: Plan) -> Result<Row> {
    let turns = plan.size(20_000);
    let [mut lent, mut plain] =
        [Loop::testing("height(1.5, 2) > 0", turns)?, Loop::testing("height(1.5, 2) > 0", turns)?];
    lent.ours
        .runtime
        .register_function("height", |level: &mut f64, _, (x, y): (f64, f64)| Ok(*level + x * y))?;
    let lua = plain.ours.runtime.lua();
    lua.globals().set("height", lua.create_function(|_, (x, y): (f64, f64)| Ok(1.0 + x * y))?)?;
    let [lent, plain] = sample(plan.rounds(101), || Ok([lent.time()?, plain.time()?]))?;
    let label = "a function over the lent world, over a plain mlua function";
    Ok(Row::ratio(label, turns, [("lent", &lent), ("plain", &plain)]).at_most(1.2))
}
