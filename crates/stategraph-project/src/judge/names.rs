//! Which names a graph makes and uses, by topic.

use rustc_hash::{FxHashMap, FxHashSet};
use stategraph_graph::{BuiltinTags, Graph, Name, Shape, StateIx};

use super::{Judge, Place};
use crate::walk::Walked;
use crate::{Mention, Owner, Topic, Usage};

/// Names, of which an event's may be patterns.
#[derive(Default)]
pub(super) struct Names {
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
}

fn families(name: &str) -> impl Iterator<Item = Name> {
    // More dots than this are not a real event's.
    name.match_indices('.').take(8).map(|(dot, _)| Name::new(&name[..dot]))
}

impl Names {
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

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.exact.iter().map(Name::as_str)
    }
}

#[derive(Default)]
pub(super) struct Ledger<'a> {
    pub declared: Names,
    /// The declared ones too.
    pub made: Names,
    pub used: Names,
    /// What may be made or used out of the walk's sight.
    pub maybe_made: Names,
    pub maybe_used: Names,
    pub mentions: FxHashMap<&'a Name, Vec<&'a Mention>>,
}

impl Ledger<'_> {
    /// The names that would give a mention its partner.
    pub fn partners(&self, usage: Usage) -> &Names {
        if usage.provides() { &self.used } else { &self.made }
    }

    pub fn may_have_partner(&self, mention: &Mention) -> bool {
        let hidden = if mention.usage.provides() { &self.maybe_used } else { &self.maybe_made };
        self.partners(mention.usage).meet(&mention.name) || hidden.meet(&mention.name)
    }
}

pub(super) fn ledgers<'a>(
    graph: &Graph,
    walked: &Walked,
    places: &[Place<'a>],
) -> FxHashMap<Topic, Ledger<'a>> {
    let mut ledgers: FxHashMap<Topic, Ledger<'a>> = FxHashMap::default();
    for topic in [Topic::State, Topic::Event, Topic::Tag, Topic::Var, Topic::DataKey] {
        ledgers.entry(topic).or_default();
    }
    for &Place { mention, .. } in places {
        let ledger = ledgers.entry(mention.topic).or_default();
        ledger.mentions.entry(&mention.name).or_default().push(mention);
        // An event for another instance may be for one of this graph.
        if mention.is_local() || (mention.topic == Topic::Event && matches!(mention.owner, Owner::Stranger)) {
            if mention.usage == Usage::Declares {
                ledger.declared.add(&mention.name);
            }
            if mention.usage.provides() { &mut ledger.made } else { &mut ledger.used }.add(&mention.name);
        }
    }
    for (topic, usage, name) in &walked.dormant {
        let ledger = ledgers.entry(*topic).or_default();
        if usage.provides() { &mut ledger.maybe_made } else { &mut ledger.maybe_used }.add(name);
    }
    for (topic, usage, prefix) in &walked.computed {
        let ledger = ledgers.entry(*topic).or_default();
        let names = if usage.provides() { &mut ledger.made } else { &mut ledger.used };
        if prefix.is_empty() { names.is_open = true } else { names.prefixes.push(prefix.clone()) }
    }
    add_builtins(graph, &mut ledgers);
    ledgers
}

fn add_builtins(graph: &Graph, ledgers: &mut FxHashMap<Topic, Ledger<'_>>) {
    let tags = ledgers.entry(Topic::Tag).or_default();
    for tag in BuiltinTags::NAMES.map(Name::new) {
        tags.made.add(&tag);
        tags.used.add(&tag);
    }
    let events = &mut ledgers.entry(Topic::Event).or_default().made;
    events.add(&Name::new("child.done"));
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
    pub fn ledger(&self, topic: Topic) -> &Ledger<'a> {
        &self.ledgers[&topic]
    }
}
