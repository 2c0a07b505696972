//! `stategraph test`

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, ensure};
use stategraph_scenario::{Coverage, Failure, Project, Scenario};

use crate::print::write_diagnostic;
use crate::style::{BAD, GOOD, PLAIN, WARNING, counted, harmless};

/// Play scenario files against the project
#[derive(clap::Args)]
pub struct Args {
    /// Scenario files, or folders of them [default: tests/ in the project]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The project: the folder with graphs/ and scripts/ in it
    #[arg(long, value_name = "DIR", default_value = ".")]
    root: PathBuf,
    /// List the states, rules and timers that never ran
    #[arg(long)]
    coverage: bool,
    /// Also play each with a save and a restore after every line and tick, and name the first difference
    #[arg(long)]
    check_saves: bool,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let project = Project::read(&args.root)?;
    let mut coverage = args.coverage.then(Coverage::default);
    let mut out = anstream::stdout().lock();
    let (mut passed, mut failed) = (0, 0);
    let mut warned = Vec::new();
    for path in files(args)? {
        let scenarios = Scenario::read(&path).or_else(|failure| {
            failed += 1;
            write_failure(&mut out, "the file cannot be read", &failure).map(|()| Vec::new())
        })?;
        let failed_before = failed;
        for scenario in &scenarios {
            let (result, warnings) = scenario.play_with_warnings(&project, coverage.as_mut());
            for warning in warnings {
                if !warned.contains(&warning) {
                    write_diagnostic(&mut out, &warning)?;
                    warned.push(warning);
                }
            }
            match result.and_then(|()| if args.check_saves { scenario.check_saves(&project) } else { Ok(()) })
            {
                Ok(()) => passed += 1,
                Err(failure) => {
                    failed += 1;
                    write_failure(&mut out, scenario.name(), &failure)?;
                }
            }
        }
        if failed == failed_before && !scenarios.is_empty() {
            let count = counted(scenarios.len(), "scenario");
            writeln!(out, "{} {} ({count})", GOOD.paint("ok"), harmless(path.display()))?;
        }
    }
    writeln!(
        out,
        "{}",
        if failed == 0 { GOOD } else { BAD }.paint(format!("{passed} passed, {failed} failed"))
    )?;
    if let Some(coverage) = coverage {
        let (gaps, total) = coverage.gaps(&project).context("cannot measure coverage")?;
        writeln!(out)?;
        gaps.iter().try_for_each(|gap| writeln!(out, "{}", harmless(gap)))?;
        let summary = format!("{} of {total} states, rules and timers ran", total - gaps.len());
        writeln!(out, "{}", if gaps.is_empty() { GOOD } else { WARNING }.paint(summary))?;
    }
    Ok(ExitCode::from(u8::from(failed > 0)))
}

fn files(args: &Args) -> anyhow::Result<Vec<PathBuf>> {
    let default = [args.root.strip_prefix(".").unwrap_or(&args.root).join("tests")];
    let mut files = Vec::new();
    for path in if args.paths.is_empty() { &default[..] } else { &args.paths } {
        let found = if path.exists() { Scenario::find(path)? } else { Vec::new() };
        ensure!(!found.is_empty(), "there is no `.scenario` file at `{}`", path.display());
        files.extend(found);
    }
    Ok(files)
}

fn write_failure(out: &mut impl Write, name: &str, failure: &Failure) -> io::Result<()> {
    writeln!(out, "{} {}", BAD.paint("FAILED"), harmless(name))?;
    for line in failure.to_string().lines() {
        let ink = match line.get(..3) {
            Some("- >") => BAD,
            Some("+ >") => GOOD,
            _ => PLAIN,
        };
        writeln!(out, "  {}", ink.paint(line))?;
    }
    writeln!(out)
}
