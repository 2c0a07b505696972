//! The instances that one batch runs over.
//!
//! A roster lists the instances that have a handler in one lane, or in which one state with watches
//! is active, and the scripts keep a copy that a plain loop can walk. It is sorted by instance, so its
//! order needs no saving and follows memory. An instance that leaves only vacates its seat, and takes
//! the same one if it comes back. Changes are noted and applied just before the roster runs, so a
//! move itself never calls the scripts.

use stategraph_graph::{FunctionIx, Phase, StateIx};

use crate::ClockIx;

/// What a roster's instances need each tick.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Duty {
    Watch,
    Update(Phase, ClockIx),
}

/// A duty, and the index of a state with watches or a lane of updates.
pub(crate) type RosterKey = (Duty, u32);

/// Whether a state puts an instance on a roster.
pub(crate) enum Membership {
    /// With this update handler, unless the roster is for watches.
    Member(Option<FunctionIx>),
    Stranger,
    /// Entered during this phase: a member from the next.
    Newcomer,
}

/// An instance's place on a roster.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Seat {
    pub instance: u32,
    pub is_taken: bool,
    pub state: StateIx,
    pub handler: Option<FunctionIx>,
}

/// A change to the scripts' copy of a roster. Seats count from 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RosterEdit {
    /// Seats `count` consecutive instances.
    Fill {
        /// The first seat.
        seat: usize,
        /// The first instance.
        instance: u32,
        /// How many.
        count: usize,
        /// Their update handler; `None` on a roster for watches.
        handler: Option<FunctionIx>,
    },
    /// Vacates this seat.
    Vacate(usize),
    /// Adds this many vacant seats at the end.
    Grow(usize),
    /// Copies `count` seats `by` places toward the end.
    Shift {
        /// The first seat to copy.
        seat: usize,
        /// How many.
        count: usize,
        /// How far.
        by: usize,
    },
    /// Takes out the vacant seats.
    Compact,
    /// The roster is gone, and its number may be used again.
    Discard,
}

#[derive(Debug)]
pub(crate) struct Roster {
    pub number: u32,
    pub seats: Vec<Seat>,
    vacant: usize,
    changed: Vec<(u32, StateIx)>,
    joining: Vec<Seat>,
}

impl Roster {
    pub fn new(number: u32) -> Self {
        Self { number, seats: Vec::new(), vacant: 0, changed: Vec::new(), joining: Vec::new() }
    }

    /// Notes that the state may have put the instance on the roster, or taken it off.
    #[inline]
    pub fn touch(&mut self, instance: u32, state: StateIx) {
        if self.changed.len() == self.changed.capacity() {
            // Without this, events with no tick between them would grow the list for ever.
            self.sort_changes();
            self.changed.reserve(self.changed.len());
        }
        self.changed.push((instance, state));
    }

    fn sort_changes(&mut self) {
        self.changed.sort_unstable();
        self.changed.dedup();
    }

    /// Applies the noted changes.
    pub fn refresh(&mut self, membership: impl Fn(u32, StateIx) -> Membership, edits: &mut Vec<RosterEdit>) {
        self.sort_changes();
        let (mut read, mut kept) = (0, 0);
        while let Some(&(instance, _)) = self.changed.get(read) {
            let mut taken = None;
            // Of the states that share a roster, one at most is active.
            while let Some(&(_, state)) = self.changed.get(read).filter(|change| change.0 == instance) {
                match membership(instance, state) {
                    Membership::Member(handler) => {
                        taken = Some(Seat { instance, is_taken: true, state, handler })
                    }
                    Membership::Newcomer => {
                        self.changed[kept] = (instance, state);
                        kept += 1;
                    }
                    Membership::Stranger => {}
                }
                read += 1;
            }
            self.reseat(instance, taken, edits);
        }
        self.changed.truncate(kept);
        // Passing a vacant seat costs a twentieth of a small handler.
        if self.vacant * 4 > self.seats.len() * 3 {
            self.seats.retain(|seat| seat.is_taken);
            self.vacant = 0;
            edits.push(RosterEdit::Compact);
        }
        if !self.joining.is_empty() {
            self.merge(edits);
        }
    }

    fn reseat(&mut self, instance: u32, taken: Option<Seat>, edits: &mut Vec<RosterEdit>) {
        let Ok(seat) = self.seats.binary_search_by_key(&instance, |seat| seat.instance) else {
            return self.joining.extend(taken);
        };
        let was_taken = std::mem::replace(&mut self.seats[seat].is_taken, false);
        self.vacant = self.vacant + usize::from(was_taken) - usize::from(taken.is_some());
        if let Some(taken) = taken {
            // Filled even if it was taken: the instance may be a new one in a reused place.
            self.seats[seat] = taken;
            edits.push(RosterEdit::Fill { seat, instance, count: 1, handler: taken.handler });
        } else if was_taken {
            edits.push(RosterEdit::Vacate(seat));
        }
    }

    /// Merges from the back, so that no seat moves twice.
    fn merge(&mut self, edits: &mut Vec<RosterEdit>) {
        let (mut unmoved, mut by) = (self.seats.len(), self.joining.len());
        self.seats.extend(&self.joining);
        edits.push(RosterEdit::Grow(by));
        for run in self.joining.chunk_by(|a, b| a.instance + 1 == b.instance && a.handler == b.handler).rev()
        {
            let Seat { instance, handler, .. } = run[0];
            let seat = self.seats[..unmoved].partition_point(|seat| seat.instance < instance);
            if seat < unmoved {
                self.seats.copy_within(seat..unmoved, seat + by);
                edits.push(RosterEdit::Shift { seat, count: unmoved - seat, by });
            }
            unmoved = seat;
            by -= run.len();
            self.seats[seat + by..][..run.len()].copy_from_slice(run);
            edits.push(RosterEdit::Fill { seat: seat + by, instance, count: run.len(), handler });
        }
        self.joining.clear();
    }
}
