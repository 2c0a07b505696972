//! How far a visit has got through its state's spans.

use stategraph_graph::{Graph, StateIx, VisitSpan};

use super::{Due, Instance};

#[derive(Debug, Clone, Copy)]
pub(crate) struct SpanState {
    /// Where it opens, and where it closes.
    pub ends: [End; 2],
    pub phase: SpanPhase,
    /// It has yet to be opened, closed or given a timer to fit its ends.
    pub is_unfitted: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum End {
    At(Due),
    Unread,
    /// Its expression failed. A reload reads it again.
    Failed,
    /// Its expression is off after an overrun. A reload or a restore reads it again.
    Overran,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum SpanPhase {
    Unopened,
    Open,
    /// It has closed, or its `when` was false. It stays so for the rest of the visit.
    Over,
}

impl SpanState {
    pub const NEW: Self = Self { ends: [End::Unread; 2], phase: SpanPhase::Unopened, is_unfitted: true };

    pub fn is_read(&self) -> bool {
        matches!(self.ends, [End::At(_), End::At(_)])
    }

    /// Its ends, if both are known and it is not empty.
    pub fn stretch(&self) -> Option<(Due, Due)> {
        let [End::At(from), End::At(to)] = self.ends else { return None };
        // The two are in one unit, except that 0 is always a time.
        (from.amount() < to.amount()).then_some((from, to))
    }
}

impl Instance {
    /// A visit's open spans, each with its index.
    pub fn open_spans<'a>(
        &'a self,
        graph: &'a Graph,
        state: StateIx,
    ) -> impl Iterator<Item = (usize, &'a VisitSpan)> {
        let own = self.visit_data(state).map_or(&[][..], |own| &own.spans);
        let all = graph[state].spans.iter().enumerate().zip(own);
        all.filter(|(_, own)| own.phase == SpanPhase::Open).map(|(span, _)| span)
    }
}
