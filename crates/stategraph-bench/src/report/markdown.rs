//! The generated parts of `docs/performance.md`.

use anyhow::{Context, Result};

use super::Stored;
use crate::plan::Backend;

/// Renews the figures of the rows that the table has. A figure with no stored result stays as it is.
pub fn results(table: &str, results: &[Stored]) -> Result<String> {
    let mut lines: Vec<String> = table.trim().lines().map(str::to_owned).collect();
    for line in lines.iter_mut().skip(2) {
        let mut cells: Vec<String> = line.trim_matches(['|', ' ']).split(" | ").map(str::to_owned).collect();
        let (label, figures) = cells.split_first_mut().context("the table has an empty row")?;
        for (backend, figure) in Backend::ALL.into_iter().zip(figures) {
            let mut rows = results.iter().filter(|it| it.backend == backend).flat_map(|it| &it.rows);
            if let Some(row) = rows.find(|row| row.label == *label) {
                *figure = row.figure_text();
            }
        }
        *line = format!("| {} |", cells.join(" | "));
    }
    Ok(lines.join("\n") + "\n")
}

pub fn versions(results: &[Stored]) -> String {
    let backends = results.iter().map(|it| it.backend_version.as_str());
    let peers = results.iter().flat_map(|it| &it.rows).filter_map(|row| row.peer.as_deref());
    format!("Versions: {}.\n", distinct(backends.chain(peers)).join(", "))
}

/// In the order in which they first come.
fn distinct<'a>(texts: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut seen = std::collections::HashSet::new();
    texts.filter(|text| seen.insert(*text)).collect()
}
