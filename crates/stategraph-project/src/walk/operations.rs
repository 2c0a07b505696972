//! Carries out one function's operations.

use std::rc::Rc;

use stategraph_graph::{Name, Span};

use super::meaning::{Meaning, Table, Text, Texts};
use super::{MAX_STEPS, RunAs, SuspectKind, Walk};
use crate::lua::{Body, Operand, Operation, Purpose, Slot};
use crate::outline::HeldPart;
use crate::{Mention, Owner, Topic, Usage};

/// How many tables a field is looked for in, through `__index`.
const MAX_PARENTS: usize = 8;

impl Walk<'_> {
    /// Gives what the function returns.
    pub fn run(&mut self, unit: usize, body: &Body) -> Meaning {
        let mut result = Meaning::Nothing;
        for operation in &body.operations {
            self.steps += 1;
            if self.steps > MAX_STEPS {
                return Meaning::Unknown;
            }
            if let Operation::Return(value) = operation {
                result = result.or(self.read(unit, *value));
            } else if let Some((slot, value)) = self.carry_out(unit, operation) {
                self.write(unit, slot, value);
            }
        }
        result
    }

    pub fn read(&self, unit: usize, operand: Operand) -> Meaning {
        let unit = &self.walked.units[unit];
        match operand {
            Operand::Unknown => Meaning::Unknown,
            Operand::Nil => Meaning::Nothing,
            Operand::Slot(slot) => unit.slots.get(&slot).cloned().unwrap_or_default(),
            Operand::Word(word) => {
                let text = Text { name: unit.text(word).clone(), span: unit.span(word), is_sure: true };
                Meaning::Text(Rc::new(Texts { written: vec![text], prefixes: Vec::new() }))
            }
        }
    }

    pub fn write(&mut self, unit: usize, slot: Slot, value: Meaning) {
        let slots = &mut self.walked.units[unit].slots;
        match value {
            Meaning::Unknown => slots.remove(&slot),
            known => slots.insert(slot, known),
        };
    }

    fn read_all(&self, unit: usize, operands: &[Operand]) -> Vec<Meaning> {
        operands.iter().map(|&operand| self.read(unit, operand)).collect()
    }

    fn carry_out(&mut self, unit: usize, operation: &Operation) -> Option<(Slot, Meaning)> {
        let read = |operand| self.read(unit, operand);
        Some(match *operation {
            Operation::Local(slot, value) => (slot, read(value)),
            Operation::Assign(slot, value) => {
                (slot, read(Operand::Slot(slot)).or(read(value).lasting()).doubted())
            }
            Operation::Either(slot, [a, b]) => (slot, read(a).or(read(b))),
            Operation::Extend(slot, start) => (slot, extended(&read(start))),
            Operation::Global(slot, name, purpose) => (slot, self.global(unit, name, purpose)),
            Operation::Get(slot, [table, key], purpose) => {
                (slot, self.get(&read(table), &read(key), purpose))
            }
            Operation::Key(slot, table) => match read(table) {
                Meaning::Held(held) => (slot, held.with_part(HeldPart::Keys)),
                _ => (slot, Meaning::Unknown),
            },
            Operation::Call(slot, function, ref arguments) => {
                (slot, self.call(&read(function), &self.read_all(unit, arguments)))
            }
            Operation::CallMethod(slot, receiver, name, ref arguments) => {
                (slot, self.call_method(unit, read(receiver), name, self.read_all(unit, arguments)))
            }
            Operation::Table(slot) => {
                self.tables.push(Table::default());
                (slot, Meaning::Table(self.tables.len() - 1))
            }
            Operation::Function(slot, body) => (slot, self.define((unit, body))),
            Operation::Set([table, key, value]) => {
                self.set(&read(table), &read(key), read(value));
                return None;
            }
            Operation::SetGlobal(name, value) => {
                self.set_global(unit, name, read(value));
                return None;
            }
            Operation::Compare(sides) => {
                self.compare(unit, sides);
                return None;
            }
            Operation::Return(_) => return None,
        })
    }

    fn compare(&mut self, unit: usize, sides: [Operand; 2]) {
        if let [Meaning::NameOf(topic), text @ Meaning::Text(_)]
        | [text @ Meaning::Text(_), Meaning::NameOf(topic)] = sides.map(|side| self.read(unit, side))
        {
            // The host may send any event.
            let text = if topic == Topic::State { text } else { text.doubted() };
            return self.name(&text, topic, Usage::Uses, &Owner::Own);
        }
        // A string that is tested may be one that stands for none.
        for side in sides {
            if let Operand::Slot(slot) = side {
                self.write(unit, slot, self.read(unit, side).doubted());
            }
        }
    }

    pub fn lineage(&self, table: usize) -> impl Iterator<Item = &Table> {
        let parent = |table: &&Table| table.parent.map(|parent| &self.tables[parent]);
        std::iter::successors(Some(&self.tables[table]), parent).take(MAX_PARENTS)
    }

    pub fn field(&self, table: usize, name: &Name) -> Option<(Meaning, Span)> {
        self.lineage(table).find_map(|table| table.fields.get(name)).cloned()
    }

    /// A field, as code that names it reads it.
    pub fn use_field(&mut self, table: usize, name: &Name, span: &Span) -> Option<Meaning> {
        let (value, definition) = self.field(table, name)?;
        if matches!(value, Meaning::Function(_)) {
            let mention = Mention::new(Topic::Function, Usage::Uses, name.clone(), span.clone());
            self.mention(Mention { owner: Owner::Definition(definition), ..mention });
        }
        Some(value)
    }

    pub fn get(&mut self, table: &Meaning, key: &Meaning, purpose: Purpose) -> Meaning {
        match (table, key.only_text()) {
            (Meaning::Instance | Meaning::Stranger | Meaning::Keys(..), _) => {
                self.get_of_instance(table, key, purpose)
            }
            (Meaning::Provided(library), Some(key)) => self.get_of_library(library, key, purpose),
            (&Meaning::Table(table), Some(key)) => {
                self.use_field(table, &key.name, &key.span).unwrap_or_else(|| {
                    let is_it = |module: &Meaning| matches!(module, Meaning::Table(own) if *own == table);
                    let (is_module, is_closed) =
                        (self.loaded.values().any(is_it), self.lineage(table).all(|table| !table.is_open));
                    // An object gets fields in too many ways to follow.
                    if is_module || is_closed {
                        let fields =
                            self.lineage(table).flat_map(|table| table.fields.keys().cloned()).collect();
                        self.missing_field(fields, key, purpose, is_module && is_closed);
                    }
                    Meaning::Unknown
                })
            }
            (&Meaning::Table(table), None) => self.any_value(table),
            (Meaning::Given(shape), Some(key)) => self.get_of_shape(shape, key, purpose),
            (Meaning::Held(held), _) => self.get_of_held(held, key),
            _ => Meaning::Unknown,
        }
    }

    /// A table of strings gives any of them, and a table of functions itself, for a call to try each.
    fn any_value(&mut self, place: usize) -> Meaning {
        let table = &self.tables[place];
        self.steps += table.fields.len() + table.items.len();
        let values = || table.fields.values().map(|field| &field.0).chain(&table.items);
        if values().any(|value| matches!(value, Meaning::Function(_))) {
            self.tables.push(Table { items: values().cloned().collect(), is_open: true, ..Table::default() });
            return Meaning::Table(self.tables.len() - 1);
        }
        let texts = values().filter(|value| matches!(value, Meaning::Text(_)));
        texts.cloned().fold(Meaning::Unknown, Meaning::or).doubted()
    }

    fn set(&mut self, table: &Meaning, key: &Meaning, value: Meaning) {
        let is_weak = matches!(value, Meaning::Table(inner) if self.tables[inner].is_weak);
        let &Meaning::Table(table) = table else {
            let is_play = matches!(
                table,
                Meaning::Instance | Meaning::Stranger | Meaning::Keys(..) | Meaning::Held(..)
            );
            if let Some(key) = key.only_text().filter(|key| is_weak && is_play && !key.name.starts_with('_'))
            {
                self.suspect(SuspectKind::WeakTable, &key.name, &key.span);
            }
            self.let_go(std::slice::from_ref(&value));
            self.note_change(table, key.only_text().map(|key| (&key.name, &key.span)));
            return self.set_of_instance(table, key, &value);
        };
        self.tables[table].is_weak |= is_weak;
        let Some(Text { name, span, .. }) = key.only_text() else {
            self.tables[table].is_open |= !matches!(key, Meaning::Nothing);
            return self.tables[table].items.push(value.lasting());
        };
        if matches!(value, Meaning::Function(_)) {
            let definition = self.tables[table].fields.get(name).map_or(span, |field| &field.1).clone();
            let mention = Mention::new(Topic::Function, Usage::Declares, name.clone(), span.clone());
            self.mention(Mention { owner: Owner::Definition(definition), ..mention });
        }
        let is_definition =
            self.activation.run_as == RunAs::TopLevel && matches!(value, Meaning::Function(_));
        match self.tables[table].fields.get_mut(name) {
            Some(field) if is_definition => field.0 = value,
            Some(field) => field.0 = std::mem::take(&mut field.0).or(value.lasting()).doubted(),
            None => _ = self.tables[table].fields.insert(name.clone(), (value.lasting(), span.clone())),
        }
    }
}

/// What `start .. more` may be.
fn extended(start: &Meaning) -> Meaning {
    let Meaning::Text(texts) = start else { return Meaning::Unknown };
    let prefixes = texts.written.iter().map(|text| &text.name).chain(&texts.prefixes).cloned().collect();
    Meaning::Text(Rc::new(Texts { written: Vec::new(), prefixes }))
}
