//! From names to paths in the project.
//!
//! Paths are kept in Unicode's composed form, since macOS and some archivers decompose the names of files.

use unicode_normalization::UnicodeNormalization;

pub(crate) fn composed(path: String) -> String {
    if path.is_ascii() { path } else { path.nfc().collect() }
}

pub(crate) fn graph_path(graph: &str) -> String {
    composed(format!("graphs/{graph}.ron"))
}

pub(crate) fn module_path(module: &str) -> String {
    composed(join("scripts/", module, '/') + ".lua")
}

/// The one name for all the ways to write a module's: `lib.x` for `lib/x`, `./lib/x` and `lib..x`.
pub(crate) fn module_name(written: &str) -> String {
    composed(join("", written, '.'))
}

fn join(start: &str, module: &str, separator: char) -> String {
    let mut joined = String::with_capacity(start.len() + module.len() + ".lua".len()) + start;
    for part in module.split(['.', '/']).filter(|part| !part.is_empty()) {
        joined.extend((joined.len() > start.len()).then_some(separator));
        joined += part;
    }
    joined
}

/// An ending in the wrong case counts, so that the mistake can be named.
pub(super) fn is_project_path(path: &str) -> bool {
    let ends_in =
        |ending: &str| path.rsplit_once('.').is_some_and(|(_, own)| own.eq_ignore_ascii_case(ending));
    (path.starts_with("graphs/") && ends_in("ron")) || (path.starts_with("scripts/") && ends_in("lua"))
}
