//! Instances, moves, tags, timers, clocks, carrying over and snapshots.
//!
//! **Internal.** This crate changes without notice; games depend on `stategraph`.
//!
//! [`Machine`] is all the state, as plain data. A [`Driver`] pairs it with [`Scripts`] to make
//! things happen. Each call into a script is lent the whole machine, so a handler can ask
//! questions in the middle of a step ([`View`]) and leave requests ([`Caller`]) while the code that
//! called it holds no borrow.

mod caller;
mod carry;
mod choose;
mod clock;
mod driver;
mod family;
mod id;
mod inquiry;
mod instance;
mod machine;
mod output;
mod plan;
mod play;
mod random;
mod run;
pub mod saved;
mod schedule;
mod scratch;
mod scripts;
mod slot;
mod tick;
mod view;

pub use caller::{Caller, MoveOptions};
pub use carry::Mapping;
pub use clock::{Clock, Scale};
pub use driver::Driver;
pub use family::Child;
pub use id::{ClockIx, GraphIx, InstanceId, VisitId};
pub use inquiry::{Inquiry, Question};
pub use instance::Event;
pub use machine::{Explain, Machine, Settings};
pub use output::{
    Cause, Change, Fate, Fault, FaultCount, FaultKind, Moved, Obstacle, Outbox, Outcome, Output, Reason,
    Refusal, Reload, Skipped, Step, Undelivered, Unhandled,
};
pub use random::Random;
pub use schedule::RosterEdit;
pub use scripts::{Batch, Call, Duration, Quantity, Scripts, TaskInput, Wait};
pub use slot::{Slot, Slots};
pub use view::{OpenSpan, Remaining, TimerInfo, View};
