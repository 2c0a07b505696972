use std::ops::Range;

use stategraph_graph::time::{self, Flicks};
use stategraph_graph::{Graph, StateIx};

use super::{Event, Instance};
use crate::Duration;
use crate::schedule::{Clock, Moment};

/// A timer that has yet to fire.
#[derive(Debug, Clone)]
pub(crate) struct Pending {
    pub state: StateIx,
    pub status: TimerStatus,
    pub due: Due,
    pub alarm: Alarm,
}

/// The visit's age at which a timer fires. Being relative, it freezes with a suspended visit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Due {
    Time(Flicks),
    Ticks(i64),
}

impl Due {
    /// A script's wait that begins at this age.
    pub fn after(graph: &Graph, age: Moment, duration: Duration) -> Self {
        let wait = match (duration, graph.fps) {
            (Duration::Time(time), _) => time,
            (Duration::Frames(0), _) => 0,
            (Duration::Frames(frames), None) => return Self::Ticks(age.ticks.saturating_add(frames.into())),
            (Duration::Frames(frames), Some(fps)) => {
                time::from_seconds(f64::from(frames) / fps).unwrap_or(i64::MAX)
            }
        };
        Self::Time(age.time.saturating_add(wait))
    }

    pub fn is_ahead_of(self, age: Moment) -> bool {
        match self {
            Self::Time(time) => time > age.time,
            Self::Ticks(ticks) => ticks > age.ticks,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum TimerStatus {
    Counting,
    /// It was due, but `atomic` refused its move.
    Blocked,
    /// Its time could not be read, or it took part in a cycle. A reload starts it again.
    Off,
}

/// What a timer does.
#[derive(Debug, Clone)]
pub(crate) enum Alarm {
    /// One of the state's `timers`, with the visit's age when it last fired.
    Declared { index: u32, last_fired: Option<Flicks> },
    /// From `self:after`.
    Send(Event),
    /// Ends the wait of the state's task.
    Task,
}

impl Instance {
    pub fn timers_of(&self, state: StateIx) -> Range<usize> {
        let start = self.timers.partition_point(|timer| timer.state < state);
        start..start + self.timers[start..].partition_point(|timer| timer.state == state)
    }

    pub fn add_timer(&mut self, timer: Pending) {
        self.timers.insert(self.timers_of(timer.state).end, timer);
    }

    /// The timers that are counting down: each one's place, and when it is due in the instance's time.
    fn counting(&self) -> impl Iterator<Item = (usize, Due)> {
        self.timers.iter().enumerate().filter_map(|(place, timer)| {
            let visit = self.visit(timer.state).filter(|visit| visit.is_active())?;
            let due = match timer.due {
                Due::Time(time) => Due::Time(visit.stopwatch.time.saturating_add(time)),
                Due::Ticks(ticks) => Due::Ticks(visit.stopwatch.ticks.saturating_add(ticks)),
            };
            (timer.status == TimerStatus::Counting).then_some((place, due))
        })
    }

    /// The place of the timer to fire now. Those that count ticks are due as a tick ends.
    pub fn first_due(&self, now: Moment, tick_ends: bool) -> Option<usize> {
        let due = self.counting().filter(|(_, due)| !due.is_ahead_of(now));
        let ranked = due.filter_map(|(place, due)| {
            let time = match due {
                Due::Time(time) => time,
                Due::Ticks(_) => tick_ends.then_some(now.time)?,
            };
            let timer = &self.timers[place];
            let rank = if let Alarm::Declared { index, .. } = timer.alarm { index } else { u32::MAX };
            Some((time, timer.state, rank, place))
        });
        ranked.min().map(|(.., place)| place)
    }

    /// Puts the instance on its clock's agendas for its next timer and the end of its time scale.
    #[inline]
    pub fn schedule(&self, clock: &mut Clock) {
        let (index, now, pace) = (self.id.index(), clock.now, self.pace());
        if let Some((end, _)) = pace.and_then(|pace| pace.then) {
            clock.by_time.wake_by(index, end.max(now.time));
        }
        for (_, due) in self.counting() {
            match due {
                Due::Time(own) => {
                    if let Some(time) = pace.map_or(Some(own), |pace| pace.clock_time_at(own)) {
                        clock.by_time.wake_by(index, time.max(now.time));
                    }
                }
                Due::Ticks(own) => {
                    if let Some(tick) = pace.map_or(Some(own), |pace| pace.clock_tick_at(own)) {
                        clock.by_ticks.wake_by(index, tick);
                    }
                }
            }
        }
    }
}
