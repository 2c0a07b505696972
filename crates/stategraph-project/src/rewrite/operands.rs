//! Makes expressions resumable.
//!
//! Lua still works each one out in its own order. A call goes through `__sgcall`, which notes the position and picks the
//! callee's resumable form. An operand that comes before a call goes through `__sgkeep`, which copies it to the frame.

use stategraph_graph::likeness::stable_hash;

use super::outline::{self, Holds, Position};
use super::plain::is_cell;
use super::resumable::Builder;
use crate::syntax::{Bytes, Call, Expression, ExpressionKind, Operator, Step, StepKind, is_name};
use crate::with_stack;

/// Standard functions that never call a function that waits, so a call of one is left as it is.
const NEVER_WAIT: &str = "assert error getmetatable ipairs next print rawequal rawget rawlen rawset require select \
    setmetatable tonumber tostring type unpack math.abs math.ceil math.cos math.floor math.max math.min math.random math.sin \
    math.sqrt string.byte string.find string.format string.sub table.concat table.insert table.remove table.unpack";

/// An expression that has been read.
#[derive(Clone)]
pub(super) struct Operand {
    bytes: Bytes,
    /// The latest position in it, or before it.
    pub last: Position,
    /// It has a position.
    may_wait: bool,
    /// Working it out again gives the same, and does nothing.
    is_steady: bool,
}

