//! Causes, for tools.

use std::fmt;

use serde::Serialize;
use stategraph_graph::{Location, Name};
use strum::IntoStaticStr;

use super::Refusal;
use crate::InstanceId;

/// A rule, timer, task or request is about to act. It displays as a phrase.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Step {
    /// The instance.
    pub id: InstanceId,
    /// Seconds on its clock.
    pub time: f64,
    /// The instance's graph.
    pub graph: Name,
    /// What set it off.
    pub cause: Cause,
    /// The event, if one set it off.
    pub event: Option<Name>,
    /// The state whose rule, timer or handler it is; `None` for the graph's own and for the host.
    pub state: Option<Name>,
    /// The rule, timer or span, or the line of Lua that asked for the move or that waited.
    pub location: Option<Location>,
}

/// What sets off a [`Step`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Cause {
    /// A rule took an event.
    Event,
    /// A rule took a command.
    Command,
    /// A watch's guard held.
    Watch,
    /// A timer was due.
    Timer,
    /// A task's wait ended.
    Task,
    /// A handler asked for a move.
    Script,
    /// The host asked for a move, a start or a stop.
    Host,
    /// A final state stopped the instance.
    Final,
    /// A reload or restore had to move the instance.
    Reload,
    /// A span opened.
    Span,
}

/// An event that nothing took. It displays as a phrase, as do its parts.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Unhandled {
    /// The instance.
    pub id: InstanceId,
    /// Seconds on its clock.
    pub time: f64,
    /// The event or command.
    pub event: Name,
    /// The rules for it in the active states, innermost first. Empty if there is no such rule.
    pub skipped: Vec<Skipped>,
}

/// A rule that matched an event's name but did not take it.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Skipped {
    /// The rule's state; `None` for the graph's own.
    pub state: Option<Name>,
    /// The rule.
    pub location: Location,
    /// Why not.
    pub obstacle: Obstacle,
}

/// Why a rule was [`Skipped`].
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Obstacle {
    /// This `when` was false, or this `pass` failed.
    Guard(Name),
    /// This tag of `with` was absent.
    MissingTag(Name),
    /// All these tags of `with_any` were absent.
    MissingTags(Vec<Name>),
    /// This tag of `without` was present.
    PresentTag(Name),
    /// The instance was busy, or the move would have been refused.
    Refused(Refusal),
}

/// An event or command is put aside, or is dropped before any rule can take it.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Undelivered {
    /// The instance.
    pub id: InstanceId,
    /// Seconds on its clock.
    pub time: f64,
    /// The event or command.
    pub event: Name,
    /// What became of it.
    pub fate: Fate,
}

/// What became of something [`Undelivered`]. It displays as a phrase.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Fate {
    /// The command waits in the buffer.
    Held,
    /// The held command's time is over.
    Expired,
    /// A newer command took the held command's slot.
    Displaced,
    /// An active state defers the event.
    Deferred,
    /// The reply waits, since its visit is suspended.
    Suspended,
    /// The reply came after its visit.
    Late,
    /// The instance is not running.
    Stopped,
}

impl Cause {
    /// The word in JSON lines.
    pub fn as_str(self) -> &'static str {
        self.into()
    }
}

impl Fate {
    /// The word in JSON lines.
    pub fn as_str(self) -> &'static str {
        self.into()
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.cause.as_str())?;
        self.event.iter().try_for_each(|event| write!(f, " {event}"))?;
        self.state.iter().try_for_each(|state| write!(f, " in {state}"))?;
        self.location.iter().try_for_each(|at| write!(f, ", at {}:{}", at.file, at.line))
    }
}

impl fmt::Display for Fate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Held => "the buffer holds it",
            Self::Expired => "its time in the buffer ran out",
            Self::Displaced => "a newer command took its place in the buffer",
            Self::Deferred => "an active state defers it",
            Self::Suspended => "the reply waits, since its visit is suspended",
            Self::Late => "the reply came after its visit was over",
            Self::Stopped => "the instance is stopped",
        })
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Guard(guard) => write!(f, "the guard `{guard}` is false"),
            Self::MissingTag(tag) => write!(f, "it needs the tag {tag}"),
            Self::MissingTags(tags) => write!(
                f,
                "it needs one of the tags {}",
                Vec::from_iter(tags.iter().map(Name::as_str)).join(", ")
            ),
            Self::PresentTag(tag) => write!(f, "the tag {tag} rules it out"),
            Self::Refused(refusal) => refusal.fmt(f),
        }
    }
}

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.state {
            Some(state) => write!(f, "rule in {state}: {}", self.obstacle),
            None => write!(f, "any-state rule: {}", self.obstacle),
        }
    }
}

impl fmt::Display for Unhandled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let why =
            if self.skipped.is_empty() { "no active state has a rule for it" } else { "no rule took it" };
        write!(f, "{}: {why}", self.event)
    }
}
