//! The generated parts of `docs/performance.md`.

use super::Stored;
use crate::plan::Backend;
use crate::row::Row;

/// One table of figures for all backends, then each backend's times, folded away.
pub fn results(results: &[Stored]) -> String {
    let rows_of = |backend| results.iter().filter(move |it| it.backend == backend).flat_map(|it| &it.rows);
    let mut text =
        format!("| workload | {} |\n|---|---|---|---|\n", Backend::ALL.map(Backend::name).join(" | "));
    for label in distinct(results.iter().flat_map(|it| &it.rows).map(|row| row.label.as_str())) {
        let cells = Backend::ALL.map(|backend| cell(rows_of(backend).find(|row| row.label == label)));
        text += &format!("| {label} | {} |\n", cells.join(" | "));
    }
    for backend in Backend::ALL.into_iter().filter(|&backend| rows_of(backend).next().is_some()) {
        text += &format!("\n<details><summary>Times on {}</summary>\n\n", backend.name());
        text += "| workload | best / median |\n|---|---|\n";
        for row in rows_of(backend).filter(|row| !row.details().is_empty()) {
            text += &format!("| {} | {} |\n", row.label, row.details());
        }
        text += "\n</details>\n";
    }
    text
}

fn cell(row: Option<&Row>) -> String {
    row.map_or("not run".into(), Row::figure_text)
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
