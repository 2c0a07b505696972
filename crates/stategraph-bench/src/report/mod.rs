//! Printing results, storing them, and writing them into the docs.

mod chart;
mod markdown;

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::plan::Backend;
use crate::row::Row;
use crate::workloads::ALL;

/// The latest full run of one workload on one backend.
#[derive(Serialize, Deserialize)]
struct Stored {
    workload: String,
    backend: Backend,
    backend_version: String,
    rows: Vec<Row>,
}

pub fn terminal_table(rows: &[Row]) -> String {
    let line = |row: &Row| {
        let (figure, verdict) = (row.figure_text(), row.verdict().unwrap_or_default());
        let line = format!("  {:<60} {figure:>17}  {verdict:<15}  {}", row.label, row.details());
        format!("{}\n", line.trim_end())
    };
    rows.iter().map(line).collect()
}

/// In cargo's target folder, beside the folder of this binary.
fn path_of(backend: Backend, workload: &str) -> Result<PathBuf> {
    let binary = std::env::current_exe()?;
    let target = binary.ancestors().nth(2).context("the binary is not in a target folder")?;
    let backend = backend.name().replace([' ', '.'], "").to_lowercase();
    Ok(target.join(format!("bench-results/{backend}-{workload}.json")))
}

pub fn store(workload: &str, rows: Vec<Row>) -> Result<()> {
    let backend = Backend::BUILT;
    let stored = Stored { workload: workload.into(), backend, backend_version: Backend::version()?, rows };
    let path = path_of(backend, workload)?;
    path.parent().map(fs::create_dir_all).transpose()?;
    fs::write(&path, serde_json::to_vec_pretty(&stored)?)
        .with_context(|| format!("writing {}", path.display()))
}

/// By workload, then by backend.
fn read_all() -> Result<Vec<Stored>> {
    let mut all = Vec::new();
    for (workload, _) in ALL {
        for backend in Backend::ALL {
            let path = path_of(backend, workload)?;
            match fs::read(&path) {
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                bytes => all.push(serde_json::from_slice(&bytes?).context(path.display().to_string())?),
            }
        }
    }
    Ok(all)
}

pub fn write_docs() -> Result<()> {
    let results = read_all()?;
    ensure!(!results.is_empty(), "no results are stored: run the benchmark first, without --quick");
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs");
    let mut page = fs::read_to_string(docs.join("performance.md"))?;
    page = replace_section(&page, "results", |table| markdown::results(table, &results))?;
    page = replace_section(&page, "versions", |_| Ok(markdown::versions(&results)))?;
    fs::write(docs.join("performance.md"), page)?;
    fs::create_dir_all(docs.join("images"))?;
    fs::write(docs.join("images/performance.svg"), chart::draw(&results))?;
    println!("Wrote docs/performance.md and docs/images/performance.svg.");
    Ok(())
}

fn replace_section(page: &str, name: &str, renew: impl Fn(&str) -> Result<String>) -> Result<String> {
    let (start, end) = (format!("<!-- {name} -->"), format!("<!-- /{name} -->"));
    let missing = || format!("docs/performance.md needs `{start}` and then `{end}`");
    let (before, rest) = page.split_once(&start).with_context(missing)?;
    let (old, after) = rest.split_once(&end).with_context(missing)?;
    Ok(format!("{before}{start}\n{}{end}{after}", renew(old)?))
}
