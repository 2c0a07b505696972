//! Decides which definitions are a state's children, and their order.
//!
//! The highest definition that nests a name inside another state decides its parent. One at the top of a file or a scope
//! has no say: it *floats* to wherever another layer nests that name.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Context;
use super::scopes::ScopeDefs;
use super::templates::{Layer, Templates};
use crate::Name;
use crate::diagnostic::Quoted;
use crate::document::StateDef;
use crate::limits;

/// The definitions of one scope that have yet to be placed.
#[derive(Default)]
pub(super) struct Unplaced<'a> {
    /// Those outside templates, highest priority first.
    written: FxHashMap<&'a Name, Vec<Layer<'a>>>,
    /// The names that some layer nests.
    nested: FxHashSet<&'a Name>,
    floating: FxHashMap<&'a Name, Vec<Layer<'a>>>,
    /// Those that `replace` keeps at the top.
    pinned: FxHashSet<&'a Name>,
}

impl<'a> Unplaced<'a> {
    /// For the graph or the scope that has these layers.
    pub fn new(
        layers: &[Layer<'a>],
        templates: &Templates<'a>,
        scopes: &ScopeDefs,
        context: &mut Context,
    ) -> Self {
        let mut own = Self::default();
        for layer in layers.iter().filter(|layer| !layer.is_shared) {
            own.index(layer.def, layer.rank, scopes, context);
        }
        let of_templates =
            layers.iter().filter(|layer| layer.is_shared).flat_map(|layer| &layer.def.children);
        let mut pending = Vec::from_iter(of_templates.map(|def| (def, true)));
        pending.extend(own.written.values().flatten().map(|layer| (layer.def, false)));
        let mut seen = FxHashSet::default();
        while let Some((def, is_shared)) = pending.pop() {
            if !scopes.contains(&std::ptr::from_ref(def)) {
                own.nested.extend(def.children.iter().map(|child| &child.name.value));
                let likes = def.like.iter().map(|like| &like.value).filter(|&name| seen.insert(name));
                let shared = likes.flat_map(|name| templates.definitions(name)).copied();
                pending
                    .extend(shared.chain(def.children.iter().filter(|_| is_shared)).map(|def| (def, true)));
            }
        }
        own
    }

    /// Records all below `parent` in one scope, but for what a higher file has replaced.
    fn index(&mut self, parent: &'a StateDef, rank: usize, scopes: &ScopeDefs, context: &mut Context) {
        for def in &parent.children {
            let defs = self.written.entry(&def.name.value).or_default();
            if let Some(first) = defs.get(defs.partition_point(|other| other.rank < rank)) {
                let message = format!("two states are named {}", Quoted(&def.name.value));
                let reported = context.problems.error(&def.name.span, message, limits::UNIQUE_NAMES);
                reported.note(&first.def.name.span, "the first is here");
            }
            if !defs.last().is_some_and(|higher| higher.def.replace) {
                defs.push(Layer { def, rank, is_shared: false });
                if !scopes.contains(&std::ptr::from_ref(def)) {
                    self.index(def, rank, scopes, context);
                }
            }
        }
    }

    /// The definitions of each child of the state that has these layers. `is_top` for the scope itself.
    pub fn children(&mut self, layers: &[Layer<'a>], is_top: bool) -> Vec<Vec<Layer<'a>>> {
        let all =
            || layers.iter().flat_map(|layer| layer.def.children.iter().map(|def| Layer { def, ..*layer }));
        if is_top {
            self.pinned.extend(all().filter(|it| it.def.replace).map(|it| &it.def.name.value));
            all().for_each(|child| self.float(child));
        }
        let mut children: FxHashMap<&Name, Vec<Layer>> = FxHashMap::default();
        for child in all() {
            let name = &child.def.name.value;
            let defs = match self.written.get_mut(name) {
                _ if is_top && self.floating.contains_key(name) => continue,
                _ if child.is_shared && !is_top && self.pinned.contains(name) => continue,
                _ if child.is_shared => vec![child],
                // The highest definition decides the parent, and brings the others along.
                Some(defs) if defs.first().is_some_and(|highest| std::ptr::eq(highest.def, child.def)) => {
                    std::mem::take(defs)
                }
                _ => continue,
            };
            children
                .entry(name)
                .or_default()
                .extend(self.floating.remove(name).into_iter().flatten().chain(defs));
        }
        let order = order(layers, &children);
        order.into_iter().filter_map(|name| children.remove(name)).map(by_priority).collect()
    }

    fn float(&mut self, child: Layer<'a>) {
        let name = &child.def.name.value;
        if !self.nested.contains(name) || self.pinned.contains(name) {
            return;
        }
        let written = self.written.entry(name).or_default();
        if child.is_shared || written.extract_if(.., |it| std::ptr::eq(it.def, child.def)).count() > 0 {
            self.floating.entry(name).or_default().push(child);
        }
    }

    /// One that never found its place, as when the template around that was replaced. It stays at the top.
    pub fn take_floating(&mut self, top_layers: &[Layer<'a>]) -> Option<Vec<Layer<'a>>> {
        if self.floating.is_empty() {
            return None;
        }
        let mut names = top_layers.iter().flat_map(|layer| &layer.def.children).map(|def| &def.name.value);
        let (name, mut defs) = names.find_map(|name| self.floating.remove_entry(name))?;
        defs.extend(self.written.remove(name).into_iter().flatten());
        Some(by_priority(defs))
    }
}

/// Down to the first that says `replace`.
fn by_priority(mut defs: Vec<Layer<'_>>) -> Vec<Layer<'_>> {
    defs.sort_by_key(|layer| (layer.rank, layer.is_shared));
    defs.truncate(defs.iter().position(|layer| layer.def.replace).map_or(defs.len(), |last| last + 1));
    defs
}

/// The highest layer's come first, unless that layer only adds to children that lower ones have. Names may repeat.
fn order<'a, T>(layers: &[Layer<'a>], children: &FxHashMap<&Name, T>) -> Vec<&'a Name> {
    let (mut known, mut names) = (FxHashSet::default(), Vec::new());
    for layer in layers.iter().rev() {
        let own = layer.def.children.iter().filter(|def| children.contains_key(&def.name.value));
        if own.clone().any(|def| def.replace || !known.contains(&def.name.value)) {
            known.extend(own.clone().map(|def| &def.name.value));
            names.extend(own.rev().map(|def| &def.name.value));
        }
    }
    names.reverse();
    names
}
