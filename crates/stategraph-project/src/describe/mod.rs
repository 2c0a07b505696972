//! A read-only description of a graph, for tools that draw, inspect or measure one.
//!
//! `Runtime::describe` makes it. Includes and templates are merged in,
//! and states refer to each other by their place in [`GraphInfo::states`].

pub(crate) mod build;

pub use stategraph_graph::History;
use stategraph_graph::{Location, Name, Value};

/// A graph.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct GraphInfo {
    /// Its name.
    pub name: Name,
    /// Parents before children, siblings in file order. The first is the graph itself.
    pub states: Vec<StateInfo>,
    /// The vars and their defaults.
    pub vars: Vec<(Name, Value)>,
    /// The slots that hold commands: each one's command, or `None` for all others, and its seconds.
    pub buffer: Vec<(Option<Name>, f64)>,
    /// The graphs that its code names in `spawn_child`, sorted.
    pub child_graphs: Vec<Name>,
}

/// A state, or the graph as the outermost one.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct StateInfo {
    /// Its full name.
    pub name: Name,
    /// Its name without its scope's.
    pub own_name: Name,
    /// Whether the states inside it have names of their own.
    pub is_scope: bool,
    /// Where it is declared.
    pub location: Location,
    /// `None` for the graph itself.
    pub parent: Option<usize>,
    /// In file order.
    pub children: Vec<usize>,
    /// The descendant that it starts in: as written, or else the first child unless it is parallel.
    pub initial: Option<usize>,
    /// Whether all its children are active at once.
    pub parallel: bool,
    /// Whether entering it finishes its parent.
    pub is_final: bool,
    /// What it remembers.
    pub history: History,
    /// Its tags.
    pub tags: Vec<Name>,
    /// Its `data`.
    pub data: Value,
    /// Its `clip`.
    pub clip: Option<Name>,
    /// The text of its `can_enter`.
    pub can_enter: Option<Name>,
    /// Its handlers, each as the field that names it and `module.function`, or its Lua if it is inline.
    pub handlers: Vec<(&'static str, String)>,
    /// Its event rules, then its watches, then its timers; each kind by priority. A list of `frames` is a timer for each.
    pub rules: Vec<RuleInfo>,
    /// In file order.
    pub spans: Vec<SpanInfo>,
    /// The events or patterns that it keeps for later.
    pub defer: Vec<String>,
    /// How long after an exit the moves that target it are refused.
    pub cooldown: Option<Wait>,
    /// The moves that its handlers make by a literal name. Found by reading the text, so a guess.
    pub script_moves: Vec<ScriptMove>,
}

/// A rule, watch or timer.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct RuleInfo {
    /// Where it is written. `Step::location` gives the same place.
    pub location: Location,
    /// Its `name`.
    pub name: Option<Name>,
    /// What sets it off.
    pub trigger: Trigger,
    /// The text of its `when`.
    pub when: Option<Name>,
    /// Tags that must be present.
    pub with: Vec<Name>,
    /// Tags that must be absent.
    pub without: Vec<Name>,
    /// Tags of which one must be present.
    pub with_any: Vec<Name>,
    /// The text of its `pass`.
    pub pass: Option<Name>,
    /// Tags that it takes off.
    pub untag: Vec<Name>,
    /// Tags that it puts on.
    pub tag: Vec<Name>,
    /// The names of the functions that it calls, or their Lua if they are inline.
    pub call: Vec<Name>,
    /// The output that it gives.
    pub emit: Option<Name>,
    /// The event that it sends.
    pub send: Option<Name>,
    /// The command that it gives.
    pub command: Option<Name>,
    /// Where it leads.
    pub movement: Option<Movement>,
    /// For [`Movement::Pick`] and [`Movement::Best`]: each target's place in [`GraphInfo::states`], and its weight.
    pub pick: Vec<(usize, Weight)>,
    /// Whether it moves through `atomic`.
    pub force: bool,
    /// Whether it sees commands while the instance is busy.
    pub while_busy: bool,
}

