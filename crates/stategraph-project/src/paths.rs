//! Between names and paths in the project.
//!
//! Paths are kept in Unicode's composed form, since macOS and some archivers decompose the names of files.

use unicode_normalization::UnicodeNormalization;

/// A path as the project keeps it.
pub fn composed(path: String) -> String {
    if path.is_ascii() { path } else { path.nfc().collect() }
}

/// The path of a graph's file.
pub fn graph_path(graph: &str) -> String {
    composed(format!("graphs/{graph}.ron"))
}

/// The graph whose file is at a path.
pub fn graph_at(path: &str) -> Option<&str> {
    path.strip_prefix("graphs/")?.strip_suffix(".ron")
}

/// The first place to look for a module.
pub fn module_path(module: &str) -> String {
    composed(join("scripts/", module, '/') + ".lua")
}

/// The module whose file is at a path.
pub fn module_at(path: &str) -> Option<String> {
    Some(module_name(path.strip_prefix("scripts/")?.strip_suffix(".lua")?))
}

/// The one name for all the ways to write a module's: `lib.x` for `lib/x`, `./lib/x` and `lib..x`.
pub fn module_name(written: &str) -> String {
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

/// Whether it is a graph or a script. An ending in the wrong case counts, so that the mistake can be named.
pub fn is_project_path(path: &str) -> bool {
    let ends_in =
        |ending: &str| path.rsplit_once('.').is_some_and(|(_, own)| own.eq_ignore_ascii_case(ending));
    (path.starts_with("graphs/") && ends_in("ron")) || (path.starts_with("scripts/") && ends_in("lua"))
}
