//! Follows what a var or a key holds: into its tables, and to where they are changed.

use std::rc::Rc;

use stategraph_graph::{Name, Span};

use super::meaning::{Held, Meaning};
use super::{SuspectKind, Walk};
use crate::outline::HeldPart;
use crate::{Owner, Topic, Usage};

impl Held {
    pub fn with_part(&self, part: HeldPart) -> Meaning {
        Meaning::Held(Rc::new(Self { part, ..self.clone() }))
    }
}

impl Meaning {
    /// Whether it is a state's `data` or a part of that, for certain.
    fn is_data(&self) -> bool {
        match self {
            Self::Keys(topic, _) => *topic == Topic::DataKey,
            Self::Held(held) => held.topic == Topic::DataKey && held.key.is_sure,
            _ => false,
        }
    }
}

impl Walk<'_> {
    pub fn get_of_held(&mut self, held: &Held, key: &Meaning) -> Meaning {
        if let Meaning::NameOf(topic) = key {
            self.name(&held.with_part(HeldPart::Keys), *topic, Usage::Uses, &Owner::Own);
        }
        held.with_part(key.only_text().map_or(HeldPart::Values, |key| HeldPart::Field(key.name.clone())))
    }

    /// Notes what a var or a key of `mem` is set to.
    pub fn note_alias(&mut self, topic: Topic, name: &Name, value: &Meaning) {
        if !matches!(value, Meaning::Nothing) {
            *self.holds_only_data.entry((topic, name.clone())).or_insert(true) &= value.is_data();
        }
    }

    /// Notes that code changes a table, under this key if it is written out.
    pub fn note_change(&mut self, table: &Meaning, key: Option<(&Name, &Span)>) {
        let held = if let Meaning::Held(held) = table { Some(held) } else { None };
        let Some((name, span)) = key.or(held.map(|held| (&held.key.name, &held.key.span))) else { return };
        if table.is_data() {
            self.suspect(SuspectKind::ChangedData { alias: None }, name, span);
        } else if let Some(held) = held.filter(|held| held.key.is_sure && matches!(held.owner, Owner::Own)) {
            self.changed_holders.push((held.clone(), span.clone()));
        }
    }

    /// Once all code is walked: a change to a var that is only ever set to `data` is a change to that.
    pub fn note_changes_through_aliases(&mut self) {
        for (held, span) in std::mem::take(&mut self.changed_holders) {
            let name = &held.key.name;
            if self.holds_only_data.get(&(held.topic, name.clone())) == Some(&true) {
                self.suspect(SuspectKind::ChangedData { alias: Some(held.topic) }, name, &span);
            }
        }
    }
}
