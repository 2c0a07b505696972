//! Steps that go round for ever with no time passing.
//!
//! A step's *depth* is one more than that of the step that caused it. A cycle shows as depth or, if each step causes
//! several, as a flood of steps that are fairly deep.

use stategraph_graph::StateIx;

use super::Run;
use crate::FaultKind;
use crate::instance::{Alarm, TimerStatus, Trigger};
use crate::scratch::StepKind;

/// Honest chains are a handful long.
const MAX_DEPTH: u32 = 1_000;
/// Steps up to this depth are never a flood, and those up to the next only by what they queue.
const SHALLOW: u32 = 2;
const FAIRLY_DEEP: u32 = 12;
const MAX_DEEP_STEPS: u32 = 20_000;
const MAX_QUEUED: usize = 200_000;

/// How far a run's steps have gone in causing each other.
#[derive(Default)]
pub(crate) struct Chain {
    /// That of the latest step.
    pub depth: u32,
    deep_steps: u32,
    /// It is halfway to a limit, by when whatever led into a cycle is over.
    is_suspect: bool,
    pub is_cycle: bool,
}

/// How many of a cycle's steps its error names.
const NAMED_STEPS: usize = 12;

impl Run<'_> {
    #[inline]
    pub(super) fn note_step(&mut self, kind: impl FnOnce() -> StepKind) {
        if self.chain.depth > SHALLOW && self.is_suspect() {
            let (trail, kind) = (&mut self.machine.scratch.queues.trail, kind());
            if trail.len() < MAX_DEPTH as usize && !trail.contains(&kind) {
                trail.push(kind);
            }
        }
    }

    #[inline(never)]
    fn is_suspect(&mut self) -> bool {
        let (chain, queues) = (&mut self.chain, &mut self.machine.scratch.queues);
        chain.deep_steps += u32::from(chain.depth > FAIRLY_DEEP);
        let queued = queues.events.len() + queues.requests.len();
        let is_past = |part: u32| {
            chain.depth * part > MAX_DEPTH
                || chain.deep_steps * part > MAX_DEEP_STEPS
                || queued * part as usize > MAX_QUEUED
        };
        let (is_cycle, is_suspect) = (is_past(1), is_past(2));
        if is_suspect && !chain.is_suspect {
            queues.trail.clear();
        }
        chain.is_cycle |= is_cycle;
        chain.is_suspect |= is_suspect;
        chain.is_suspect
    }

    #[cold]
    pub(super) fn break_cycle(&mut self) {
        let cycle = std::mem::take(&mut self.machine.scratch.queues.trail);
        self.machine.scratch.queues.clear();
        self.drop_released();
        self.chain = Chain::default();
        for step in &cycle {
            match *step {
                StepKind::Watch(watch) => {
                    self.instance_mut().extras_mut().silenced_watches.push(watch);
                    // Its guard goes unread from now on, so a reload has to see it turn true afresh.
                    self.unlatch(watch);
                }
                StepKind::Timer(timer) => self.silence_timer(timer),
                StepKind::Task(state) => self.stall_task(state),
                _ => {}
            }
        }
        let in_cycle = |alarm: &Alarm| matches!(alarm, Alarm::Send(event) if cycle.contains(&StepKind::Event(event.name.clone())));
        self.instance_mut().timers.rewrite(|timer| !in_cycle(&timer.alarm));
        self.report_cycle(&cycle);
    }

    fn silence_timer(&mut self, (state, silenced): Trigger) {
        let instance = self.instance_mut();
        instance.extras_mut().silenced_timers.push((state, silenced));
        instance.timers.rewrite(|timer| {
            if timer.state == state
                && matches!(timer.alarm, Alarm::Declared { index, .. } if index == silenced)
            {
                timer.status = TimerStatus::Off;
            }
            true
        });
    }

    fn report_cycle(&mut self, cycle: &[StepKind]) {
        let graph = self.graph;
        let place_of = |step: &StepKind| match *step {
            StepKind::Watch((state, index)) => {
                Some((state, &graph[state].watches[index as usize].action.span))
            }
            StepKind::Timer((state, index)) => {
                Some((state, &graph[state].timers[index as usize].action.span))
            }
            StepKind::Move(state) | StepKind::Task(state) => Some((state, &graph[state].span)),
            StepKind::Event(ref name) => self.instance().active().rev().find_map(|visit| {
                let mut rules = graph[visit.state].rules.iter();
                let rule = rules.find(|rule| rule.on.iter().any(|pattern| pattern.matches(name)))?;
                Some((visit.state, &rule.action.span))
            }),
            StepKind::Other => None,
        };
        // The first in the file, so that the same cycle is the same error wherever it is cut.
        let place = cycle.iter().filter_map(place_of).min_by_key(|(_, span)| span.bytes().start);
        let (state, span) = place.unwrap_or((StateIx::ROOT, &graph[StateIx::ROOT].span));
        let describe = |step: &StepKind| match step {
            StepKind::Event(name) => Some(format!("event `{name}`")),
            StepKind::Move(state) => Some(format!("move to `{}`", graph[*state].name)),
            StepKind::Watch((state, _)) => Some(format!("watch of `{}`", graph[*state].name)),
            StepKind::Timer((state, _)) => Some(format!("timer of `{}`", graph[*state].name)),
            StepKind::Task(state) => Some(format!("task of `{}`", graph[*state].name)),
            StepKind::Other => None,
        };
        let mut names: Vec<String> = cycle.iter().filter_map(describe).take(NAMED_STEPS).collect();
        names.extend((cycle.len() > NAMED_STEPS).then(|| "...".to_owned()));
        let cause =
            format!("more than {MAX_DEPTH} steps with no time passing, in the cycle: {}", names.join(" -> "));
        self.blame(FaultKind::Cycle, state, span, &cause);
    }
}
