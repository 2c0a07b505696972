//! Clocks, and how instances follow them.

use stategraph_graph::NameRef;
use stategraph_graph::time::Flicks;

use super::Machine;
use crate::instance::{Instance, Pace};
use crate::{Clock, ClockIx, Scale};

impl Machine {
    /// Every clock, oldest first.
    pub fn clocks(&self) -> &[Clock] {
        &self.clocks
    }

    /// For scaling and pausing.
    pub fn clock_mut(&mut self, clock: ClockIx) -> &mut Clock {
        &mut self.clocks[clock.0 as usize]
    }

    /// The clock of this name.
    pub fn find_clock(&self, name: NameRef<'_>) -> Option<ClockIx> {
        self.clocks.iter().position(|clock| name.is(&clock.name)).map(|place| ClockIx(place as u32))
    }

    /// The clock of this name, which starts at zero if it is new.
    pub fn ensure_clock(&mut self, name: NameRef<'_>) -> ClockIx {
        self.find_clock(name).unwrap_or_else(|| {
            self.clocks.push(Clock::new(name.to_name()));
            ClockIx(self.clocks.len() as u32 - 1)
        })
    }

    #[inline]
    pub(crate) fn clock_of(&self, instance: &Instance) -> &Clock {
        &self.clocks[instance.clock.0 as usize]
    }

    /// Sets an instance's time scale, for `duration` on its clock if that is given.
    pub fn set_time_scale(&mut self, index: u32, scale: Scale, duration: Option<Flicks>) {
        let instance = &mut self.instances[index as usize];
        let clock = &self.clocks[instance.clock.0 as usize];
        instance
            .extras_mut()
            .pace
            .get_or_insert_with(|| Pace::new(clock, clock.now))
            .set(clock, scale, duration);
        self.mark_off_pace(index);
        self.schedule(index);
    }

    pub(crate) fn mark_off_pace(&mut self, index: u32) {
        self.off_pace.resize(self.off_pace.len().max(index as usize + 1), false);
        self.off_pace[index as usize] = true;
    }

    /// Moves an instance to another clock. Its own time goes on from where it is.
    pub fn set_clock(&mut self, index: u32, to: ClockIx) {
        self.enrol(index);
        let instance = &mut self.instances[index as usize];
        instance.change_clock(&self.clocks[instance.clock.0 as usize], &self.clocks[to.0 as usize]);
        let from = std::mem::replace(&mut instance.clock, to);
        self.clock_mut(from).forget(index);
        self.mark_off_pace(index);
        self.enrol(index);
        self.schedule(index);
    }
}
