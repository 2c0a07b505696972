//! Decides which mentions and suspects are worth a warning.

mod certain;
mod code;
mod layers;
mod names;
mod near_misses;
mod project;

use std::cell::{Cell, OnceCell};
use std::mem::{Discriminant, discriminant};
use std::sync::Arc;

use names::NameTable;
use rustc_hash::{FxHashMap, FxHashSet};
use stategraph_graph::{Code, Diagnostic, Name, Problems, StateIx};

use crate::lua::Purpose;
use crate::walk::{Subject, Suspect, SuspectKind, Walked};
use crate::{Mention, Outline, Topic, Usage};

struct Judge<'a> {
    subject: Subject<'a>,
    walked: &'a Walked,
    /// Each mention once, in the order of the text.
    places: &'a [Place<'a>],
    tables: FxHashMap<Topic, NameTable<'a>>,
    /// The texts that the graph's files have in a place that the walk could make nothing of.
    unexplained: OnceCell<FxHashSet<&'a Name>>,
    /// The strings and keys inside the values of the graph's files.
    values: OnceCell<FxHashSet<&'a Name>>,
    /// The globals and fields that any code assigns to.
    assigned: OnceCell<FxHashSet<&'a Name>>,
    /// The names of the suspects, by kind.
    suspected: FxHashSet<(&'a Name, Discriminant<SuspectKind>)>,
    /// The globals and fields that code tests for, which it therefore knows may be missing.
    tested: FxHashSet<&'a Name>,
    /// The addresses of the graph's own files.
    own_outlines: FxHashSet<*const Outline>,
    /// The names that a warning speaks of already.
    reported: FxHashSet<(Topic, Name)>,
    has_asked_project: Cell<bool>,
    problems: Problems,
}

/// A mention, with all the states that it applies to. It is at fault only if it fails for each.
struct Place<'a> {
    mention: &'a Mention,
    first_states: &'a [StateIx],
    more_states: Vec<&'a [StateIx]>,
}

impl Place<'_> {
    fn states(&self) -> impl Iterator<Item = StateIx> + Clone {
        self.first_states.iter().chain(self.more_states.iter().copied().flatten()).copied()
    }
}

fn places(walked: &Walked) -> Vec<Place<'_>> {
    let (mut places, mut known) = (Vec::<Place<'_>>::new(), FxHashMap::<(_, Topic, Usage), usize>::default());
    for group in &walked.groups {
        for mention in group.mentions.iter().filter(|mention| mention.topic != Topic::Function) {
            let at =
                *known.entry((mention.span.identity(), mention.topic, mention.usage)).or_insert(places.len());
            match places.get_mut(at) {
                Some(place) => {
                    place.more_states.push(&group.states);
                    if place.mention.is_sure {
                        place.mention = mention;
                    }
                }
                None => places.push(Place { mention, first_states: &group.states, more_states: Vec::new() }),
            }
        }
    }
    places.sort_by(|a, b| {
        let [a, b] = [a, b].map(|place| &place.mention.span);
        if Arc::ptr_eq(a.source(), b.source()) {
            a.bytes().start.cmp(&b.bytes().start)
        } else {
            a.source().path().cmp(b.source().path())
        }
    });
    places
}

/// Also says whether other graphs' files had a say.
pub(crate) fn judge(subject: Subject<'_>, walked: &Walked) -> (Vec<Diagnostic>, bool) {
    let places = places(walked);
    let is_test = |it: &&Suspect| {
        matches!(it.kind, SuspectKind::TestedField | SuspectKind::Global { purpose: Purpose::Test, .. })
    };
    let mut judge = Judge {
        subject,
        walked,
        tables: names::tables(subject.graph, walked, &places),
        places: &places,
        unexplained: OnceCell::new(),
        values: OnceCell::new(),
        assigned: OnceCell::new(),
        suspected: walked.suspects.iter().map(|it| (&it.name, discriminant(&it.kind))).collect(),
        tested: walked.suspects.iter().filter(is_test).map(|it| &it.name).collect(),
        own_outlines: walked.outlines.iter().map(Arc::as_ptr).collect(),
        reported: FxHashSet::default(),
        has_asked_project: Cell::new(false),
        problems: Problems::default(),
    };
    judge.judge_code();
    judge.judge_certain_names();
    judge.judge_near_misses();
    judge.judge_layers();
    (judge.problems.finish(), judge.has_asked_project.get())
}

fn code_of(topic: Topic) -> Code {
    match topic {
        Topic::State => Code::UnknownState,
        Topic::Event => Code::UnknownEvent,
        Topic::Emit => Code::UnknownEmit,
        Topic::Tag => Code::UnknownTag,
        Topic::Var => Code::UnknownVar,
        Topic::DataKey | Topic::MemKey | Topic::SharedKey => Code::UnknownKey,
        Topic::PayloadField => Code::UnknownField,
        Topic::Graph | Topic::Template => Code::UnknownGraph,
        Topic::Module | Topic::Function => Code::UnknownGlobal,
    }
}

/// Whether the graph's own errors speak of this mention, if it is wrong.
fn is_left_to_loader(mention: &Mention) -> bool {
    matches!(mention.topic, Topic::Template | Topic::Graph | Topic::Module | Topic::Function)
}
