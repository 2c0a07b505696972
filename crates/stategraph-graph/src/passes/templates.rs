//! Follows `like`, which turns a state's definitions into its layers.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Context, describe_cycle};
use crate::document::{Spanned, StateDef};
use crate::limits::{self, MAX_CHAIN, MAX_EXPANDED_BYTES, MAX_PARTS};
use crate::{Name, Span};

/// A definition that applies to a state.
#[derive(Clone, Copy)]
pub(super) struct Layer<'a> {
    pub def: &'a StateDef,
    /// The priority of the file that brought it in; 0 is the highest.
    pub rank: usize,
    /// Whether it is a template or lies inside one, and so may apply to many states.
    pub is_shared: bool,
}

#[derive(Clone)]
struct Template<'a> {
    name: &'a Name,
    /// Highest priority first, down to the first that says `replace`.
    defs: Vec<&'a StateDef>,
    /// The last expansion that reached it.
    reached_in: usize,
}

#[derive(Clone, Default)]
pub(super) struct Templates<'a> {
    all: Vec<Template<'a>>,
    by_name: FxHashMap<&'a Name, usize>,
    /// The templates that are being expanded, outermost first.
    chain: Vec<usize>,
    /// Each `like` that was reported and is no longer followed, so a cycle is reported once.
    cut: FxHashSet<*const Spanned<Name>>,
    expansions: usize,
    parts: usize,
    bytes: usize,
}

/// Joins the templates of all files, and checks the `like` of each, used or not.
pub(super) fn collect<'a>(context: &mut Context<'a, '_>) -> Templates<'a> {
    let mut templates = Templates::default();
    for def in context.files.iter().flat_map(|file| &file.templates) {
        let name = &def.name.value;
        let index = *templates.by_name.entry(name).or_insert_with(|| {
            templates.all.push(Template { name, defs: Vec::new(), reached_in: 0 });
            templates.all.len() - 1
        });
        let defs = &mut templates.all[index].defs;
        if !defs.last().is_some_and(|higher| higher.replace) {
            defs.push(def);
        }
    }
    // As one expansion, so that each template is visited once.
    templates.expansions += 1;
    for index in 0..templates.all.len() {
        templates.add_template(index, 0, &mut Vec::new(), context);
    }
    templates
}

impl<'a> Templates<'a> {
    /// Appends a state's layers: each of `defs`, then its templates. Gives `None` once the graph has grown too large.
    pub fn expand(
        &mut self,
        defs: &[Layer<'a>],
        layers: &mut Vec<Layer<'a>>,
        inherited_bytes: usize,
        at: &Span,
        context: &mut Context,
    ) -> Option<()> {
        self.expansions += 1;
        self.bytes += inherited_bytes;
        let start = layers.len();
        // From the bottom up, so that a template reached twice lands at its lowest position.
        for &layer in defs.iter().rev() {
            layer.def.like.iter().for_each(|like| self.follow_like(like, layer.rank, layers, context));
            layers.push(layer);
        }
        layers[start..].reverse();
        for Layer { def, is_shared, .. } in &layers[start..] {
            self.parts += 1 + def.rules.len() + def.watches.len() + def.spans.len();
            self.parts += def.timers.iter().map(|timer| timer.firsts.len().max(1)).sum::<usize>();
            // A shared layer's children are looked at for each use, even where they are then refused.
            self.parts += if *is_shared { def.children.len() } else { 0 };
            self.bytes += def.bytes;
        }
        let (message, help) = match (self.parts > MAX_PARTS, self.bytes > MAX_EXPANDED_BYTES) {
            (false, false) => return Some(()),
            (true, _) => limits::too_many_parts(),
            (false, true) => limits::too_much_text(),
        };
        context.problems.error(at, message, help);
        None
    }

    /// The definitions of a template, without those that it is like.
    pub fn definitions(&self, name: &Name) -> &[&'a StateDef] {
        self.by_name.get(name).map_or(&[], |&index| &self.all[index].defs)
    }

    fn follow_like(
        &mut self,
        like: &Spanned<Name>,
        rank: usize,
        layers: &mut Vec<Layer<'a>>,
        context: &mut Context,
    ) {
        if self.cut.contains(&std::ptr::from_ref(like)) {
            return;
        }
        let Some(&index) = self.by_name.get(&like.value) else {
            if !context.may_lack(&like.value) {
                let known = self.all.iter().map(|template| template.name.as_str());
                let help =
                    "add it to `templates`, or include the file that has it; `like` cannot name a state";
                context.problems.unknown(&like.span, "template", &like.value, known, help);
            }
            return;
        };
        if let Some(start) = self.chain.iter().position(|&outer| outer == index) {
            let cycle =
                describe_cycle(self.chain[start..].iter().map(|&index| self.all[index].name.as_str()));
            let help = "remove one `like`; templates of one name in several files join without it";
            context.problems.error(&like.span, format_args!("templates form a cycle: {cycle}"), help);
        } else if self.chain.len() >= MAX_CHAIN {
            let message = format!("templates are chained more than {MAX_CHAIN} deep");
            context.problems.error(&like.span, message, "merge some of them");
        } else {
            return self.add_template(index, rank, layers, context);
        }
        self.cut.insert(like);
    }

    fn add_template(
        &mut self,
        index: usize,
        rank: usize,
        layers: &mut Vec<Layer<'a>>,
        context: &mut Context,
    ) {
        if std::mem::replace(&mut self.all[index].reached_in, self.expansions) == self.expansions {
            return;
        }
        self.chain.push(index);
        for position in (0..self.all[index].defs.len()).rev() {
            let def = self.all[index].defs[position];
            def.like.iter().for_each(|like| self.follow_like(like, rank, layers, context));
            layers.push(Layer { def, rank, is_shared: true });
        }
        self.chain.pop();
    }
}
