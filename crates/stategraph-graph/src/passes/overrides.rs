//! Which rules, timers and spans of lower layers a higher one replaces by `name`, or leaves out by `drop`.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Context;
use super::templates::Layer;
use crate::Name;

/// For one state: the highest layer that has each name, or drops it.
pub(super) struct Overrides<'a>(FxHashMap<&'a Name, usize>);

impl<'a> Overrides<'a> {
    pub fn new(layers: &[Layer<'a>]) -> Self {
        let mut highest = FxHashMap::default();
        for (place, Layer { def, .. }) in layers.iter().enumerate().rev() {
            highest.extend(
                def.part_names().chain(def.drop.iter().map(|it| &it.value)).map(|name| (name, place)),
            );
        }
        Self(highest)
    }

    /// Whether a part of the layer at this place stays.
    pub fn keeps(&self, place: usize, name: &Option<Name>) -> bool {
        name.as_ref().is_none_or(|name| self.0[name] == place)
    }
}

/// Reports each name in a `drop` that no lower layer has.
pub(super) fn check_drops(layers: &[Layer], context: &mut Context) {
    if context.has_gaps || layers.iter().all(|layer| layer.def.drop.is_empty()) {
        return;
    }
    let (mut lower, mut is_known) = (Vec::new(), FxHashSet::default());
    for Layer { def, .. } in layers.iter().rev() {
        for name in def.drop.iter().filter(|name| !is_known.contains(&name.value)) {
            let help = "`drop` takes the `name` of one that a template or an included file gives this state";
            context.problems.unknown(
                &name.span,
                "rule, timer or span",
                &name.value,
                lower.iter().copied(),
                help,
            );
        }
        lower.extend(def.part_names().filter(|name| is_known.insert(*name)).map(Name::as_str));
    }
}
