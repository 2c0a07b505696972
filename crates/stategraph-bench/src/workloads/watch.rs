//! A watch that is tried for every instance each tick, and holds for one.
//!
//! `self.hp <= 0` is tried for every instance, and holds for one more each tick. Bare Lua calls that test as a
//! function.

use anyhow::Result;

use super::BARE;
use crate::movers::GRAPH;
use crate::plan::Plan;
use crate::race::{Race, Side, Work, time_each};
use crate::row::{OURS, Row, grouped};
use crate::sides::{Bare, Ours};

const VARS: [&str; 1] = ["hp"];
const MORTAL: &str =
    r#"(vars: (hp: 100.0), states: { "alive": (rules: [(when: "self.hp <= 0", go: "dead")]), "dead": () })"#;

struct Mortals {
    ours: Ours,
    ticks: usize,
}

impl Side for Mortals {
    fn run(&mut self, steps: usize) -> Result<Vec<f64>> {
        time_each(steps, || {
            self.ours.runtime.set(self.ours.ids[self.ticks % self.ours.ids.len()], "hp", 0.0)?;
            self.ticks += 1;
            self.ours.tick()
        })
    }

    fn work(&self) -> Result<Work> {
        self.ours.work_on(&VARS)
    }
}

pub fn run(plan: Plan) -> Result<Vec<Row>> {
    let count = plan.size(100_000);
    let mut ours = Ours::in_memory(MORTAL, "")?;
    ours.populate(count, |runtime, _| runtime.spawn(GRAPH))?;
    let mut bare =
        Bare::new(include_str!("../../lua/bare_watch.lua"), &VARS, (0..count).map(|_| [100.0]), false)?;
    let race = Race { warm_up: 3, rounds: plan.rounds(21), steps: 6 };
    let [ours, bare] = race.run([&mut Mortals { ours, ticks: 0 }, &mut bare])?;
    let label = format!("a watch on {}, over bare Lua", grouped(count));
    Ok(vec![Row::ratio(label, count, [(OURS, &ours.rounds), (BARE, &bare.rounds)]).at_most(1.3)])
}