impl Builder<'_> {
    fn operand(&self, bytes: Bytes, before: Position) -> Operand {
        Operand { bytes, last: self.position(), may_wait: self.position() > before, is_steady: false }
    }

    pub fn expression(&mut self, expression: &Expression) -> Operand {
        self.read(expression, false)
    }

    /// `must_skip` if it has to skip itself on the way back, since a guard around it would cut its results to one.
    fn read(&mut self, expression: &Expression, must_skip: bool) -> Operand {
        let before = self.position();
        let is_steady = with_stack(|| {
            match &expression.kind {
                ExpressionKind::Local(local) => return !is_cell(self.tree.chunk.local(*local)),
                ExpressionKind::Global => {}
                ExpressionKind::Interpolated(values) => _ = self.list(values),
                ExpressionKind::Table(fields) => {
                    let parts = fields.iter().flat_map(|(key, value)| key.iter().chain([value]));
                    let operands = Vec::from_iter(parts.map(|part| self.expression(part)));
                    self.keep_before_calls(&operands);
                }
                ExpressionKind::Parenthesized(inner) => return self.expression(inner).is_steady,
                ExpressionKind::Unary(_, inner) => {
                    self.expression(inner);
                    return matches!(inner.kind, ExpressionKind::Other);
                }
                ExpressionKind::Choice(parts) => {
                    let [condition, chosen, otherwise] = parts.each_ref().map(|part| self.expression(part));
                    if chosen.may_wait || otherwise.may_wait {
                        self.choose(&condition.bytes, condition.last, chosen.last);
                    }
                }
                // LuaJIT's `?.` cannot be split up, so no wait inside such a chain is kept.
                ExpressionKind::Chain(_, steps) if steps.iter().any(|step| step.is_optional) => {
                    if must_skip {
                        self.edits.wrap(
                            &expression.bytes,
                            format!("__sgunpack(__sgf.to>{before} and{{n=0}}or __sgpack("),
                            "))",
                        );
                    }
                }
                ExpressionKind::Chain(first, steps) => {
                    _ = self.chain(first, steps, must_skip, self.late_reads.in_chain(expression).is_some())
                }
                _ => return true,
            }
            false
        });
        Operand { is_steady, ..self.operand(expression.bytes.clone(), before) }
    }

    /// Gives whether any may wait.
    pub fn list(&mut self, values: &[Expression]) -> bool {
        let operands = Vec::from_iter(values.iter().map(|value| self.expression(value)));
        self.keep_before_calls(&operands) > 0
    }

    /// Keeps those that come before the last that may wait. Gives how many there are up to that one.
    fn keep_before_calls(&mut self, operands: &[Operand]) -> usize {
        let Some(last) = operands.iter().rposition(|operand| operand.may_wait) else { return 0 };
        for operand in operands[..last].iter().filter(|operand| !operand.is_steady) {
            self.keep(operand, operands[last].last);
        }
        last + 1
    }

    fn keep(&mut self, operand: &Operand, until: Position) -> usize {
        let (slot, opening) = self.keeper(operand, until);
        self.edits.wrap(&operand.bytes, opening, "))");
        slot
    }

    /// Gives the slot, and the text that two parentheses close.
    fn keeper(&mut self, operand: &Operand, until: Position) -> (usize, String) {
        let holds = if operand.may_wait { Holds::Result } else { Holds::Operand };
        let slot = self.add_slot(holds, self.tree.print([&operand.bytes]).hash, operand.last + 1..until + 1);
        (slot, format!("__sgkeep(__sgf,{slot},__sgf.to~=0 and __sgskip(__sgf,{slot},{})or(", operand.last))
    }

    /// For a value that is of no use once the way back leads past it.
    fn skip(&mut self, operand: &Operand) {
        if !operand.is_steady {
            self.edits.wrap(&operand.bytes, format!("(__sgf.to>{} or(", operand.last), "))");
        }
    }

    fn chain(&mut self, first: &Expression, steps: &[Step], must_skip: bool, is_read_late: bool) -> Operand {
        let before = self.position();
        let mut value = self.expression(first);
        value.is_steady |= is_read_late;
        for (place, step) in steps.iter().enumerate() {
            match &step.kind {
                StepKind::Binary(operator @ (Operator::And | Operator::Or), right) => {
                    let skip = if *operator == Operator::And { ">" } else { "<=" };
                    let joint = if *operator == Operator::And { "or" } else { "and" };
                    if self.expression(right).may_wait {
                        self.edits.wrap(
                            &value.bytes,
                            format!("(__sgf.to{skip}{} {joint}(", value.last),
                            "))",
                        );
                    }
                }
                StepKind::Index(right) | StepKind::Binary(_, right) => {
                    let operands = [value, self.expression(right)];
                    self.keep_before_calls(&operands);
                }
                StepKind::Call(call) => {
                    let callee = &self.tree.text()[value.bytes.clone()];
                    let is_standard = call.method.is_none()
                        && matches!(first.kind, ExpressionKind::Global)
                        && NEVER_WAIT.split_whitespace().any(|it| it == callee);
                    if is_standard && !(must_skip && place + 1 == steps.len()) {
                        self.list(&call.arguments);
                    } else {
                        let is_variable =
                            place == 0 && value.is_steady && matches!(first.kind, ExpressionKind::Local(_));
                        self.call(value, is_variable, step, call);
                    }
                }
            }
            value = self.operand(first.bytes.start..step.bytes.end, before);
        }
        value
    }

    /// The name that some text ends in, for Lua's errors to quote.
    fn last_name(&self, bytes: &Bytes) -> &str {
        let last = self.tree.tokens_in(bytes).last().map(|(token, _)| &self.tree.text()[token.clone()]);
        last.filter(|last| is_name(last)).unwrap_or("value")
    }

    /// `subject` is the callee, or a method's receiver. `is_variable` if it is a local with no cell.
    fn call(&mut self, subject: Operand, is_variable: bool, step: &Step, call: &Call) {
        let count = call.arguments.len();
        let is_open = call.arguments.last().is_some_and(Expression::is_call);
        let read = |(place, argument)| self.read(argument, is_open && place + 1 == count);
        let arguments = Vec::from_iter(call.arguments.iter().enumerate().map(read));
        let until = self.position();
        let (waiting, position) = (
            self.keep_before_calls(&arguments),
            self.next_position(call.parenthesis.unwrap_or(step.bytes.start)),
        );
        let single = &arguments[..count - usize::from(is_open)];
        single.iter().skip(waiting.saturating_sub(1)).for_each(|argument| self.skip(argument));
        if let Some(last) = arguments.last().filter(|_| waiting > 0) {
            self.edits.wrap(&last.bytes, format!("__sgat(__sgf,{position},"), ")");
        }

        let (mut callee, mut receiver) = (subject.clone(), String::new());
        if let Some((colon, name)) = &call.method {
            self.edits.replace(*colon..colon + 1, ".");
            callee = Operand { bytes: subject.bytes.start..name.end, is_steady: false, ..subject.clone() };
            receiver = self.receiver(&subject, is_variable, (waiting > 0).then_some(until));
            receiver.extend((count > 0).then_some(','));
        }
        if waiting > 0 && !callee.is_steady {
            self.keep(&callee, until);
        } else {
            self.skip(&callee);
        }
        let name = self.last_name(&callee.bytes).to_owned();
        let opening = if call.parenthesis.is_none() { format!("({receiver}") } else { String::new() };
        self.edits.wrap(
            &callee.bytes,
            format!("__sgcall(__sgf,{position},\"{name}\","),
            format!(").{name}{opening}"),
        );
        let whole = subject.bytes.start..step.bytes.end;
        match call.parenthesis {
            Some(at) => self.edits.replace(at..at + 1, format!("({receiver}")),
            None => self.edits.wrap(&whole, "", ")"),
        }
        self.note_call(position, &name, &whole);
    }

    /// Gives the text of a method's first argument.
    fn receiver(&mut self, subject: &Operand, is_variable: bool, kept_until: Option<Position>) -> String {
        let name = self.last_name(&subject.bytes).to_owned();
        if is_variable {
            return self.tree.text()[subject.bytes.clone()].to_owned();
        }
        self.edits.wrap(&subject.bytes, format!("__sghold(__sgf,\"{name}\","), format!(").{name}"));
        kept_until.map_or("__sgf.held".to_owned(), |until| self.keeper(subject, until).1 + "__sgf.held))")
    }

    fn note_call(&mut self, position: Position, name: &str, bytes: &Bytes) {
        let (statement, callee) = (self.statement.unwrap_or(0), stable_hash(name.as_bytes()));
        let is_wait = name == "yield" || name.starts_with("wait");
        self.outline.statements[statement].callees |= 1 << if is_wait { 0 } else { callee % 64 };
        self.outline.calls.push(outline::Call {
            position,
            statement,
            callee,
            hash: self.tree.print([bytes]).hash,
            is_wait,
            is_result_used: *bytes != self.discarded,
        });
    }

    /// The table and the key, if the target is a field.
    fn target(&mut self, target: &Expression) -> Option<[Operand; 2]> {
        let (first, steps, key) =
            target.as_field().filter(|_| !target.steps().iter().any(|step| step.is_optional))?;
        Some([self.chain(first, steps, false, false), self.expression(key)])
    }

    pub fn assignment(&mut self, targets: &[Expression], values: &[Expression]) {
        let mut operands = Vec::from_iter(targets.iter().filter_map(|target| self.target(target)).flatten());
        for (operand, is_read_late) in operands.iter_mut().zip(self.late_reads.in_assignment(targets, values))
        {
            operand.is_steady |= is_read_late;
        }
        operands.extend(values.iter().map(|value| self.expression(value)));
        self.keep_before_calls(&operands);
    }

    /// `a.b += wait()` reads `a.b` before it waits, so it is written out as `a.b = a.b + wait()`.
    pub fn update(&mut self, target: &Expression, operator: &Bytes, value: &Expression) {
        let (field, before) = (self.target(target), self.position());
        let new = self.expression(value);
        let text = |bytes: &Bytes| self.tree.text()[bytes.clone()].to_owned();
        let (sign, name, last_step) =
            (text(&(operator.start..operator.end - 1)), text(&target.bytes), target.steps().last());
        let old = match (field, &target.kind) {
            (Some(parts), _) if !new.may_wait => {
                self.keep_before_calls(&parts);
                return;
            }
            (Some([table, key]), _) => {
                let (table, index) = (
                    self.keep(&table, new.last),
                    last_step.map(|step| text(&step.bytes)).unwrap_or_default(),
                );
                let is_named = !index.ends_with(']');
                let key = if is_named {
                    format!(".{}", self.last_name(&key.bytes))
                } else {
                    format!("[__sgf[{}]]", self.keep(&key, new.last))
                };
                format!("__sgf[{table}]{key}")
            }
            _ if self.late_reads.is_own_cell(target) => return,
            (_, ExpressionKind::Global) if new.may_wait => name,
            (_, ExpressionKind::Local(local)) if new.may_wait && is_cell(self.tree.chunk.local(*local)) => {
                format!("{}{name}.{name}", super::CELL)
            }
            _ => return,
        };
        let read = Operand { bytes: target.bytes.clone(), last: before, may_wait: false, is_steady: false };
        let keeper = self.keeper(&read, new.last).1;
        self.edits.replace(operator.clone(), format!("={keeper}{old})){sign}"));
        self.edits.wrap(&value.bytes, "(", ")");
    }

    /// Gives the slots of the counter, and of the limit and the step unless they are literals.
    pub fn numeric_header(&mut self, values: &[Expression]) -> Vec<usize> {
        let mut slots = Vec::new();
        for (place, value) in values.iter().enumerate() {
            let operand = self.expression(value);
            if place == 0
                || !operand.is_steady
                || value.descendants().any(|it| matches!(it.kind, ExpressionKind::Local(_)))
            {
                slots.push(self.keep(&operand, 0));
            }
        }
        self.outline.slots[slots[0] - 1].holds = Holds::Loop;
        slots
    }

    /// The loop's values go in a table, which is kept.
    pub fn generic_header(&mut self, values: &[Expression]) -> usize {
        let (before, bytes) = (self.position(), values[0].bytes.start..values[values.len() - 1].bytes.end);
        self.list(values);
        self.edits.wrap(&bytes, "{", "}");
        let slot = self.keep(&self.operand(bytes.clone(), before), 0);
        self.outline.slots[slot - 1].holds = Holds::Loop;
        // The iterator may wait too.
        let position = self.next_position(bytes.start);
        self.note_call(position, "for", &(0..0));
        self.edits.wrap(&bytes, format!("__sgloop(__sgf,{position},"), ")");
        slot
    }
}
