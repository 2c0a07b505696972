//! The patrol with the inspector's page open on it.
//!
//! A patrol of 20,000, with a thread that asks for the graph's list and one instance as the page does. Both sides
//! tick 60 times a second, since a page asks by the clock. The game's thread is timed, and no browser runs.

use anyhow::Result;

use crate::plan::Plan;
use crate::row::{Row, grouped};

pub fn run(plan: Plan) -> Result<Vec<Row>> {
    let count = plan.size(20_000);
    let label = format!("patrol of {} with the inspector's page open, over without", grouped(count));
    #[cfg(feature = "inspector")]
    return Ok(vec![watched::row(label, plan, count)?]);
    #[cfg(not(feature = "inspector"))]
    Ok(vec![Row::skipped(label, "the inspector needs `--features inspector`")])
}

#[cfg(feature = "inspector")]
mod watched {
    use std::thread;
    use std::time::Duration;

    use anyhow::{Result, anyhow, ensure};
    use serde_json::{Value, json};

    use crate::movers::GRAPH;
    use crate::plan::Plan;
    use crate::race::{DT, Race, Side, Work};
    use crate::row::Row;
    use crate::sides::Ours;
    use crate::workloads::patrol;

    /// Ticks 60 times a second, since a page asks by the clock and would cost a faster game less for each tick.
    struct Paced(Ours);

    impl Side for Paced {
        fn run(&mut self, steps: usize) -> Result<Vec<f64>> {
            let step = |_| {
                let seconds = self.0.run(1)?[0];
                thread::sleep(Duration::from_secs_f64((DT - seconds).max(0.0)));
                Ok(seconds)
            };
            (0..steps).map(step).collect()
        }

        fn work(&self) -> Result<Work> {
            self.0.work()
        }
    }

    /// Asks for frames as the page does, until the game ends. Gives how many showed the instance.
    fn page(address: &str) -> usize {
        let ask = json!({ "page": 1, "ask": { "frame": { "filter": { "graph": GRAPH }, "instance": 1 } } });
        let frame = || minreq::post(format!("{address}api")).with_json(&ask)?.send()?.json::<Value>();
        std::iter::from_fn(|| frame().ok()).filter(|frame| frame["instance"]["id"] == 1).count()
    }

    pub fn row(label: String, plan: Plan, count: usize) -> Result<Row> {
        let (mut open, mut plain) = (Paced(patrol::steady(count)?), Paced(patrol::steady(count)?));
        let address = stategraph_view::inspect(&mut open.0.runtime, 0)?;
        let page = thread::spawn(move || page(&address));
        let race = Race { warm_up: 10, rounds: plan.rounds(41), steps: 20 };
        let [with, without] = race.run([&mut open, &mut plain])?;
        drop(open);
        let frames = page.join().map_err(|_| anyhow!("the page panicked"))?;
        ensure!(frames >= race.rounds, "the page got only {frames} frames");
        Ok(Row::ratio(label, count, [("with", &with.rounds), ("without", &without.rounds)]).at_most(1.1))
    }
}
