//! Adds the names that the graph's files write outside Lua.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use stategraph_graph::{Graph, Span, StateIx};

use super::{Flow, Reach, Walk};
use crate::outline::{Written, graph_name};
use crate::{Group, Mention, Outline, Owner, Topic};

/// Whether a rule, timer or span that starts here is left in any of these states.
fn is_kept(graph: &Graph, states: &[StateIx], outline: &Outline, start: usize) -> bool {
    let is_it = |span: &Span| span.bytes().start == start && Arc::ptr_eq(span.source(), &outline.source);
    states.iter().map(|&state| &graph[state]).any(|state| {
        state.actions().any(|action| is_it(&action.span)) || state.spans.iter().any(|span| is_it(&span.span))
    })
}

impl Walk<'_> {
    pub fn find_outlines(&mut self) {
        let mut seen = FxHashSet::default();
        let paths = self.subject.layers.of_state(StateIx::ROOT).iter().map(|layer| layer.source().path());
        let outline = |path| self.subject.project.outline(graph_name(path));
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
                        self.walked.dormant.insert((mention.topic, mention.usage, mention.name.clone()));
                    }
                }
                self.walked.groups.push(Group { states, mentions });
            }
        }
        for flow in std::mem::take(&mut self.flows) {
            self.follow(&flow);
        }
    }

    /// The strings that the files put in a var or a key are mentions of what the code uses it for.
    fn follow(&mut self, Flow { group, holder: (holder, holders_owner, key), topic, usage, owner }: &Flow) {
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
            let layers = scopes.flat_map(|state| self.subject.layers.of_state(state));
            let highest = layers
                .flat_map(|layer| self.written_in(layer))
                .find(|it| it.mention.topic == *holder && it.mention.name == *key);
            found.extend(highest.iter().flat_map(|written| &written.texts).map(|(name, span)| Mention {
                owner: owner.clone(),
                is_sure: false,
                ..Mention::new(*topic, *usage, name.clone(), span.clone())
            }));
        }
        self.walked.groups[*group].mentions.extend(found);
    }

    fn written_in(&self, layer: &Span) -> &[Written] {
        let outline =
            self.walked.outlines.iter().find(|outline| Arc::ptr_eq(&outline.source, layer.source()));
        let definition = outline.and_then(|it| Some(&it.definitions[it.definition_at(layer.bytes().start)?]));
        definition.map_or(&[], |definition| &definition.written)
    }
}
