//! Lua text to the few operations through which a name can travel.
//!
//! Tree-sitter parses. Its tree is then lowered to a list of operations for each function, with every
//! local and every result in a numbered slot. Control flow is left out: each operation may run.

mod expressions;
mod parse;
mod reparse;
mod statements;

use std::ops::Range;
use std::sync::Arc;

pub use reparse::Reparser;
use rustc_hash::{FxHashMap, FxHashSet};
use stategraph_graph::{Name, SourceText};

/// A script, as far as the checks care.
#[derive(Debug)]
pub struct Script {
    /// The file.
    pub source: Arc<SourceText>,
    pub(crate) code: Arc<Code>,
}

impl Script {
    /// Reads what it can, whatever errors the file has.
    pub fn parse(source: Arc<SourceText>) -> Self {
        Self { code: Arc::new(parse::lower(source.text(), 0)), source }
    }
}

/// Inline handlers and expressions that have been parsed, so that an edit parses only the new ones.
#[derive(Debug, Default)]
pub struct Snippets(FxHashMap<(Name, bool), Arc<Code>>);

impl Snippets {
    /// With more than this many, they are all dropped.
    const LIMIT: usize = 50_000;

    pub(crate) fn get(&mut self, text: &Name, is_expression: bool) -> Arc<Code> {
        if self.0.len() > Self::LIMIT {
            self.0.clear();
        }
        let prefix = if is_expression { "return " } else { "" };
        let parse = || Arc::new(parse::lower(&[prefix, text].concat(), prefix.len()));
        self.0.entry((text.clone(), is_expression)).or_insert_with(parse).clone()
    }
}

#[derive(Debug, Default)]
pub(crate) struct Code {
    /// The first is the top level.
    pub bodies: Vec<Body>,
    pub words: Vec<Word>,
    /// Where each text is among the words.
    pub places: FxHashMap<Name, Vec<WordId>>,
    pub locals: FxHashSet<Name>,
    /// The globals and the fields that it assigns to.
    pub assigned: FxHashSet<Name>,
    /// Each call of a method that `self` has, on whatever value: its name, and its argument that is a name.
    pub method_calls: Vec<(WordId, Operand)>,
    pub requires: Vec<Name>,
    /// Some of the text could not be read.
    pub has_gaps: bool,
}

/// A string, a global's name or a field's name.
#[derive(Debug)]
pub(crate) struct Word {
    pub text: Name,
    /// Without quotes.
    pub bytes: Range<usize>,
}

pub(crate) type WordId = u32;
pub(crate) type Slot = u32;
pub(crate) type BodyId = u32;

#[derive(Debug, Default)]
pub(crate) struct Body {
    pub parameters: Vec<Slot>,
    /// Its name, if it is defined with a colon.
    pub method_name: Option<Name>,
    /// It writes out a first parameter `self`, as handlers do.
    pub takes_self: bool,
    pub operations: Vec<Operation>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Operand {
    Unknown,
    Nil,
    Word(WordId),
    Slot(Slot),
}

/// What a value is read for.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    /// To see whether it is there.
    Test,
    Call,
    Other,
}

/// Where there is a slot, it comes first and takes the result.
#[derive(Debug)]
pub(crate) enum Operation {
    Local(Slot, Operand),
    /// A later value for a local, which may or may not be the one that is read.
    Assign(Slot, Operand),
    Global(Slot, WordId, Purpose),
    SetGlobal(WordId, Operand),
    Get(Slot, [Operand; 2], Purpose),
    /// A table, a key and a value.
    Set([Operand; 3]),
    Call(Slot, Operand, Vec<Operand>),
    CallMethod(Slot, Operand, WordId, Vec<Operand>),
    Table(Slot),
    Function(Slot, BodyId),
    Either(Slot, [Operand; 2]),
    /// A string that starts with this one.
    Extend(Slot, Operand),
    Compare([Operand; 2]),
    Return(Operand),
}
