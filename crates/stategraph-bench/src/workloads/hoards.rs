//! One instance that holds thousands of timers, tags or deferred events.
//!
//! One handler sets all the timers with `self:after`, due in a scattered order within a second, and 61 ticks fire
//! them. Another adds distinct tags with `self:add_tag` and then reads each with `self:has_tag`.

use anyhow::{Result, ensure};

use super::growth::tenfold;
use crate::movers::GRAPH;
use crate::plan::Plan;
use crate::race::{sample, seconds};
use crate::row::Row;
use crate::sides::Ours;

/// The timers are spread over a second.
const TICKS: usize = 61;

const SCRIPT: &str = r#"
local M = {}
function M.set_timers(self, count)
  for number = 1, count do self:after((number * 7919 % count + 1) / count, "ring") end
end
function M.add_tags(self, count)
  for number = 1, count do self:add_tag("tag" .. number) end
  for number = 1, count do
    if self:has_tag("tag" .. number) then M.count(self) end
  end
end
function M.count(self) self.count = self.count + 1 end
return M
"#;

const RULES: &str = r#"(script: "movers", vars: {"count": 0}, states: {"hoarding": (rules: [
    (on: "timers", call: "set_timers"), (on: "tags", call: "add_tags"), (on: "ring", call: "count"),
]), "deaf": (defer: ["ring"])})"#;

/// The seconds that a new instance takes for an event, and the ticks after it, to count so many things.
fn time(event: &str, count: usize, ticks: usize) -> Result<f64> {
    let mut ours = Ours::in_memory(RULES, SCRIPT)?;
    let id = ours.runtime.spawn(GRAPH)?;
    let time = seconds(|| {
        ours.runtime.send(id, event, count as i64)?;
        (0..ticks).try_for_each(|_| ours.tick())
    })?;
    ours.drain()?;
    let counted: usize = ours.runtime.instance(id)?.get("count")?;
    ensure!(counted == count, "only {counted} of {count} {event} were counted");
    Ok(time)
}

/// The seconds that a new instance takes to defer so many events, and then to take them.
fn defer(count: usize) -> Result<f64> {
    let mut ours = Ours::in_memory(RULES, SCRIPT)?;
    let id = ours.runtime.spawn(GRAPH)?;
    ours.runtime.go(id, "deaf", ())?;
    let time = seconds(|| {
        (0..count).try_for_each(|_| ours.runtime.send(id, "ring", ()).map(drop))?;
        Ok(ours.runtime.go(id, "hoarding", ()).map(drop)?)
    })?;
    let counted: usize = ours.runtime.instance(id)?.get("count")?;
    ensure!(counted == count, "only {counted} of {count} deferred events were counted");
    Ok(time)
}

pub fn run(plan: Plan) -> Result<Vec<Row>> {
    let (timers, tags, rounds) = (plan.size(500), plan.size(1000), plan.rounds(15));
    let [few_timers, many_timers] =
        sample(rounds, || Ok([time("timers", timers, TICKS)?, time("timers", 10 * timers, TICKS)?]))?;
    let [few_tags, many_tags] = sample(rounds, || Ok([time("tags", tags, 0)?, time("tags", 10 * tags, 0)?]))?;
    let events = plan.size(100);
    let [few_events, many_events] = sample(rounds, || Ok([defer(events)?, defer(10 * events)?]))?;
    Ok(vec![
        tenfold("set and fired in one instance", timers, "timers", &few_timers, &many_timers).at_most(14.0),
        tenfold("added and read in one state", tags, "tags", &few_tags, &many_tags),
        tenfold("deferred and taken in one instance", events, "events", &few_events, &many_events)
            .at_most(14.0),
    ])
}
