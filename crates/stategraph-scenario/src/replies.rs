//! Stands in for the part of a game that replies to emits, such as its animation player.

use std::collections::HashMap;

use stategraph::{InstanceId, Name, Output, Runtime, VisitId};

use crate::input::AutoReply;
use crate::tolerance::{TOLERANCE, values_agree};

/// Sums of ticks may fall short of a time by a rounding error.
const SLACK: f64 = 1e-9;

#[derive(Debug, Clone)]
pub(crate) struct Reply {
    /// Seconds on the instance's clock.
    due: f64,
    pub id: InstanceId,
    pub visit: VisitId,
    pub event: Name,
}

/// What the replier knows of the play so far, which goes with a save of it.
#[derive(Debug, Clone, Default)]
pub(crate) struct PendingReplies {
    replies: Vec<Reply>,
    last_emits: HashMap<InstanceId, VisitId>,
}

#[derive(Debug, Default)]
pub(crate) struct Replier {
    /// Each with the one instance that it is for, if any.
    rules: Vec<(Option<InstanceId>, AutoReply)>,
    pub pending: PendingReplies,
}

impl Replier {
    pub fn add_rule(&mut self, only: Option<InstanceId>, rule: AutoReply) {
        self.rules.push((only, rule));
    }

    pub fn last_emit(&self, id: InstanceId) -> Option<VisitId> {
        self.pending.last_emits.get(&id).copied()
    }

    pub fn observe(&mut self, output: &Output) {
        match output {
            Output::Emit { id, time, name, data, visit, .. } => {
                self.pending.last_emits.insert(*id, *visit);
                let matches = |(only, rule): &&(Option<InstanceId>, AutoReply)| {
                    rule.emit == *name
                        && only.is_none_or(|only| only == *id)
                        && rule.payload.as_ref().is_none_or(|payload| values_agree(payload, data, TOLERANCE))
                };
                // For each event, a line with a payload wins over one without, and then the later line.
                let mut rules: Vec<&AutoReply> =
                    self.rules.iter().rev().filter(matches).map(|(_, it)| it).collect();
                rules.sort_by_key(|rule| (&rule.event, rule.payload.is_none()));
                rules.dedup_by_key(|rule| &rule.event);
                let reply = |it: &AutoReply| Reply {
                    due: time + it.seconds,
                    id: *id,
                    visit: *visit,
                    event: it.event.clone(),
                };
                self.pending.replies.extend(rules.into_iter().map(reply));
            }
            Output::Stop { id, .. } => drop(self.pending.last_emits.remove(id)),
            _ => {}
        }
    }

    /// Takes the replies whose time has come, earliest first.
    pub fn take_due(&mut self, runtime: &Runtime) -> Vec<Reply> {
        self.pending.replies.retain(|reply| runtime.instance(reply.id).is_ok());
        let is_due =
            |reply: &mut Reply| runtime.instance(reply.id).is_ok_and(|it| it.now() + SLACK >= reply.due);
        let mut due: Vec<Reply> = self.pending.replies.extract_if(.., is_due).collect();
        due.sort_by(|a, b| a.due.total_cmp(&b.due));
        due
    }
}
