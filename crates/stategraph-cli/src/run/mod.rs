//! `stategraph run`

mod console;
mod player;

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use console::Console;
use player::Player;
use stategraph::Runtime;
use stategraph_scenario::{Recorder, Report, Session};

use crate::print::Printer;
use crate::style::FAINT;

/// Play a graph, reload it as its files change, and take input lines (`help` lists them)
#[derive(clap::Args)]
pub struct Args {
    /// The graph: `boss` is graphs/boss.ron
    graph: String,
    /// The project: the folder with graphs/ and scripts/ in it
    #[arg(long, value_name = "DIR", default_value = ".")]
    root: PathBuf,
    /// How many instances to spawn
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    count: u32,
    /// The seed of all chance
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Ticks a second
    #[arg(long, value_name = "N", default_value_t = 60.0, value_parser = number_within(0.001, 1e6))]
    hz: f64,
    /// End the run once so much time has been played
    #[arg(long = "for", value_name = "SECONDS", value_parser = number_within(0.0, 1e9))]
    duration: Option<f64>,
    /// A Lua module whose fields become globals, standing in for the game's functions
    #[arg(long, value_name = "MODULE")]
    host: Option<String>,
    /// Look for edits by rereading the files, for WSL and network drives
    #[arg(long)]
    poll: bool,
    /// Give the cause of each step, and say why an event did nothing
    #[arg(long)]
    explain: bool,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    /// Pass time only by `tick`, reread files only by `reload`, and end with the input
    #[arg(long)]
    manual: bool,
    /// Write a recording for `stategraph replay`
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Serve the live inspector on this loopback port, or on any free one; it needs real time
    #[arg(long, value_name = "PORT", num_args = 0..=1, default_missing_value = "0", conflicts_with = "manual")]
    inspect: Option<u16>,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let console = Console::open()?;
    let mut printer = Printer::new(args.json);
    printer.with_ids = args.count > 1;
    let (session, recorder) = match start(args, &mut printer) {
        Ok(started) => started,
        Err(error) => return printer.give_up(&error),
    };
    if io::stdin().is_terminal() {
        let pace = if args.manual { "`tick` passes time" } else { "Edit its files as it plays" };
        printer.remark(FAINT, format!("Playing {}. {pace}; `help` lists the input lines.", args.graph))?;
    }
    let player = Player::new(session, printer, recorder, &console, args);
    player.play(args.manual)?;
    Ok(ExitCode::SUCCESS)
}

fn start(args: &Args, printer: &mut Printer) -> anyhow::Result<(Session, Option<Recorder>)> {
    let runtime = Runtime::builder(&args.root)
        .watch(!args.manual)
        .poll(args.poll && !args.manual)
        .seed(args.seed)
        // Outputs are drained after every call, and one call may give any number.
        .output_limit(usize::MAX)
        // A loop that LuaJIT has compiled cannot be stopped, and this is where mistakes are made.
        .jit(!cfg!(feature = "luajit"))
        .build()?;
    let mut session = Session::new(runtime, args.hz);
    if args.explain {
        session = session.explaining();
    }
    if !args.json {
        session = session.hinting();
    }
    let runtime = session.runtime();
    if let Some(port) = args.inspect {
        stategraph_view::Inspector::new().port(port).writable(true).start(runtime)?;
    }
    let recorder = args.record.as_ref().map(|path| {
        // A mistyped name must not cost the recording that is already there.
        if !runtime.graph_names().iter().any(|name| name.as_str() == args.graph) {
            runtime.load(&args.graph)?;
        }
        Recorder::create(runtime, path).with_context(|| format!("cannot record to `{}`", path.display()))
    });
    let recorder = recorder.transpose()?;
    if let Some(module) = &args.host {
        runtime.load_host_module(module)?;
    }
    for warning in runtime.load(&args.graph)? {
        printer.report(Report::Diagnostic(&warning))?;
    }
    for _ in 0..args.count {
        runtime.spawn(&args.graph)?;
    }
    Ok((session, recorder))
}

fn number_within(least: f64, most: f64) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text.parse().ok().filter(|number| (least..=most).contains(number));
        number.ok_or_else(|| format!("it must be a number from {least} to {most}"))
    }
}
