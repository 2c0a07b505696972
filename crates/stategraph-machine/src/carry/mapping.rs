//! What becomes of each state, timer and watch of an old version.

use std::collections::VecDeque;
use std::hash::Hash;

use rustc_hash::FxHashMap;
use stategraph_graph::{FunctionIx, Graph, Name, StateIx};

use crate::Change;
use crate::saved::{Outline, Signature, StateOutline, TimerOutline};

/// Pairs two versions of a graph by name.
#[derive(Debug)]
pub struct Mapping {
    fates: Vec<Fate>,
    /// Whether what errors turned off is turned on again, as a reload does and a restore does not.
    pub(super) revives: bool,
    /// The differences in states and timers.
    pub changes: Vec<Change>,
}

/// What becomes of one old state.
#[derive(Debug, Default)]
pub(super) struct Fate {
    pub heir: Option<StateIx>,
    /// It and its ancestors have the same parents and the same sort of children, so a visit to it
    /// needs no repair. They count because a suspended state's ancestors may have no visits.
    pub keeps_place: bool,
    /// `None` if they are as they were.
    pub timers: Option<TimerFates>,
    /// By old index. `None` if they are as they were.
    pub watches: Option<Vec<Option<u32>>>,
    /// Its `task` names another function than before, or none.
    pub new_task: bool,
    /// Its task's code has changed.
    pub stale_task: bool,
}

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

impl Mapping {
    /// For a reload. `is_stale` says whether a task's code differs from the old version's.
    pub fn for_reload(
        old: &Outline,
        new: &Graph,
        new_outline: &Outline,
        is_stale: &dyn Fn(FunctionIx) -> bool,
    ) -> Self {
        let heirs = find_heirs(old, new);
        let mut claims = vec![0_u32; new.states.len()];
        heirs.iter().flatten().for_each(|heir| claims[heir.index()] += 1);
        let (old_children, new_children) = (count_children(old), count_children(new_outline));
        let mut changes = Vec::new();
        let fates = old.states.iter().zip(&heirs).zip(old_children).map(|((state, &heir), children)| {
            let Some(heir) = heir else {
                changes.push(Change::StateRemoved(state.name.clone()));
                return Fate::default();
            };
            let successor = &new_outline.states[heir.index()];
            let same_parent =
                state.parent.map(|parent| heirs[usize::from(parent)]) == new[heir].parent.map(Some);
            let same_sort = match (state.parallel, successor.parallel) {
                (true, true) => children == new_children[heir.index()],
                (false, false) => (children == 0) == (new_children[heir.index()] == 0),
                _ => false,
            };
            let timers = pair_timers(state, successor, &heirs);
            let name = || successor.name.clone();
            changes.extend(
                (state.name != successor.name)
                    .then(|| Change::StateRenamed { from: state.name.clone(), to: name() }),
            );
            changes.extend((!same_parent).then(|| Change::StateMoved(name())));
            changes.extend(timers.is_some().then(|| Change::Timers(name())));
            Fate {
                heir: Some(heir),
                keeps_place: same_parent && same_sort && claims[heir.index()] == 1,
                timers,
                watches: pair(&state.watches, &successor.watches, |watch| watch, &heirs),
                new_task: state.task != successor.task,
                stale_task: new[heir].task.is_some_and(is_stale),
            }
        });
        let mut fates: Vec<Fate> = fates.collect();
        for (place, state) in old.states.iter().enumerate() {
            fates[place].keeps_place &=
                state.parent.is_none_or(|parent| fates[usize::from(parent)].keeps_place);
        }
        let added = new.states.iter().zip(claims).filter(|(_, claims)| *claims == 0);
        changes.extend(added.map(|(state, _)| Change::StateAdded(state.name.clone())));
        Self { fates, revives: true, changes }
    }

    /// For a restore, after which every unfinished task starts again anyway.
    pub fn for_restore(old: &Outline, new: &Graph, new_outline: &Outline) -> Self {
        Self { revives: false, ..Self::for_reload(old, new, new_outline, &|_| false) }
    }

