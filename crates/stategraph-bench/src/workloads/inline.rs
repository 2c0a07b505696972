//! One statement, written in the graph and as a function of the script.
//!
//! 10,000 instances add one var to another, in an `update` or from a timer that is due every 0.01 s. The statement is
//! in the graph on one side, and a function of the script on the other.

use anyhow::Result;

use crate::movers::HEADER;
use crate::plan::Plan;
use crate::race::Race;
use crate::row::Row;
use crate::sides::Ours;

const STATEMENT: &str = "self.x = self.x + self.speed";

fn side(count: usize, state: &str, handler: &str) -> Result<Ours> {
    let graph = format!(r#"({HEADER}, states: {{ "drift": ({}) }})"#, state.replace("HANDLER", handler));
    let mut ours = Ours::in_memory(&graph, &format!("return {{ drift = function(self) {STATEMENT} end }}"))?;
    ours.add_movers(count)?;
    Ok(ours)
}

pub fn run(plan: Plan) -> Result<Vec<Row>> {
    let count = plan.size(10_000);
    let race = Race { warm_up: 3, rounds: plan.rounds(41), steps: 5 };
    let row = |(what, state)| {
        let [inline, named] =
            race.run([&mut side(count, state, STATEMENT)?, &mut side(count, state, "drift")?])?;
        let label = format!("{what}: inline Lua over a named handler");
        Ok(Row::ratio(label, count, [("inline", &inline.rounds), ("named", &named.rounds)]))
    };
    let states =
        [("an update", r#"update: "HANDLER""#), ("a timer", r#"timers: [(every: 0.01, call: "HANDLER")]"#)];
    states.into_iter().map(row).collect()
}
