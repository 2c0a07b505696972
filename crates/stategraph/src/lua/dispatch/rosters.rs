//! Keeps Lua's copy of each roster in step with the machine's.

use stategraph_machine::{GraphIx, RosterEdit};

use super::Dispatcher;
use crate::lua::raw::{call_own, with_stack};

/// The places of a roster's two lists; see `core/dispatch.lua`.
const SELFS: u32 = 1;
const HANDLERS: u32 = 2;

impl Dispatcher {
    pub fn edit_roster(&self, graph: GraphIx, roster: u32, edits: &[RosterEdit]) {
        let is_small = |edit: &RosterEdit| matches!(edit, RosterEdit::Fill { .. } | RosterEdit::Vacate(_));
        for run in edits.chunk_by(|a, b| is_small(a) && is_small(b)) {
            // Each fails only if the host's own allocator has refused to let the roster grow.
            match run[0] {
                RosterEdit::Fill { .. } | RosterEdit::Vacate(_) => self.fill_and_vacate(graph, roster, run),
                RosterEdit::Grow(count) => call_own(&self.lua, &self.add_seats, (roster, count, graph.0 + 1)),
                RosterEdit::Shift { seat, count, by } => {
                    call_own(&self.lua, &self.shift_seats, (roster, seat + 1, count, by))
                }
                RosterEdit::Compact => self.call_core("compact_roster", roster),
                RosterEdit::Discard => self.call_core("discard_roster", roster),
            };
        }
    }

    fn fill_and_vacate(&self, graph: GraphIx, roster: u32, edits: &[RosterEdit]) -> Option<()> {
        with_stack(&self.lua, |stack| {
            let all_selfs = stack.open(&self.anchors.selfs)?;
            let program = stack.open_item(stack.open(&self.anchors.programs)?, graph.0 + 1)?;
            let roster = stack.open_item(stack.open(&self.anchors.rosters)?, roster)?;
            let (selfs, handlers) = (stack.open_item(roster, SELFS)?, stack.open_item(roster, HANDLERS)?);
            for &edit in edits {
                let (seats, first, handler) = match edit {
                    RosterEdit::Fill { seat, instance, count, handler } => {
                        (seat..seat + count, Some(instance), handler)
                    }
                    RosterEdit::Vacate(seat) => (seat..seat + 1, None, None),
                    _ => continue,
                };
                for (seat, offset) in seats.zip(1..) {
                    stack.copy_item(selfs, seat + 1, first.map(|first| (all_selfs, first + offset)));
                    stack.copy_item(handlers, seat + 1, handler.map(|handler| (program, handler.0 + 1)));
                }
            }
            Some(())
        })
    }
}
