//! `stategraph new`

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, ensure};

use crate::style::{GOOD, harmless};

const FILES: [(&str, &str); 6] = [
    ("graphs/guard.ron", include_str!("../templates/guard.ron")),
    ("scripts/guard.lua", include_str!("../templates/guard.lua")),
    ("tests/guard.scenario", include_str!("../templates/guard.scenario")),
    ("types/stategraph.lua", stategraph::LUA_DEFINITIONS),
    ("types/sandbox.lua", include_str!("../templates/sandbox.lua")),
    (".luarc.json", include_str!("../templates/luarc.json")),
];

/// Write a small working project, with a scenario and definitions for Lua editors
#[derive(clap::Args)]
pub struct Args {
    /// The folder. It may exist, but nothing in it is overwritten
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub fn run(args: &Args) -> anyhow::Result<ExitCode> {
    let files = FILES.map(|(path, contents)| (args.folder.join(path), contents));
    for (path, _) in &files {
        ensure!(
            path.symlink_metadata().is_err(),
            "`{}` already exists, so nothing was written",
            path.display()
        );
    }
    // Folders first, so that a file in the way of one does not leave half a project.
    for folder in files.iter().filter_map(|(path, _)| path.parent()) {
        fs::create_dir_all(folder)
            .with_context(|| format!("cannot make the folder `{}`", folder.display()))?;
    }
    for (path, contents) in &files {
        create(path, contents).with_context(|| format!("cannot write `{}`", path.display()))?;
    }
    let mut out = anstream::stdout();
    writeln!(out, "{} {}. In that folder, try:", GOOD.paint("Created"), harmless(args.folder.display()))?;
    writeln!(out, "  stategraph run guard    (then type `send noise`, or edit graphs/guard.ron)")?;
    writeln!(out, "  stategraph test")?;
    Ok(ExitCode::SUCCESS)
}

fn create(path: &Path, contents: &str) -> io::Result<()> {
    File::create_new(path)?.write_all(contents.as_bytes())
}
