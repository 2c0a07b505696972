//! Whether the checks and the drawings of a graph ten times the size take ten times as long.

use anyhow::{Context, Result, ensure};
use stategraph::describe::GraphInfo;
use stategraph::{Runtime, Source};

use super::growth::tenfold;
use crate::plan::Plan;
use crate::race::{sample, seconds};
use crate::row::Row;

const TARGET: f64 = 14.0;

/// Paths and texts. The graph is `g`.
type Files = Vec<(String, String)>;

fn repeat(count: usize, part: impl Fn(usize) -> String) -> String {
    (0..count).map(part).collect()
}

/// States in a ring, each with these further fields, in which `@` is the state's number.
fn ring(count: usize, header: &str, fields: &str) -> Files {
    let state = |n: usize| {
        let (fields, next) = (fields.replace('@', &n.to_string()), (n + 1) % count);
        format!("\"s{n}\": ({fields} timers: [(after: 1, go: \"s{next}\")]),\n")
    };
    vec![("graphs/g.ron".into(), format!("({header} states: {{\n{}}})", repeat(count, state)))]
}

/// Half are declared, and half only written.
fn vars(count: usize) -> Files {
    let header = format!("vars: {{{}}},", repeat(count, |n| format!("\"speed_{n}\": 0,")));
    ring(count, &header, r#"enter: "self.count_@ = self.speed_@ + 1","#)
}

fn tags(count: usize) -> Files {
    ring(
        count,
        "",
        r#"tags: ["armed_@", "shown_@"], rules: [(on: "hit", with: "armed_@", untag: "armed_@")],"#,
    )
}

/// Half are sent by the graph, and half left to the game.
fn events(count: usize) -> Files {
    ring(
        count,
        "",
        r#"enter: "self:send('entered_@')", rules: [(on: ["attack_@", "entered_@"], emit: "sound_@")],"#,
    )
}

/// Each file has a state, a var and an event.
fn includes(count: usize) -> Files {
    let part = |n| {
        let text = r#"(partial: true, vars: {"count_@": 0}, rules: [(on: "call_@", go: "s@")],
            states: {"s@": (enter: "self.count_@ = self.count_@ + 1")})"#;
        (format!("graphs/part{n}.ron"), text.replace('@', &format!("{n}")))
    };
    let graph = format!("(initial: \"s0\", include: [{}])", repeat(count, |n| format!("\"part{n}\",")));
    (0..count).map(part).chain([("graphs/g.ron".into(), graph)]).collect()
}

fn check(files: &Files) -> Result<f64> {
    let mut runtime = Runtime::builder(Source::memory(files.clone())).build()?;
    seconds(|| {
        let problems = runtime.check();
        ensure!(problems.is_empty(), "the project has problems: {}", problems[0]);
        Ok(())
    })
}

fn regions(count: usize) -> Result<GraphInfo> {
    let region =
        r#""r@": (states: {"a@": (rules: [(on: "x", go: "b@")]), "b@": (rules: [(on: "y", go: "a@")])}),"#;
    let graph =
        format!("(parallel: true, states: {{{}}})", repeat(count, |n| region.replace('@', &n.to_string())));
    let mut runtime = Runtime::builder(Source::memory([("graphs/g.ron", graph)])).build()?;
    runtime.load("g")?;
    runtime.describe("g").context("the graph did not load")
}

fn draw(graph: &GraphInfo) -> Result<f64> {
    seconds(|| {
        let drawn = stategraph_view::svg(graph).matches("data-state=").count();
        ensure!(drawn == graph.states.len(), "not every state was drawn");
        Ok(())
    })
}

pub fn run(plan: Plan) -> Result<Vec<Row>> {
    let (count, rounds, mut rows) = (plan.size(100), plan.rounds(15), Vec::new());
    for (what, things, files) in [
        ("check with numbered vars", "states", vars as fn(usize) -> Files),
        ("check with numbered tags", "states", tags),
        ("check with numbered events", "states", events),
        ("check", "includes", includes),
    ] {
        let (small, large) = (files(count), files(10 * count));
        let [small, large] = sample(rounds, || Ok([check(&small)?, check(&large)?]))?;
        rows.push(tenfold(what, count, things, &small, &large).at_most(TARGET));
    }
    let (small, large) = (regions(count)?, regions(10 * count)?);
    let [small, large] = sample(rounds, || Ok([draw(&small)?, draw(&large)?]))?;
    rows.push(tenfold("drawing", count, "regions", &small, &large).at_most(TARGET));
    Ok(rows)
}
