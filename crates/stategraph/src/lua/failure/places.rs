//! From Lua's name for a chunk, and a line in it, to a place in the project's files.
//!
//! A script's chunk is named by its path. That of inline code is named by its graph file's path and then
//! `+N` if its lines are the file's from line N + 1 on, or `=N` if they all stand on line N.

use stategraph_graph::{Function, Location};

use stategraph_project::Files;

pub(in crate::lua) fn inline_chunk(code: &Function) -> String {
    let (written, breaks) = (&code.spans[0], |text: &str| text.matches('\n').count());
    match (written.source().path(), breaks(written.text()) == breaks(&code.text)) {
        (path, true) => format!("@{path}+{}", written.line() - 1),
        // It has `\n` escapes.
        (path, false) => format!("@{path}={}", written.line()),
    }
}

/// The path and the line, unless the chunk is none of the project's.
pub(in crate::lua) fn locate(chunk: &str, line: u32, files: &Files) -> Option<(String, u32)> {
    let (path, line) = match (chunk.rsplit_once('+'), chunk.rsplit_once('=')) {
        _ if chunk.ends_with(".lua") => (chunk, line),
        (Some((path, skipped)), _) if path.ends_with(".ron") => {
            (path, skipped.parse::<u32>().ok()?.saturating_add(line))
        }
        (_, Some((path, only))) if path.ends_with(".ron") => (path, only.parse().ok()?),
        _ => return None,
    };
    // Lua cuts a long name to its last 60 bytes or so.
    let path = match path.strip_prefix("...") {
        Some(tail) => files.keys().find(|path| path.ends_with(tail.trim_start_matches('\u{fffd}')))?,
        None => Some(path).filter(|path| path.starts_with("scripts/") || path.starts_with("graphs/"))?,
    };
    Some((path.to_owned(), line))
}

/// The first of a stack's lines that is in a script, or in inline code.
#[cold]
pub(in crate::lua) fn innermost(lines: Vec<(String, u32)>, files: &Files) -> Option<Location> {
    lines.into_iter().find_map(|(chunk, line)| location(&chunk, line, files))
}

pub(in crate::lua) fn location(chunk: &str, line: u32, files: &Files) -> Option<Location> {
    let (path, line) = locate(chunk.trim_start_matches(['@', '=']), line, files)?;
    Some(files.get(&path)?.text().ok()?.line_span(line).location())
}
