//! Saving and restoring a patrol.

use anyhow::{Context, Result};

use super::{growth, patrol};
use crate::plan::Plan;
use crate::race::{Side, sample, seconds};
use crate::row::{Row, grouped};
use crate::sides::Ours;

/// A patrol, and the runtime that its saves are restored into.
struct Pair {
    original: Ours,
    copy: Ours,
}

impl Pair {
    fn new(count: usize) -> Result<Self> {
        Ok(Self { original: patrol::steady(count)?, copy: patrol::ours(count, "walk")? })
    }

    /// The seconds to save and to restore.
    fn round(&mut self) -> Result<[f64; 2]> {
        let mut save = None;
        let saving = seconds(|| {
            save = Some(self.original.runtime.save()?);
            Ok(())
        })?;
        let save = save.context("nothing was saved")?;
        let restoring = seconds(|| Ok(self.copy.runtime.restore(&save).map(drop)?))?;
        Ok([saving, restoring])
    }

    /// The copy has to play on as the original does.
    fn check(mut self) -> Result<()> {
        self.round()?;
        for side in [&mut self.original, &mut self.copy] {
            side.entries = 0;
            side.run(5)?;
        }
        self.original.work()?.must_match(self.copy.work()?)
    }
}

pub fn run(plan: Plan) -> Result<Vec<Row>> {
    let count = plan.size(patrol::COUNT);
    let (mut small, mut large) = (Pair::new(count)?, Pair::new(10 * count)?);
    let [tick, save, restore, large_save, large_restore] = sample(plan.rounds(15), || {
        let tick = patrol::tick_time(&mut small.original)?;
        let ([save, restore], [large_save, large_restore]) = (small.round()?, large.round()?);
        Ok([tick, save, restore, large_save, large_restore])
    })?;
    small.check()?;
    large.check()?;
    Ok(vec![
        patrol::in_ticks(format!("save of {}", grouped(count)), &save, &tick).at_most(20.0),
        patrol::in_ticks(format!("restore of {}", grouped(count)), &restore, &tick).at_most(20.0),
        growth::tenfold("save", count, "instances", &save, &large_save),
        growth::tenfold("restore", count, "instances", &restore, &large_restore),
    ])
}