/// A stretch of a visit.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct SpanInfo {
    /// Where it is written. `Step::location` gives the same place as it opens.
    pub location: Location,
    /// Its `name`.
    pub name: Option<Name>,
    /// From the entry until it opens.
    pub from: Wait,
    /// From the entry until it closes.
    pub to: Wait,
    /// The text of its `when`.
    pub when: Option<Name>,
    /// The state has them while it is open.
    pub tags: Vec<Name>,
    /// The state keeps these events for later while it is open.
    pub defer: Vec<String>,
    /// As [`RuleInfo::call`], for its opening.
    pub enter: Vec<Name>,
    /// The same, for its closing.
    pub exit: Vec<Name>,
}

/// A weight of a `pick`, or a score of a `best`. It displays as it is written.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Weight {
    /// This number.
    Fixed(f64),
    /// What this expression gives.
    Expression(Name),
}

/// What sets off a [`RuleInfo`].
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Trigger {
    /// Any of these events or patterns.
    On(Vec<String>),
    /// Its guard alone.
    Watch,
    /// Time in the state.
    #[non_exhaustive]
    Timer {
        /// Until it first fires.
        first: Wait,
        /// Between later firings.
        every: Option<Wait>,
    },
}

/// How long a timer waits. It displays as it is written, such as `0.2s` or `4 frames`.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Wait {
    /// So many seconds.
    Seconds(f64),
    /// A random time between these.
    Between(f64, f64),
    /// The seconds that this expression gives.
    Expression(Name),
    /// So many ticks.
    Ticks(u32),
    /// The frames that this expression gives.
    Frames(Name),
    /// So many frames, at the graph's `fps`.
    #[non_exhaustive]
    AnimationFrames {
        /// The frames.
        count: u32,
        /// How long they last.
        seconds: f64,
    },
    /// An expression that is only a key of `data`, which holds a number.
    #[non_exhaustive]
    Data {
        /// The key.
        key: Name,
        /// The number.
        value: f64,
        /// Whether that counts frames, not seconds.
        is_in_frames: bool,
    },
    /// Until the state is exited.
    Never,
}

/// A move, with its target's place in [`GraphInfo::states`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Movement {
    /// `go`
    Go(usize),
    /// `push`
    Push(usize),
    /// `pop`
    Pop,
    /// `pick`, among the targets in [`RuleInfo::pick`].
    Pick,
    /// `best`, among the same.
    Best,
}

/// A `self:go`, `self:push` or `self:pop` in a script or in inline code.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct ScriptMove {
    /// Where it is written.
    pub location: Location,
    /// The name of the handler that comes to it.
    pub handler: Name,
    /// Where it leads.
    pub movement: Movement,
}

impl std::fmt::Display for Wait {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let brief = |seconds: f64| (seconds * 1e8).round() / 1e8;
        let frames = |count: f64| format!("{count} frame{}", if count == 1.0 { "" } else { "s" });
        match self {
            Self::Seconds(seconds) => write!(f, "{}s", brief(*seconds)),
            Self::Between(low, high) => write!(f, "{}..{}s", brief(*low), brief(*high)),
            Self::Expression(text) => write!(f, "{text}"),
            Self::Frames(text) => write!(f, "{text} frames"),
            Self::Ticks(count) | Self::AnimationFrames { count, .. } => {
                f.write_str(&frames(f64::from(*count)))
            }
            Self::Data { key, value, is_in_frames: true } => write!(f, "data.{key} ({})", frames(*value)),
            Self::Data { key, value, .. } => write!(f, "data.{key} ({value}s)"),
            Self::Never => f.write_str("the end"),
        }
    }
}

impl std::fmt::Display for Weight {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Fixed(weight) => weight.fmt(f),
            Self::Expression(text) => text.fmt(f),
        }
    }
}
