//! The machine's part of the save format, version 3.
//!
//! These types are frozen: their order of fields and variants is the stored form. A change needs a
//! new format version, and a migration from this one like that in [`v2`]. States go by their place
//! in an [`Outline`], times are in flicks, and a pair of numbers is a time and a count of ticks.

#![allow(missing_docs, reason = "each field mirrors the machine's field of the same name")]

mod check;
pub(crate) mod code;
mod family;
mod outline;
mod restore;
mod save;
pub mod v1;
pub mod v2;
mod values;

pub use outline::{Constant, Outline};
pub(crate) use outline::{DelayOutline, Signature, SpanOutline, StateOutline, TimerOutline};
pub use save::Keeper;
use serde::{Deserialize, Serialize};
use stategraph_graph::Name;

/// Some or all of a machine. The parameters are the parts that differ in older versions.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct World<G = Outline, E = Extras, M = Mail> {
    /// `None` in the save of one instance, which is the first. The others are its bound children.
    pub whole: Option<Whole>,
    pub graphs: Vec<G>,
    pub clocks: Vec<Clock>,
    pub instances: Vec<Instance<E>>,
    pub mail: Vec<M>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Mail {
    pub to: u64,
    pub event: Event,
    pub is_command: bool,
    pub visit: Option<u64>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Whole {
    pub seed: u64,
    pub random: u64,
    /// The last id of each place that has no instance.
    pub despawned: Vec<u64>,
    pub vacancies: Vec<u32>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Clock {
    pub name: Name,
    pub scale: i64,
    pub paused: bool,
    pub now: (i64, i64),
    pub remainder: i64,
    pub tick_start: i64,
    pub running: bool,
    pub fixed_debt: i64,
}

/// A script value. Strings and tables are places in lists that the scripts' part of a save holds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub enum Datum {
    #[default]
    Nil,
    Bool(bool),
    Int(i64),
    Float(f64),
    String(u32),
    Table(u32),
    /// A value that has no contents to store, such as a function of the host's, by the string that is its address.
    Code(u32),
    /// The key under which a table has its metatable.
    Metatable,
    /// The key under which a function, or a table that a module made, has the table that says which it is.
    Origin,
    /// The key under which a list with holes has its `#`.
    Length,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Event {
    pub name: Name,
    pub payload: Datum,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Instance<E = Extras> {
    pub id: u64,
    pub graph: u32,
    pub clock: u32,
    pub visits: Vec<Visit>,
    pub timers: Vec<Timer>,
    /// State, remembered child, previous leaf.
    pub memories: Vec<(u16, Option<u16>, Option<u16>)>,
    pub previous: Option<u16>,
    pub last_visit: u64,
    pub random: u64,
    pub extras: Option<Box<E>>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Visit {
    pub id: u64,
    pub state: u16,
    pub suspended_by: Option<u16>,
    pub stopwatch: (i64, i64),
    pub args: Datum,
    pub mem: Datum,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Timer {
    pub state: u16,
    pub status: TimerStatus,
    pub due: i64,
    pub counts_ticks: bool,
    pub alarm: Alarm,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub enum TimerStatus {
    Counting,
    Blocked,
    Off,
    Overran,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum Alarm {
    Declared { index: u32, last_fired: Option<i64> },
    Send(Event),
    Span { index: u32, opens: bool },
    Task,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Task {
    pub state: u16,
    /// The scripts' own; nil if it has not started, and false if the save holds no place.
    pub record: Datum,
    /// A pattern as files write it.
    pub awaited: Option<Name>,
    /// With whether it counts ticks.
    pub deadline: Option<(i64, bool)>,
    pub woken_by: Option<Event>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Extras<T = Task, C = Vec<(u16, Name, i64)>> {
    pub local_time: Option<LocalTime>,
    pub held: Vec<(Event, i64)>,
    pub tag_changes: Vec<(u16, Name, bool)>,
    /// Those that had not finished.
    pub tasks: Vec<T>,
    pub waiting: Vec<(u16, Event)>,
    pub latched: Vec<(u16, u32)>,
    /// The watches that have restarted their own state in the latest tick.
    pub restarted: Vec<(u16, u32)>,
    pub silenced_watches: Vec<(u16, u32)>,
    pub silenced_timers: Vec<(u16, u32)>,
    pub disabled: Vec<u16>,
    pub deferred: Vec<(Event, Option<u16>)>,
    pub cooldowns: Vec<(u16, i64)>,
    /// For each visit that has any, one for each of its state's spans.
    pub spans: Vec<(u16, Vec<SpanState>)>,
    pub lifted: Vec<(u16, Name)>,
    pub parent: Option<u64>,
    pub bound: Vec<(u16, u64)>,
    /// From `play_clip`, each with the visit's age then.
    pub clips: C,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SpanState {
    pub ends: [End; 2],
    pub phase: SpanPhase,
    pub is_unfitted: bool,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub enum End {
    Time(i64),
    Ticks(i64),
    Failed,
    Overran,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub enum SpanPhase {
    Unopened,
    Open,
    Over,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct LocalTime {
    pub scale: i64,
    pub then: Option<(i64, i64)>,
    pub clock_base: (i64, i64),
    pub own_base: (i64, i64),
    pub remainder: i64,
    pub own_tick_start: i64,
}
