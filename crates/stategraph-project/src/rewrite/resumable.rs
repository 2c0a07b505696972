//! The form of a function that a task calls. `lua/core/frames.lua` in the runtime has the other half.
//!
//! Its frame `__sgf` has a copy of each local, and `at`, the position of the call under way. To go on from a stored
//! frame, the function is called again with `to` set to that position. Until it gets there, guards skip whatever had
//! run, and locals take their values from the frame. From then on, and in ordinary play, `to` is 0.

use rustc_hash::FxHashMap;

use super::Tree;
use super::edits::Edits;
use super::outline::{self, Holds, Kind, Outline, Position, Slot};
use super::pairing::{Plan, plan};
use super::plain::{LateReads, is_cell, variable};
use crate::syntax::{
    Block, Bytes, Declaration, Expression, ExpressionKind, FunctionId, LocalId, Statement, StatementKind,
};
use crate::with_stack;

/// The functions that the chunk takes, in order. In its text each has `__sg` before its name.
pub const HELPERS: [&str; 11] =
    ["enter", "reach", "proceed", "call", "at", "hold", "keep", "skip", "loop", "pack", "unpack"];

/// A function in the form that tasks call.
#[derive(Debug)]
pub struct Resumable {
    /// A chunk that takes the [`HELPERS`] and gives `function(marker, captures, original)`, which makes the function.
    pub text: String,
    /// How many parameters it has.
    pub parameters: usize,
    /// The slot of each of its locals.
    pub slot_of: FxHashMap<LocalId, usize>,
    outline: Outline,
    /// By position: its line, and the offset before which no code can run from there on.
    places: Vec<(u32, usize)>,
    /// By slot: the offset of its last use.
    last_uses: Vec<usize>,
    /// The slots of its `<close>` variables.
    closing: Vec<usize>,
}

/// A field of a frame.
pub struct Stored<'a> {
    /// Its key in the frame.
    pub slot: usize,
    /// Its key in a save.
    pub key: &'a str,
    /// The rest of the function may use it.
    pub is_needed: bool,
    /// It holds a local's cell.
    pub is_cell: bool,
    /// It is a `<close>` variable.
    pub closes: bool,
}

impl Resumable {
    pub(super) fn new(tree: &Tree, id: FunctionId) -> Self {
        let function = tree.chunk.function(id);
        let mut builder = Builder {
            tree,
            late_reads: LateReads { chunk: &tree.chunk, function: id },
            edits: tree.plain.edits(tree.text(), &tree.chunk, id, false),
            outline: Outline::default(),
            places: vec![(0, 0)],
            slot_of: FxHashMap::default(),
            in_scope: Vec::new(),
            statement: None,
            discarded: 0..0,
            horizon: 0,
            is_in_loop: false,
            has_labels: false,
        };
        let mut prologue = builder.bind(&function.parameters, "__sgf.to==0");
        if function.has_varargs {
            let slot = builder.add_slot(Holds::Varargs, 0, 1..Position::MAX);
            builder.outline.slots[slot - 1].key = "...".to_owned();
            prologue += &format!("if __sgf.to==0 then __sgf[{slot}]=__sgpack(...) end ");
        }
        builder.outline.end = builder.block(&function.body);

        let Builder { edits, outline, mut places, slot_of, has_labels, .. } = builder;
        let mut last_uses =
            Vec::from_iter(outline.slots.iter().map(|it| if it.is_local() { 0 } else { usize::MAX }));
        for reference in tree.chunk.references_in(&function.body.bytes) {
            slot_of.get(&reference.local).into_iter().for_each(|slot| last_uses[slot - 1] = reference.start);
        }
        let closing =
            Vec::from_iter(slot_of.iter().filter(|(local, _)| closes(tree, **local)).map(|(_, slot)| *slot));
        closing.iter().for_each(|slot| last_uses[slot - 1] = usize::MAX);
        places.iter_mut().filter(|_| has_labels).for_each(|(_, horizon)| *horizon = 1);

        let room = "false,".repeat(outline.slots.len().min(32));
        let body = edits.apply(tree.text(), &function.body.bytes);
        let body =
            format!("local __sgf=__sgenter{{to=0,at=0,func=__sgself,parent=false,{room}}} {prologue}{body}");
        let helpers = HELPERS.map(|name| format!("__sg{name}")).join(",");
        let text = format!("local {helpers}=... {}", tree.maker(id, &body));
        Self { text, parameters: function.parameters.len(), slot_of, outline, places, last_uses, closing }
    }

