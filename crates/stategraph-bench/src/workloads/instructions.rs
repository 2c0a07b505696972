//! Costs too small to time, counted in instructions by running this binary under callgrind.

use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail, ensure};

use super::update;
use crate::plan::Plan;
use crate::race::Side;
use crate::row::Row;
use crate::sides::Ours;

/// Has the binary run [`child`].
pub const CHILD_FLAG: &str = "--under-callgrind";
const TICKS: [usize; 2] = [2, 12];

/// Plays the update workload, and checks it against the bare loop.
pub fn child(variant: &str, count: usize, ticks: usize) -> Result<()> {
    let mut ours = match variant {
        "unguarded" => update::ours(count, |builder| builder.time_budget(None).memory_budget(None))?,
        "guarded" | "inspected" => update::ours(count, |builder| builder)?,
        _ => bail!("there is no variant `{variant}`"),
    };
    #[cfg(feature = "inspector")]
    let _address =
        (variant == "inspected").then(|| stategraph_view::inspect(&mut ours.runtime, 0)).transpose()?;
    counted_ticks(&mut ours, ticks)?;
    let mut bare = update::bare(&Vec::from_iter(0..count))?;
    bare.run(ticks)?;
    ours.work()?.must_match(bare.work()?)
}

/// Callgrind counts only in here, since the setting up differs from run to run.
#[inline(never)]
fn counted_ticks(ours: &mut Ours, ticks: usize) -> Result<()> {
    (0..ticks).try_for_each(|_| ours.tick())
}

fn instructions(variant: &str, count: usize, ticks: usize) -> Result<f64> {
    let profile = tempfile::NamedTempFile::new()?;
    let status = Command::new("valgrind")
        .args(["--quiet", "--tool=callgrind", "--toggle-collect=*::counted_ticks"])
        .arg(format!("--callgrind-out-file={}", profile.path().display()))
        .arg(std::env::current_exe()?)
        .args([CHILD_FLAG, variant, &count.to_string(), &ticks.to_string()])
        .stdout(Stdio::null())
        .status()?;
    ensure!(status.success(), "the run under callgrind failed");
    let profile = std::fs::read_to_string(profile.path())?;
    let total = profile.lines().find_map(|line| line.strip_prefix("totals: "));
    Ok(total.context("callgrind gave no total")?.trim().parse()?)
}

/// From the difference between a short run and a long one, made side by side.
fn per_update(variant: &str, count: usize) -> Result<f64> {
    let (short, long) = std::thread::scope(|scope| {
        let short = scope.spawn(|| instructions(variant, count, TICKS[0]));
        let long = instructions(variant, count, TICKS[1]);
        (short.join().ok().context("a thread panicked"), long)
    });
    let difference = long? - short??;
    ensure!(difference > 0.0, "callgrind counted nothing: has the binary been stripped?");
    Ok(difference / (count * (TICKS[1] - TICKS[0])) as f64)
}

pub fn run(plan: Plan) -> Result<Vec<Row>> {
    let [guard, inspector] = ["the guard's cost", "the inspector's cost with no page open"]
        .map(|what| format!("{what}, in instructions"));
    let valgrind = plan.peers.then(|| Command::new("valgrind").arg("--version").output().ok()).flatten();
    let Some(valgrind) = valgrind else {
        return Ok([guard, inspector].map(|label| Row::skipped(label, "valgrind is missing")).into());
    };
    let version = String::from_utf8_lossy(&valgrind.stdout).trim().replace('-', " ");
    let cost = |label, with: f64, without: f64| {
        let row = Row::new(label, 100.0 * (with / without - 1.0), "%").peer(&version);
        row.note(format!("{with:.1} an update with it, {without:.1} without"))
    };
    let count = plan.size(10_000);
    let guarded = per_update("guarded", count)?;
    Ok(vec![
        cost(guard, guarded, per_update("unguarded", count)?).at_most(5.0),
        if cfg!(feature = "inspector") {
            cost(inspector, per_update("inspected", count)?, guarded).at_most(2.0)
        } else {
            Row::skipped(inspector, "the inspector needs `--features inspector`")
        },
    ])
}
