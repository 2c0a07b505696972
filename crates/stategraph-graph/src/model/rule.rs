use super::{BuiltinTags, FunctionIx, History, StateIx};
use crate::time::Flicks;
use crate::{Name, Span, Value};

/// A reaction to events or, with none, a watch.
#[derive(Debug, Clone)]
pub struct Rule {
    /// Empty for a watch.
    pub on: Vec<EventPattern>,
    /// What it does.
    pub action: Action,
}

/// A reaction to time in a state. A list of `frames` gives one for each.
#[derive(Debug, Clone)]
pub struct Timer {
    /// `after` or `frames`; failing those, the same as `every`.
    pub first: Delay,
    /// The delay between later firings.
    pub every: Option<Delay>,
    /// Whether its time is written in frames.
    pub is_in_frames: bool,
    /// What it does.
    pub action: Action,
}

/// A stretch of a visit.
#[derive(Debug, Clone)]
pub struct VisitSpan {
    /// What a reload pairs it by first.
    pub name: Option<Name>,
    /// The visit's age when it opens, and when it closes. Neither is random, and the second may be
    /// [`NEVER`](crate::time::NEVER).
    pub ends: [Delay; 2],
    /// Whether they are written in frames.
    pub is_in_frames: bool,
    /// Read as it is to open.
    pub when: Option<FunctionIx>,
    /// The state has them while it is open.
    pub tags: Vec<Name>,
    /// Those of `tags` that the runtime enforces.
    pub builtin_tags: BuiltinTags,
    /// The state defers these events while it is open.
    pub defer: Vec<EventPattern>,
    /// Called in order as it opens.
    pub enter: Vec<FunctionIx>,
    /// Called in order as it closes.
    pub exit: Vec<FunctionIx>,
    /// Where it is written.
    pub span: Span,
}

/// How likely a `pick` is to draw a target.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Weight {
    /// Finite, and not negative.
    Fixed(f64),
    /// An expression that gives it.
    Expression(FunctionIx),
}

/// How long a timer waits.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Delay {
    /// A fixed time. Under `fps`, `frames` become this, and so does `frames: 0`.
    Time(Flicks),
    /// A time drawn between these two.
    Random(Flicks, Flicks),
    /// An expression that gives seconds.
    Expression(FunctionIx),
    /// A number of ticks, at least one.
    Ticks(u32),
    /// An expression that gives frames.
    Frames(FunctionIx),
}

/// The guard, effects and move that rules and timers share.
#[derive(Debug, Clone)]
pub struct Action {
    /// What a reload pairs it by first.
    pub name: Option<Name>,
    /// Must give a true value.
    pub when: Option<FunctionIx>,
    /// Tags that must all be present.
    pub with: Vec<Name>,
    /// Tags that must all be absent.
    pub without: Vec<Name>,
    /// Tags of which one must be present, if there are any.
    pub with_any: Vec<Name>,
    /// Taken off the rule's own state.
    pub untag: Vec<Name>,
    /// Put on the rule's own state.
    pub tag: Vec<Name>,
    /// Called in order.
    pub call: Vec<FunctionIx>,
    /// An output for the host.
    pub emit: Option<Name>,
    /// An event for the instance itself.
    pub send: Option<Name>,
    /// A command for it.
    pub command: Option<Name>,
    /// Where it leads. With `pick` or `best`, that is the first target.
    pub movement: Option<Move>,
    /// The targets of `pick` or `best`; empty for any other move.
    pub pick: Vec<(StateIx, Weight)>,
    /// The highest weight wins, and nothing is drawn.
    pub picks_best: bool,
    /// Stands in for the event's payload. `args: None` in a file gives `Some(Value::Nil)`.
    pub args: Option<Value>,
    /// An expression that gives the same.
    pub pass: Option<FunctionIx>,
    /// Moves through `atomic`.
    pub force: bool,
    /// Sees commands while the instance is busy.
    pub while_busy: bool,
    /// Moves as an external transition.
    pub reenter: bool,
    /// In place of the target's own.
    pub history: Option<History>,
    /// The whole rule or timer.
    pub span: Span,
}

/// A change of state.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Move {
    /// Exits what is in the way.
    Go(StateIx),
    /// Suspends what is in the way.
    Push(StateIx),
    /// Ends a push.
    Pop,
}

/// One entry of a rule's `on`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum EventPattern {
    /// `"hit"`
    Exact(Name),
    /// `"hit.*"`, held as `hit`.
    Family(Name),
    /// `"*"`
    Any,
}

impl EventPattern {
    /// Reads a pattern as files write it.
    pub fn parse(text: &str) -> Self {
        match text.strip_suffix(".*") {
            Some(family) => Self::Family(Name::new(family)),
            None if text == "*" => Self::Any,
            None => Self::Exact(Name::new(text)),
        }
    }

    /// Whether it matches the event of this name.
    #[inline]
    pub fn matches(&self, event: &Name) -> bool {
        match self {
            Self::Exact(name) => name == event,
            Self::Family(family) => {
                let rest = event.strip_prefix(family.as_str());
                rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
            }
            Self::Any => true,
        }
    }
}

impl std::fmt::Display for EventPattern {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Exact(name) => f.write_str(name),
            Self::Family(family) => write!(f, "{family}.*"),
            Self::Any => f.write_str("*"),
        }
    }
}
