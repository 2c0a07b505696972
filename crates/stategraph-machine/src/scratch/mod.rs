//! Scratch: the part of the machine that holds work in progress.

mod family;
mod questions;
mod queues;

use family::Family;
pub(crate) use family::Job;
pub(crate) use questions::OpenQuestion;
pub use questions::Question;
pub(crate) use queues::{Intent, MoveOrStop, Queues, Running, StepKind};

use crate::RosterEdit;
use crate::instance::{Instance, Trigger, Visit};
use crate::schedule::Seat;

/// A watch whose guard was not simply false for an instance.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct GuardResult {
    pub instance: u32,
    pub watch: Trigger,
    /// False if the guard failed. It is then read again if its turn comes, so that the error is reported.
    pub is_certain: bool,
}

/// Empty between the host's calls. The lists keep their capacity, so a steady tick allocates nothing.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    pub running: Running,
    /// The seats of the roster that is being run.
    pub batch: Vec<Seat>,
    /// What the running handlers have asked for, by instance.
    pub intents: Vec<(u32, Intent)>,
    pub guard_results: Vec<GuardResult>,
    pub queues: Queues,
    pub family: Family,
    /// A script may ask while it reads an expression for an earlier question, so these are a stack.
    pub questions: Vec<OpenQuestion>,
    /// The instances whose timers count ticks and are due.
    pub woken: Vec<u32>,
    pub edits: Vec<RosterEdit>,
    /// How much of the mail is still to be delivered in this tick.
    pub mail_due: usize,
    /// Empty lists for new instances.
    spare_visits: Vec<Vec<Visit>>,
}

impl Scratch {
    pub fn is_empty(&self) -> bool {
        let Self {
            running,
            batch,
            intents,
            guard_results,
            queues,
            family,
            questions,
            woken,
            edits,
            mail_due,
            spare_visits: _,
        } = self;
        matches!(running, Running::Nothing)
            && batch.is_empty()
            && intents.is_empty()
            && guard_results.is_empty()
            && queues.is_empty()
            && family.is_empty()
            && questions.is_empty()
            && woken.is_empty()
            && edits.is_empty()
            && *mail_due == 0
    }

    /// Allocated many at a time, so that they do not come between the instances' Lua tables, which
    /// updates walk a few percent faster when they lie side by side.
    pub fn room_for_visits(&mut self) -> Vec<Visit> {
        if self.spare_visits.is_empty() {
            self.spare_visits.resize_with(128, || Vec::with_capacity(Instance::USUAL_VISITS));
            self.spare_visits.reverse();
        }
        self.spare_visits.pop().unwrap_or_default()
    }
}
