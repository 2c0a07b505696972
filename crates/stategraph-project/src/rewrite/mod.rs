//! Rewrites scripts so that their closures and their waiting tasks are plain data.
//!
//! Every script runs in a `plain` form, which differs in two ways. A local that is both captured and assigned lives
//! in a one-field table, its *cell*, so no upvalue ever changes and a closure is only a function's number with some
//! values. And each function has a *marker*, an upvalue that it never reads, which says which function it is.
//!
//! Inside a task, each function is replaced by a `resumable` form, made when it is first called. That keeps its
//! place and its locals in a table, its *frame*, and can skip back to that place. After an edit, `pairing` finds
//! the place again. All of this is done by splicing text, so every line stays where it was.

mod edits;
mod functions;
mod operands;
mod outline;
mod pairing;
mod plain;
mod resumable;

use std::sync::{Arc, OnceLock};

use edits::line_breaks;
use functions::Signature;
pub use pairing::{Plan, Source};
use plain::Plain;
pub use plain::{CELL, Capture, MARKER, Marker};
pub use resumable::{HELPERS, Resumable, Stored};
use rustc_hash::FxHashMap;
use stategraph_graph::SourceText;
use stategraph_graph::likeness::Fingerprint;

use crate::syntax::{Bytes, Chunk, FunctionId, TokenKind, parse, tokens};

/// How every name that is added to a script begins.
const PREFIX: &str = "__sg";

/// A module or an inline handler.
#[derive(Debug)]
pub struct Rewritten {
    /// A chunk that takes the value of the markers, and gives the function that the script's top level is.
    pub text: String,
    source: Arc<SourceText>,
    is_module: bool,
    /// Most scripts never need it, so it is read a second time if one does.
    tree: OnceLock<Tree>,
}

#[derive(Debug)]
struct Tree {
    source: Arc<SourceText>,
    chunk: Chunk,
    /// Each with whether it is a name or a literal.
    tokens: Vec<(Bytes, bool)>,
    plain: Plain,
    by_marker: FxHashMap<Marker, FunctionId>,
    signatures: Vec<Signature>,
}

impl Rewritten {
    pub(crate) fn of_module(source: &Arc<SourceText>, chunk: &Chunk) -> Option<Self> {
        Self::new(source, chunk, true)
    }

    /// For code whose top level is run many times. `None` if it cannot be read.
    pub fn of_inline(text: &str) -> Option<Self> {
        let (chunk, None) = parse(text) else { return None };
        Self::new(&SourceText::new("", text), &chunk, false)
    }

    fn new(source: &Arc<SourceText>, chunk: &Chunk, is_module: bool) -> Option<Self> {
        let text = source.text();
        let text = (!text.contains(PREFIX)).then(|| Plain::new(text, chunk, is_module).chunk(text, chunk))?;
        Some(Self { text, source: source.clone(), is_module, tree: OnceLock::new() })
    }

    fn tree(&self) -> &Tree {
        self.tree.get_or_init(|| {
            let text = self.source.text();
            let chunk = parse(text).0;
            let tokens = tokens(text).iter().map(|it| (it.bytes(), it.kind != TokenKind::Symbol)).collect();
            let plain = Plain::new(text, &chunk, self.is_module);
            let (source, by_marker) = (self.source.clone(), plain.markers().collect());
            let tree = Tree { source, chunk, tokens, plain, by_marker, signatures: Vec::new() };
            Tree { signatures: functions::signatures(&tree), ..tree }
        })
    }

    /// A chunk like [`text`](Self::text), for a script that cannot be rewritten.
    pub fn only_wrapped(text: &str) -> String {
        plain::as_function(text, text)
    }

    /// That of a function's body, or with 0 of the whole text. Comments and layout make no difference.
    pub fn hash_of(&self, function: FunctionId) -> u64 {
        self.tree().signatures[function as usize].print.hash
    }

    /// Whether the text assigns to a global of this name.
    pub fn assigns(&self, global: &str) -> bool {
        let tree = self.tree();
        tree.plain.globals(tree.text(), &tree.chunk).contains(global)
    }

