//! The knobs of each of a graph's states.

use std::hash::BuildHasher;
use std::path::Path;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use serde::Serialize;
use stategraph::Name;
use stategraph_graph::syntax::{Kind, Node, Tree};
use stategraph_graph::{Compiled, Graph, Span, StateIx, compile};

use super::files::{GraphFiles, Playing};
use super::knob::{Form, Knob, Written};

/// Of one state's `data`, or of the vars.
const MAX_VALUES: usize = 500;

#[derive(Serialize, Clone, Default)]
pub struct Panel {
    /// Differs whenever one of the graph's files does.
    pub stamp: String,
    fps: Option<f64>,
    pub knobs: Vec<Knob>,
    states: Vec<StateKnobs>,
    vars: Vec<Labelled>,
}

/// A name, and a place in [`Panel::knobs`].
type Labelled = (String, usize);

#[derive(Serialize, Clone)]
struct StateKnobs {
    name: Name,
    /// The times of each, by their fields' names. A pair has two.
    timers: Vec<Vec<Labelled>>,
    spans: Vec<Vec<Labelled>>,
    tags: Vec<usize>,
    new_tag: Option<usize>,
    /// Its cooldown, its `data` and its spans' tags.
    values: Vec<Labelled>,
}

impl Panel {
    /// With a folder, each knob also knows its users in other graphs.
    pub fn new(playing: &Playing, folder: Option<&Path>) -> Result<Self, String> {
        let (files, mut table) = (GraphFiles::new(playing, folder), Table::default());
        let own = compile(&playing.graph, &files);
        let panel = table.panel(&own, &files).ok_or_else(|| format!("`{}` has not loaded", playing.graph))?;
        let count = table.knobs.len();
        for other in playing.other_graphs.iter().filter(|_| folder.is_some()) {
            let other = compile(other, &files);
            if other.includes.iter().any(|file| own.includes.contains(file)) {
                table.panel(&other, &files);
            }
        }
        table.knobs.truncate(count);
        Ok(Self { stamp: FxBuildHasher.hash_one(&playing.texts).to_string(), knobs: table.knobs, ..panel })
    }
}

#[derive(Default)]
struct Table {
    knobs: Vec<Knob>,
    places: FxHashMap<(String, usize, Form), usize>,
    /// The graph and the state whose knobs are being found.
    user: (String, Option<String>),
}

/// A graph's structs by where they start, and its named values by where their names do.
#[derive(Default)]
struct Index<'a>(FxHashMap<(&'a str, usize), Written<'a>>);

impl<'a> Index<'a> {
    fn add(&mut self, tree: &'a Tree, node: &'a Node) {
        if let Kind::List(items) | Kind::Tuple(items) = &node.kind {
            items.iter().for_each(|item| self.add(tree, item));
        } else if let Kind::Struct(entries) | Kind::Map(entries) = &node.kind {
            self.0.insert((tree.source.path(), node.range().start), Written { tree, node });
            for (key, value) in entries {
                self.0.insert((tree.source.path(), key.range().start), Written { tree, node: value });
                self.add(tree, value);
            }
        }
    }

    fn find(&self, span: &'a Span) -> Option<Written<'a>> {
        self.0.get(&(span.source().path(), span.bytes().start)).copied()
    }
}

impl Table {
    fn panel(&mut self, compiled: &Compiled, files: &GraphFiles<'_>) -> Option<Panel> {
        let graph = compiled.graph.as_ref()?;
        let trees = Vec::from_iter(compiled.includes.iter().filter_map(|name| files.tree(name)));
        let mut index = Index::default();
        trees.iter().for_each(|tree| index.add(tree, &tree.root));
        let layers_of =
            |ix| Vec::from_iter(compiled.layers.of_state(ix).iter().filter_map(|it| index.find(it)));

        self.user = (graph.name.to_string(), None);
        let vars = self.merged("", layers_of(StateIx::ROOT).iter().filter_map(|file| file.field("vars")));
        let states =
            (0..graph.states.len() as u16).map(StateIx).map(|ix| self.state(graph, ix, &index, &layers_of));
        Some(Panel { fps: graph.fps, states: states.collect(), vars, ..Panel::default() })
    }

