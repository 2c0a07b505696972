//! Time as an integer, so that timers never drift.

/// A count of 1/705,600,000 s, a unit that divides every common frame rate.
pub type Flicks = i64;

/// One second.
pub const SECOND: Flicks = 705_600_000;

/// The longest span of time, a hundred years: sums of a few such spans still fit in [`Flicks`].
pub const MAX_SECONDS: f64 = 100.0 * 365.25 * 86_400.0;

/// Rounds to the nearest flick. Refuses what is negative, NaN or over [`MAX_SECONDS`].
pub fn from_seconds(seconds: f64) -> Option<Flicks> {
    (0.0..=MAX_SECONDS).contains(&seconds).then(|| (seconds * SECOND as f64).round() as Flicks)
}

/// The nearest number of seconds.
pub fn to_seconds(flicks: Flicks) -> f64 {
    flicks as f64 / SECOND as f64
}

/// A time that no visit reaches.
pub const NEVER: Flicks = Flicks::MAX;
