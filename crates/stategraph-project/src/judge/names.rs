//! Which names a graph makes and uses, by topic.

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};
use stategraph_graph::{BuiltinTags, Graph, Name, Shape, StateIx};

use super::{Judge, Place};
use crate::spelling::SlipIndex;
use crate::walk::Walked;
use crate::{Mention, Owner, Topic, Usage};

/// Names, of which an event's may be patterns.
#[derive(Default)]
pub(super) struct NameSet {
    pub exact: FxHashSet<Name>,
    /// Every part of a name that ends before a dot.
    families: FxHashSet<Name>,
    /// What stands before the `.*` of each pattern.
    patterns: FxHashSet<Name>,
    has_catch_all: bool,
    /// What computed names start with.
    prefixes: Vec<Name>,
    /// Some name is computed from nothing that is known.
    pub is_open: bool,
    index: OnceCell<SlipIndex>,
}

fn families(name: &str) -> impl Iterator<Item = Name> {
    // More dots than this are not a real event's.
    name.match_indices('.').take(8).map(|(dot, _)| Name::new(&name[..dot]))
}

impl NameSet {
    pub fn add(&mut self, name: &Name) {
        if !self.exact.contains(name) {
            self.exact.insert(name.clone());
            self.families.extend(families(name));
            self.patterns.extend(name.strip_suffix(".*").map(Name::new));
            self.has_catch_all |= *name == "*";
        }
    }

    /// Whether one of them may be the same thing as this name.
    pub fn meet(&self, name: &Name) -> bool {
        let is_in_family = |family: Name| self.exact.contains(&family) || self.families.contains(&family);
        self.exact.contains(name)
            || *name == "*"
            || self.prefixes.iter().any(|prefix| {
                name.starts_with(prefix.as_str()) || prefix.starts_with(name.trim_end_matches('*'))
            })
            || name.strip_suffix(".*").map(Name::new).is_some_and(is_in_family)
            || families(name).chain([name.clone()]).any(|family| self.patterns.contains(&family))
            || self.has_catch_all
    }

    /// Of the exact ones, once all are added.
    pub fn index(&self) -> &SlipIndex {
        self.index.get_or_init(|| SlipIndex::new(&self.exact))
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.exact.iter().map(Name::as_str)
    }
}

/// The names of one topic.
#[derive(Default)]
pub(super) struct NameTable<'a> {
    pub declared: NameSet,
    /// The declared ones too.
    pub made: NameSet,
    pub used: NameSet,
    /// What may be made or used out of the walk's sight.
    pub maybe_made: NameSet,
    pub maybe_used: NameSet,
    places: FxHashMap<&'a Name, Vec<&'a Place<'a>>>,
}

impl<'a> NameTable<'a> {
    /// Where a name is written, in the order of the text.
    pub fn places(&self, name: &Name) -> &[&'a Place<'a>] {
        self.places.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn mentions(&self, name: &Name) -> impl Iterator<Item = &'a Mention> {
        self.places(name).iter().map(|place| place.mention)
    }

    /// The names that would give a mention its partner.
    pub fn partners(&self, usage: Usage) -> &NameSet {
        if usage.provides() { &self.used } else { &self.made }
    }

    pub fn may_have_partner(&self, mention: &Mention) -> bool {
        let hidden = if mention.usage.provides() { &self.maybe_used } else { &self.maybe_made };
        self.partners(mention.usage).meet(&mention.name) || hidden.meet(&mention.name)
    }
}

pub(super) fn tables<'a>(
    graph: &Graph,
    walked: &Walked,
    places: &'a [Place<'a>],
) -> FxHashMap<Topic, NameTable<'a>> {
    let mut tables: FxHashMap<Topic, NameTable<'a>> = FxHashMap::default();
    for topic in [Topic::State, Topic::Event, Topic::Tag, Topic::Var, Topic::DataKey] {
        tables.entry(topic).or_default();
    }
    for place @ &Place { mention, .. } in places {
        let table = tables.entry(mention.topic).or_default();
        table.places.entry(&mention.name).or_default().push(place);
        // An event for another instance may be for one of this graph.
        if mention.is_local() || (mention.topic == Topic::Event && matches!(mention.owner, Owner::Stranger)) {
            if mention.usage == Usage::Declares {
                table.declared.add(&mention.name);
            }
            if mention.usage.provides() { &mut table.made } else { &mut table.used }.add(&mention.name);
        }
    }
    for (topic, usage, name) in &walked.unreached {
        let table = tables.entry(*topic).or_default();
        if usage.provides() { &mut table.maybe_made } else { &mut table.maybe_used }.add(name);
    }
    for (topic, usage, prefix) in &walked.computed {
        let table = tables.entry(*topic).or_default();
        let names = if usage.provides() { &mut table.made } else { &mut table.used };
        if prefix.is_empty() { names.is_open = true } else { names.prefixes.push(prefix.clone()) }
    }
    add_builtins(graph, &mut tables);
    tables
}

fn add_builtins(graph: &Graph, tables: &mut FxHashMap<Topic, NameTable<'_>>) {
    let tags = tables.entry(Topic::Tag).or_default();
    for tag in BuiltinTags::NAMES.map(Name::new) {
        tags.made.add(&tag);
        tags.used.add(&tag);
    }
    let events = &mut tables.entry(Topic::Event).or_default().made;
    events.add(&Name::new("child.done"));
    // The host replies these to a clip, and names its markers.
    events.add(&Name::new("clip.done"));
    events.prefixes.push(Name::new("clip."));
    let parents = graph.states.iter().filter(|state| state.is_final).filter_map(|state| state.parent);
    for parent in parents {
        // A parallel state is done when all its regions are.
        let is_parallel = |outer: &StateIx| graph[*outer].shape == Shape::Parallel;
        for state in std::iter::once(parent).chain(graph.lineage(parent).skip(1).take_while(is_parallel)) {
            [&graph[state].name, &graph[state].own_name]
                .iter()
                .for_each(|name| events.add(&format!("done.{name}").into()));
        }
    }
}

impl<'a> Judge<'a> {
    pub fn table(&self, topic: Topic) -> &NameTable<'a> {
        &self.tables[&topic]
    }
}
