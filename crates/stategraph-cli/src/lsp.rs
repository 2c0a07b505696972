//! `stategraph lsp`

use std::process::ExitCode;

/// Serve an editor over standard input and output, as a language server
#[derive(clap::Args)]
pub struct Args {
    /// Some editors pass this. It changes nothing
    #[arg(long)]
    stdio: bool,
}

pub fn run() -> anyhow::Result<ExitCode> {
    Ok(if stategraph_lsp::serve_stdio()? { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
