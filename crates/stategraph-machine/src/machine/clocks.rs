//! Clocks, and how instances follow them.

use stategraph_graph::NameRef;
use stategraph_graph::time::Flicks;

use super::Machine;
use crate::instance::LocalTime;
use crate::{Clock, ClockIx, Scale};

impl Machine {
    /// Every clock, oldest first.
    pub fn clocks(&self) -> &[Clock] {
        &self.play.clocks
    }

    /// For scaling and pausing.
    pub fn clock_mut(&mut self, clock: ClockIx) -> &mut Clock {
        &mut self.play.clocks[clock.0 as usize]
    }

    /// The clock of this name.
    pub fn find_clock(&self, name: NameRef<'_>) -> Option<ClockIx> {
        self.play.clocks.iter().position(|clock| name.is(&clock.name)).map(|place| ClockIx(place as u32))
    }

    /// The clock of this name, which starts at zero if it is new.
    pub fn ensure_clock(&mut self, name: NameRef<'_>) -> ClockIx {
        self.find_clock(name).unwrap_or_else(|| {
            self.play.clocks.push(Clock::new(name.to_name()));
            self.schedule.add_clock();
            ClockIx(self.play.clocks.len() as u32 - 1)
        })
    }

    /// Sets an instance's time scale, for `duration` on its clock if that is given.
    pub fn set_time_scale(&mut self, index: u32, scale: Scale, duration: Option<Flicks>) {
        let instance = &mut self.play.instances[index as usize];
        let clock = &self.play.clocks[instance.clock.0 as usize];
        instance
            .extras_mut()
            .local_time
            .get_or_insert_with(|| LocalTime::new(clock, clock.now))
            .set(clock, scale, duration);
        self.schedule.note_own_dt(index);
        self.reschedule(index);
    }

    /// Moves an instance to another clock. Its own time goes on from where it is.
    pub fn set_clock(&mut self, index: u32, to: ClockIx) {
        self.enrol(index);
        let instance = &mut self.play.instances[index as usize];
        instance.change_clock(&self.play.clocks[instance.clock.0 as usize], &self.play.clocks[to.0 as usize]);
        let from = std::mem::replace(&mut instance.clock, to);
        self.schedule.agendas(from).remove(index);
        self.schedule.note_own_dt(index);
        self.enrol(index);
        self.reschedule(index);
    }
}
