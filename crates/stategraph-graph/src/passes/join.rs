//! Joins the definitions of all files into one tree of states, each a list of layers.

use super::Context;
use super::placing::Unplaced;
use super::scopes::ScopeDefs;
use super::templates::{Layer, Templates};
use super::tree::{Joined, Tree};
use crate::diagnostic::Quoted;
use crate::document::Spanned;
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
    let mut joiner = Joiner { tree: Tree::default(), templates, scopes, unplaced: Unplaced::default() };
    let as_layer = |(rank, def)| Layer { def, rank, is_shared: false };
    let roots: Vec<_> = context.files.iter().map(|file| &file.root).enumerate().map(as_layer).collect();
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
    /// Of the scope that is being added.
    unplaced: Unplaced<'a>,
}

impl<'a> Joiner<'a, '_> {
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
        let is_top = is_scope || parent.is_none();
        let outer_scope = is_top.then(|| {
            let own = Unplaced::new(self.tree.layers(ix), &self.templates, self.scopes, context);
            std::mem::replace(&mut self.unplaced, own)
        });
        for child in self.unplaced.children(self.tree.layers(ix), is_top) {
            self.add(&child, Some(ix), depth + 1, context)?;
        }
        if let Some(outer_scope) = outer_scope {
            while let Some(child) = self.unplaced.take_floating(self.tree.layers(ix)) {
                self.add(&child, Some(ix), depth + 1, context)?;
            }
            self.unplaced = outer_scope;
        }
        self.tree.states[ix.index()].end = StateIx(self.tree.states.len() as u16);
        Some(())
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
