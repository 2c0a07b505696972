//! Clocks, and the units of time.

use std::ops::{Add, Sub};

use stategraph_graph::Name;
use stategraph_graph::time::{self, Flicks, SECOND};

/// Where time stops, after 155 years. Twice this and the longest wait still fit in an `i64`.
pub(crate) const MAX_TIME: Flicks = 3 << 60;

/// A point or stretch of time, in both units that timers count in.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Moment {
    pub time: Flicks,
    pub ticks: i64,
}

impl Add for Moment {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self { time: self.time.saturating_add(other.time), ticks: self.ticks.saturating_add(other.ticks) }
    }
}

impl Sub for Moment {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self { time: self.time.saturating_sub(other.time), ticks: self.ticks.saturating_sub(other.ticks) }
    }
}

/// How fast time runs, as flicks per second, so that tenths, thirds and the like are exact.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Scale(pub(crate) i64);

impl Scale {
    /// The fastest: an hour in a few milliseconds.
    pub const MAX: f64 = 1e6;
    pub(crate) const NORMAL: Self = Self(SECOND);
    pub(crate) const STILL: Self = Self(0);

    /// Refuses what is negative, NaN or over [`Self::MAX`].
    pub fn new(factor: f64) -> Option<Self> {
        time::from_seconds(factor).filter(|_| factor <= Self::MAX).map(Self)
    }

    /// As a plain factor.
    pub fn factor(self) -> f64 {
        time::to_seconds(self.0)
    }

    /// Scales a stretch of time, taking in and giving back the fraction of a flick that is left over.
    #[inline]
    pub(crate) fn apply(self, time: Flicks, remainder: i64) -> (Flicks, i64) {
        if self == Self::NORMAL {
            return (time, remainder);
        }
        let exact = i128::from(time) * i128::from(self.0) + i128::from(remainder);
        let whole = (exact / i128::from(SECOND)).clamp(0, i128::from(MAX_TIME));
        (whole as Flicks, (exact % i128::from(SECOND)) as i64)
    }

    /// The least unscaled time that [`Self::apply`] takes to `time`; `None` if time stands still.
    pub(crate) fn invert(self, time: Flicks, remainder: i64) -> Option<Flicks> {
        let exact = (i128::from(time) * i128::from(SECOND) - i128::from(remainder)).max(0) as u128;
        (self != Self::STILL).then(|| exact.div_ceil(self.0 as u128).min(i64::MAX as u128) as Flicks)
    }
}

/// A source of time for any number of instances.
#[derive(Debug, Clone)]
pub struct Clock {
    /// Its name.
    pub name: Name,
    /// Applies to the time that ticks hand it.
    pub scale: Scale,
    /// While true, only stepping by hand moves it.
    pub paused: bool,
    /// Within a tick, the time of what is happening; the tick counts from its start.
    pub(crate) now: Moment,
    pub(crate) remainder: i64,
    /// When the latest tick began.
    pub(crate) tick_start: Flicks,
    /// Whether the latest tick moved it, so that its instances get their updates.
    pub(crate) running: bool,
    /// Time since the last fixed step.
    pub(crate) fixed_debt: Flicks,
}

impl Clock {
    pub(crate) fn new(name: Name) -> Self {
        Self {
            name,
            scale: Scale::NORMAL,
            paused: false,
            now: Moment::default(),
            remainder: 0,
            tick_start: 0,
            running: false,
            fixed_debt: 0,
        }
    }

    /// How long it has run.
    #[inline]
    pub fn seconds(&self) -> f64 {
        time::to_seconds(self.now.time)
    }

    /// How much of `dt` passes on this clock; `None` while it stands still.
    pub(crate) fn share_of(&mut self, dt: Flicks) -> Option<Flicks> {
        if self.paused || self.scale == Scale::STILL {
            return None;
        }
        let (share, remainder) = self.scale.apply(dt, self.remainder);
        self.remainder = remainder;
        Some(share)
    }
}
