//! The chosen instance at each tick. The page keeps these, to look back.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use serde::Serialize;
use stategraph::Instance;

use super::detail::Detail;

/// For each frame. The oldest go first.
const MAX_WAITING: usize = 64;
/// On the instance's clock, unless something happened.
const MIN_GAP: f64 = 0.01;
/// Vars that take longer than this to read are read only as often as keeps them to a small share of the time.
const SLOW_VARS: Duration = Duration::from_millis(1);
const REST_AFTER_SLOW_VARS: u32 = 50;

#[derive(Serialize)]
pub(super) struct Moment {
    number: u64,
    /// It has no vars if they are those of the moment before.
    instance: Detail,
}

#[derive(Default)]
pub(super) struct Past {
    waiting: VecDeque<Moment>,
    count: u64,
    /// On the instance's clock.
    latest: Option<f64>,
    vars_rest_until: Option<Instant>,
    /// The instance's clock at the last turn.
    now: Option<f64>,
    ticks: u32,
    seconds: f64,
}

impl Past {
    /// Gives the number of the latest moment.
    pub fn note(&mut self, instance: Instance<'_>, is_eventful: bool) -> u64 {
        if let Some(then) = self.now.replace(instance.now()).filter(|&then| then < instance.now()) {
            (self.ticks, self.seconds) = (self.ticks.saturating_add(1), self.seconds + instance.now() - then);
        }
        if is_eventful || self.latest.is_none_or(|latest| (instance.now() - latest).abs() >= MIN_GAP) {
            (self.count, self.latest) = (self.count + 1, Some(instance.now()));
            let moment = Moment { number: self.count, instance: self.detail(instance) };
            self.waiting.push_back(moment);
            self.waiting.drain(..self.waiting.len().saturating_sub(MAX_WAITING));
        }
        self.count
    }

    fn detail(&mut self, instance: Instance<'_>) -> Detail {
        let start = Instant::now();
        if self.vars_rest_until.is_some_and(|end| start < end) {
            return Detail::new(instance);
        }
        let detail = Detail::with_vars(instance);
        let cost = start.elapsed();
        // Twice in a row, since any one read can be slow by chance.
        let is_slow_again = cost > SLOW_VARS && self.vars_rest_until.is_some();
        let rest = if is_slow_again { cost * REST_AFTER_SLOW_VARS } else { Duration::ZERO };
        self.vars_rest_until = (cost > SLOW_VARS).then(|| start + rest);
        detail
    }

    pub fn tick_seconds(&self) -> Option<f64> {
        (self.ticks > 0).then(|| self.seconds / f64::from(self.ticks))
    }

    pub fn take(&mut self) -> Vec<Moment> {
        self.waiting.drain(..).collect()
    }
}
