//! How much a run does, and on what.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use stategraph::mlua::Lua;

/// The size of a run. Workloads state their full sizes, and ask this what to use.
#[derive(Clone, Copy)]
pub struct Plan {
    divisor: usize,
    most_rounds: usize,
    /// Whether XState, statig and valgrind may be used.
    pub peers: bool,
}

impl Plan {
    pub const FULL: Self = Self { divisor: 1, most_rounds: usize::MAX, peers: true };
    pub const QUICK: Self = Self { divisor: 10, most_rounds: 5, peers: true };
    #[cfg(test)]
    pub const TINY: Self = Self { divisor: 200, most_rounds: 2, peers: false };

    pub fn size(self, full: usize) -> usize {
        full.div_ceil(self.divisor)
    }

    pub fn rounds(self, full: usize) -> usize {
        full.min(self.most_rounds)
    }
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Backend {
    Lua54,
    Luau,
    LuaJit,
}

impl Backend {
    pub const ALL: [Self; 3] = [Self::Lua54, Self::Luau, Self::LuaJit];
    pub const BUILT: Self = match (cfg!(feature = "luau"), cfg!(feature = "luajit")) {
        (true, _) => Self::Luau,
        (_, true) => Self::LuaJit,
        _ => Self::Lua54,
    };

    pub fn name(self) -> &'static str {
        match self {
            Self::Lua54 => "Lua 5.4",
            Self::Luau => "Luau",
            Self::LuaJit => "LuaJIT",
        }
    }

    /// As the built backend reports it.
    pub fn version() -> Result<String> {
        Ok(Lua::new().load("return jit and jit.version or _VERSION").eval()?)
    }
}
