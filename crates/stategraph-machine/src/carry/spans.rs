//! Fits a visit's spans to an edited list.

use stategraph_graph::{Graph, StateIx};

use super::Mapping;
use crate::instance::{Alarm, End, Instance, Pending, SpanPhase, SpanState};
use crate::run::Run;
use crate::{GraphIx, Loss};

impl Run<'_> {
    /// Under the old version: closes the spans that are gone, or all of them if the state is being exited.
    /// One that still exists runs its new `exit`, and a removed one its old.
    pub(super) fn close_old_spans(
        &mut self,
        state: StateIx,
        (new, to): (&Graph, GraphIx),
        mapping: &Mapping,
        all: bool,
        lost: &mut Vec<Loss>,
    ) {
        let fate = mapping.of(state);
        for index in 0..self.span_count(state) {
            match fate.heir.zip(fate.span(index)) {
                Some((heir, span)) if all => {
                    self.close_span_with(state, index, to, &new[heir].spans[span.index as usize].exit)
                }
                Some(_) => {}
                None => {
                    let exit = self.graph[state].spans.get(index as usize).map_or(&[][..], |old| &old.exit);
                    let is_open = self
                        .instance()
                        .visit_data(state)
                        .is_some_and(|own| own.spans[index as usize].phase == SpanPhase::Open);
                    // A save holds no code.
                    if is_open && exit.is_empty() && fate.spans_with_exit.contains(&index) {
                        let what = format!("an open span of `{}`", self.graph[state].name);
                        let why = "it is gone from the graph, so its `exit` could not run".to_owned();
                        lost.push(Loss::new(
                            Some(self.id),
                            what,
                            fate.heir.map(|heir| new[heir].span.location()),
                            why,
                        ));
                    }
                    self.close_span_with(state, index, self.graph_ix, exit);
                }
            }
        }
    }

    /// Under the new version: reads the ends that were edited, and says whether any span had to be fitted.
    pub(super) fn refit_spans(&mut self) -> bool {
        let mut any = false;
        for place in 0..self.instance().visits.len() {
            let state = self.instance().visits[place].state;
            self.read_span_ends(state);
            any |= self.instance().is_active(state) && self.fit_spans(state);
        }
        any
    }
}

impl Instance {
    /// Puts the spans of an old state's visit in their new order, and marks the ends that have to be read.
    pub(super) fn translate_spans(&mut self, state: StateIx, new: &Graph, mapping: &Mapping) {
        let fate = mapping.of(state);
        let count = fate.heir.map_or(0, |heir| new[heir].spans.len());
        if count == 0 && self.visit_data(state).is_none_or(|own| own.spans.is_empty()) {
            return;
        }
        let spans = &mut self.visit_data_mut(state).spans;
        let mut keeps_timer = vec![None; spans.len()];
        for (old, mut span) in
            std::mem::replace(spans, smallvec::smallvec![SpanState::NEW; count]).into_iter().enumerate()
        {
            let Some(paired) = fate.span(old as u32) else { continue };
            for (end, is_same) in span.ends.iter_mut().zip(paired.same_ends) {
                if !is_same || *end == End::Overran || (*end == End::Failed && mapping.revives) {
                    (*end, span.is_unfitted) = (End::Unread, true);
                }
            }
            keeps_timer[old] = (!span.is_unfitted).then_some(paired.index);
            spans[paired.index as usize] = span;
        }
        let is_end = |timer: &Pending| matches!(timer.alarm, Alarm::Span { .. });
        let ends: Vec<Pending> = self.timers.of(state).filter(|timer| is_end(timer)).cloned().collect();
        self.timers.retain_of(state, |timer| !is_end(timer));
        for mut timer in ends {
            if let Alarm::Span { index, .. } = &mut timer.alarm
                && let Some(paired) = keeps_timer[*index as usize]
            {
                *index = paired;
                self.timers.add(timer);
            }
        }
    }
}
