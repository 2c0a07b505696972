//! Which of a state's new timers, watches and spans each old one has become.

use std::collections::VecDeque;
use std::hash::Hash;

use rustc_hash::FxHashMap;
use stategraph_graph::StateIx;

use crate::saved::{Constant, Signature, SpanOutline, StateOutline, TimerOutline};

#[derive(Debug)]
pub(super) struct TimerFates {
    /// By old index.
    pub paired: Vec<Option<TimerFate>>,
    /// New indices that pair with none.
    pub added: Vec<u32>,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct TimerFate {
    pub index: u32,
    pub same_first: bool,
    pub same_every: bool,
    pub repeated_before: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct SpanFate {
    pub index: u32,
    /// For each end, whether what was read of it still holds.
    pub same_ends: [bool; 2],
}

/// By old index; `None` if they are as they were. They pair by name, and else by tags and handlers.
pub(super) fn pair_spans(old: &StateOutline, new: &StateOutline) -> Option<Vec<Option<SpanFate>>> {
    let same_data = are_alike(&old.data, &new.data);
    if old.spans == new.spans && same_data {
        return None;
    }
    let mut pairs = vec![None; old.spans.len()];
    pair_equal(&mut pairs, &old.spans, &new.spans, |span, _| span.name.as_ref());
    pair_equal(&mut pairs, &old.spans, &new.spans, |span, _| Some((&span.tags, &span.enter, &span.exit)));
    let fate = |(before, index): (&SpanOutline, Option<u32>)| {
        let after = &new.spans[index? as usize];
        let is_same =
            |side: usize| before.ends[side] == after.ends[side] && (same_data || after.ends[side].is_fixed());
        Some(SpanFate { index: index?, same_ends: [0, 1].map(is_same) })
    };
    Some(old.spans.iter().zip(pairs).map(fate).collect())
}

fn are_alike(a: &Option<Constant>, b: &Option<Constant>) -> bool {
    match (a, b) {
        (Some(a), Some(b)) => a.0.is_like(&b.0),
        (a, b) => a.is_none() && b.is_none(),
    }
}

pub(super) fn pair_timers(
    old: &StateOutline,
    new: &StateOutline,
    heirs: &[Option<StateIx>],
) -> Option<TimerFates> {
    let same_times = |(a, b): (&TimerOutline, &TimerOutline)| a.first == b.first && a.every == b.every;
    let pairs = match pair(&old.timers, &new.timers, |timer| &timer.signature, heirs) {
        None if old.timers.iter().zip(&new.timers).all(same_times) => return None,
        None => (0..old.timers.len() as u32).map(Some).collect(),
        Some(pairs) => pairs,
    };
    let mut is_added = vec![true; new.timers.len()];
    let paired = old.timers.iter().zip(pairs).map(|(before, index)| {
        let (index, after) = (index?, &new.timers[index? as usize]);
        is_added[index as usize] = false;
        let (same_first, same_every) = (before.first == after.first, before.every == after.every);
        Some(TimerFate { index, same_first, same_every, repeated_before: before.every.is_some() })
    });
    let paired = paired.collect();
    Some(TimerFates {
        paired,
        added: (0..).zip(is_added).filter(|(_, added)| *added).map(|(index, _)| index).collect(),
    })
}

/// Pairs in file order: those of one name, then those with equal effects, guards and args, then equal effects.
/// Gives each old one's new index, or `None` if that is its old index throughout.
pub(super) fn pair<T>(
    old: &[T],
    new: &[T],
    signature: impl Fn(&T) -> &Signature,
    heirs: &[Option<StateIx>],
) -> Option<Vec<Option<u32>>> {
    // A removed target becomes the root, which no new move targets.
    let old_target =
        |it: &Signature| it.target.map(|target| heirs[usize::from(target)].map_or(0, |heir| heir.0));
    let is_same = |(a, b): (&Signature, &Signature)| {
        (&a.name, &a.effects, old_target(a), a.picks, &a.when)
            == (&b.name, &b.effects, b.target, b.picks, &b.when)
            && are_alike(&a.args, &b.args)
    };
    if old.len() == new.len() && old.iter().map(&signature).zip(new.iter().map(&signature)).all(is_same) {
        return None;
    }
    let mut pairs = vec![None; old.len()];
    pair_equal(&mut pairs, old, new, |it, _| signature(it).name.as_ref());
    for exact in [true, false] {
        pair_equal(&mut pairs, old, new, |it, is_old| {
            let it = signature(it);
            let detail = exact.then(|| (&it.when, it.args.as_ref().map(|args| args.0.to_string())));
            Some((&it.effects, if is_old { old_target(it) } else { it.target }, it.picks, detail))
        });
    }
    Some(pairs)
}

/// Pairs those that are still unpaired and have equal keys. `key` is told whether it has an old one.
fn pair_equal<'a, T, K: Hash + Eq>(
    pairs: &mut [Option<u32>],
    old: &'a [T],
    new: &'a [T],
    key: impl Fn(&'a T, bool) -> Option<K>,
) {
    let mut is_taken = vec![false; new.len()];
    pairs.iter().flatten().for_each(|&index| is_taken[index as usize] = true);
    let mut free: FxHashMap<K, VecDeque<u32>> = FxHashMap::default();
    for (index, item) in (0..).zip(new).filter(|(index, _)| !is_taken[*index as usize]) {
        key(item, false).into_iter().for_each(|key| free.entry(key).or_default().push_back(index));
    }
    for (pair, item) in pairs.iter_mut().zip(old).filter(|(pair, _)| pair.is_none()) {
        *pair = key(item, true).and_then(|key| free.get_mut(&key)?.pop_front());
    }
}
