use std::fmt;

use serde::Serialize;
use stategraph_graph::{Diagnostic, Location, Name};

use crate::InstanceId;

/// How a graph's instances were carried to a new version of it, by a reload or a restore.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Reload {
    /// The graph.
    pub graph: Name,
    /// If false, the last good version plays on, and `diagnostics` says why.
    pub ok: bool,
    /// Errors and warnings.
    pub diagnostics: Vec<Diagnostic>,
    /// What differs from the last version.
    pub changes: Vec<Change>,
    /// How many instances were carried over.
    pub instances: usize,
    /// Those of them that had to leave or enter states.
    pub moved: Vec<Moved>,
    /// What could not go on as it was.
    pub lost: Vec<Loss>,
}

impl Reload {
    #[doc(hidden)]
    pub fn new(graph: Name, ok: bool, diagnostics: Vec<Diagnostic>) -> Self {
        Self {
            graph,
            ok,
            diagnostics,
            changes: Vec::new(),
            instances: 0,
            moved: Vec::new(),
            lost: Vec::new(),
        }
    }

    #[doc(hidden)]
    pub fn with_lost(self, lost: Vec<Loss>) -> Self {
        Self { lost, ..self }
    }
}

/// Something in play that an edit has left no way to keep. It displays as a line.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Loss {
    /// The instance that it belongs to, unless it is a module's or in `shared`.
    pub id: Option<InstanceId>,
    /// Its path or its name, such as "`self.on_hit`" or "the task of `quest`".
    pub what: String,
    /// The code that it concerns.
    pub location: Option<Location>,
    /// What has become of it, and why.
    pub why: String,
}

impl Loss {
    #[doc(hidden)]
    pub fn new(id: Option<InstanceId>, what: String, location: Option<Location>, why: String) -> Self {
        Self { id, what, location, why }
    }

    /// As it displays, for a tool that shows the location apart.
    pub fn without_location(&self) -> String {
        let owner = self.id.map(|id| format!(" of instance {id}")).unwrap_or_default();
        format!("{}{owner}: {}", self.what, self.why)
    }
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.location.iter().try_for_each(|at| write!(f, "{}:{}: ", at.file, at.line))?;
        f.write_str(&self.without_location())
    }
}

/// An instance that an edit forced to move.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Moved {
    /// The instance.
    pub id: InstanceId,
    /// The states that it left, innermost first.
    pub left: Vec<Name>,
    /// The states that it entered, outermost first.
    pub entered: Vec<Name>,
}

/// One difference between two versions of a graph. It displays as a phrase.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Change {
    /// This file's text changed.
    File(String),
    /// This state is new.
    StateAdded(Name),
    /// This state is gone.
    StateRemoved(Name),
    /// A state has a new name, and gives the old one in `was`.
    #[non_exhaustive]
    StateRenamed {
        /// The old name.
        from: Name,
        /// The new name.
        to: Name,
    },
    /// This state has another parent.
    StateMoved(Name),
    /// This state's timers differ. The graph's own go under the graph's name.
    Timers(Name),
    /// This state's spans differ. The graph's own go under the graph's name.
    Spans(Name),
    /// This var is new.
    VarAdded(Name),
    /// This var has another default.
    VarChanged(Name),
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(path) => write!(f, "{path} changed"),
            Self::StateAdded(state) => write!(f, "state {state} added"),
            Self::StateRemoved(state) => write!(f, "state {state} removed"),
            Self::StateRenamed { from, to } => write!(f, "state {from} renamed to {to}"),
            Self::StateMoved(state) => write!(f, "state {state} moved"),
            Self::Timers(state) => write!(f, "timers of {state} changed"),
            Self::Spans(state) => write!(f, "spans of {state} changed"),
            Self::VarAdded(var) => write!(f, "var {var} added"),
            Self::VarChanged(var) => write!(f, "default of {var} changed"),
        }
    }
}
