//! Finds the rules whose events and guards are covered by earlier rules of the same definition.
//! Whether such a rule is truly hidden hangs on the whole graph, which is a later pass's to judge.

use rustc_hash::FxHashMap;

use super::{ActionDef, RuleDef};
use crate::{EventPattern, Name};

/// How many tags of a guard, dots of an event and earlier rules of a pattern are looked at. It
/// keeps the search linear, at the price of a warning in a contrived file.
const REACH: usize = 16;

#[derive(PartialEq, Eq, Hash, Clone, Copy)]
enum Key<'a> {
    Exact(&'a str),
    Family(&'a str),
    Any,
}

fn key(pattern: &EventPattern) -> Key<'_> {
    match pattern {
        EventPattern::Exact(name) => Key::Exact(name),
        EventPattern::Family(name) => Key::Family(name),
        EventPattern::Any => Key::Any,
    }
}

/// The patterns that match all that this one does.
fn wider(pattern: &EventPattern) -> impl Iterator<Item = Key<'_>> {
    let name = match key(pattern) {
        Key::Exact(name) | Key::Family(name) => name,
        Key::Any => "",
    };
    let families = name.match_indices('.').take(REACH).map(|(dot, _)| Key::Family(&name[..dot]));
    [key(pattern), Key::Family(name), Key::Any].into_iter().chain(families)
}

/// Whether `earlier`, which has no `when`, is enabled whenever `later` is.
fn covers(earlier: &ActionDef, later: &ActionDef) -> bool {
    let is_subset = |few: &[Name], many: &[Name]| few.iter().all(|tag| many.contains(tag));
    (earlier.while_busy || !later.while_busy)
        && is_subset(&earlier.with, &later.with)
        && is_subset(&earlier.without, &later.without)
        && earlier.with_any.is_empty()
}

/// Fills in [`RuleDef::shadowed_by`].
pub(super) fn mark(rules: &mut [RuleDef]) {
    let mut takers: FxHashMap<Key, Vec<usize>> = FxHashMap::default();
    let mut shadowed = Vec::new();
    for (index, RuleDef { on, action, .. }) in rules.iter().enumerate() {
        if action.is_flawed || action.with.len() + action.without.len() > REACH {
            continue;
        }
        // The latest is the fallback of those before it, so the least likely to be refused.
        let taker = |pattern| {
            let earlier = wider(pattern)
                .filter_map(|key| takers.get(&key))
                .flat_map(|all| all.iter().rev().take(REACH));
            earlier.copied().filter(|&earlier| covers(&rules[earlier].action, action)).max()
        };
        shadowed.extend(on.iter().map(taker).collect::<Option<Vec<_>>>().map(|earlier| (index, earlier)));
        if action.when.is_none() {
            on.iter().for_each(|pattern| takers.entry(key(pattern)).or_default().push(index));
        }
    }
    for (index, earlier) in shadowed {
        rules[index].shadowed_by = earlier;
    }
}
