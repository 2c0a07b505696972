//! Runs Lua's collector a little each tick, in place of whenever scripts happen to allocate.

use std::time::{Duration, Instant};

use mlua::Lua;

/// A cycle begins when the heap has grown by a quarter since the last one.
const START_DIVISOR: usize = 4;
/// Past this many times its size after the last cycle, the budget gives way, so memory stays bounded.
const MAX_GROWTH: usize = 8;

pub(crate) struct Collector {
    budget: Duration,
    /// The heap's size when the last cycle ended.
    settled: usize,
    in_cycle: bool,
}

impl Collector {
    pub fn take_over(lua: &Lua, budget: Duration) -> Self {
        lua.gc_stop();
        set_step_size(lua, 8);
        Self { budget, settled: lua.used_memory(), in_cycle: false }
    }

    pub fn hand_back(lua: &Lua) {
        set_step_size(lua, 13);
        lua.gc_restart();
    }

    pub fn work(&mut self, lua: &Lua) {
        self.in_cycle |= lua.used_memory() > self.settled + self.settled / START_DIVISOR;
        let start = Instant::now();
        while self.in_cycle && start.elapsed() < self.budget {
            self.step(lua);
        }
        self.catch_up(lua);
    }

    /// Finishes a cycle whatever it takes, if the budget has fallen too far behind.
    pub fn catch_up(&mut self, lua: &Lua) {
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
