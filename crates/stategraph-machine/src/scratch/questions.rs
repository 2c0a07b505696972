//! The questions that scripts are asking.

use stategraph_graph::{FunctionIx, Name, StateIx};

use crate::{MoveOptions, Purpose, Random};

/// What a script wants to know of an instance.
#[derive(Debug)]
pub enum Question {
    /// Whether a `go` would be made.
    Go {
        /// The state that asks, or the root.
        origin: StateIx,
        /// Where to.
        target: StateIx,
        /// As for `go`.
        options: MoveOptions,
    },
    /// What would come of this event.
    Event(Name),
    /// What would come of this command.
    Command(Name),
}

/// A question that is waiting for an expression.
#[derive(Debug)]
pub(crate) struct OpenQuestion {
    pub instance: u32,
    /// Whose expression is being read.
    pub state: StateIx,
    pub expression: FunctionIx,
    pub purpose: Purpose,
    pub question: Question,
    /// What the expressions so far gave; 1 is true.
    pub answers: Vec<f64>,
    /// The shared stream and the instance's own, as they were before.
    pub streams: (Random, Random),
}