    fn state<'a>(
        &mut self,
        graph: &'a Graph,
        ix: StateIx,
        index: &Index<'a>,
        layers_of: &impl Fn(StateIx) -> Vec<Written<'a>>,
    ) -> StateKnobs {
        let (state, layers) = (&graph[ix], layers_of(ix));
        self.user.1 = state.parent.map(|_| state.name.to_string());
        let mut timers = Vec::new();
        // A list of `frames` is a timer for each.
        for of_one_list in state.timers.chunk_by(|a, b| a.action.span.identity() == b.action.span.identity())
        {
            let written = index.find(&of_one_list[0].action.span);
            let (frames, others) =
                (self.times(written, &["frames"]), self.times(written, &["after", "every"]));
            timers.extend(
                (0..of_one_list.len())
                    .map(|place| frames.get(place).into_iter().chain(&others).cloned().collect()),
            );
        }
        let spans =
            state.spans.iter().map(|it| self.times(index.find(&it.span), &["frames", "seconds"])).collect();

        let mut tags = Vec::new();
        for list in layers.iter().filter_map(|layer| layer.field("tags")) {
            let is_kept =
                |item: &Node| item.as_str().is_some_and(|tag| state.tags.iter().any(|own| own == tag));
            let kept = list.node.items().iter().enumerate().filter(|(_, item)| is_kept(item));
            tags.extend(kept.map(|(place, _)| self.add(Knob::tag(list, place))));
        }

        let mut values =
            self.times(layers.iter().copied().find(|it| it.field("cooldown").is_some()), &["cooldown"]);
        let of_scopes = graph.scopes_seen_by(ix).filter(|&scope| scope != ix).flat_map(layers_of);
        let is_map = |data: &Written<'_>| matches!(data.node.kind, Kind::Map(_) | Kind::Struct(_));
        let own = layers.iter().filter_map(|layer| layer.field("data"));
        let data =
            Vec::from_iter(own.chain(of_scopes.filter_map(|layer| layer.field("data")).filter(is_map)));
        match data.first() {
            Some(&alone) if !is_map(&alone) => self.leaves("data".to_owned(), alone, &mut values),
            _ => values.extend(self.merged("data.", data.into_iter())),
        }
        for (number, span) in (1..).zip(&state.spans) {
            if let Some(tags) = index.find(&span.span).and_then(|span| span.field("tags")) {
                self.leaves(format!("span {number} tags"), tags, &mut values);
            }
        }
        let new_tag = layers.first().map(|&own| self.add(Knob::new_tag(own)));
        StateKnobs { name: state.name.clone(), timers, spans, tags, new_tag, values }
    }

    fn times(&mut self, part: Option<Written<'_>>, fields: &[&str]) -> Vec<Labelled> {
        let written = fields.iter().filter_map(|&name| Some((name, part?.field(name)?)));
        let ends =
            written.flat_map(|(name, time)| time.node.items().iter().map(move |end| (name, time.at(end))));
        ends.filter(|(_, end)| !end.node.is_none())
            .map(|(name, end)| (name.to_owned(), self.add(Knob::value(end))))
            .collect()
    }

    /// The values of maps in which the first of each name counts.
    fn merged<'a>(&mut self, prefix: &str, maps: impl Iterator<Item = Written<'a>>) -> Vec<Labelled> {
        let (mut values, mut seen) = (Vec::new(), FxHashSet::default());
        for (name, value) in maps.flat_map(Written::entries).filter(|(name, _)| seen.insert(*name)) {
            self.leaves(format!("{prefix}{name}"), value, &mut values);
        }
        values
    }

    /// Each part of a table is a knob of its own, so that a change keeps the table's layout.
    fn leaves(&mut self, label: String, value: Written<'_>, values: &mut Vec<Labelled>) {
        match &value.node.kind {
            _ if values.len() >= MAX_VALUES => {}
            Kind::List(items) | Kind::Tuple(items) if !items.is_empty() => {
                (1..).zip(items).for_each(|(place, item)| {
                    self.leaves(format!("{label}[{place}]"), value.at(item), values)
                });
            }
            Kind::Map(entries) | Kind::Struct(entries) if !entries.is_empty() => {
                value.entries().for_each(|(key, inner)| self.leaves(format!("{label}.{key}"), inner, values));
            }
            _ => values.push((label, self.add(Knob::value(value)))),
        }
    }

    fn add(&mut self, knob: Knob) -> usize {
        let place = *self.places.entry(knob.identity()).or_insert(self.knobs.len());
        if place == self.knobs.len() {
            self.knobs.push(knob);
        }
        self.knobs[place].users.push(self.user.clone());
        place
    }
}
