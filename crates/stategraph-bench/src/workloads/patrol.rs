//! A game in small: walk for 100 ticks, `go` idle, wait on a timer, turn round and walk again.

use anyhow::{Result, ensure};
use serde_json::Value;

use super::BARE;
use crate::movers::{self, CYCLE, HEADER, SCRIPT, VARS};
use crate::plan::{Backend, Plan};
use crate::race::{Race, Samples, Side};
use crate::row::{OURS, Row, Target, grouped};
use crate::sides::{Bare, Ours, Peer, XSTATE};

pub const COUNT: usize = 10_000;
/// After this many ticks as many instances wake as fall idle.
pub const WARM_UP: usize = 30;

pub fn graph(walk: &str) -> String {
    format!(
        r#"({HEADER}, states: {{
            "walk": (tags: ["moving"], enter: "turn_round", update: "{walk}"),
            "idle": (enter: "rest", timers: [(after: 0.5, go: "walk")]),
        }})"#
    )
}

pub fn ours(count: usize, walk: &str) -> Result<Ours> {
    let mut ours = Ours::in_memory(&graph(walk), SCRIPT)?;
    ours.add_movers(count)?;
    Ok(ours)
}

pub fn bare(count: usize, walk: &str) -> Result<Bare> {
    Bare::new(include_str!("../../lua/bare_patrol.lua"), &VARS, (0..count).map(movers::values), walk)
}

/// A patrol past its warm-up.
pub fn steady(count: usize) -> Result<Ours> {
    let mut ours = ours(count, "walk")?;
    ours.run(WARM_UP)?;
    Ok(ours)
}

/// The seconds of a tick just now, for workloads that are measured in patrol ticks.
pub fn tick_time(patrol: &mut Ours) -> Result<f64> {
    Ok(Samples(patrol.run(11)?.split_off(1)).mean())
}

pub fn run(plan: Plan) -> Result<Vec<Row>> {
    let count = plan.size(COUNT);
    let race = Race { warm_up: CYCLE, rounds: plan.rounds(31), steps: 20 };
    let mut patrol = ours(count, "walk")?;
    let [ours, bare] = race.run([&mut patrol, &mut bare(count, "walk")?])?;
    ensure!(patrol.entries >= 2 * count as u64, "not every instance has rested and set out again");
    let label = format!("patrol of {}, over bare Lua", grouped(count));
    let row = Row::ratio(label, count, [(OURS, &ours.rounds), (BARE, &bare.rounds)]).at_most(1.4);
    Ok(vec![row, against_xstate(plan, count)?])
}

/// A race of its own, since XState can afford only few ticks.
fn against_xstate(plan: Plan, count: usize) -> Result<Row> {
    let label = "patrol, XState over stategraph";
    let vars = |index| VARS.into_iter().zip(movers::values(index)).collect::<Value>();
    let mut peer = match Peer::xstate(plan, "patrol", &(0..count).map(vars).collect())? {
        Ok(peer) => peer,
        Err(why) => return Ok(Row::skipped(label, why)),
    };
    let race = Race { warm_up: WARM_UP, rounds: plan.rounds(9), steps: 8 };
    let [ours, theirs] = race.run([&mut ours(count, "walk")?, &mut peer])?;
    let row = Row::ratio(label, count, [(XSTATE, &theirs.rounds), (OURS, &ours.rounds)]);
    Ok(row.at_least(20.0).target_on(Backend::Luau, Target::AtLeast(40.0)).peer(&peer.version))
}

pub fn in_ticks(label: String, times: &Samples, ticks: &Samples) -> Row {
    Row::ratio(label, 1, [(OURS, times), ("a patrol tick", ticks)]).unit(" patrol ticks")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_side_that_is_one_tick_ahead_fails_the_race() -> Result<()> {
        let (mut ours, mut bare) = (ours(20, "walk")?, bare(20, "walk")?);
        let race = Race { warm_up: 0, rounds: 1, steps: 1 };
        race.run([&mut ours, &mut bare])?;
        bare.run(1)?;
        assert!(race.run([&mut ours, &mut bare]).is_err());
        Ok(())
    }
}
