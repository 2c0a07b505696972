//! What becomes of each state of an old version.

use rustc_hash::FxHashMap;
use stategraph_graph::{Graph, Name, StateIx};

use super::heirs::find_heirs;
use super::pairing::{SpanFate, TimerFates, pair_spans, pair_timers, pair_watches};
use crate::Change;
use crate::saved::{Outline, code};

/// Pairs two versions of a graph by name.
#[derive(Debug)]
pub struct Mapping {
    fates: Vec<StateFate>,
    /// Whether what errors turned off is turned on again, as a reload does and a restore does not.
    pub(super) revives: bool,
    /// The `done.` events of the states that have new names.
    pub(super) renamed_events: FxHashMap<Name, Name>,
    /// The differences in states and timers.
    pub changes: Vec<Change>,
}

/// What becomes of one old state.
#[derive(Debug, Default)]
pub(super) struct StateFate {
    pub heir: Option<StateIx>,
    /// It and its ancestors have the same parents and the same sort of children, so a visit to it
    /// needs no repair. They count because a suspended state's ancestors may have no visits.
    pub keeps_place: bool,
    /// `None` if they are as they were.
    pub timers: Option<TimerFates>,
    /// By old index. `None` if they are as they were.
    pub watches: Option<Vec<Option<u32>>>,
    /// By old index. `None` if they are as they were.
    pub spans: Option<Vec<Option<SpanFate>>>,
    /// The old indices of those that have an `exit`.
    pub spans_with_exit: Vec<u32>,
    pub task: TaskFate,
}

/// What an edit did to a state's `task` field.
#[derive(Debug, Default, Clone, Copy, PartialEq)]
pub(super) enum TaskFate {
    /// At most its inline code was reworded.
    #[default]
    Kept,
    Added,
    /// It names another handler, has unlike inline code, or is gone.
    Replaced,
}

impl TaskFate {
    fn of(old: Option<&Name>, new: Option<&Name>) -> Self {
        match (old, new) {
            _ if old == new => Self::Kept,
            (Some(old), Some(new))
                if code::is_inline(old) && code::is_inline(new) && code::likeness([old], [new]) >= 0.4 =>
            {
                Self::Kept
            }
            (None, _) => Self::Added,
            _ => Self::Replaced,
        }
    }
}

impl StateFate {
    /// What has become of one of its spans.
    pub fn span(&self, index: u32) -> Option<SpanFate> {
        self.spans
            .as_ref()
            .map_or(Some(SpanFate { index, same_ends: [true; 2] }), |fates| fates[index as usize])
    }
}

impl Mapping {
    /// For a reload.
    pub fn for_reload(old: &Outline, new: &Graph, new_outline: &Outline) -> Self {
        let heirs = find_heirs(old, new);
        let mut claims = vec![0_u32; new.states.len()];
        heirs.iter().flatten().for_each(|heir| claims[heir.index()] += 1);
        let (old_children, new_children) = (count_children(old), count_children(new_outline));
        let mut changes = Vec::new();
        let fates = old.states.iter().zip(&heirs).zip(old_children).map(|((state, &heir), children)| {
            let spans_with_exit = (0..)
                .zip(&state.spans)
                .filter(|(_, span)| !span.exit.is_empty())
                .map(|(index, _)| index)
                .collect();
            let Some(heir) = heir else {
                changes.push(Change::StateRemoved(state.name.clone()));
                return StateFate { spans_with_exit, ..StateFate::default() };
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
            changes.extend((state.spans != successor.spans).then(|| Change::Spans(name())));
            StateFate {
                spans: pair_spans(state, successor),
                spans_with_exit,
                heir: Some(heir),
                keeps_place: same_parent && same_sort && claims[heir.index()] == 1,
                timers,
                watches: pair_watches(&state.watches, &successor.watches, &heirs),
                task: TaskFate::of(state.task.as_ref(), successor.task.as_ref()),
            }
        });
        let mut fates: Vec<StateFate> = fates.collect();
        for (place, state) in old.states.iter().enumerate() {
            fates[place].keeps_place &=
                state.parent.is_none_or(|parent| fates[usize::from(parent)].keeps_place);
        }
        let added = new.states.iter().zip(claims).filter(|(_, claims)| *claims == 0);
        changes.extend(added.map(|(state, _)| Change::StateAdded(state.name.clone())));
        let done = |state: &Name| Name::from(format!("done.{state}"));
        let renamed = changes.iter().filter_map(|it| {
            if let Change::StateRenamed { from, to } = it { Some((done(from), done(to))) } else { None }
        });
        Self { fates, revives: true, renamed_events: renamed.collect(), changes }
    }

    /// For a restore.
    pub fn for_restore(old: &Outline, new: &Graph, new_outline: &Outline) -> Self {
        Self { revives: false, ..Self::for_reload(old, new, new_outline) }
    }

    /// The new state that an old one has become.
    #[inline]
    pub fn state(&self, old: StateIx) -> Option<StateIx> {
        self.of(old).heir
    }

    #[inline]
    pub(super) fn of(&self, old: StateIx) -> &StateFate {
        &self.fates[old.index()]
    }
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