    /// The new state that an old one has become.
    #[inline]
    pub fn state(&self, old: StateIx) -> Option<StateIx> {
        self.of(old).heir
    }

    #[inline]
    pub(super) fn of(&self, old: StateIx) -> &Fate {
        &self.fates[old.index()]
    }
}

/// A state goes to the one of its name, or else to one that `was` it. A state that is new in this
/// version and `was` it comes first, since the old name may have been given to another.
fn find_heirs(old: &Outline, new: &Graph) -> Vec<Option<StateIx>> {
    let mut claimants: FxHashMap<&Name, StateIx> = FxHashMap::default();
    let mut is_new = vec![true; new.states.len()];
    for (ix, state) in (0..).map(StateIx).zip(&new.states) {
        claimants.extend(state.was.iter().map(|name| (name, ix)));
    }
    let named = &old.states[1..];
    named.iter().filter_map(|state| new.find(&state.name)).for_each(|same| is_new[same.index()] = false);
    let heirs = named.iter().map(|state| {
        let claimant = claimants.get(&state.name).copied();
        claimant.filter(|claimant| is_new[claimant.index()]).or_else(|| new.find(&state.name)).or(claimant)
    });
    std::iter::once(Some(StateIx::ROOT)).chain(heirs).collect()
}

fn count_children(outline: &Outline) -> Vec<u32> {
    let mut counts = vec![0; outline.states.len()];
    outline
        .states
        .iter()
        .filter_map(|state| state.parent)
        .for_each(|parent| counts[usize::from(parent)] += 1);
    counts
}

fn pair_timers(old: &StateOutline, new: &StateOutline, heirs: &[Option<StateIx>]) -> Option<TimerFates> {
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

/// Pairs those with equal effects in file order; first those whose guards and args are equal too.
/// Gives each old one's new index, or `None` if that is its old index throughout.
fn pair<T>(
    old: &[T],
    new: &[T],
    signature: impl Fn(&T) -> &Signature,
    heirs: &[Option<StateIx>],
) -> Option<Vec<Option<u32>>> {
    // A removed target becomes the root, which no new move targets.
    let old_target =
        |it: &Signature| it.target.map(|target| heirs[usize::from(target)].map_or(0, |heir| heir.0));
    let is_same = |(a, b): (&Signature, &Signature)| {
        let same_args = match (&a.args, &b.args) {
            (Some(a), Some(b)) => a.0.is_like(&b.0),
            (a, b) => a.is_none() && b.is_none(),
        };
        a.effects == b.effects && old_target(a) == b.target && a.when == b.when && same_args
    };
    if old.len() == new.len() && old.iter().map(&signature).zip(new.iter().map(&signature)).all(is_same) {
        return None;
    }
    let mut pairs = vec![None; old.len()];
    for exact in [true, false] {
        let detail = |it: &Signature| {
            exact.then(|| (it.when.clone(), it.args.as_ref().map(|args| args.0.to_string())))
        };
        let old_keys = old.iter().map(&signature).map(|it| (&it.effects, old_target(it), detail(it)));
        let new_keys = new.iter().map(&signature).map(|it| (&it.effects, it.target, detail(it)));
        pair_equal(&mut pairs, old_keys, new_keys.collect());
    }
    Some(pairs)
}

fn pair_equal<K: Hash + Eq>(pairs: &mut [Option<u32>], old: impl Iterator<Item = K>, new: Vec<K>) {
    let mut is_taken = vec![false; new.len()];
    pairs.iter().flatten().for_each(|&index| is_taken[index as usize] = true);
    let mut free: FxHashMap<K, VecDeque<u32>> = FxHashMap::default();
    for (index, key) in (0..).zip(new).filter(|(index, _)| !is_taken[*index as usize]) {
        free.entry(key).or_default().push_back(index);
    }
    for (pair, key) in pairs.iter_mut().zip(old).filter(|(pair, _)| pair.is_none()) {
        *pair = free.get_mut(&key).and_then(VecDeque::pop_front);
    }
}
