//! The watches of a tick: guards are read in batches, and only instances where one holds are run.

use stategraph_graph::StateIx;

use crate::instance::Trigger;
use crate::schedule::{Duty, Seat};
use crate::scratch::GuardResult;
use crate::scratch::Running;
use crate::{Batch, Driver, Machine};

/// Stands for no watch, to have an instance run for another reason.
const NO_WATCH: Trigger = (StateIx(u16::MAX), 0);

impl Machine {
    /// Notes that the guard of the running batch is true at this seat.
    pub fn guard_holds(&mut self, seat: usize) {
        self.note_guard_result(seat, true);
    }

    fn note_guard_result(&mut self, seat: usize, is_certain: bool) {
        if let Some(&Seat { instance, is_taken: true, .. }) = self.scratch.batch.get(seat) {
            self.scratch.guard_results.push(GuardResult { instance, watch: NO_WATCH, is_certain });
        }
    }
}

impl Driver<'_> {
    pub(super) fn try_all_watches(&mut self) {
        let machine = &mut **self.machine;
        let batched = machine.settings.batched;
        if !batched {
            (0..machine.play.instances.len() as u32).for_each(|index| machine.schedule.polled.insert(index));
        }
        for instance in machine.schedule.polled.drain() {
            machine.scratch.guard_results.push(GuardResult { instance, watch: NO_WATCH, is_certain: true });
        }
        if batched {
            self.for_each_roster(
                Duty::Watch,
                |driver, batch, state| driver.read_guards(&batch, StateIx(state as u16)),
                |_| {},
            );
        }
        let mut guard_results = std::mem::take(&mut self.machine.scratch.guard_results);
        guard_results.sort_unstable();
        for known in guard_results.chunk_by(|a, b| a.instance == b.instance) {
            if self.machine.play.instances[known[0].instance as usize].alive {
                self.run(known[0].instance, |run| {
                    (run.watches_due, run.offer_due) = (true, true);
                    run.try_watches(batched.then_some(known));
                    run.settle();
                });
            }
        }
        guard_results.clear();
        self.machine.scratch.guard_results = guard_results;
        self.tend_children();
    }

    fn read_guards(&mut self, batch: &Batch, state: StateIx) {
        self.machine.scratch.running = Running::Batch { is_handler: false };
        for index in 0..self.machine.graph(batch.graph)[state].watches.len() {
            let (first, mut seats) = (self.machine.scratch.guard_results.len(), batch.seats.clone());
            if let Some(guard) = self.machine.graph(batch.graph)[state].watches[index].action.when {
                while !seats.is_empty() {
                    let rest = Batch { seats: seats.clone(), ..*batch };
                    let Err(failed) = self.scripts.test_all(self.machine, rest, guard) else { break };
                    self.machine.note_guard_result(failed, false);
                    seats.start = failed + 1;
                }
            } else {
                seats.for_each(|seat| self.machine.guard_holds(seat));
            }
            for verdict in &mut self.machine.scratch.guard_results[first..] {
                verdict.watch = (state, index as u32);
            }
        }
        self.machine.scratch.running = Running::Nothing;
    }
}
