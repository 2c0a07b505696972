//! The instances that one batch runs over.
//!
//! A roster lists the instances in which one state is active, and the scripts keep a copy that a
//! plain loop can walk. It is sorted by instance, so its order needs no saving and follows memory.
//! An instance that leaves only vacates its seat, and takes the same one if it comes back. Changes
//! are noted and applied just before the roster runs, so a move itself never calls the scripts.

use stategraph_graph::{Phase, StateIx};

use crate::ClockIx;

/// What a roster's instances need each tick.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Duty {
    Watch,
    Update(Phase, ClockIx),
}

/// In this order, a duty's rosters run outer states first.
pub(crate) type RosterKey = (Duty, StateIx);

/// Whether an instance belongs on a roster.
pub(crate) enum Membership {
    Member,
    Stranger,
    /// Entered during this phase: a member from the next.
    Newcomer,
}

/// An instance's place on a roster.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Seat(u32);

impl Seat {
    const VACANT: u32 = 1 << 31;

    fn owner(self) -> u32 {
        self.0 & !Self::VACANT
    }

    #[inline]
    pub fn occupant(self) -> Option<u32> {
        (self.0 & Self::VACANT == 0).then_some(self.0)
    }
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
    changed: Vec<u32>,
}

impl Roster {
    pub fn new(number: u32) -> Self {
        Self { number, seats: Vec::new(), vacant: 0, changed: Vec::new() }
    }

    /// Notes that the instance may have joined or left.
    #[inline]
    pub fn touch(&mut self, instance: u32) {
        if self.changed.len() == self.changed.capacity() {
            // Without this, events with no tick between them would grow the list for ever.
            self.sort_changes();
            self.changed.reserve(self.changed.len());
        }
        self.changed.push(instance);
    }

    fn sort_changes(&mut self) {
        self.changed.sort_unstable();
        self.changed.dedup();
    }

    /// Applies the noted changes. `joining` is scratch space.
    pub fn refresh(
        &mut self,
        joining: &mut Vec<u32>,
        membership: impl Fn(u32) -> Membership,
        mut edit: impl FnMut(RosterEdit),
    ) {
        self.sort_changes();
        joining.clear();
        self.changed.retain(|&instance| {
            let membership = membership(instance);
            let belongs = matches!(membership, Membership::Member);
            match self.seats.binary_search_by_key(&instance, |seat| seat.owner()) {
                // Filled even if it was occupied: the instance may be a new one in a reused place.
                Ok(seat) if belongs => {
                    self.vacant -= usize::from(self.seats[seat].occupant().is_none());
                    self.seats[seat] = Seat(instance);
                    edit(RosterEdit::Fill { seat, instance, count: 1 });
                }
                Ok(seat) if self.seats[seat].occupant().is_some() => {
                    self.vacant += 1;
                    self.seats[seat] = Seat(instance | Seat::VACANT);
                    edit(RosterEdit::Vacate(seat));
                }
                Err(_) if belongs => joining.push(instance),
                _ => {}
            }
            matches!(membership, Membership::Newcomer)
        });
        // Passing a vacant seat costs a twentieth of a small handler.
        if self.vacant * 4 > self.seats.len() * 3 {
            self.seats.retain(|seat| seat.occupant().is_some());
            self.vacant = 0;
            edit(RosterEdit::Compact);
        }
        if !joining.is_empty() {
            self.merge(joining, edit);
        }
    }

    /// Merges from the back, so that no seat moves twice.
    fn merge(&mut self, joining: &[u32], mut edit: impl FnMut(RosterEdit)) {
        let mut unmoved = self.seats.len();
        let mut by = joining.len();
        self.seats.resize(unmoved + by, Seat(0));
        edit(RosterEdit::Grow(by));
        for run in joining.chunk_by(|a, b| a + 1 == *b).rev() {
            let seat = self.seats[..unmoved].partition_point(|seat| seat.owner() < run[0]);
            if seat < unmoved {
                self.seats.copy_within(seat..unmoved, seat + by);
                edit(RosterEdit::Shift { seat, count: unmoved - seat, by });
            }
            unmoved = seat;
            by -= run.len();
            for (place, &instance) in self.seats[seat + by..].iter_mut().zip(run) {
                *place = Seat(instance);
            }
            edit(RosterEdit::Fill { seat: seat + by, instance: run[0], count: run.len() });
        }
    }
}
