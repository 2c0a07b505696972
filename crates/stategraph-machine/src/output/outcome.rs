use std::fmt;

use serde::Serialize;
use stategraph_graph::Name;
use strum::IntoStaticStr;

/// What became of an event, command or move from the host.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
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
        self.into()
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
    /// It is a `pick` or a `best` whose weights are all 0, which counts as [`Reason::CanEnter`].
    #[serde(skip)]
    pub(crate) is_weightless: bool,
}

/// The kinds of [`Refusal`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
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
        self.into()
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