    /// The function that has this marker.
    pub fn function_at(&self, marker: Marker) -> Option<FunctionId> {
        self.tree().by_marker.get(&marker).copied()
    }

    /// The line on which a function begins.
    pub fn line_of(&self, function: FunctionId) -> u32 {
        self.tree().line_at(self.tree().chunk.function(function).bytes.start)
    }

    /// The locals from outside that a function uses.
    pub fn captures(&self, function: FunctionId) -> Vec<Capture> {
        let tree = self.tree();
        tree.plain.captures(&tree.chunk, function)
    }

    /// A chunk that gives `function(marker, captures)`, which makes the function anew.
    pub fn maker(&self, function: FunctionId) -> String {
        let tree = self.tree();
        let body = tree.plain.edits(tree.text(), &tree.chunk, function, true);
        tree.maker(function, &body.apply(tree.text(), &tree.chunk.function(function).body.bytes))
    }

    /// The form of a function that tasks call.
    pub fn resumable(&self, function: FunctionId) -> Resumable {
        Resumable::new(self.tree(), function)
    }

    /// What a save needs to find these functions again.
    pub fn signatures(&self) -> Vec<u8> {
        postcard::to_stdvec(&self.tree().signatures).unwrap_or_default()
    }

    /// What each function of an earlier version has become. The first is the top level.
    pub fn pair_functions(&self, old_signatures: &[u8]) -> Vec<Option<FunctionId>> {
        functions::pair(
            &postcard::from_bytes::<Vec<_>>(old_signatures).unwrap_or_default(),
            &self.tree().signatures,
        )
    }

    /// How much an inline handler is like an earlier one, from 0 to 2.
    pub fn likeness(&self, old_signatures: &[u8]) -> f64 {
        let old = postcard::from_bytes::<Vec<Signature>>(old_signatures).unwrap_or_default();
        let handlers = old.get(1).zip(self.tree().signatures.get(1));
        handlers.map_or(0.0, |(old, new)| old.print.likeness(new.print) + f64::from(old.print == new.print))
    }
}

impl Tree {
    fn text(&self) -> &str {
        self.source.text()
    }

    fn line_at(&self, offset: usize) -> u32 {
        self.source.span(offset..offset).line()
    }

    fn tokens_in(&self, bytes: &Bytes) -> &[(Bytes, bool)] {
        let place = |offset| self.tokens.partition_point(|(token, _)| token.start < offset);
        &self.tokens[place(bytes.start)..place(bytes.end)]
    }

    fn print<'a>(&self, parts: impl IntoIterator<Item = &'a Bytes>) -> Fingerprint {
        let mut print = Fingerprint::default();
        for (token, is_word) in parts.into_iter().flat_map(|part| self.tokens_in(part)) {
            match &self.text()[token.clone()] {
                // Line ends differ between checkouts.
                text if text.contains('\r') => print.add_word(&text.replace("\r\n", "\n")),
                text if *is_word => print.add_word(text),
                text => print.add_symbol(text),
            }
        }
        print
    }

    /// Puts a function's body on its own lines, inside a function that gives it its upvalues.
    fn maker(&self, id: FunctionId, body: &str) -> String {
        let function = self.chunk.function(id);
        let mut names = Vec::from_iter(self.plain.captures(&self.chunk, id).into_iter().map(|it| it.name));
        names.extend(
            (crate::syntax::LUA54 && !names.iter().any(|it| it == "_ENV")).then(|| "_ENV".to_owned()),
        );
        let captures =
            String::from_iter(names.iter().map(|name| format!("local {name}=__sgcaptures.{name} ")));
        let markers = self.plain.declare_markers(&self.chunk, id, "__sgunit");
        let lines = |bytes: Bytes| "\n".repeat(line_breaks(&self.text()[bytes]));
        let (above, header) =
            (lines(0..function.bytes.start), lines(function.bytes.start..function.body.bytes.start));
        let parameters = plain::parameters(&self.chunk, function);
        format!(
            "return function(__sgunit,__sgcaptures,__sgself) {markers}{captures}{above}return function({parameters}){header} {body} end end"
        )
    }
}
