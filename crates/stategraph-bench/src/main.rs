//! Measures stategraph beside bare Lua and its peers. `docs/performance.md` gives the method.

mod counting;
mod movers;
mod plan;
mod race;
mod report;
mod row;
mod sides;
mod workloads;

use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use plan::{Backend, Plan};
use workloads::{ALL, instructions};

/// Followed by a workload's name, it runs that one in this process.
const ALONE_FLAG: &str = "--alone";

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    match arguments[..] {
        ["--help" | "-h"] => println!("{}", usage()),
        ["--write-docs"] => report::write_docs()?,
        [instructions::CHILD_FLAG, variant, count, ticks] => {
            instructions::child(variant, count.parse()?, ticks.parse()?)?;
        }
        [ALONE_FLAG, name, ..] => run_alone(name, arguments.contains(&"--quick"))?,
        _ => run(&arguments)?,
    }
    Ok(())
}

fn usage() -> String {
    format!(
        "usage: stategraph-bench [NAME..] [--quick]\n       stategraph-bench --write-docs\n\n\
         NAME          {} (default: all)\n\
         --quick       a tenth of the size, in few rounds; the results are not stored\n\
         --write-docs  rewrites the docs' tables and chart from the stored results",
        ALL.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ")
    )
}

fn run(arguments: &[&str]) -> Result<()> {
    let is_known = |word: &str| word == "--quick" || ALL.iter().any(|(name, _)| *name == word);
    if let Some(unknown) = arguments.iter().find(|word| !is_known(word)) {
        bail!("`{unknown}` is neither a workload nor an option\n\n{}", usage());
    }
    let is_quick = arguments.contains(&"--quick");
    let runs_all = arguments.iter().all(|word| *word == "--quick");
    if cfg!(debug_assertions) {
        eprintln!(
            "This is a debug build: its times mean nothing and are not stored. Use --profile shipping."
        );
    }
    println!("{}. Times are best / median.", Backend::version()?);
    // Each in a new process: whichever side was built in the holes of an earlier workload's heap would be slowed.
    for (name, _) in ALL.iter().filter(|(name, _)| runs_all || arguments.contains(name)) {
        let mut child = Command::new(std::env::current_exe()?);
        let status = child.args([ALONE_FLAG, name]).args(is_quick.then_some("--quick")).status()?;
        ensure!(status.success(), "the workload `{name}` failed");
    }
    Ok(())
}

fn run_alone(name: &str, is_quick: bool) -> Result<()> {
    let (_, workload) = ALL.iter().find(|(known, _)| *known == name).context("no such workload")?;
    let start = Instant::now();
    let rows = workload(if is_quick { Plan::QUICK } else { Plan::FULL })?;
    println!("\n{name} (took {:.1} s)", start.elapsed().as_secs_f64());
    print!("{}", report::terminal_table(&rows));
    if !is_quick && !cfg!(debug_assertions) {
        report::store(name, rows)?;
    }
    Ok(())
}
