//! Two patrols on two threads, against one on one.
//!
//! A patrol of 10,000 on each thread, timed from the first start to the last finish. Bare Lua does the same, to show
//! what the machine's second core can give.

use std::sync::Barrier;
use std::thread;
use std::time::Instant;

use anyhow::{Result, anyhow};

use super::{BARE, patrol};
use crate::plan::Plan;
use crate::race::{Side, Work, sample};
use crate::row::Row;

const TICKS: usize = 100;

/// The seconds that pass for each tick that any thread makes, and the work that each of them did.
fn shard<S: Side>(threads: usize, make: impl Fn() -> Result<S> + Sync) -> Result<(f64, Work)> {
    let ready = Barrier::new(threads);
    let play = || {
        let side = make().and_then(|mut side| side.run(patrol::WARM_UP).map(|_| side));
        ready.wait();
        let (mut side, start) = (side?, Instant::now());
        side.run(TICKS)?;
        anyhow::Ok((start, Instant::now(), side.work()?))
    };
    let shards = thread::scope(|scope| {
        let handles: Vec<_> = (0..threads).map(|_| scope.spawn(play)).collect();
        let results = handles.into_iter().map(|it| it.join().map_err(|_| anyhow!("a thread panicked"))?);
        results.collect::<Result<Vec<_>>>()
    })?;
    let (mut first, mut last, work) = shards[0];
    for (start, end, other) in shards {
        (first, last) = (first.min(start), last.max(end));
        work.must_match(other)?;
    }
    Ok(((last - first).as_secs_f64() / (threads * TICKS) as f64, work))
}

pub fn run(plan: Plan) -> Result<Vec<Row>> {
    let count = plan.size(patrol::COUNT);
    let (ours, bare) = (|| patrol::ours(count, "walk"), || patrol::bare(count, "walk"));
    let [one, two, bare_one, bare_two] = sample(plan.rounds(11), || {
        let runs = [shard(1, ours)?, shard(2, ours)?, shard(1, bare)?, shard(2, bare)?];
        runs.iter().try_for_each(|(_, work)| work.must_match(runs[0].1))?;
        Ok(runs.map(|(seconds, _)| seconds))
    })?;
    let row = Row::ratio("throughput of two threads over one", count, [("one", &one), ("two", &two)]);
    Ok(vec![row.at_least(1.7).note(format!("{BARE} gains {:.2}×", bare_one.over(&bare_two)))])
}
