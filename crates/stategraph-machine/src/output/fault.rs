use std::fmt;

use serde::Serialize;
use stategraph_graph::Name;
use strum::IntoStaticStr;

use crate::InstanceId;

/// A failure during play. It displays as its message.
///
/// The same message from the same handler and graph is output once and then only counted, until a
/// reload. One line gives at most 16 different ones, and at most 4 that differ only in their numbers.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Fault {
    /// What sort of failure it is.
    pub kind: FaultKind,
    /// The instance that met it.
    pub id: Option<InstanceId>,
    /// Seconds on that instance's clock.
    pub time: f64,
    /// The instance's graph.
    pub graph: Option<Name>,
    /// The state whose code failed; `None` for the graph's own.
    pub state: Option<Name>,
    /// The handler, as `module.name`, or the expression's text.
    pub handler: Option<String>,
    /// The path within the project; empty if no file is to blame.
    pub file: String,
    /// Counted from 1; 0 if no line is to blame.
    pub line: u32,
    /// `file:line: cause`
    pub message: String,
    /// The Lua calls that led here, one a line, innermost first; may be empty.
    pub traceback: String,
}

impl Fault {
    #[doc(hidden)]
    pub fn new(kind: FaultKind, file: &str, line: u32, cause: &str) -> Self {
        Self {
            kind,
            id: None,
            time: 0.0,
            graph: None,
            state: None,
            handler: None,
            file: file.to_owned(),
            line,
            message: if file.is_empty() { cause.to_owned() } else { format!("{file}:{line}: {cause}") },
            traceback: String::new(),
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

/// The sorts of [`Fault`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum FaultKind {
    /// Lua raised an error, or a payload was not plain data.
    Script,
    /// One of the host's functions panicked.
    Panic,
    /// A call overran the time budget. Its handler is off until a reload.
    Time,
    /// A call overran the memory budget or the stack. Its handler is off until a reload. A fault with
    /// no `handler` means that memory was full already: it says what holds it, and nothing is turned off.
    Memory,
    /// Steps went round with no time passing. The cycle's watches and timers are off until a reload.
    Cycle,
    /// An instance's timers fired too often in one tick; the rest of those firings were skipped.
    Firings,
    /// An instance had no room to keep one more deferred event, which was dropped.
    Deferred,
}

impl FaultKind {
    /// The word in JSON lines.
    pub fn as_str(self) -> &'static str {
        self.into()
    }
}

/// How often a [`Fault`] has happened since its graph was loaded.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FaultCount {
    /// The first time.
    pub first: Fault,
    /// Including the first.
    pub count: u64,
}
