//! Joins the definitions of all files into one tree of states, each a list of layers.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Context;
use super::templates::{Layer, Templates};
use crate::diagnostic::Quoted;
use crate::document::{Spanned, StateDef};
use crate::limits::{self, MAX_NESTING, MAX_STATES};
use crate::{Name, StateIx};

/// The states in their final order, with nothing merged yet.
#[derive(Default)]
pub(super) struct Tree<'a> {
    pub states: Vec<Joined<'a>>,
    pub by_name: FxHashMap<Name, StateIx>,
    layers: Vec<Layer<'a>>,
}

pub(super) struct Joined<'a> {
    /// As its highest definition writes it.
    pub name: &'a Spanned<Name>,
    pub parent: Option<StateIx>,
    pub end: StateIx,
    layers: Range<usize>,
}

impl<'a> Tree<'a> {
    /// Highest priority first.
    pub fn layers(&self, state: StateIx) -> &[Layer<'a>] {
        &self.layers[self.states[state.index()].layers.clone()]
    }

    /// A field, from the highest layer that has it.
    pub fn first<T>(&self, state: StateIx, field: impl Fn(&'a StateDef) -> &'a Option<T>) -> Option<&'a T> {
        self.layers(state).iter().find_map(|layer| field(layer.def).as_ref())
    }

    pub fn indices(&self) -> impl Iterator<Item = StateIx> + use<> {
        (0..self.states.len() as u16).map(StateIx)
    }

    /// The state of this name, or else an error.
    pub fn resolve(&self, name: &Spanned<Name>, context: &mut Context) -> Option<StateIx> {
        let found = self.by_name.get(&name.value).copied();
        if found.is_none() && !context.has_gaps {
            let known = self.states[1..].iter().map(|state| state.name.value.as_str());
            let help = "add it to `states`, or include the file that has it";
            context.problems.unknown(&name.span, "state", &name.value, known, help);
        }
        found
    }
}

/// Gives `None` if there is no file to start from, or the graph is too large.
pub(super) fn join<'a>(
    name: &Name,
    templates: Templates<'a>,
    context: &mut Context<'a, '_>,
) -> Option<Tree<'a>> {
    let own = context.files.first()?;
    let mut joiner = Joiner { tree: Tree::default(), templates, written: FxHashMap::default() };
    let as_layer = |(rank, def)| Layer { def, rank, is_shared: false };
    let roots: Vec<_> = context.files.iter().map(|file| &file.root).enumerate().map(as_layer).collect();
    for root in &roots {
        joiner.index(root.def, root.rank);
    }
    joiner.tree.by_name.reserve(joiner.written.len());
    joiner.add(&roots, None, 0, context)?;
    if joiner.tree.states.len() == 1 && !context.has_gaps {
        let help = "add `states: {\"idle\": ()}`, or `partial: true` if it is only for including";
        context.problems.error(
            &own.root.name.span,
            format_args!("the graph {} has no states", Quoted(name)),
            help,
        );
    }
    Some(joiner.tree)
}

struct Joiner<'a> {
    tree: Tree<'a>,
    templates: Templates<'a>,
    /// The definitions of each name outside templates, highest priority first.
    written: FxHashMap<&'a Name, Vec<Layer<'a>>>,
}

impl<'a> Joiner<'a> {
    /// Records all below `parent`, but for what a higher file has replaced.
    fn index(&mut self, parent: &'a StateDef, rank: usize) {
        for def in &parent.children {
            let defs = self.written.entry(&def.name.value).or_default();
            if !defs.last().is_some_and(|higher| higher.def.replace) {
                defs.push(Layer { def, rank, is_shared: false });
                self.index(def, rank);
            }
        }
    }

    /// Adds the state that has these definitions, and all below it.
    fn add(
        &mut self,
        defs: &[Layer<'a>],
        parent: Option<StateIx>,
        depth: usize,
        context: &mut Context,
    ) -> Option<()> {
        let name = &defs[0].def.name;
        let ix = StateIx(self.tree.states.len() as u16);
        if depth > MAX_NESTING || ix.index() > MAX_STATES {
            let (message, help) =
                if depth > MAX_NESTING { limits::too_deep() } else { limits::too_many_states() };
            context.problems.error(&name.span, message, help);
            return None;
        }
        if let Some(parent) = parent {
            let first = *self.tree.by_name.entry(name.value.clone()).or_insert(ix);
            if first != ix {
                self.report_repeat(name, parent, first, context);
                return Some(());
            }
        }
        let start = self.tree.layers.len();
        self.templates.expand(defs, &mut self.tree.layers, &name.span, context)?;
        self.tree.states.push(Joined { name, parent, end: ix.next(), layers: start..self.tree.layers.len() });
        for child in self.children(ix) {
            self.add(&child, Some(ix), depth + 1, context)?;
        }
        self.tree.states[ix.index()].end = StateIx(self.tree.states.len() as u16);
        Some(())
    }

    /// The definitions of each child, in layer order.
    fn children(&mut self, parent: StateIx) -> Vec<Vec<Layer<'a>>> {
        let mut children: Vec<Vec<Layer>> = Vec::new();
        let mut positions = FxHashMap::default();
        for layer in self.tree.layers(parent) {
            for def in &layer.def.children {
                let defs = match self.written.get_mut(&def.name.value) {
                    _ if layer.is_shared => vec![Layer { def, ..*layer }],
                    // The highest definition decides the parent, and brings the others along.
                    Some(defs) if defs.first().is_some_and(|highest| std::ptr::eq(highest.def, def)) => {
                        std::mem::take(defs)
                    }
                    _ => continue,
                };
                let position = *positions.entry(&def.name.value).or_insert(children.len());
                match children.get_mut(position) {
                    Some(known) => known.extend(defs),
                    None => children.push(defs),
                }
            }
        }
        for defs in &mut children {
            defs.sort_by_key(|layer| layer.rank);
            defs.truncate(
                defs.iter().position(|layer| layer.def.replace).map_or(defs.len(), |last| last + 1),
            );
        }
        children
    }

    /// Only a template's children can get here: all other repeats were joined.
    fn report_repeat(&self, name: &Spanned<Name>, parent: StateIx, first: StateIx, context: &mut Context) {
        let (parent, first) = (self.tree.states[parent.index()].name, &self.tree.states[first.index()]);
        let message = format!("two states are named {}", Quoted(&name.value));
        let help =
            "a state's name is unique in its whole graph, so only one state can use a template's children";
        let reported = context.problems.error(&name.span, message, help);
        if std::ptr::eq(first.name, name) {
            reported.note(&parent.span, "this state gets it from a template, as an earlier one did");
        } else {
            reported.note(&first.name.span, "the first is here");
        }
    }
}
