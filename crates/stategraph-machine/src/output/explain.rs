//! Causes, for tools.

use stategraph_graph::{Location, Name};

use super::Refusal;
use crate::InstanceId;

/// A rule, timer, task or request is about to act.
#[derive(Debug, Clone, PartialEq)]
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
    /// The rule, timer or span, or the line of Lua that asked for the move.
    pub location: Option<Location>,
}

/// What sets off a [`Step`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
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

/// An event that nothing took.
#[derive(Debug, Clone, PartialEq)]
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
#[derive(Debug, Clone, PartialEq)]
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
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Obstacle {
    /// This `when` was false.
    Guard(Name),
    /// This tag of `with` was absent.
    MissingTag(Name),
    /// This tag of `without` was present.
    PresentTag(Name),
    /// The instance was busy, or the move would have been refused.
    Refused(Refusal),
}
