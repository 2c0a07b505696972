//! An event that causes a move, with no Lua: round a ring of three states, flat or nested.

use anyhow::Result;
use serde_json::json;
use stategraph::Name;

use crate::movers::GRAPH;
use crate::plan::Plan;
use crate::race::{Race, Side, Work, time_each};
use crate::row::{OURS, Row};
use crate::sides::{Ours, Peer, XSTATE};

struct Rings {
    ours: Ours,
    depth: u64,
    next: Name,
}

impl Rings {
    fn new(count: usize, depth: u64) -> Result<Self> {
        let state = |place: usize| {
            let leaf = format!(r#""leaf{place}": (rules: [(on: "next", go: "leaf{}")])"#, (place + 1) % 3);
            (1..depth)
                .fold(leaf, |inner, level| format!(r#""around{place}_{level}": (states: {{ {inner} }})"#))
        };
        let mut ours = Ours::in_memory(&format!("(states: {{ {} }})", [0, 1, 2].map(state).join(", ")), "")?;
        ours.populate(count, |runtime, _| runtime.spawn(GRAPH))?;
        Ok(Self { ours, depth, next: Name::new("next") })
    }
}

impl Side for Rings {
    fn run(&mut self, steps: usize) -> Result<Vec<f64>> {
        time_each(steps, || {
            for &id in &self.ours.ids {
                self.ours.runtime.send(id, &self.next, ())?;
            }
            self.ours.drain()
        })
    }

    fn work(&self) -> Result<Work> {
        let population = |leaf| self.ours.runtime.instances().filter(|it| it.is(leaf)).count() as f64;
        let checksum = population("leaf0") + 2.0 * population("leaf1") + 3.0 * population("leaf2");
        Ok(Work { moves: self.ours.entries / self.depth, checksum })
    }
}

pub fn run(plan: Plan) -> Result<Vec<Row>> {
    let count = plan.size(1000);
    let race = Race { warm_up: 20, rounds: plan.rounds(61), steps: 8 };
    let mut rows = Vec::new();
    for (shape, depth) in [("flat", 1), ("three levels deep", 3)] {
        let mut rings = Rings::new(count, depth)?;
        let [alone] = race.run([&mut rings])?;
        let steps = race.warm_up + race.rounds * (race.steps + 1);
        let expected = Work { moves: (count * steps) as u64, checksum: (count * (steps % 3 + 1)) as f64 };
        rings.work()?.must_match(expected)?;

        let label = format!("event, {shape}: XState over stategraph");
        rows.push(match Peer::xstate(plan, "ring", &json!({ "count": count, "depth": depth }))? {
            Ok(mut peer) => {
                let [ours, theirs] = race.run([&mut Rings::new(count, depth)?, &mut peer])?;
                let sides = [(XSTATE, &theirs.rounds), (OURS, &ours.rounds)];
                Row::ratio(label, count, sides).at_least(30.0).peer(&peer.version)
            }
            Err(why) => Row::skipped(label, why).time(OURS, &alone.rounds, count),
        });

        let label = format!("event, {shape}: stategraph over statig");
        #[cfg(feature = "statig")]
        if plan.peers {
            let mut peer = crate::sides::statig::rings(count, depth == 1);
            let [ours, theirs] = race.run([&mut Rings::new(count, depth)?, &mut *peer])?;
            let sides = [(OURS, &ours.rounds), ("statig", &theirs.rounds)];
            rows.push(Row::ratio(label, count, sides).peer("statig 0.4"));
            continue;
        }
        rows.push(Row::skipped(label, "statig needs `--features statig`"));
    }
    Ok(rows)
}
