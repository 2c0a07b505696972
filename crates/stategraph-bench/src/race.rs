//! Timing several sides in turns, and holding them to the same work.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use serde::Deserialize;

/// The length of every tick, in seconds.
pub const DT: f64 = 1.0 / 60.0;
/// How long to wait for files to be read before giving up.
pub const PATIENCE: Duration = Duration::from_secs(30);

/// What a side has done so far.
#[derive(Debug, Clone, Copy, Deserialize)]
pub struct Work {
    pub moves: u64,
    pub checksum: f64,
}

impl Work {
    /// Checksums may differ by rounding, since sides add in different orders.
    pub fn must_match(self, other: Self) -> Result<()> {
        let is_close = (self.checksum - other.checksum).abs() <= 1e-10 * self.checksum.abs();
        ensure!(self.moves == other.moves && is_close, "the sides' work differs: {self:?} and {other:?}");
        Ok(())
    }
}

/// One way of doing a workload.
pub trait Side {
    /// Takes this many steps, and gives the seconds of each.
    fn run(&mut self, steps: usize) -> Result<Vec<f64>>;
    fn work(&self) -> Result<Work>;
}

pub fn seconds(body: impl FnOnce() -> Result<()>) -> Result<f64> {
    let start = Instant::now();
    body()?;
    Ok(start.elapsed().as_secs_f64())
}

/// [`Side::run`] for a side in this process.
pub fn time_each(steps: usize, mut step: impl FnMut() -> Result<()>) -> Result<Vec<f64>> {
    (0..steps).map(|_| seconds(&mut step)).collect()
}

/// Measurements of one thing, in seconds.
#[derive(Default, Clone)]
pub struct Samples(pub Vec<f64>);

impl Samples {
    pub fn best(&self) -> f64 {
        self.percentile(0)
    }

    pub fn median(&self) -> f64 {
        self.percentile(50)
    }

    /// The median of each round's ratio. A shared machine changes speed by the second, so two medians
    /// may come from different spells, while the sides of one round mostly share one.
    pub fn over(&self, other: &Self) -> f64 {
        Self(self.0.iter().zip(&other.0).map(|(ours, theirs)| ours / theirs).collect()).median()
    }

    pub fn percentile(&self, percent: usize) -> f64 {
        let mut sorted = self.0.clone();
        sorted.sort_by(f64::total_cmp);
        sorted[(sorted.len() * percent / 100).min(sorted.len() - 1)]
    }

    pub fn mean(&self) -> f64 {
        self.0.iter().sum::<f64>() / self.0.len() as f64
    }
}

/// One side's times in a race.
#[derive(Default)]
pub struct Laps {
    /// The mean step of each round.
    pub rounds: Samples,
    pub steps: Samples,
}

pub struct Race {
    /// Untimed steps before the first round.
    pub warm_up: usize,
    pub rounds: usize,
    /// Timed steps in a round. One more comes first, to refill the caches that the other sides emptied.
    pub steps: usize,
}

impl Race {
    /// Runs the sides round by round, with another going first each time. It fails unless they did the same work.
    pub fn run<const N: usize>(&self, mut sides: [&mut dyn Side; N]) -> Result<[Laps; N]> {
        let mut laps = std::array::from_fn(|_| Laps::default());
        for side in &mut sides {
            side.run(self.warm_up)?;
        }
        for round in 0..self.rounds {
            for turn in (round..round + N).map(|turn| turn % N) {
                let steps = Samples(sides[turn].run(self.steps + 1)?.split_off(1));
                laps[turn].rounds.0.push(steps.mean());
                laps[turn].steps.0.extend(steps.0);
            }
        }
        let first = sides[0].work()?;
        sides[1..].iter().try_for_each(|side| first.must_match(side.work()?))?;
        Ok(laps)
    }
}

/// For workloads that time their own rounds: each round gives one figure for each of `N` things.
pub fn sample<const N: usize>(
    rounds: usize,
    mut round: impl FnMut() -> Result<[f64; N]>,
) -> Result<[Samples; N]> {
    let mut samples = std::array::from_fn(|_| Samples::default());
    for _ in 0..rounds {
        samples.iter_mut().zip(round()?).for_each(|(samples, figure)| samples.0.push(figure));
    }
    Ok(samples)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ratio_is_not_moved_by_a_slow_spell_that_begins_within_a_round() {
        assert_eq!(Samples(vec![2.0, 2.0, 6.0]).over(&Samples(vec![1.0, 3.0, 3.0])), 2.0);
    }
}