    /// A function with none cannot wait, so tasks call it as it is.
    pub fn has_calls(&self) -> bool {
        !self.outline.calls.is_empty()
    }

    /// What a save needs to find a position again.
    pub fn outline(&self) -> Vec<u8> {
        postcard::to_stdvec(&self.outline).unwrap_or_default()
    }

    /// Those that are in use at a position.
    pub fn stored_at(&self, position: u32) -> Vec<Stored<'_>> {
        let horizon = self.places.get(position as usize).map_or(0, |place| place.1);
        let stored = |index: usize| Stored {
            slot: index + 1,
            key: &self.outline.slots[index].key,
            is_needed: self.last_uses[index] >= horizon,
            is_cell: self.outline.slots[index].holds == Holds::Cell,
            closes: self.closing.contains(&(index + 1)),
        };
        self.outline.live_at(position).into_iter().map(stored).collect()
    }

    /// The line of a position.
    pub fn line_at(&self, position: u32) -> u32 {
        self.places.get(position as usize).map_or(0, |place| place.0)
    }

    /// How to go on from a position in an earlier version. `None` if no place fits.
    pub fn plan(&self, old_outline: &[u8], position: u32) -> Option<Plan> {
        plan(&postcard::from_bytes(old_outline).ok().filter(Outline::is_sound)?, position, &self.outline)
    }
}

fn closes(tree: &Tree, local: LocalId) -> bool {
    tree.chunk.local(local).attribute.clone().is_some_and(|bytes| tree.text()[bytes].contains("close"))
}

pub(super) struct Builder<'a> {
    pub tree: &'a Tree,
    pub late_reads: LateReads<'a>,
    pub edits: Edits,
    pub outline: Outline,
    places: Vec<(u32, usize)>,
    slot_of: FxHashMap<LocalId, usize>,
    in_scope: Vec<LocalId>,
    /// The one that is being read.
    pub statement: Option<usize>,
    /// The latest call that is a whole statement.
    pub discarded: Bytes,
    /// Where the statement begins, or else the outermost loop around it.
    horizon: usize,
    is_in_loop: bool,
    has_labels: bool,
}

