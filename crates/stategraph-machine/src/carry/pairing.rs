//! Which of a state's new timers, watches and spans each old one has become.

use std::collections::VecDeque;
use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};
use stategraph_graph::likeness::pair_best;
use stategraph_graph::{Name, StateIx};

use crate::saved::code::likeness;
use crate::saved::{Constant, DelayOutline, Signature, SpanOutline, StateOutline, TimerOutline};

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

/// By old index; `None` if they are as they were. They pair by name, then by equal tags and handlers, then by likeness.
pub(super) fn pair_spans(old: &StateOutline, new: &StateOutline) -> Option<Vec<Option<SpanFate>>> {
    let same_data = are_alike(&old.data, &new.data);
    if old.spans == new.spans && same_data {
        return None;
    }
    let mut pairs = vec![None; old.spans.len()];
    pair_equal(&mut pairs, &old.spans, &new.spans, |span, _| span.name.as_ref());
    pair_equal(&mut pairs, &old.spans, &new.spans, |span, _| Some((&span.tags, &span.enter, &span.exit)));
    pair_alike(&mut pairs, &old.spans, &new.spans, |old, new| {
        let has_handlers = |span: &SpanOutline| !span.enter.is_empty() || !span.exit.is_empty();
        let code = likeness(old.enter.iter().chain(&old.exit), new.enter.iter().chain(&new.exit))
            * f64::from(has_handlers(old));
        let same_ends = old.ends.iter().zip(&new.ends).filter(|(a, b)| a == b).count() as f64 / 2.0;
        let score = code + same_ends + f64::from(old.tags.iter().any(|tag| new.tags.contains(tag)));
        (score >= 0.75 && !have_other_names(&old.name, &new.name)).then_some(score)
    });
    // Its new `enter` has not run, so it has to open again.
    for (pair, before) in pairs.iter_mut().zip(&old.spans) {
        pair.take_if(|index| before.enter.is_empty() && !new.spans[*index as usize].enter.is_empty());
    }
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
    // Saves before format 3 may lack the `data`.
    let same_data = old.data.is_none() || are_alike(&old.data, &new.data);
    let is_same = |a: Option<&DelayOutline>, b: Option<&DelayOutline>| {
        a == b && (same_data || !a.is_some_and(DelayOutline::is_computed))
    };
    let same_times = |a: &TimerOutline, b: &TimerOutline| {
        (is_same(Some(&a.first), Some(&b.first)), is_same(a.every.as_ref(), b.every.as_ref()))
    };
    let trigger = |timer: &TimerOutline| (timer.first.clone(), timer.every.clone());
    let pairs = match pair(&old.timers, &new.timers, |timer| &timer.signature, trigger, heirs) {
        None if old.timers.iter().zip(&new.timers).all(|(a, b)| same_times(a, b) == (true, true)) => {
            return None;
        }
        None => (0..old.timers.len() as u32).map(Some).collect(),
        Some(pairs) => pairs,
    };
    let mut is_added = vec![true; new.timers.len()];
    let paired = old.timers.iter().zip(pairs).map(|(before, index)| {
        let (index, after) = (index?, &new.timers[index? as usize]);
        is_added[index as usize] = false;
        let (same_first, same_every) = same_times(before, after);
        Some(TimerFate { index, same_first, same_every, repeated_before: before.every.is_some() })
    });
    let paired = paired.collect();
    Some(TimerFates {
        paired,
        added: (0..).zip(is_added).filter(|(_, added)| *added).map(|(index, _)| index).collect(),
    })
}

/// By old index; `None` if they are as they were.
pub(super) fn pair_watches(
    old: &[Signature],
    new: &[Signature],
    heirs: &[Option<StateIx>],
) -> Option<Vec<Option<u32>>> {
    pair(old, new, |watch| watch, |watch| watch.when.clone(), heirs)
}

/// Pairs in file order: those of one name, then those with equal effects, guards and args, then equal effects. Equal triggers
/// come first, and the rest go by likeness. Gives each old one's new index, or `None` if that is its old index throughout.
fn pair<T, K: Hash + Eq>(
    old: &[T],
    new: &[T],
    signature: impl Fn(&T) -> &Signature,
    trigger: impl Fn(&T) -> K,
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
    if old.len() == new.len()
        && old.iter().map(&signature).zip(new.iter().map(&signature)).all(is_same)
        && old.iter().map(&trigger).eq(new.iter().map(&trigger))
    {
        return None;
    }
    let mut pairs = vec![None; old.len()];
    for by_trigger in [true, false] {
        pair_equal(&mut pairs, old, new, |it, _| {
            Some((signature(it).name.as_ref()?, by_trigger.then(|| trigger(it))))
        });
    }
    for (by_trigger, exact) in [(true, true), (false, true), (false, false)] {
        pair_equal(&mut pairs, old, new, |it, is_old| {
            let (trigger, it) = (by_trigger.then(|| trigger(it)), signature(it));
            let detail = exact.then(|| (&it.when, it.args.as_ref().map(|args| args.0.to_string())));
            Some((&it.effects, if is_old { old_target(it) } else { it.target }, it.picks, detail, trigger))
        });
    }
    pair_alike(&mut pairs, old, new, |old, new| {
        let (is_same_trigger, old, new) = (trigger(old) == trigger(new), signature(old), signature(new));
        let shape = |it: &Signature| {
            (it.picks, it.effects.push, it.effects.pop, it.effects.emit.clone(), it.effects.send.clone())
        };
        let code =
            likeness(old.effects.call.iter().chain(&old.when), new.effects.call.iter().chain(&new.when));
        let has_code = !old.effects.call.is_empty() || old.when.is_some();
        let score = f64::from(is_same_trigger) + code * f64::from(has_code);
        (score >= 0.3
            && shape(old) == shape(new)
            && old_target(old) == new.target
            && !have_other_names(&old.name, &new.name))
        .then_some(score)
    });
    Some(pairs)
}

fn have_other_names(old: &Option<Name>, new: &Option<Name>) -> bool {
    old.is_some() && new.is_some() && old != new
}

/// Pairs those that are still unpaired, the most alike first.
fn pair_alike<T>(pairs: &mut [Option<u32>], old: &[T], new: &[T], score: impl Fn(&T, &T) -> Option<f64>) {
    let taken = FxHashSet::from_iter(pairs.iter().flatten().map(|&index| index as usize));
    let (unpaired, free) = (
        (0..old.len()).filter(|&index| pairs[index].is_none()),
        (0..new.len()).filter(|index| !taken.contains(index)),
    );
    for (from, to) in
        pair_best(&Vec::from_iter(unpaired), &Vec::from_iter(free), |from, to| score(&old[from], &new[to]))
    {
        pairs[from] = Some(to as u32);
    }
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
