//! Joins the definitions of all files into one tree of states, each a list of layers.

use rustc_hash::FxHashMap;

use super::Context;
use super::scopes::ScopeDefs;
use super::templates::{Layer, Templates};
use super::tree::{Joined, Tree};
use crate::diagnostic::Quoted;
use crate::document::{Spanned, StateDef};
use crate::limits::{self, MAX_NESTING, MAX_STATES};
use crate::{Name, StateIx};

/// Gives `None` if there is no file to start from, or the graph is too large.
pub(super) fn join<'a>(
    name: &Name,
    templates: Templates<'a>,
    scopes: &ScopeDefs,
    context: &mut Context<'a, '_>,
) -> Option<Tree<'a>> {
    let own = context.files.first()?;
    let mut joiner = Joiner { tree: Tree::default(), templates, scopes, written: FxHashMap::default() };
    let as_layer = |(rank, def)| Layer { def, rank, is_shared: false };
    let roots: Vec<_> = context.files.iter().map(|file| &file.root).enumerate().map(as_layer).collect();
    for root in &roots {
        joiner.index(root.def, root.rank, context);
    }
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

struct Joiner<'a, 's> {
    tree: Tree<'a>,
    templates: Templates<'a>,
    scopes: &'s ScopeDefs,
    /// The definitions of each name in the scope that is being added, outside templates, highest priority first.
    written: FxHashMap<&'a Name, Vec<Layer<'a>>>,
}

impl<'a> Joiner<'a, '_> {
    /// Records all below `parent` in one scope, but for what a higher file has replaced.
    fn index(&mut self, parent: &'a StateDef, rank: usize, context: &mut Context) {
        for def in &parent.children {
            let defs = self.written.entry(&def.name.value).or_default();
            if let Some(first) = defs.get(defs.partition_point(|other| other.rank < rank)) {
                let message = format!("two states are named {}", Quoted(&def.name.value));
                let reported = context.problems.error(&def.name.span, message, limits::UNIQUE_NAMES);
                reported.note(&first.def.name.span, "the first is here");
            }
            if !defs.last().is_some_and(|higher| higher.def.replace) {
                defs.push(Layer { def, rank, is_shared: false });
                if !self.scopes.contains(&std::ptr::from_ref(def)) {
                    self.index(def, rank, context);
                }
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
        let scope = parent.map_or(StateIx::ROOT, |parent| self.tree.innermost_scope(parent));
        let full_name = match scope {
            StateIx::ROOT => name.value.clone(),
            _ => format!("{}/{}", self.tree.states[scope.index()].full_name, name.value).into(),
        };
        if let Some(parent) = parent {
            let first = self.tree.names.add(ix, &full_name, scope, &name.value);
            if first != ix {
                self.report_repeat(name, &full_name, parent, first, context);
                return Some(());
            }
        }
        // A state in a scope has a copy of the scope's name and `data`.
        let scope_layers = self.tree.outwards(scope).flat_map(|scope| self.tree.layers(scope));
        let inherited_bytes: usize = scope_layers.map(|it| it.def.data_bytes + it.def.name.value.len()).sum();
        let start = self.tree.all_layers.len();
        self.templates.expand(defs, &mut self.tree.all_layers, inherited_bytes, &name.span, context)?;
        let layers = start..self.tree.all_layers.len();
        let is_scope =
            parent.is_some() && self.tree.all_layers[start..].iter().any(|layer| layer.def.is_scope);
        self.tree.states.push(Joined { name, full_name, parent, scope, is_scope, end: ix.next(), layers });
        let outer_scope = is_scope.then(|| std::mem::take(&mut self.written));
        for layer in defs.iter().filter(|layer| is_scope && !layer.is_shared) {
            self.index(layer.def, layer.rank, context);
        }
        for child in self.children(ix) {
            self.add(&child, Some(ix), depth + 1, context)?;
        }
        if let Some(written) = outer_scope {
            self.written = written;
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

    /// Only a template's children, and names with `/`, can get here: all other repeats were joined.
    fn report_repeat(
        &self,
        name: &Spanned<Name>,
        full_name: &Name,
        parent: StateIx,
        first: StateIx,
        context: &mut Context,
    ) {
        let (parent, first) = (self.tree.states[parent.index()].name, &self.tree.states[first.index()]);
        let message = format!("two states are named {}", Quoted(full_name));
        let help = match first.name.value == name.value {
            true => {
                "give the template `scope: true`, so that each state that uses it has children of its own"
            }
            false => "a state in a scope has the scope's name and a `/` before its own; rename one",
        };
        let reported = context.problems.error(&name.span, message, help);
        if std::ptr::eq(first.name, name) {
            reported.note(&parent.span, "this state gets it from a template, as an earlier one did");
        } else {
            reported.note(&first.name.span, "the first is here");
        }
    }
}
