//! `stategraph replay`

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, ensure};
use stategraph_scenario::{Project, Recording};

use crate::style::{self, BAD, GOOD, WARNING};

/// Play a recording again, and name the first output that differs
#[derive(clap::Args)]
pub struct Args {
    /// What `run --record` or a game wrote
    file: PathBuf,
    /// Play this project's files in place of the recorded ones
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,
    /// Print the recording as a scenario
    #[arg(long)]
    to_test: bool,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let recording = Recording::read(&args.file).with_context(|| args.file.display().to_string())?;
    if !recording.is_complete() {
        let note = "the recording was cut short, and plays as far as it goes";
        writeln!(anstream::stderr(), "{}: {note}", WARNING.paint("note"))?;
    }
    let project = args.root.as_ref().map(Project::read).transpose()?;
    let replay = project.as_ref().map_or(recording.replay(), |project| recording.replay().against(project));
    let replayed = replay.run()?;
    if args.to_test {
        // Edited graphs are meant to differ, but a test of ones that cannot even be called is no test.
        let is_faithful =
            replayed.difference.as_ref().is_none_or(|it| project.is_some() && it.error.is_none());
        ensure!(is_faithful, "{replayed}");
        let name = format!("replay of {}", args.file.file_name().unwrap_or_default().display());
        io::stdout().write_all(replay.to_scenario(&name)?.as_bytes())?;
        return Ok(ExitCode::SUCCESS);
    }
    let verdict = if replayed.difference.is_none() { GOOD.paint("ok") } else { BAD.paint("FAILED") };
    writeln!(anstream::stdout(), "{verdict} {}", style::lines(&replayed.to_string()))?;
    Ok(ExitCode::from(u8::from(replayed.difference.is_some())))
}
