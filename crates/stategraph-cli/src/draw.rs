//! `stategraph draw`

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use clap::error::ErrorKind;
use stategraph::Runtime;

/// Draw a graph
#[derive(clap::Args)]
pub struct Args {
    /// The graph: `boss` is graphs/boss.ron
    graph: String,
    /// The project: the folder with graphs/ and scripts/ in it
    #[arg(long, value_name = "DIR", default_value = ".")]
    root: PathBuf,
    /// A Lua module whose fields become globals, standing in for the game's functions
    #[arg(long, value_name = "MODULE")]
    host: Option<String>,
    /// The drawing's format [default: by the file's ending, or else svg]
    #[arg(long)]
    format: Option<Format>,
    /// Write to this file, not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Svg,
    Dot,
    Mermaid,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let draw = match args.format.unwrap_or_else(|| format_by_ending(args)) {
        Format::Svg => stategraph_view::svg,
        Format::Dot => stategraph_view::dot,
        Format::Mermaid => stategraph_view::mermaid,
    };
    let mut runtime = Runtime::builder(&args.root).jit(!cfg!(feature = "luajit")).build()?;
    if let Some(module) = &args.host {
        runtime.load_host_module(module)?;
    }
    runtime.load(&args.graph)?;
    let drawing = draw(&runtime.describe(&args.graph).context("the graph did not load")?);
    match &args.output {
        Some(path) => {
            std::fs::write(path, drawing).with_context(|| format!("cannot write `{}`", path.display()))?
        }
        None => io::stdout().write_all(drawing.as_bytes())?,
    }
    Ok(ExitCode::SUCCESS)
}

/// An unknown ending is wrong usage: whoever names `boss.png` does not want SVG in it.
fn format_by_ending(args: &Args) -> Format {
    let ending = args.output.as_ref().and_then(|path| path.extension());
    match ending.map(|ending| ending.to_string_lossy().to_lowercase()).as_deref() {
        None | Some("svg") => Format::Svg,
        Some("dot" | "gv") => Format::Dot,
        Some("mmd" | "mermaid") => Format::Mermaid,
        Some(other) => {
            let message = format!("no format ends in `.{other}`: use .svg, .dot or .mmd, or give --format\n");
            clap::Error::raw(ErrorKind::InvalidValue, message).exit()
        }
    }
}
