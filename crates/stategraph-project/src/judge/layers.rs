//! Slips between a state's layers: a `name` that overrides nothing, and `data` that a template needs.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use stategraph_graph::{Code, Name, Quoted, Span, StateIx, Value, edit_distance};

use super::Judge;
use crate::spelling::{Evidence, SlipIndex, first_few, is_garbled};
use crate::{Definition, Group, Mention, Outline, Owner, Topic, Usage};

/// With more names in its lower layers than this, a state's are only searched through their index.
const MAX_COMPARED: usize = 100;

impl<'a> Judge<'a> {
    pub fn judge_layers(&mut self) {
        let mut seen = FxHashSet::default();
        for state in (0..self.subject.graph.states.len() as u16).map(StateIx) {
            self.judge_part_names(state, &mut seen);
        }
        let mut holders = FxHashMap::default();
        for group in &self.walked.groups {
            for read in group.mentions.iter().filter(|it| it.is_sure && is_read_of_data(it)) {
                self.judge_needed_key(group, read, &mut holders, &mut seen);
            }
        }
    }

    /// Highest first.
    fn definitions(
        &self,
        state: StateIx,
    ) -> impl DoubleEndedIterator<Item = (&'a Outline, &'a Definition)> + use<'a> {
        let outlines = &self.walked.outlines;
        self.subject.layers.of_state(state).iter().filter_map(move |layer| {
            let outline = outlines.iter().find(|outline| Arc::ptr_eq(&outline.source, layer.source()))?;
            Some((&**outline, &outline.definitions[outline.definition_at(layer.bytes().start)?]))
        })
    }

    fn judge_part_names(&mut self, state: StateIx, seen: &mut FxHashSet<((usize, u32), Name)>) {
        let mut lower: FxHashMap<&Name, &Span> = FxHashMap::default();
        for (_, Definition { part_names, .. }) in
            self.definitions(state).rev().filter(|(_, it)| !it.part_names.is_empty())
        {
            let own = FxHashSet::from_iter(part_names.iter().map(|(name, _)| name));
            let left = Vec::from_iter(lower.keys().copied().filter(|name| !own.contains(name)));
            let index = SlipIndex::new(left.iter().copied());
            for (name, span) in part_names.iter().filter(|(name, _)| !lower.contains_key(name)) {
                let garbled = left
                    .iter()
                    .copied()
                    .filter(|other| left.len() <= MAX_COMPARED && is_garbled(name, other));
                let meant =
                    first_few(index.meant_by(name, Evidence::Strong).chain(garbled).map(Name::as_str));
                let Some(first) = meant.first().filter(|_| seen.insert((span.identity(), name.clone())))
                else {
                    continue;
                };
                let message =
                    format!("no lower layer has the name {}, so this replaces nothing", Quoted(name));
                self.problems
                    .warning(Code::MisspeltName, span, message, "")
                    .amend(|warning| {
                        warning.suggest(span, name, &Vec::from_iter(meant.iter().map(String::as_str)))
                    })
                    .note(lower[&Name::new(first)], format_args!("{} is written here", Quoted(first)));
            }
            lower.extend(part_names.iter().map(|(name, span)| (name, span)));
        }
    }

    fn judge_needed_key(
        &mut self,
        group: &'a Group,
        read: &'a Mention,
        holders: &mut FxHashMap<&'a Name, Vec<StateIx>>,
        seen: &mut FxHashSet<((usize, u32), Name)>,
    ) {
        let (graph, key) = (self.subject.graph, &read.name);
        for &state in group.states.iter().filter(|&&state| graph[state].data.get(key).is_none()) {
            let Some(user) = self.user_of_template(state, group).filter(|_| self.is_needed(key)) else {
                continue;
            };
            let states = (0..graph.states.len() as u16).map(StateIx);
            let holders = holders
                .entry(key)
                .or_insert_with(|| states.filter(|&it| graph[it].data.get(key).is_some()).collect());
            let span = &self.subject.layers.of_state(user)[0];
            if !self.has_slip_for(state, key)
                && !self.may_skip_read(state, group, holders)
                && seen.insert((span.identity(), key.clone()))
            {
                let message = format!(
                    "the `data` of {} has no key {}, which its template needs",
                    Quoted(&graph[user].name),
                    Quoted(key)
                );
                let help = "add it here, or give the template a default in its own `data`";
                self.problems
                    .warning(Code::UnknownKey, span, message, help)
                    .note(&read.span, "it is read here");
            }
        }
    }

    /// If a state has some code from a template: the state, or the one around it, that names that in its `like`.
    fn user_of_template(&self, state: StateIx, code: &Group) -> Option<StateIx> {
        let is_in_template = |(outline, definition): (&'a Outline, &'a Definition)| {
            std::iter::successors(Some(definition), |it| Some(&outline.definitions[it.parent?]))
                .any(|it| it.is_template)
        };
        let has_code = |&(outline, definition): &(&Outline, &Definition)| {
            code.origins.iter().any(|it| {
                Arc::ptr_eq(it.source(), &outline.source) && definition.body.contains(&it.bytes().start)
            })
        };
        self.definitions(state).filter(has_code).any(is_in_template).then_some(())?;
        let is_user = |&state: &StateIx| {
            self.definitions(state).any(|(_, it)| it.is_template)
                && !self.definitions(state).all(is_in_template)
        };
        self.subject.graph.lineage(state).find(is_user)
    }

    /// Whether all code counts on a key, and no warning speaks of it yet.
    fn is_needed(&self, key: &Name) -> bool {
        let table = self.table(Topic::DataKey);
        !self.subject.has_errors
            && !self.reported.contains(&(Topic::DataKey, key.clone()))
            && table.mentions(key).all(|it| it.is_sure && it.usage != Usage::Makes)
            && !self.vocabulary().flags.contains(key)
    }

    /// Whether the state has a like key, of which a warning speaks.
    fn has_slip_for(&self, state: StateIx, key: &Name) -> bool {
        let Value::Map(entries) = &self.subject.graph[state].data else { return false };
        let mut keys = entries.iter().filter_map(|(own, _)| own.as_str());
        keys.any(|own| {
            edit_distance(own, key, 2).is_some() && self.reported.contains(&(Topic::DataKey, Name::new(own)))
        })
    }

    /// Whether code tests a key that sets this state apart from those that have the needed one, as in
    /// `if data.heavy then hit(data.heavy_damage) end`.
    fn may_skip_read(&self, state: StateIx, code: &Group, holders: &[StateIx]) -> bool {
        let has = |state: StateIx, key: &Name| {
            !matches!(self.subject.graph[state].data.get(key), None | Some(Value::Nil | Value::Bool(false)))
        };
        let is_guard = |test: &Mention| {
            is_read_of_data(test)
                && !test.is_sure
                && !has(state, &test.name)
                && holders.iter().all(|&it| has(it, &test.name))
        };
        let Some(&holder) = holders.first() else { return code.mentions.iter().any(is_guard) };
        let Value::Map(entries) = &self.subject.graph[holder].data else { return false };
        let mut keys = entries.iter().filter_map(|(key, _)| key.as_str());
        keys.any(|key| self.table(Topic::DataKey).mentions(&Name::new(key)).any(is_guard))
    }
}

fn is_read_of_data(mention: &Mention) -> bool {
    matches!(mention, Mention { topic: Topic::DataKey, usage: Usage::Uses, owner: Owner::Own, .. })
}
