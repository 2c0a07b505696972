//! What the runtime tells the host.

mod explain;
mod fault;
mod outbox;
mod reload;
mod tally;

use std::fmt;

pub use explain::{Cause, Fate, Obstacle, Skipped, Step, Undelivered, Unhandled};
pub use fault::{Fault, FaultCount, FaultKind};
pub use outbox::Outbox;
pub use reload::{Change, Moved, Reload};
use serde::Serialize;
use stategraph_graph::{Name, Value};

use crate::{InstanceId, VisitId};

/// Something that happened. `time` is in seconds on the instance's clock.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Output {
    /// A state was entered; its `enter` runs next.
    #[non_exhaustive]
    Enter {
        /// The instance.
        id: InstanceId,
        /// When.
        time: f64,
        /// The state.
        state: Name,
        /// The visit that begins.
        visit: VisitId,
    },
    /// A state was exited; its `exit` has run.
    #[non_exhaustive]
    Exit {
        /// The instance.
        id: InstanceId,
        /// When.
        time: f64,
        /// The state.
        state: Name,
        /// The visit that ends.
        visit: VisitId,
    },
    /// A push suspended a state.
    #[non_exhaustive]
    Pause {
        /// The instance.
        id: InstanceId,
        /// When.
        time: f64,
        /// The state.
        state: Name,
        /// The visit that waits.
        visit: VisitId,
    },
    /// A pop resumed a state.
    #[non_exhaustive]
    Resume {
        /// The instance.
        id: InstanceId,
        /// When.
        time: f64,
        /// The state.
        state: Name,
        /// The visit that goes on.
        visit: VisitId,
    },
    /// The instance stopped. It keeps its vars, and can start again unless it was despawned.
    #[non_exhaustive]
    Stop {
        /// The instance.
        id: InstanceId,
        /// When.
        time: f64,
    },
    /// A script has spawned a child, whose first `enter` comes next.
    #[non_exhaustive]
    Spawn {
        /// The child.
        id: InstanceId,
        /// When.
        time: f64,
        /// Its graph.
        graph: Name,
        /// The instance that spawned it, which may be gone by now.
        parent: InstanceId,
    },
    /// A child is gone. This is its last output.
    #[non_exhaustive]
    Despawn {
        /// The child.
        id: InstanceId,
        /// When.
        time: f64,
    },
    /// A rule, timer or handler has something for the game: an animation, a sound, a hit.
    #[non_exhaustive]
    Emit {
        /// The instance.
        id: InstanceId,
        /// When.
        time: f64,
        /// What it is.
        name: Name,
        /// Its payload.
        data: Value,
        /// The visit that emitted it, to which the host can reply.
        visit: VisitId,
    },
    /// A requested move was refused, or an event went untaken because of a refusal or `busy`.
    #[non_exhaustive]
    Refused {
        /// The instance.
        id: InstanceId,
        /// When.
        time: f64,
        /// What stood in the way.
        refusal: Refusal,
        /// Where the move would have led.
        target: Option<Name>,
        /// The event, unless the move was requested.
        event: Option<Name>,
    },
    /// A script called `print`.
    #[non_exhaustive]
    Log {
        /// The instance, unless a module printed while it loaded.
        id: Option<InstanceId>,
        /// When.
        time: f64,
        /// The arguments, with tabs between them.
        message: String,
    },
    /// Something failed, and play goes on.
    Error(Box<Fault>),
    /// A graph was reloaded, or could not be.
    Reload(Box<Reload>),
    /// Outputs were dropped, because more were waiting than the limit allows.
    #[non_exhaustive]
    Lost {
        /// How many.
        count: u64,
    },
    /// Why the outputs that follow happen. Only observers that ask for causes get it.
    Step(Box<Step>),
    /// Why nothing took an event. Only observers that ask for causes get it.
    Unhandled(Box<Unhandled>),
    /// Why an event was put aside or dropped. Only observers that ask for causes get it.
    Undelivered(Box<Undelivered>),
}

impl Output {
    /// The instance that it concerns, if it concerns one.
    pub fn id(&self) -> Option<InstanceId> {
        match self {
            Self::Enter { id, .. }
            | Self::Exit { id, .. }
            | Self::Pause { id, .. }
            | Self::Resume { id, .. }
            | Self::Stop { id, .. }
            | Self::Spawn { id, .. }
            | Self::Despawn { id, .. }
            | Self::Emit { id, .. }
            | Self::Refused { id, .. } => Some(*id),
            Self::Log { id, .. } => *id,
            Self::Error(fault) => fault.id,
            Self::Step(step) => Some(step.id),
            Self::Unhandled(unhandled) => Some(unhandled.id),
            Self::Undelivered(undelivered) => Some(undelivered.id),
            Self::Reload(_) | Self::Lost { .. } => None,
        }
    }
}

/// What became of an event, command or move from the host.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Outcome {
    /// A rule or a waiting task took it, or the move was made.
    Taken,
    /// It waits: a command in the buffer, a deferred event, or an event for a suspended visit.
    Held,
    /// Something stood in its way.
    Refused(Refusal),
    /// Nothing wanted it, its visit is over, or the instance is stopped.
    Ignored,
}

impl Outcome {
    /// The word in JSON lines.
    pub fn as_str(&self) -> &'static str {
        match self {
            Self::Taken => "taken",
            Self::Held => "held",
            Self::Refused(_) => "refused",
            Self::Ignored => "ignored",
        }
    }
}

/// What stood in the way. It displays as a phrase, such as `swing is atomic`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Refusal {
    /// Why.
    pub reason: Reason,
    /// The state that the reason is about.
    pub state: Name,
    /// It is a `pick` whose weights are all 0, which counts as [`Reason::CanEnter`].
    #[serde(skip)]
    pub(crate) is_weightless: bool,
}

/// The kinds of [`Refusal`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reason {
    /// The state may not be interrupted.
    Atomic,
    /// The state keeps commands from the rules.
    Busy,
    /// The target's `can_enter` is false.
    CanEnter,
    /// The target is active, and has `restart: false`.
    Restart,
    /// The host turned the state off.
    Disabled,
    /// The state is active or suspended, so it cannot be pushed or turned off.
    Active,
    /// The target was exited too short a time ago.
    Cooldown,
}

impl Reason {
    /// The word in JSON lines.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Atomic => "atomic",
            Self::Busy => "busy",
            Self::CanEnter => "can_enter",
            Self::Restart => "restart",
            Self::Disabled => "disabled",
            Self::Active => "active",
            Self::Cooldown => "cooldown",
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let phrase = match self.reason {
            Reason::Atomic => "is atomic",
            Reason::Busy => "is busy",
            Reason::CanEnter if self.is_weightless => "weighs 0, like every other target of the pick",
            Reason::CanEnter => "has a can_enter that is false",
            Reason::Restart => "is active and does not restart",
            Reason::Disabled => "is turned off",
            Reason::Active => "is active or suspended",
            Reason::Cooldown => "is cooling down",
        };
        write!(f, "{} {phrase}", self.state)
    }
}