impl Builder<'_> {
    /// The latest that was given out.
    pub fn position(&self) -> Position {
        self.places.len() as Position - 1
    }

    pub fn next_position(&mut self, offset: usize) -> Position {
        self.places.push((self.tree.line_at(offset), self.horizon));
        self.position()
    }

    pub fn add_slot(&mut self, holds: Holds, hash: u64, live: std::ops::Range<Position>) -> usize {
        let key = format!("#{}", self.outline.slots.len() + 1);
        self.outline.slots.push(Slot { key, holds, statement: self.statement, hash, live });
        self.outline.slots.len()
    }

    /// It is in use from the next position on.
    fn add_local(&mut self, id: LocalId, hash: u64) -> usize {
        let local = self.tree.chunk.local(id);
        let shadowed =
            self.in_scope.iter().filter(|&&other| self.tree.chunk.local(other).name == local.name).count();
        let holds = if is_cell(local) { Holds::Cell } else { Holds::Local };
        let slot = self.add_slot(holds, hash, self.position() + 1..Position::MAX);
        self.outline.slots[slot - 1].key = local.name.to_string() + &"'".repeat(shadowed);
        self.in_scope.push(id);
        self.slot_of.insert(id, slot);
        slot
    }

    fn leave_scope(&mut self, outer: usize) {
        let end = self.position() + 1;
        self.in_scope
            .drain(outer..)
            .for_each(|local| self.outline.slots[self.slot_of[&local] - 1].live.end = end);
    }

    /// Copies parameters or a loop's variables to the frame if `is_fresh`, and else back from it.
    fn bind(&mut self, locals: &[LocalId], is_fresh: &str) -> String {
        let (mut stores, mut loads, mut cells) = (String::new(), String::new(), String::new());
        for &id in locals {
            let (slot, local) = (self.add_local(id, 0), self.tree.chunk.local(id));
            let name = &local.name;
            if is_cell(local) {
                stores += &format!("__sgf[{slot}]={{{name}={name}}} ");
                cells += &format!("local {}=__sgf[{slot}];", variable(local));
            } else {
                stores += &format!("__sgf[{slot}]={name} ");
                loads += &format!("{name}=__sgf[{slot}] ");
            }
        }
        format!("if {is_fresh} then {stores}else {loads}end {cells}")
    }

    /// Gives the position of its end. Its locals stay in scope.
    fn block(&mut self, block: &Block) -> Position {
        let owner = self.statement;
        for statement in &block.statements {
            self.statement = owner;
            with_stack(|| self.add_statement(statement));
        }
        self.statement = owner;
        if !self.is_in_loop {
            self.horizon = block.bytes.end;
        }
        // A `goto` may jump past locals only to a label at the very end.
        let labels = block.statements.iter().rev().take_while(|it| matches!(it.kind, StatementKind::Label));
        let offset = labels.last().map_or(block.bytes.end, |label| label.bytes.start);
        let end = self.next_position(offset);
        self.edits.wrap(
            &(block.bytes.start..offset),
            "",
            format!("if __sgf.to~=0 then __sgreach(__sgf,{end},{end}) end"),
        );
        owner.into_iter().for_each(|owner| self.outline.statements[owner].block_end = end);
        end
    }

    fn scoped_block(&mut self, block: &Block) -> Position {
        let outer = self.in_scope.len();
        let end = self.block(block);
        self.leave_scope(outer);
        end
    }

    /// Adds a statement to the outline, as a child of the current one, and makes it the current one.
    fn begin(&mut self, kind: Kind, parts: &[Bytes]) -> Position {
        if !self.is_in_loop {
            self.horizon = parts[0].start;
        }
        let (start, print) = (self.next_position(parts[0].start), self.tree.print(parts));
        self.outline.statements.push(outline::Statement {
            kind,
            print,
            callees: 0,
            parent: self.statement,
            start,
            block_end: 0,
        });
        self.statement = Some(self.outline.statements.len() - 1);
        start
    }

    fn add_statement(&mut self, statement: &Statement) {
        let (bytes, parent, was_in_loop) = (&statement.bytes, self.statement, self.is_in_loop);
        let header = |body: &Block| [Bytes { start: bytes.start, end: body.bytes.start }];
        let first = match &statement.kind {
            StatementKind::Label => return self.has_labels = true,
            StatementKind::Do(body) => self.begin(Kind::Do, &header(body)),
            StatementKind::If(branches) => self.begin(Kind::If, &header(&branches[0].1)),
            StatementKind::While(_, body) => self.begin(Kind::While, &header(body)),
            StatementKind::Repeat(body, _) => {
                self.begin(Kind::Repeat, &[bytes.start..body.bytes.start, body.bytes.end..bytes.end])
            }
            StatementKind::NumericFor(.., body) => self.begin(Kind::NumericFor, &header(body)),
            StatementKind::GenericFor(.., body) => self.begin(Kind::GenericFor, &header(body)),
            _ => self.begin(Kind::Simple, std::slice::from_ref(bytes)),
        };
        let (mut before, mut after) = (String::new(), String::new());
        match &statement.kind {
            StatementKind::Local(locals, values) => return self.declaration(bytes, first, locals, values),
            StatementKind::Assign(targets, values) => {
                self.assignment(targets, values);
                after = self.copy_back(targets);
            }
            StatementKind::Function(target, _) => after = self.copy_back(std::slice::from_ref(target)),
            StatementKind::Update(target, operator, value) => {
                self.update(target, operator, value);
                after = self.copy_back(std::slice::from_ref(target));
            }
            StatementKind::Call(call) => {
                self.discarded = call.bytes.clone();
                self.expression(call);
            }
            StatementKind::Return(values) => {
                let has_calls = self.list(values);
                let may_close = self.in_scope.iter().any(|&local| closes(self.tree, local));
                if matches!(&values[..], [only] if only.is_call()) && has_calls && !may_close {
                    before = format!("__sgf.tail={}", self.position());
                }
            }
            StatementKind::Do(body) => _ = self.scoped_block(body),
            StatementKind::If(branches) => self.branches(branches, parent),
            StatementKind::While(condition, body) => {
                self.is_in_loop = true;
                let last = self.expression(condition).last;
                self.edits.wrap(&condition.bytes, format!("__sgf.to>{last} or("), ")");
                self.scoped_block(body);
            }
            StatementKind::Repeat(body, condition) => {
                self.is_in_loop = true;
                let outer = self.in_scope.len();
                self.block(body);
                self.expression(condition);
                self.leave_scope(outer);
            }
            StatementKind::NumericFor(locals, values, body) => {
                let slots = self.numeric_header(values);
                let counter = format!(
                    "if __sgf.to==0 then __sgf[{}]={} end ",
                    slots[0],
                    self.tree.chunk.local(locals[0]).name
                );
                self.loop_body(first, locals, body, &slots, counter);
            }
            StatementKind::GenericFor(locals, values, body) => {
                let slot = self.generic_header(values);
                self.loop_body(first, locals, body, &[slot], String::new());
            }
            StatementKind::Jump | StatementKind::Label => {}
        }
        self.is_in_loop = was_in_loop;
        self.edits.wrap(bytes, self.guard(first) + &before, after + " end");
    }

    fn guard(&self, first: Position) -> String {
        format!("if __sgf.to==0 or __sgreach(__sgf,{first},{}) then ", self.position())
    }

    fn copy_back(&self, targets: &[Expression]) -> String {
        let copy = |target: &Expression| {
            let ExpressionKind::Local(id) = target.kind else { return None };
            let (slot, local) = (self.slot_of.get(&id)?, self.tree.chunk.local(id));
            (!is_cell(local)).then(|| format!("__sgf[{slot}]={} ", local.name))
        };
        targets.iter().filter_map(copy).collect()
    }

    fn declaration(&mut self, bytes: &Bytes, first: Position, locals: &[LocalId], values: &[Expression]) {
        self.list(values);
        let (tree, guard) = (self.tree, self.guard(first));
        let proceed = format!("if __sgf.paused then __sgproceed(__sgf,{first}) end");
        let (mut fields, mut variables, mut cells) = (Vec::new(), Vec::new(), String::new());
        for (place, &id) in locals.iter().enumerate() {
            let (local, hash) = (
                tree.chunk.local(id),
                tree.print(values.get(place).or(values.last()).map(|it| &it.bytes)).hash,
            );
            let (field, name, variable) =
                (format!("__sgf[{}]", self.add_local(id, hash)), &local.name, variable(local));
            if let Declaration::Function(_, name_end) = local.declaration {
                let head = if is_cell(local) {
                    format!("{variable}={{}} function {variable}.{name}")
                } else {
                    format!("function {name}")
                };
                self.edits.replace(bytes.start..name_end, head);
                let store = format!("{field}={variable} {proceed} else {variable}={field} end");
                return self.edits.wrap(bytes, format!("local {variable} {guard}"), store);
            }
            cells.extend(is_cell(local).then(|| format!("{field}={{{name}={field}}} ")));
            variables.push(variable + if closes(tree, id) { " <close> " } else { "" });
            fields.push(field);
        }
        let (fields, variables) = (fields.join(","), variables.join(","));
        match values.first() {
            Some(value) => self.edits.replace(bytes.start..value.bytes.start, format!("{fields}=")),
            None => self.edits.replace(bytes.clone(), format!("{fields}=nil")),
        }
        self.edits.wrap(bytes, guard, format!("{cells}{proceed} end local {variables}={fields};"));
    }

    fn branches(&mut self, branches: &[(Option<Expression>, Block)], parent: Option<usize>) {
        for (place, (condition, body)) in branches.iter().enumerate() {
            if let Some((_, previous)) = branches[..place].last() {
                self.statement = parent;
                self.begin(Kind::Branch, &[Bytes { start: previous.bytes.end, end: body.bytes.start }]);
            }
            let last = condition.as_ref().map(|condition| self.expression(condition).last);
            let end = self.scoped_block(body);
            if let Some((condition, last)) = condition.as_ref().zip(last) {
                self.choose(&condition.bytes, last, end);
            }
        }
    }

    /// On the way back, a condition holds if the place is in its branch, which ends at `end`.
    pub fn choose(&mut self, condition: &Bytes, last: Position, end: Position) {
        self.edits.wrap(condition, format!("(__sgf.to<={end} and(__sgf.to>{last} or("), ")))");
    }

    /// `slots` are in use until the loop ends.
    fn loop_body(
        &mut self,
        first: Position,
        locals: &[LocalId],
        body: &Block,
        slots: &[usize],
        counter: String,
    ) {
        self.is_in_loop = true;
        let outer = self.in_scope.len();
        let start = self.bind(locals, &format!("__sgf.to==0 or __sgf.fresh[{first}]"));
        let end = self.block(body);
        self.leave_scope(outer);
        self.edits.wrap(&body.bytes, counter + &start, "");
        slots.iter().for_each(|slot| self.outline.slots[slot - 1].live.end = end + 1);
    }
}
