//! Runs Lua's collector a little each tick, in place of whenever scripts happen to allocate.

use std::time::{Duration, Instant};

use mlua::Lua;

use super::Heap;

/// A cycle begins when the heap has grown by a quarter since the last one.
const START_DIVISOR: usize = 4;
/// Past this many times its size after the last cycle, the budget gives way, so memory stays bounded.
const MAX_GROWTH: usize = 8;

pub(super) struct Collector {
    budget: Duration,
    /// The heap's size when the last cycle ended.
    settled: usize,
    in_cycle: bool,
}

impl Heap {
    /// With `None`, Lua collects by itself.
    pub fn set_gc_budget(&mut self, budget: Option<Duration>) {
        let (lua, is_ours) = (&self.lua, budget.is_some());
        set_step_size(lua, if is_ours { 8 } else { 13 });
        if is_ours {
            lua.gc_stop()
        } else {
            lua.gc_restart()
        }
        self.collector =
            budget.map(|budget| Collector { budget, settled: lua.used_memory(), in_cycle: false });
    }

    /// Spends one tick's budget.
    pub fn collect_in_budget(&mut self) {
        self.collector.iter_mut().for_each(|collector| collector.work(&self.lua));
    }

    /// Finishes a cycle whatever it takes, if the budget has fallen too far behind.
    pub fn collect_if_behind(&mut self) {
        self.collector.iter_mut().for_each(|collector| collector.catch_up(&self.lua));
    }
}

impl Collector {
    fn work(&mut self, lua: &Lua) {
        self.in_cycle |= lua.used_memory() > self.settled + self.settled / START_DIVISOR;
        let start = Instant::now();
        while self.in_cycle && start.elapsed() < self.budget {
            self.step(lua);
        }
        self.catch_up(lua);
    }

    fn catch_up(&mut self, lua: &Lua) {
        if lua.used_memory() / MAX_GROWTH > self.settled {
            let _ = lua.gc_collect();
            (self.in_cycle, self.settled) = (false, lua.used_memory());
        }
        // On Luau and LuaJIT, any step starts the automatic collector again.
        lua.gc_stop();
    }

    fn step(&mut self, lua: &Lua) {
        if lua.gc_step().unwrap_or(true) {
            // What was made during the cycle is not known to be alive, so it counts for half.
            let now = lua.used_memory();
            (self.in_cycle, self.settled) = (false, now.min(now.midpoint(self.settled)));
        }
    }
}

/// As a power of two. Lua 5.4's own steps, of 2^13, take milliseconds; the other backends' are small.
#[cfg_attr(not(feature = "lua54"), allow(unused_variables))]
fn set_step_size(lua: &Lua, size: i32) {
    #[cfg(feature = "lua54")]
    lua.gc_set_mode(mlua::state::GcMode::Incremental(mlua::state::GcIncParams::default().step_size(size)));
}
