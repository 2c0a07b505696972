//! Names that are not locals.

use stategraph_graph::{Name, Role, nearest};

use super::meaning::{Meaning, Text};
use super::{Origin, RunAs, SuspectKind, Walk};
use crate::host::LEFT_OUT;
use crate::lua::{Purpose, WordId};
use crate::{Owner, Topic};

/// Each graph has its own, so the host's table need not have them.
const OWN_GLOBALS: [&str; 7] = ["require", "shared", "_G", "_ENV", "load", "getfenv", "setfenv"];

impl RunAs {
    /// What inline code calls its parameters, after `self` and `data`.
    pub fn parameters(self) -> &'static [&'static str] {
        match self {
            Self::Handler(Role::Enter) => &["event", "from"],
            Self::Handler(Role::Exit) => &["event", "to"],
            Self::Handler(Role::Transition) => &["event", "from", "to"],
            Self::Handler(Role::Update) => &["dt"],
            Self::Handler(Role::Plain) | Self::TopLevel => &[],
            Self::Handler(Role::Reaction)
            | Self::Task
            | Self::Expression
            | Self::EventlessExpression(_)
            | Self::EventlessCall(_) => &["event"],
        }
    }
}

impl Walk<'_> {
    /// For inline code: the table of its file's `script`, if it has one.
    fn inline_scope(&self, unit: usize) -> Option<Option<usize>> {
        if let Origin::Inline(_, module) = self.walked.units[unit].origin { Some(module) } else { None }
    }

    pub fn global(&mut self, unit: usize, word: WordId, purpose: Purpose) -> Meaning {
        let name = self.walked.units[unit].text(word).clone();
        let scope = self.inline_scope(unit);
        if let Some(known) = scope.and_then(|module| self.inline_name(unit, word, module)) {
            return known;
        }
        if let Some(known) = self.globals.get(&name) {
            return known.clone();
        }
        if name == "shared" {
            return Meaning::Keys(Topic::SharedKey, Owner::Own);
        }
        if let Some(shape) = self.stand_in.fields.get(&name) {
            return Meaning::Given(shape.clone());
        }
        if OWN_GLOBALS.contains(&name.as_str()) || self.subject.host.has(None, &name) {
            return Meaning::Provided(name);
        }
        let is_parameter = scope.is_some() && ["event", "from", "to", "dt"].contains(&name.as_str());
        if self.walked.units[unit].code.error.is_none() {
            let near = self.names_near(unit, &name);
            let kind = if is_parameter {
                SuspectKind::NoSuchParameter
            } else {
                SuspectKind::Global { purpose, near, is_inline: scope.is_some() }
            };
            self.suspect(kind, &name, &self.walked.units[unit].span(word));
        }
        if LEFT_OUT.contains(&name.as_str()) { Meaning::Provided(name) } else { Meaning::Unknown }
    }

    fn inline_name(&mut self, unit: usize, word: WordId, module: Option<usize>) -> Option<Meaning> {
        let (name, span) = (self.walked.units[unit].text(word).clone(), self.walked.units[unit].span(word));
        Some(match name.as_str() {
            "self" => Meaning::Instance,
            "data" => Meaning::Keys(Topic::DataKey, Owner::Own),
            "event"
                if let RunAs::EventlessExpression(sort) | RunAs::EventlessCall(sort) =
                    self.activation.run_as =>
            {
                self.suspect(SuspectKind::NilEvent(sort), &name, &span);
                Meaning::Unknown
            }
            other if !self.activation.run_as.parameters().contains(&other) => {
                return self.use_field(module?, &name, &span);
            }
            "event" => Meaning::PAYLOAD,
            "from" | "to" => Meaning::NameOf(Topic::State),
            _ => Meaning::Unknown,
        })
    }

    /// Those of a unit's locals, parameters and module's fields that are like a name.
    fn names_near(&mut self, unit: usize, name: &str) -> Vec<Name> {
        let scope = self.inline_scope(unit);
        let fields = scope
            .flatten()
            .into_iter()
            .flat_map(|module| self.lineage(module))
            .flat_map(|it| it.fields.keys());
        let own = self.walked.units[unit].code.locals.iter().chain(fields).chain(self.globals.keys());
        let parameters =
            ["self", "data"].iter().chain(self.activation.run_as.parameters()).filter(|_| scope.is_some());
        let names: Vec<&str> = own.map(Name::as_str).chain(parameters.chain(&OWN_GLOBALS).copied()).collect();
        let (count, near) = (names.len(), nearest(name, names).into_iter().map(Name::new).collect());
        self.steps += count;
        near
    }

    pub fn set_global(&mut self, unit: usize, word: WordId, value: Meaning) {
        let name = self.walked.units[unit].text(word).clone();
        if self.activation.run_as == RunAs::TopLevel {
            self.globals.insert(name, value);
            return;
        }
        self.let_go(&[value]);
        let is_field =
            self.inline_scope(unit).flatten().is_some_and(|module| self.field(module, &name).is_some());
        let is_known = self.globals.get_mut(&name).map(|known| *known = Meaning::Unknown).is_some();
        if !is_known && !is_field && self.walked.units[unit].code.error.is_none() {
            let near = self.names_near(unit, &name);
            self.suspect(SuspectKind::SetGlobal { near }, &name, &self.walked.units[unit].span(word));
        }
    }

    pub fn get_of_library(&mut self, library: &str, key: &Text, purpose: Purpose) -> Meaning {
        let host = self.subject.host;
        if purpose != Purpose::Test && host.lacks(library, &key.name) {
            self.suspect(SuspectKind::NotInLibrary(Name::new(library)), &key.name, &key.span);
        } else if host.lacks(library, &key.name)
            || (!OWN_GLOBALS.contains(&library) && !host.has(Some(library), &key.name))
        {
            self.missing_field(host.names(Some(library)), key, purpose, false);
        }
        if library == "table" {
            Meaning::Provided(format!("table.{}", key.name).into())
        } else {
            Meaning::Unknown
        }
    }

    /// `is_closed` if the table is a module that can have no more than these fields.
    pub fn missing_field(&mut self, fields: Vec<Name>, key: &Text, purpose: Purpose, is_closed: bool) {
        self.steps += fields.len();
        let kind = match purpose {
            Purpose::Test => SuspectKind::TestedField,
            _ => SuspectKind::Field { fields, is_hopeless: is_closed && purpose == Purpose::Call },
        };
        self.suspect(kind, &key.name, &key.span);
    }
}
