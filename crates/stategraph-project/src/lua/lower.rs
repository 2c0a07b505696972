//! From the syntax tree to operations.

use stategraph_graph::Name;

use super::{Body, BodyId, Code, Operand, Operation, Purpose, Slot, Word, WordId};
use crate::syntax::{
    Block, Bytes, Call, Chunk, Expression, ExpressionKind, Function, Operator, Statement, StatementKind,
    Step, StepKind,
};
use crate::{Method, with_stack};

/// A local's slot is its id. Results get the slots after those.
pub(super) fn lower(text: &str, chunk: &Chunk) -> Code {
    let locals = chunk.locals.iter().map(|local| local.name.clone()).collect();
    let code = Code { bodies: vec![Body::default()], locals, ..Code::default() };
    let mut lowering = Lowering { text, chunk, code, body: 0, slots: chunk.locals.len() as Slot };
    lowering.block(&chunk.functions[0].body);
    lowering.code
}

struct Lowering<'a> {
    text: &'a str,
    chunk: &'a Chunk,
    code: Code,
    /// The function that is being lowered.
    body: usize,
    slots: Slot,
}

impl Lowering<'_> {
    fn word(&mut self, bytes: &Bytes) -> WordId {
        let (id, text) = (self.code.words.len() as WordId, Name::new(&self.text[bytes.clone()]));
        self.code.places.entry(text.clone()).or_default().push(id);
        self.code.words.push(Word { text, bytes: bytes.clone() });
        id
    }

    fn text_of(&self, word: WordId) -> Name {
        self.code.words[word as usize].text.clone()
    }

    fn push(&mut self, operation: Operation) {
        self.code.bodies[self.body].operations.push(operation);
    }

    /// Adds an operation that has a result.
    fn compute(&mut self, operation: impl FnOnce(Slot) -> Operation) -> Operand {
        self.slots += 1;
        self.push(operation(self.slots));
        Operand::Slot(self.slots)
    }

    fn block(&mut self, block: &Block) {
        with_stack(|| block.statements.iter().for_each(|statement| self.statement(statement)));
    }

    fn statement(&mut self, statement: &Statement) {
        match &statement.kind {
            StatementKind::Local(locals, values) => {
                let rest = if values.is_empty() { Operand::Nil } else { Operand::Unknown };
                let values = self.values(values).into_iter().chain(std::iter::repeat(rest));
                locals
                    .iter()
                    .zip(values)
                    .for_each(|(&local, value)| self.push(Operation::Local(local, value)));
            }
            StatementKind::Assign(targets, values) => {
                let values = self.values(values).into_iter().chain(std::iter::repeat(Operand::Unknown));
                targets.iter().zip(values).for_each(|(target, value)| self.assign(target, value));
            }
            StatementKind::Function(target, function) => {
                let function = self.value(function, Purpose::Other);
                self.assign(target, function);
            }
            StatementKind::Jump | StatementKind::Label => {}
            StatementKind::Update(target, _, value) => {
                self.value(value, Purpose::Other);
                self.assign(target, Operand::Unknown);
            }
            StatementKind::Call(call) => _ = self.value(call, Purpose::Other),
            StatementKind::Do(body) => self.block(body),
            StatementKind::While(condition, body) => {
                self.value(condition, Purpose::Test);
                self.block(body);
            }
            StatementKind::Repeat(body, condition) => {
                self.block(body);
                self.value(condition, Purpose::Test);
            }
            StatementKind::If(branches) => {
                for (condition, body) in branches {
                    condition.iter().for_each(|condition| _ = self.value(condition, Purpose::Test));
                    self.block(body);
                }
            }
            StatementKind::GenericFor(locals, values, body)
                if let Some(table) = self.walked_table(values) =>
            {
                let table = self.value(table, Purpose::Other);
                self.push(Operation::Key(locals[0], table));
                if let Some(&value) = locals.get(1) {
                    self.push(Operation::Get(value, [table, Operand::Unknown], Purpose::Other));
                }
                self.block(body);
            }
            StatementKind::NumericFor(_, values, body) | StatementKind::GenericFor(_, values, body) => {
                self.values(values);
                self.block(body);
            }
            StatementKind::Return(values) => {
                let first = self.values(values).first().copied();
                self.push(Operation::Return(first.unwrap_or(Operand::Nil)));
            }
        }
    }

    /// The argument, if the values are one call of `pairs` or `ipairs`.
    fn walked_table<'e>(&self, values: &'e [Expression]) -> Option<&'e Expression> {
        let [Expression { kind: ExpressionKind::Chain(function, steps), .. }] = values else { return None };
        let [Step { kind: StepKind::Call(Call { method: None, arguments, .. }), .. }] = &steps[..] else {
            return None;
        };
        let [table] = &arguments[..] else { return None };
        matches!(&self.text[function.bytes.clone()], "pairs" | "ipairs").then_some(table)
    }

    fn assign(&mut self, target: &Expression, value: Operand) {
        match &target.kind {
            ExpressionKind::Local(local) => self.push(Operation::Assign(*local, value)),
            ExpressionKind::Global => {
                let name = self.word(&target.bytes);
                self.code.assigned.insert(self.text_of(name));
                self.push(Operation::SetGlobal(name, value));
            }
            _ if let Some((first, steps, key)) = target.as_field() => {
                let (table, key) = (self.chain(first, steps, Purpose::Other), self.key(key));
                self.set(table, key, value);
            }
            _ => {}
        }
    }

    fn set(&mut self, table: Operand, key: Operand, value: Operand) {
        if let Operand::Word(key) = key {
            self.code.assigned.insert(self.text_of(key));
        }
        self.push(Operation::Set([table, key, value]));
    }

    fn values(&mut self, values: &[Expression]) -> Vec<Operand> {
        values.iter().map(|value| self.value(value, Purpose::Other)).collect()
    }

    /// A field's name is not among the script's strings.
    fn key(&mut self, key: &Expression) -> Operand {
        match &key.kind {
            ExpressionKind::String(name) if *name == key.bytes => Operand::Word(self.word(name)),
            _ => self.value(key, Purpose::Other),
        }
    }

    fn value(&mut self, expression: &Expression, purpose: Purpose) -> Operand {
        match &expression.kind {
            ExpressionKind::Nil | ExpressionKind::False => Operand::Nil,
            ExpressionKind::String(text) if !text.is_empty() && !self.text[text.clone()].contains('\\') => {
                let word = self.word(text);
                self.code.strings.insert(self.text_of(word));
                Operand::Word(word)
            }
            // A string with escapes counts as computed.
            ExpressionKind::String(_) | ExpressionKind::Other => Operand::Unknown,
            ExpressionKind::Local(local) => Operand::Slot(*local),
            ExpressionKind::Global => {
                let name = self.word(&expression.bytes);
                self.compute(|slot| Operation::Global(slot, name, purpose))
            }
            _ => with_stack(|| self.nested_value(expression, purpose)),
        }
    }

    fn nested_value(&mut self, expression: &Expression, purpose: Purpose) -> Operand {
        match &expression.kind {
            ExpressionKind::Function(function) => return self.function(self.chunk.function(*function)),
            ExpressionKind::Parenthesized(inner) => return self.value(inner, purpose),
            ExpressionKind::Chain(first, steps) => return self.chain(first, steps, purpose),
            ExpressionKind::Table(fields) => {
                let table = self.compute(Operation::Table);
                for (key, value) in fields {
                    let key = key.as_ref().map_or(Operand::Nil, |key| self.key(key));
                    let value = self.value(value, Purpose::Other);
                    self.set(table, key, value);
                }
                return table;
            }
            ExpressionKind::Choice(parts) => {
                self.value(&parts[0], Purpose::Test);
                let results = [self.value(&parts[1], purpose), self.value(&parts[2], purpose)];
                return self.compute(|slot| Operation::Either(slot, results));
            }
            ExpressionKind::Interpolated(values) => _ = self.values(values),
            ExpressionKind::Unary(Operator::Not, operand) => _ = self.value(operand, Purpose::Test),
            ExpressionKind::Unary(_, operand) => _ = self.value(operand, Purpose::Other),
            _ => {}
        }
        Operand::Unknown
    }

    fn function(&mut self, function: &Function) -> Operand {
        let Function { parameters, method_name, body, .. } = function;
        let method_name = method_name.clone().map(|name| Name::new(&self.text[name]));
        let first = parameters.first().map(|&local| self.chunk.local(local).name.as_str());
        let takes_self = method_name.is_none() && first == Some("self");
        let (outer, own) = (self.body, self.code.bodies.len());
        self.code.bodies.push(Body {
            parameters: parameters.clone(),
            method_name,
            takes_self,
            operations: Vec::new(),
        });
        self.body = own;
        self.block(body);
        self.body = outer;
        self.compute(|slot| Operation::Function(slot, own as BodyId))
    }

    fn chain(&mut self, first: &Expression, steps: &[Step], last_purpose: Purpose) -> Operand {
        // What a value is read for shows in the step that takes it.
        let purpose_before = |step: usize| match steps.get(step).map(|step| &step.kind) {
            None => last_purpose,
            Some(StepKind::Call(Call { method: None, .. })) => Purpose::Call,
            Some(
                StepKind::Binary(Operator::And | Operator::Or | Operator::OrIfNil, _)
                | StepKind::Binary(Operator::Equality, Expression { kind: ExpressionKind::Nil, .. }),
            ) => Purpose::Test,
            Some(_) => Purpose::Other,
        };
        let mut value = self.value(first, purpose_before(0));
        for (place, step) in steps.iter().enumerate() {
            let (purpose, leftmost) = (purpose_before(place + 1), (place == 0).then_some(first));
            value = match &step.kind {
                StepKind::Index(key) => {
                    let parts = [value, self.key(key)];
                    self.compute(|slot| Operation::Get(slot, parts, purpose))
                }
                StepKind::Call(Call { method: None, arguments, .. }) => self.call(value, leftmost, arguments),
                StepKind::Call(Call { method: Some((_, name)), arguments, .. }) => {
                    self.call_method(value, name, arguments)
                }
                StepKind::Binary(Operator::Equality, right)
                    if matches!(right.kind, ExpressionKind::Nil)
                        || leftmost.is_some_and(|it| matches!(it.kind, ExpressionKind::Nil)) =>
                {
                    self.value(right, Purpose::Test);
                    Operand::Unknown
                }
                StepKind::Binary(operator, right) => self.binary(value, *operator, right, purpose),
            };
        }
        value
    }

    fn call(&mut self, function: Operand, written: Option<&Expression>, arguments: &[Expression]) -> Operand {
        let name = written.map_or("", |written| &self.text[written.bytes.clone()]);
        let arguments = self.values(arguments);
        if let ("require", [Operand::Word(module)]) = (name, &arguments[..]) {
            self.code.requires.push(self.text_of(*module));
        }
        self.compute(|slot| Operation::Call(slot, function, arguments))
    }

    fn call_method(&mut self, receiver: Operand, name: &Bytes, arguments: &[Expression]) -> Operand {
        let named = Method::named(&self.text[name.clone()]).and_then(|method| method.argument);
        let (name, arguments) = (self.word(name), self.values(arguments));
        let argument = named.and_then(|(place, ..)| arguments.get(place));
        self.code.method_calls.extend(argument.map(|&argument| (name, argument)));
        self.compute(|slot| Operation::CallMethod(slot, receiver, name, arguments))
    }

    fn binary(&mut self, left: Operand, operator: Operator, right: &Expression, purpose: Purpose) -> Operand {
        let is_result = matches!(operator, Operator::And | Operator::Or | Operator::OrIfNil);
        let right = self.value(right, if is_result { purpose } else { Purpose::Other });
        match operator {
            Operator::And => right,
            Operator::Or | Operator::OrIfNil => self.compute(|slot| Operation::Either(slot, [left, right])),
            Operator::Concatenate => self.compute(|slot| Operation::Extend(slot, left)),
            Operator::Equality => {
                self.push(Operation::Compare([left, right]));
                Operand::Unknown
            }
            Operator::Not | Operator::Other => Operand::Unknown,
        }
    }
}
