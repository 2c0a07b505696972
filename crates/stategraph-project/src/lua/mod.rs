//! Lua as the few operations through which a name can travel.
//!
//! The syntax tree is lowered to a list of operations for each function, with every local and every result in a
//! numbered slot. Control flow is left out: each operation may run.

mod lower;

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use stategraph_graph::{Name, SourceText};

use crate::rewrite::Rewritten;
use crate::syntax::{SyntaxError, parse, parse_expression};

/// A script that has been read.
#[derive(Debug)]
pub struct Script {
    /// The file.
    pub source: Arc<SourceText>,
    /// What the runtime runs in its place. `None` if it could not be read.
    pub rewritten: Option<Arc<Rewritten>>,
    pub(crate) code: Arc<Code>,
}

impl Script {
    pub(crate) fn read(source: Arc<SourceText>) -> Self {
        let (chunk, error) = parse(source.text());
        let rewritten = error.is_none().then(|| Rewritten::of_module(&source, &chunk)).flatten();
        Self {
            rewritten: rewritten.map(Arc::new),
            code: Arc::new(Code { error, ..lower::lower(source.text(), &chunk) }),
            source,
        }
    }

    /// The modules that it requires by a literal name.
    pub fn requires(&self) -> &[Name] {
        &self.code.requires
    }

    /// Whether it has this as a global's name, a field's or a string.
    pub fn mentions(&self, name: &str) -> bool {
        self.code.places.contains_key(&Name::new(name))
    }
}

impl Code {
    /// Reads what it can, whatever errors the text has.
    pub fn read(text: &str, is_expression: bool) -> Arc<Self> {
        let (chunk, error) = if is_expression { parse_expression(text) } else { parse(text) };
        Arc::new(Self { error, ..lower::lower(text, &chunk) })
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
    pub strings: FxHashSet<Name>,
    /// With one, some of the text has not been read.
    pub error: Option<SyntaxError>,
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
    /// Any key of a table, as a loop over it gives them.
    Key(Slot, Operand),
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
