//! What a save knows of a function that a task waits in. Saves store it, so the form is frozen.
//!
//! A *position* numbers each statement's start, each call and each block's end, in the order in which they run.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use stategraph_graph::likeness::Fingerprint;

pub(super) type Position = u32;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Outline {
    /// Each before those that are inside it.
    pub statements: Vec<Statement>,
    pub calls: Vec<Call>,
    /// The frame's fields, counted from 1.
    pub slots: Vec<Slot>,
    pub end: Position,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Statement {
    pub kind: Kind,
    /// Without its blocks.
    pub print: Fingerprint,
    /// One bit for each name that it calls.
    pub callees: u64,
    /// The statement whose block it is in.
    pub parent: Option<usize>,
    pub start: Position,
    /// That of its block, if it has one.
    pub block_end: Position,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Kind {
    Simple,
    Do,
    If,
    /// An `elseif` or `else`, which follows its `if`. Nothing can go on from its start.
    Branch,
    While,
    Repeat,
    NumericFor,
    GenericFor,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Call {
    pub position: Position,
    pub statement: usize,
    /// A hash of its name.
    pub callee: u64,
    pub hash: u64,
    /// By its name.
    pub is_wait: bool,
    pub is_result_used: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Slot {
    /// Its name in a save. No two slots that are in use at once have the same.
    pub key: String,
    pub holds: Holds,
    /// `None` for a parameter.
    pub statement: Option<usize>,
    /// A hash of the expression that gives its value.
    pub hash: u64,
    /// The positions at which it is in use.
    pub live: Range<Position>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Holds {
    Local,
    Cell,
    /// A part of an expression that was worked out before the wait.
    Operand,
    /// The same, and working it out made a call.
    Result,
    /// How far a `for` has got.
    Loop,
    Varargs,
}

impl Slot {
    pub fn is_local(&self) -> bool {
        matches!(self.holds, Holds::Local | Holds::Cell)
    }

    /// A local's key has a `'` for each that it shadows.
    pub fn name(&self) -> &str {
        self.key.trim_end_matches('\'')
    }
}

impl Outline {
    /// Whether one that was read from a save can be walked safely.
    pub fn is_sound(&self) -> bool {
        let exists = |statement: usize| statement < self.statements.len();
        self.statements.iter().enumerate().all(|(own, it)| it.parent.is_none_or(|parent| parent < own))
            && self.calls.iter().all(|call| exists(call.statement))
            && self.slots.iter().all(|slot| slot.statement.is_none_or(exists))
    }

    /// A statement and those around it, from the inside out.
    pub fn lineage(&self, statement: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(statement), |&inner| self.statements[inner].parent)
    }

    /// `None` is the function's body.
    pub fn is_inside(&self, statement: usize, block: Option<usize>) -> bool {
        block.is_none_or(|block| self.lineage(statement).skip(1).any(|outer| outer == block))
    }

    /// The first statement past the end of a block.
    pub fn past(&self, block: Option<usize>) -> usize {
        let count = self.statements.len();
        (block.map_or(count, |block| block + 1)..count)
            .find(|&later| !self.is_inside(later, block))
            .unwrap_or(count)
    }

    pub fn end_of(&self, block: Option<usize>) -> Position {
        block.map_or(self.end, |block| self.statements[block].block_end)
    }

    pub fn calls_of(&self, statement: usize) -> impl Iterator<Item = &Call> {
        self.calls.iter().filter(move |call| call.statement == statement)
    }

    pub fn live_at(&self, position: Position) -> Vec<usize> {
        (0..self.slots.len()).filter(|&slot| self.slots[slot].live.contains(&position)).collect()
    }
}
