//! How large a graph may be. `docs/format.md` lists these for users.

/// The largest graph or script file. It bounds the time and memory of reading one.
pub const MAX_FILE_BYTES: usize = 16 << 20;

/// States in a graph, itself aside, so that an index fits in 16 bits.
pub(crate) const MAX_STATES: usize = 65_000;

/// Levels of states below the graph, so that walks of the tree may recurse.
pub(crate) const MAX_NESTING: usize = 32;

/// Links in a chain of `include` or of `like`, so that following them may recurse.
pub(crate) const MAX_CHAIN: usize = 32;

/// Definitions, rules, timers and spans in a graph, counting a template's once for each use. With
/// [`MAX_EXPANDED_BYTES`], it keeps a small file from expanding to fill the memory.
pub(crate) const MAX_PARTS: usize = 1_000_000;

/// The text of a graph's definitions, counting a template's once for each use.
pub(crate) const MAX_EXPANDED_BYTES: usize = 64 << 20;

/// Open brackets: enough for the deepest value in the deepest state with `Some(..)` around every
/// field. It bounds the parser's recursion.
pub(crate) const MAX_BRACKETS: usize = 180;

/// Diagnostics shown for one file.
pub(crate) const MAX_DIAGNOSTICS: usize = 200;

// Reading a file and joining several can both run into these, each a message and its help.

pub(crate) const UNIQUE_NAMES: &str = "a state's name is unique in its graph, or in its scope; rename one";

pub(crate) fn too_deep() -> (String, &'static str) {
    (
        format!("states nest more than {MAX_NESTING} levels deep"),
        "move some of them up, or into a graph of their own",
    )
}

pub(crate) fn too_many_states() -> (String, &'static str) {
    (format!("the graph has more than {MAX_STATES} states"), "split it into several graphs")
}

pub(crate) fn too_many_parts() -> (String, &'static str) {
    (format!("the graph has more than {MAX_PARTS} definitions, rules and timers"), SHARE_BY_NESTING)
}

pub(crate) fn too_much_text() -> (String, &'static str) {
    (format!("the graph expands to more than {} MiB", MAX_EXPANDED_BYTES >> 20), SHARE_BY_NESTING)
}

const SHARE_BY_NESTING: &str =
    "a template counts once for each use; put what many states share on a parent state";
