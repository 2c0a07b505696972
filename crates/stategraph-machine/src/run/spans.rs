//! Opening and closing spans. Each end that is still ahead is a timer.

use stategraph_graph::time::NEVER;
use stategraph_graph::{BuiltinTags, FunctionIx, StateIx};

use super::Run;
use super::reading::Unreadable;
use crate::choose::{Argument, Chooser};
use crate::instance::{Alarm, Due, End, Pending, SpanPhase, SpanState, TimerStatus};
use crate::scratch::StepKind;
use crate::{Cause, GraphIx};

impl Run<'_> {
    /// As part of an entry.
    #[inline(never)]
    pub(super) fn start_spans(&mut self, state: StateIx) {
        let count = self.graph[state].spans.len();
        self.instance_mut().visit_data_mut(state).spans.resize(count, SpanState::NEW);
        self.read_span_ends(state);
        self.fit_spans(state);
    }

    /// How many spans the visit has. Those of a skeleton's visits are not in its graph.
    pub fn span_count(&self, state: StateIx) -> u32 {
        self.instance().visit_data(state).map_or(0, |own| own.spans.len() as u32)
    }

    pub fn span(&mut self, state: StateIx, index: u32) -> &mut SpanState {
        &mut self.instance_mut().visit_data_mut(state).spans[index as usize]
    }

    /// Reads those of the visit's ends that are unread.
    pub fn read_span_ends(&mut self, state: StateIx) {
        for (index, declared) in (0..self.span_count(state)).zip(&self.graph[state].spans) {
            for side in 0..2 {
                if self.span(state, index).ends[side] == End::Unread {
                    self.span(state, index).ends[side] = match self.read_delay(state, declared.ends[side]) {
                        Ok(due) => End::At(due),
                        Err(Unreadable::Failed) => End::Failed,
                        Err(Unreadable::Overran) => End::Overran,
                    };
                }
            }
        }
    }

    /// Closes, then opens, the spans whose ends are new, to fit an active visit's age. Says whether there were any.
    pub fn fit_spans(&mut self, state: StateIx) -> bool {
        let Some(age) = self.instance().visit(state).map(|visit| visit.age(self.now)) else { return false };
        let mut any = false;
        for was_open in [true, false] {
            for index in 0..self.span_count(state) {
                let span = self.span(state, index);
                if (span.phase == SpanPhase::Open) != was_open || !std::mem::take(&mut span.is_unfitted) {
                    continue;
                }
                any = true;
                match (span.phase, span.stretch().filter(|(_, to)| to.is_ahead_of(age))) {
                    (SpanPhase::Unopened, Some((from, _))) if from.is_ahead_of(age) => {
                        self.await_end(state, index, from, true)
                    }
                    (SpanPhase::Unopened, Some(_)) => self.open_span(state, index),
                    (SpanPhase::Open, Some((from, to))) if !from.is_ahead_of(age) => {
                        self.await_end(state, index, to, false)
                    }
                    (SpanPhase::Open, _) => self.close_span(state, index),
                    _ => {}
                }
            }
        }
        any
    }

    fn await_end(&mut self, state: StateIx, index: u32, due: Due, opens: bool) {
        if due == Due::Time(NEVER) {
            return;
        }
        self.instance_mut().timers.add(Pending::new(
            state,
            TimerStatus::Counting,
            due,
            Alarm::Span { index, opens },
        ));
    }

    /// All the ends that fall at this moment are one step, so that no watch sees them half done.
    #[inline(never)]
    pub(super) fn fire_span_ends(&mut self, tick_ends: bool) {
        self.begin_step(|| StepKind::Other);
        while let Some(key) = self.instance().first_due(self.now, tick_ends).filter(|key| key.is_span_end()) {
            match self.instance_mut().timers.remove(key).map(|timer| timer.alarm) {
                Some(Alarm::Span { index, opens: true }) => self.open_span(key.state, index),
                Some(Alarm::Span { index, opens: false }) => self.close_span(key.state, index),
                _ => {}
            }
        }
    }

    fn open_span(&mut self, state: StateIx, index: u32) {
        let (graph, span) = (self.graph, *self.span(state, index));
        let (SpanPhase::Unopened, Some((_, to))) = (span.phase, span.stretch()) else { return };
        let declared = &graph[state].spans[index as usize];
        let args = self.instance().visit(state).and_then(|visit| visit.args.clone());
        if declared.when.is_some_and(|when| !self.test(when, state, Argument::Payload(args.as_ref()))) {
            self.span(state, index).phase = SpanPhase::Over;
            return;
        }
        self.explain(Cause::Span, state, None, || Some(declared.span.location()));
        self.instance_mut().visit_data_mut(state).lifted.retain(|tag| !declared.tags.contains(tag));
        self.set_span_phase(state, index, SpanPhase::Open);
        self.await_end(state, index, to, false);
        self.call_all(&declared.enter, state.into(), None, [None; 2]);
    }

    /// As part of an exit.
    #[inline(never)]
    pub(super) fn close_spans(&mut self, state: StateIx) {
        (0..self.span_count(state)).for_each(|index| self.close_span(state, index));
    }

    fn close_span(&mut self, state: StateIx, index: u32) {
        self.close_span_with(state, index, self.graph_ix, &self.graph[state].spans[index as usize].exit);
    }

    /// Closes a span if it is open, with the `exit` that some version of the graph gives it.
    pub fn close_span_with(&mut self, state: StateIx, index: u32, graph: GraphIx, exit: &[FunctionIx]) {
        if self.span(state, index).phase == SpanPhase::Open {
            self.call_version(graph, exit, state, None);
            self.set_span_phase(state, index, SpanPhase::Over);
        }
    }

    fn set_span_phase(&mut self, state: StateIx, index: u32, phase: SpanPhase) {
        let graph = self.graph;
        self.span(state, index).phase = phase;
        if graph[state].spans.get(index as usize).is_some_and(|span| span.builtin_tags != BuiltinTags::NONE) {
            self.instance_mut().refresh_builtin_tags(graph, state);
        }
    }
}
