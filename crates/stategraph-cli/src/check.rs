//! `stategraph check`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::ensure;
use stategraph::{Diagnostic, Error, Runtime};
use stategraph_scenario::Report;

use crate::print::Printer;
use crate::style::{BAD, GOOD, WARNING, counted};

/// Report every problem in the project
#[derive(clap::Args)]
pub struct Args {
    /// The project: the folder with graphs/ and scripts/ in it
    #[arg(long, value_name = "DIR", default_value = ".")]
    root: PathBuf,
    /// A Lua module whose fields become globals, standing in for the game's functions
    #[arg(long, value_name = "MODULE")]
    host: Option<String>,
    /// Print each problem as a line of JSON
    #[arg(long)]
    json: bool,
    /// Fail if there is any warning, too
    #[arg(long)]
    deny_warnings: bool,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let mut printer = Printer::new(args.json);
    let (diagnostics, graphs) = match examine(args) {
        Ok(found) => found,
        Err(error) => return printer.give_up(&error),
    };
    let errors = diagnostics.iter().filter(|it| it.is_error()).count();
    let warnings = diagnostics.len() - errors;
    let ink = match (errors, warnings) {
        (0, 0) => GOOD,
        (0, _) => WARNING,
        _ => BAD,
    };
    let counts =
        [(graphs, "graph"), (errors, "error"), (warnings, "warning")].map(|(n, noun)| counted(n, noun));
    let printed = diagnostics
        .iter()
        .try_for_each(|diagnostic| printer.report(Report::Diagnostic(diagnostic)))
        .and_then(|()| printer.remark(ink, format!("{} checked: {}, {}", counts[0], counts[1], counts[2])))
        .and_then(|()| printer.flush());
    // Errors are errors, even if nobody reads to the end of them.
    let fails = errors > 0 || (args.deny_warnings && warnings > 0);
    if fails { Ok(ExitCode::FAILURE) } else { Ok(printed.map(|()| ExitCode::SUCCESS)?) }
}

/// The problems, and how many graphs there are.
fn examine(args: &Args) -> anyhow::Result<(Vec<Diagnostic>, usize)> {
    let mut runtime = Runtime::builder(&args.root).jit(!cfg!(feature = "luajit")).build()?;
    let mut diagnostics = match args.host.as_ref().map(|module| runtime.load_host_module(module)) {
        Some(Err(Error::Load { diagnostics, .. })) => diagnostics,
        other => other.transpose().map(|_| Vec::new())?,
    };
    let found = runtime.check();
    diagnostics.retain(|of_host| !found.contains(of_host));
    diagnostics.extend(found);
    let graphs = runtime.graph_names().len();
    ensure!(
        graphs > 0 || !diagnostics.is_empty(),
        "`{}` has no graphs: name the project's folder with --root",
        args.root.join("graphs").display()
    );
    Ok((diagnostics, graphs))
}
