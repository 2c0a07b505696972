//! Stands in for the part of a game that replies to emits and clips, such as its animation player.

use std::collections::HashMap;

use stategraph::{InstanceId, Name, Output, Runtime, Value, VisitId};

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
    cues: Vec<Cue>,
    last_emits: HashMap<InstanceId, VisitId>,
}

/// A reply that is due so far into a clip, which may be slowed, suspended or covered by another meanwhile.
#[derive(Debug, Clone)]
struct Cue {
    clip: Name,
    /// Its `due` is the seconds into the clip.
    reply: Reply,
    /// It is kept until its visit ends, since a restore announces the clip again.
    is_sent: bool,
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

    /// The replies to one output, each due after its line's seconds.
    fn replies(&self, id: InstanceId, visit: VisitId, name: &str, data: &Value) -> Vec<Reply> {
        let matches = |(only, rule): &&(Option<InstanceId>, AutoReply)| {
            rule.emit == name
                && only.is_none_or(|only| only == id)
                && rule.payload.as_ref().is_none_or(|payload| values_agree(payload, data, TOLERANCE))
        };
        // For each event, a line with a payload wins over one without, and then the later line.
        let mut rules: Vec<&AutoReply> = self.rules.iter().rev().filter(matches).map(|(_, it)| it).collect();
        rules.sort_by_key(|rule| (&rule.event, rule.payload.is_none()));
        rules.dedup_by_key(|rule| &rule.event);
        rules
            .into_iter()
            .map(|rule| Reply { due: rule.seconds, id, visit, event: rule.event.clone() })
            .collect()
    }

    pub fn observe(&mut self, output: &Output) {
        match *output {
            Output::Emit { id, time, ref name, ref data, visit, .. } => {
                self.pending.last_emits.insert(id, visit);
                let replies = self.replies(id, visit, name, data).into_iter();
                self.pending.replies.extend(replies.map(|reply| Reply { due: time + reply.due, ..reply }));
            }
            Output::Clip { id, visit, ref name, at, .. } => self.cue(id, visit, name, at),
            Output::Exit { id, visit, .. } => {
                self.pending.cues.retain(|cue| (cue.reply.id, cue.reply.visit) != (id, visit))
            }
            Output::Stop { id, .. } => drop(self.pending.last_emits.remove(&id)),
            _ => {}
        }
    }

    /// A clip that is joined late has passed some of its markers, but it still ends.
    fn cue(&mut self, id: InstanceId, visit: VisitId, clip: &Name, at: f64) {
        let is_own = |cue: &mut Cue| (cue.reply.id, cue.reply.visit) == (id, visit);
        let earlier = Vec::from_iter(self.pending.cues.extract_if(.., is_own));
        for reply in self.replies(id, visit, "clip", &clip.as_str().into()) {
            let was_sent =
                earlier.iter().any(|cue| cue.is_sent && cue.clip == *clip && cue.reply.event == reply.event);
            let is_sent = at > 0.0 && at + SLACK >= reply.due && (was_sent || reply.event != "clip.done");
            self.pending.cues.push(Cue { clip: clip.clone(), reply, is_sent });
        }
    }

    /// Takes the replies whose time has come, earliest first.
    pub fn take_due(&mut self, runtime: &Runtime) -> Vec<Reply> {
        let PendingReplies { replies, cues, .. } = &mut self.pending;
        replies.retain(|reply| runtime.instance(reply.id).is_ok());
        cues.retain(|cue| runtime.instance(cue.reply.id).is_ok());
        let is_due =
            |reply: &mut Reply| runtime.instance(reply.id).is_ok_and(|it| it.now() + SLACK >= reply.due);
        let mut due: Vec<Reply> = replies.extract_if(.., is_due).collect();
        for Cue { clip, reply, is_sent } in cues.iter_mut().filter(|cue| !cue.is_sent) {
            let Ok(instance) = runtime.instance(reply.id) else { continue };
            let playing = instance.clips().find(|it| (it.visit, &it.name) == (reply.visit, &*clip));
            if let Some(late) = playing.map(|it| it.at - reply.due).filter(|late| late + SLACK >= 0.0) {
                *is_sent = true;
                due.push(Reply { due: instance.now() - late, ..reply.clone() });
            }
        }
        due.sort_by(|a, b| a.due.total_cmp(&b.due));
        due
    }
}
