use std::fmt;

use serde::{Deserialize, Serialize};

/// Names one instance. After a despawn it is stale, and never names another.
///
/// It displays and serializes as its [number](Self::number), and holds across a save and restore.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct InstanceId(u64);

impl InstanceId {
    /// Keeps every number exact as a float, which is all that Luau, LuaJIT and JSON readers have.
    pub(crate) const MAX_GENERATION: u32 = (1 << 21) - 1;

    pub(crate) fn new(index: u32, generation: u32) -> Self {
        Self(u64::from(generation) << 32 | (u64::from(index) + 1))
    }

    /// The id that scripts and JSON lines know by this number.
    pub fn from_number(number: u64) -> Self {
        Self(number)
    }

    /// What `self:id()` gives. Numbers count from 1, until a despawned instance's place is used again.
    pub fn number(self) -> u64 {
        self.0
    }

    #[doc(hidden)]
    #[inline]
    pub fn index(self) -> u32 {
        (self.0 as u32).wrapping_sub(1)
    }

    #[inline]
    pub(crate) fn generation(self) -> u32 {
        (self.0 >> 32) as u32
    }
}

impl fmt::Display for InstanceId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Debug for InstanceId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}", self.0)
    }
}

/// Names one entry into a state. Each instance counts its own from 1, which is the graph itself.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct VisitId(u64);

impl VisitId {
    /// The visit that JSON lines know by this number.
    pub fn from_number(number: u64) -> Self {
        Self(number)
    }

    /// The number in JSON lines.
    pub fn number(self) -> u64 {
        self.0
    }
}

impl fmt::Display for VisitId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// One loaded version of a graph.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GraphIx(pub u32);

/// One of the machine's clocks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct ClockIx(pub u32);

impl ClockIx {
    /// The clock that instances run on unless told otherwise.
    pub const DEFAULT: Self = Self(0);
}
