//! Adds the names that the graph's files write outside Lua.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use stategraph_graph::{Graph, Name, Span, StateIx};

use super::meaning::Held;
use super::{Flow, Reach, Walk};
use crate::outline::{HeldPart, HeldText, Written};
use crate::paths::graph_at;
use crate::{Group, Mention, Outline, Owner, Topic};

/// Whether a rule, timer or span that starts here is left in any of these states.
fn is_kept(graph: &Graph, states: &[StateIx], outline: &Outline, start: usize) -> bool {
    let is_it = |span: &Span| span.bytes().start == start && Arc::ptr_eq(span.source(), &outline.source);
    states.iter().map(|&state| &graph[state]).any(|state| {
        state.actions().any(|action| is_it(&action.span)) || state.spans.iter().any(|span| is_it(&span.span))
    })
}

/// Vars and keys of `data`, by the place of their definition, their topic and their name.
type HeldValues<'a> = FxHashMap<((usize, u32), Topic, &'a Name), &'a Written>;

fn held_values(outlines: &[Arc<Outline>]) -> HeldValues<'_> {
    let mut held = HeldValues::default();
    for definition in outlines.iter().flat_map(|outline| &outline.definitions) {
        for written in
            definition.written.iter().filter(|it| matches!(it.mention.topic, Topic::Var | Topic::DataKey))
        {
            held.entry((definition.key.identity(), written.mention.topic, &written.mention.name))
                .or_insert(written);
        }
    }
    held
}

impl Walk<'_> {
    pub fn find_outlines(&mut self) {
        let mut seen = FxHashSet::default();
        let paths = self.subject.layers.of_state(StateIx::ROOT).iter().map(|layer| layer.source().path());
        let outline = |path| self.subject.files.outline(graph_at(path)?);
        self.walked.outlines = paths.filter(|path| seen.insert(*path)).filter_map(outline).collect();
    }

    pub fn graph_files(&mut self) {
        let (graph, layers) = (self.subject.graph, self.subject.layers);
        let mut states_of: FxHashMap<(usize, u32), Vec<StateIx>> = FxHashMap::default();
        for state in (0..graph.states.len() as u16).map(StateIx) {
            layers
                .of_state(state)
                .iter()
                .for_each(|layer| states_of.entry(layer.identity()).or_default().push(state));
        }
        for outline in &self.walked.outlines {
            for definition in &outline.definitions {
                let states = states_of.remove(&definition.key.identity()).unwrap_or_default();
                let mut mentions = Vec::new();
                for Written { mention, part, .. } in &definition.written {
                    let applies =
                        !states.is_empty() && part.is_none_or(|part| is_kept(graph, &states, outline, part));
                    if applies || self.reach == Reach::Everything {
                        mentions.push(mention.clone());
                    } else {
                        self.walked.unreached.insert((mention.topic, mention.usage, mention.name.clone()));
                    }
                }
                self.walked.groups.push(Group { states, mentions, origins: Vec::new() });
            }
        }
        if !self.flows.is_empty() {
            let outlines = self.walked.outlines.clone();
            let held = held_values(&outlines);
            std::mem::take(&mut self.flows).iter().for_each(|flow| self.follow(flow, &held));
        }
    }

    /// The strings that the files put in a var or a key are mentions of what the code uses it for.
    fn follow(&mut self, flow: &Flow, held: &HeldValues<'_>) {
        let Flow { group, holder, topic, usage, owner } = flow;
        let Held { topic: holder, owner: holders_owner, key, part } = &**holder;
        let is_wanted = |text: &&HeldText| {
            text.part == *part || (*part == HeldPart::Values && text.part != HeldPart::Keys)
        };
        let graph = self.subject.graph;
        let states = self.walked.groups[*group].states.iter().copied();
        let holders: Vec<StateIx> = match (holder, holders_owner) {
            (Topic::Var, Owner::Own) => vec![StateIx::ROOT],
            (_, Owner::Own) => states.collect(),
            (_, Owner::State(Some(name))) => states.filter_map(|from| graph.look_up(from, name)).collect(),
            _ => Vec::new(),
        };
        let mut found = Vec::new();
        for state in holders {
            let scopes = std::iter::once(state).chain(graph.scopes_seen_by(state));
            let mut layers = scopes.flat_map(|state| self.subject.layers.of_state(state));
            let highest = layers.find_map(|layer| held.get(&(layer.identity(), *holder, &key.name)));
            found.extend(highest.iter().flat_map(|written| &written.texts).filter(is_wanted).map(
                |HeldText { name, span, .. }| Mention {
                    owner: owner.clone(),
                    is_sure: false,
                    ..Mention::new(*topic, *usage, name.clone(), span.clone())
                },
            ));
        }
        self.walked.groups[*group].mentions.extend(found);
    }
}
