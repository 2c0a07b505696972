use stategraph_graph::time::Flicks;

use crate::Scale;
use crate::clock::{Clock, MAX_TIME, Moment};

/// How an instance's own time follows its clock's. An instance without one is on the clock's time.
///
/// Own time is worked out from the last change of scale when it is needed, so a scaled instance
/// sleeps as deeply as any other.
#[derive(Debug, Clone)]
pub(crate) struct LocalTime {
    pub scale: Scale,
    /// The clock's time at which `scale` ends, and the scale that follows.
    pub then: Option<(Flicks, Scale)>,
    /// The clock's and the instance's time at the last change.
    pub clock_base: Moment,
    pub own_base: Moment,
    pub remainder: i64,
    /// The instance's time at the start of the tick in which the last change fell.
    pub own_tick_start: Flicks,
}

impl LocalTime {
    /// Runs at the clock's speed, with the instance's time now at `own`.
    pub fn new(clock: &Clock, own: Moment) -> Self {
        Self {
            scale: Scale::NORMAL,
            then: None,
            clock_base: clock.now,
            own_base: own,
            remainder: 0,
            own_tick_start: own.time.saturating_sub(clock.now.time - clock.tick_start),
        }
    }

    fn with_remainder(&self, clock: Moment) -> (Moment, i64) {
        let passed = clock - self.clock_base;
        let (time, remainder) = self.scale.apply(passed.time, self.remainder);
        let ticks = if self.scale == Scale::STILL { 0 } else { passed.ticks };
        let own = self.own_base + Moment { time, ticks };
        (Moment { time: own.time.min(MAX_TIME), ..own }, remainder)
    }

    pub fn at(&self, clock: Moment) -> Moment {
        self.with_remainder(clock).0
    }

    pub fn remainder_at(&self, clock: Moment) -> i64 {
        self.with_remainder(clock).1
    }

    fn tick_start(&self, clock: &Clock) -> Flicks {
        if self.clock_base.ticks == clock.now.ticks {
            return self.own_tick_start;
        }
        self.at(Moment { time: clock.tick_start, ..clock.now }).time
    }

    /// The instance's share of the clock's latest tick.
    pub fn dt(&self, clock: &Clock) -> Flicks {
        self.at(clock.now).time.saturating_sub(self.tick_start(clock))
    }

    /// Whether its `dt` is the clock's, until the scale changes again.
    pub fn keeps_step(&self, clock: &Clock) -> bool {
        self.scale == Scale::NORMAL && self.clock_base.ticks != clock.now.ticks
    }

    /// With a duration, the scale that was set without one comes back afterwards.
    pub fn set(&mut self, clock: &Clock, scale: Scale, duration: Option<Flicks>) {
        let lasting = self.then.map_or(self.scale, |(_, lasting)| lasting);
        self.own_tick_start = self.tick_start(clock);
        (self.own_base, self.remainder) = self.with_remainder(clock.now);
        self.clock_base = clock.now;
        self.scale = scale;
        self.then = duration.map(|duration| (clock.now.time + duration, lasting));
    }

    /// The clock's time when the instance's reaches `own`, at this scale.
    pub fn clock_time_at(&self, own: Flicks) -> Option<Flicks> {
        match own.saturating_sub(self.own_base.time) {
            ..=0 => Some(self.clock_base.time),
            _ if own > MAX_TIME => None,
            ahead => Some(self.clock_base.time.saturating_add(self.scale.invert(ahead, self.remainder)?)),
        }
    }

    /// The clock's tick when the instance's count reaches `own`.
    pub fn clock_tick_at(&self, own: i64) -> Option<i64> {
        let ahead = own.saturating_sub(self.own_base.ticks);
        (ahead <= 0 || self.scale != Scale::STILL).then(|| self.clock_base.ticks.saturating_add(ahead))
    }
}
