//! Stands in for the part of a game that replies to emits, such as its animation player.

use std::collections::HashMap;

use stategraph::{InstanceId, Name, Output, Runtime, Value, VisitId};

use crate::scenario::tolerance::{TOLERANCE, values_agree};

/// Sums of ticks may fall short of a time by a rounding error.
const SLACK: f64 = 1e-9;

/// An `answer` line.
#[derive(Debug, Clone)]
pub(crate) struct Habit {
    pub emit: Name,
    /// `None` matches any.
    pub payload: Option<Value>,
    pub event: Name,
    pub seconds: f64,
}

#[derive(Debug, Clone)]
pub(crate) struct Reply {
    /// Seconds on the instance's clock.
    due: f64,
    pub id: InstanceId,
    pub visit: VisitId,
    pub event: Name,
}

/// What the stand-in knows of the play so far, which goes with a save of it.
#[derive(Debug, Clone, Default)]
pub(crate) struct Memory {
    replies: Vec<Reply>,
    last_emits: HashMap<InstanceId, VisitId>,
}

#[derive(Debug, Default)]
pub(crate) struct StandIn {
    /// Each with the one instance that it is for, if any.
    habits: Vec<(Option<InstanceId>, Habit)>,
    pub memory: Memory,
}

impl StandIn {
    pub fn learn(&mut self, only: Option<InstanceId>, habit: Habit) {
        self.habits.push((only, habit));
    }

    pub fn last_emit(&self, id: InstanceId) -> Option<VisitId> {
        self.memory.last_emits.get(&id).copied()
    }

    pub fn observe(&mut self, output: &Output) {
        match output {
            Output::Emit { id, time, name, data, visit, .. } => {
                self.memory.last_emits.insert(*id, *visit);
                let matches = |(only, habit): &&(Option<InstanceId>, Habit)| {
                    habit.emit == *name
                        && only.is_none_or(|only| only == *id)
                        && habit.payload.as_ref().is_none_or(|payload| values_agree(payload, data, TOLERANCE))
                };
                // For each event, a line with a payload wins over one without, and then the later line.
                let mut habits: Vec<&Habit> =
                    self.habits.iter().rev().filter(matches).map(|(_, it)| it).collect();
                habits.sort_by_key(|habit| (&habit.event, habit.payload.is_none()));
                habits.dedup_by_key(|habit| &habit.event);
                let reply = |it: &Habit| Reply {
                    due: time + it.seconds,
                    id: *id,
                    visit: *visit,
                    event: it.event.clone(),
                };
                self.memory.replies.extend(habits.into_iter().map(reply));
            }
            Output::Stop { id, .. } => drop(self.memory.last_emits.remove(id)),
            _ => {}
        }
    }

    /// Takes the replies whose time has come, earliest first.
    pub fn take_due(&mut self, runtime: &Runtime) -> Vec<Reply> {
        self.memory.replies.retain(|reply| runtime.instance(reply.id).is_ok());
        let is_due =
            |reply: &mut Reply| runtime.instance(reply.id).is_ok_and(|it| it.now() + SLACK >= reply.due);
        let mut due: Vec<Reply> = self.memory.replies.extract_if(.., is_due).collect();
        due.sort_by(|a, b| a.due.total_cmp(&b.due));
        due
    }
}
