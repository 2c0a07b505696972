//! Follows calls.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;
use stategraph_graph::Name;

use super::meaning::{Callable, Meaning};
use super::{Activation, Origin, RunAs, SuspectKind, Walk};
use crate::lua::{Operand, Purpose, WordId};
use crate::{Method, Owner, Topic, Usage};

/// Calls within calls. Deeper ones are not followed, so that the walk keeps to a small stack.
const MAX_DEPTH: usize = 24;

impl Walk<'_> {
    /// Walks a script's top level, once.
    pub fn require(&mut self, module: &Name) -> Meaning {
        let script =
            self.subject.files.script(module).filter(|_| !self.subject.host.modules.contains(module));
        let Some(script) = script else { return Meaning::Unknown };
        let address = Arc::as_ptr(&script).addr();
        if let Some(loaded) = self.loaded.get(&address) {
            return loaded.clone();
        }
        self.loaded.insert(address, Meaning::Unknown);
        let unit = self.add_unit(script.code.clone(), Origin::Script(script.source.clone()));
        let own = Activation { depth: self.activation.depth, ..Activation::top_level() };
        let outer = std::mem::replace(&mut self.activation, own);
        let value = self.call(&Meaning::Function((unit, 0)), &[]);
        self.activation = outer;
        self.loaded.insert(address, value.clone());
        value
    }

    pub fn define(&mut self, function: Callable) -> Meaning {
        if let Some(name) = &self.walked.units[function.0].code.bodies[function.1 as usize].method_name {
            let only = self.class_methods.entry(name.clone()).or_insert(Some(function));
            only.take_if(|only| *only != function);
        }
        self.activation.callbacks.push(function);
        Meaning::Function(function)
    }

    /// Walks the functions that a handler made or handed over, and did not call.
    pub fn call_callbacks(&mut self) {
        self.activation.is_in_callback = true;
        let mut called: Vec<Callable> =
            self.activation.results.keys().map(|(function, _)| *function).collect();
        called.sort_unstable();
        while let Some(function) = self.activation.callbacks.pop() {
            if called.binary_search(&function).is_err() {
                self.call(&Meaning::Function(function), &[]);
            }
        }
    }

    /// For values that go where the walk cannot follow.
    pub fn let_go(&mut self, values: &[Meaning]) {
        for value in values {
            match *value {
                Meaning::Table(table) => self.tables[table].is_open = true,
                Meaning::Function(function) => self.activation.callbacks.push(function),
                Meaning::Method(_, ref span)
                    if values.iter().any(|other| matches!(other, Meaning::Instance)) =>
                {
                    self.uncalled.remove(&span.identity());
                }
                _ => {}
            }
        }
    }

    pub fn call(&mut self, function: &Meaning, arguments: &[Meaning]) -> Meaning {
        match (function, arguments) {
            (&Meaning::Function(function), _) => return self.call_function(function, arguments),
            (Meaning::Given(shape), _) => {
                self.let_go(arguments);
                return shape.result.clone().map_or(Meaning::Unknown, Meaning::Given);
            }
            (Meaning::Provided(name), _) => return self.call_provided(name, arguments),
            (
                Meaning::Method(method, span),
                [receiver @ (Meaning::Instance | Meaning::Stranger), rest @ ..],
            ) => {
                self.uncalled.remove(&span.identity());
                return self.method_of_instance(receiver, method, span, rest);
            }
            (Meaning::Method(method, span), _) => {
                self.uncalled.remove(&span.identity());
                self.suspect(SuspectKind::DotCall, &Name::new(method.name), span);
                return self.method_of_instance(&Meaning::Instance, method, span, arguments);
            }
            (&Meaning::Table(choices), _) => {
                let choices = self.tables[choices].items.clone();
                for choice in choices.iter().filter(|choice| matches!(choice, Meaning::Function(_))) {
                    self.uncertainly(|walk| walk.call(choice, arguments));
                }
            }
            _ => {}
        }
        self.let_go(arguments);
        Meaning::Unknown
    }

    /// For a call that the walk only guesses at.
    fn uncertainly(&mut self, call: impl FnOnce(&mut Self) -> Meaning) {
        let outer = std::mem::replace(&mut self.activation.is_in_callback, true);
        call(self);
        self.activation.is_in_callback = outer;
    }

    fn call_function(&mut self, function: Callable, arguments: &[Meaning]) -> Meaning {
        self.steps += arguments.len();
        let key =
            (function, FxBuildHasher.hash_one(Vec::from_iter(arguments.iter().map(Meaning::signature))));
        if let Some(result) = self.activation.results.get(&key) {
            return result.clone();
        }
        if self.activation.depth == MAX_DEPTH {
            self.let_go(arguments);
            return Meaning::Unknown;
        }
        self.activation.results.insert(key, Meaning::Unknown);
        self.ever_called.insert(function);
        let (unit, code) = (function.0, self.walked.units[function.0].code.clone());
        let body = &code.bodies[function.1 as usize];
        // A call with several results, or `...`, may fill the parameters that seem to get nothing.
        for (place, &slot) in body.parameters.iter().enumerate() {
            self.write(unit, slot, arguments.get(place).cloned().unwrap_or_default());
        }
        self.let_go(arguments.get(body.parameters.len()..).unwrap_or_default());
        self.activation.depth += 1;
        let result = self.run(unit, body);
        self.activation.depth -= 1;
        self.activation.results.insert(key, result.clone());
        result
    }

    fn call_provided(&mut self, name: &str, arguments: &[Meaning]) -> Meaning {
        match (name, arguments) {
            ("require", [module]) => {
                let Some(text) = module.only_text() else { return Meaning::Unknown };
                let module =
                    if self.activation.is_in_callback { module.clone().doubted() } else { module.clone() };
                self.name(&module, Topic::Module, Usage::Uses, &Owner::Own);
                return self.require(&text.name);
            }
            ("setmetatable", [value @ Meaning::Table(table), meta]) => {
                let field = |name| {
                    if let Meaning::Table(meta) = meta { self.field(*meta, &Name::new(name)) } else { None }
                };
                let (index, mode) = (field("__index"), field("__mode"));
                self.tables[*table].is_weak |= matches!(mode, Some((Meaning::Text(_), _)));
                match index {
                    Some((Meaning::Table(parent), _)) if parent != *table => {
                        self.tables[*table].parent = Some(parent)
                    }
                    _ => self.tables[*table].is_open = true,
                }
                return value.clone();
            }
            ("table.insert" | "table.remove" | "table.sort" | "table.clear" | "rawset", [table, ..]) => {
                self.note_change(table, None);
                self.let_go(arguments);
            }
            ("assert", [value, ..]) => return value.clone(),
            ("pcall", [function, rest @ ..]) | ("xpcall", [function, _, rest @ ..]) if !matches!(function, Meaning::Provided(other) if *other != "require") =>
            {
                self.uncertainly(|walk| walk.call(function, rest));
            }
            ("pairs" | "ipairs" | "type" | "tostring" | "print", _) => {}
            _ => self.let_go(arguments),
        }
        Meaning::Unknown
    }

    pub fn call_method(
        &mut self,
        unit: usize,
        receiver: Meaning,
        name: WordId,
        mut arguments: Vec<Meaning>,
    ) -> Meaning {
        if matches!(receiver, Meaning::Instance | Meaning::Stranger | Meaning::Visit(_)) {
            let unit = &mut self.walked.units[unit];
            unit.reached.insert(name);
            let (span, name) = (unit.span(name), unit.text(name).clone());
            if let Some(method) = Method::named(&name) {
                return self.method_of_instance(&receiver, method, &span, &arguments);
            }
            if !matches!(receiver, Meaning::Stranger) {
                self.suspect(SuspectKind::Method, &name, &span);
            }
            self.let_go(&arguments);
            return Meaning::Unknown;
        }
        let function = self.get(&receiver, &self.read(unit, Operand::Word(name)), Purpose::Call);
        let takes_instance = arguments.iter().any(|argument| matches!(argument, Meaning::Instance));
        arguments.insert(0, receiver);
        // An object that is handed the instance is most likely of the one class that has such a method.
        if let Some(&Some(guess)) = self.class_methods.get(self.walked.units[unit].text(name))
            && takes_instance
            && !matches!(function, Meaning::Function(_))
            && self.activation.run_as != RunAs::TopLevel
        {
            self.uncertainly(|walk| walk.call_function(guess, &arguments));
        }
        self.call(&function, &arguments)
    }

    /// A method that was never called on an instance still may be, through a value that was lost track of.
    pub fn note_unreached_calls(&mut self) {
        let walked = &mut self.walked;
        for unit in &walked.units {
            for &(name, argument) in
                unit.code.method_calls.iter().filter(|(name, _)| !unit.reached.contains(name))
            {
                let Some((_, topic, usage)) = Method::named(unit.text(name)).and_then(|it| it.argument)
                else {
                    continue;
                };
                match argument {
                    Operand::Word(word) => walked.unreached.insert((topic, usage, unit.text(word).clone())),
                    _ => walked.computed.insert((topic, usage, Name::new(""))),
                };
            }
        }
    }
}
