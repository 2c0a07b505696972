//! A tick in which every instance waits on a timer, and none is due.

use anyhow::{Result, ensure};

use crate::movers::GRAPH;
use crate::plan::Plan;
use crate::race::{sample, seconds};
use crate::row::{Row, grouped};
use crate::sides::Ours;

const SLEEPER: &str =
    r#"(states: { "asleep": (timers: [(after: (10000, 20000), go: "awake")]), "awake": () })"#;
/// Timed together, since one is too short for the clock.
const TICKS: usize = 10_000;

fn sleepers(count: usize) -> Result<Ours> {
    let mut ours = Ours::in_memory(SLEEPER, "")?;
    ours.populate(count, |runtime, _| runtime.spawn(GRAPH))?;
    Ok(ours)
}

pub fn run(plan: Plan) -> Result<Vec<Row>> {
    let counts = [plan.size(1_000_000), plan.size(1000)];
    let (mut many, mut few) = (sleepers(counts[0])?, sleepers(counts[1])?);
    let round = |ours: &mut Ours| seconds(|| (0..TICKS).try_for_each(|_| ours.tick()));
    let [many_times, few_times] = sample(plan.rounds(31), || Ok([round(&mut many)?, round(&mut few)?]))?;
    for ours in [&mut many, &mut few] {
        ensure!(ours.entries == 0, "a timer was due during the rounds");
        // In pieces, to stay under the limit on waiting outputs.
        for _ in 0..100 {
            ours.runtime.tick(200.0)?;
            ours.drain()?;
        }
        ensure!(ours.entries == ours.ids.len() as u64, "only {} sleepers woke", ours.entries);
    }
    let [many, few] = counts.map(grouped);
    let label = format!("a tick with {many} sleepers, over one with {few}");
    Ok(vec![Row::ratio(label, TICKS, [(&many, &many_times), (&few, &few_times)]).at_most(2.0)])
}
