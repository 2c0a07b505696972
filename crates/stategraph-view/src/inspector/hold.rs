//! Pausing the game's clocks.
//!
//! A hold sets each clock's scale to zero and leaves its pause flag to the game, so a game that
//! opens or closes its own menu meanwhile finds the flag as it left it.

use rustc_hash::FxHashMap;
use stategraph::{Name, Runtime};

#[derive(Default)]
pub(super) struct Hold {
    /// The page that wants the game to stand still, and why.
    holder: Option<(u32, String)>,
    /// Ticks to let through.
    steps: u32,
    /// What the game last set each held clock to.
    scales: FxHashMap<Name, f64>,
}

impl Hold {
    /// Sets the clocks for the tick that is beginning, and says whether it runs.
    pub fn apply(&mut self, runtime: &mut Runtime) -> bool {
        let runs = self.holder.is_none() || self.steps > 0;
        self.steps = self.steps.saturating_sub(1);
        if runs {
            for (name, scale) in self.scales.drain() {
                if runtime.clock(&name).is_some_and(|clock| clock.scale == 0.0) {
                    let _ = runtime.set_clock_scale(name, scale);
                }
            }
        } else {
            for clock in runtime.clocks().filter(|clock| clock.scale > 0.0).collect::<Vec<_>>() {
                let _ = runtime.set_clock_scale(&clock.name, 0.0);
                self.scales.insert(clock.name, clock.scale);
            }
        }
        runs
    }

    pub fn pause(&mut self, page: u32, reason: String) {
        (self.holder, self.steps) = (Some((page, reason)), 0);
    }

    pub fn step(&mut self, page: u32) {
        (self.holder, self.steps) = (Some((page, "Paused".to_owned())), self.steps + 1);
    }

    pub fn release_if(&mut self, is_over: impl FnOnce(u32) -> bool) {
        self.holder.take_if(|(page, _)| is_over(*page));
    }

    pub fn reason(&self) -> Option<String> {
        self.holder.as_ref().map(|(_, reason)| reason.clone())
    }
}
