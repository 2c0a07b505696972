//! What the game keeps for one open page.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use stategraph::{Name, Output, Runtime};

use super::census::{Census, Tally};
use super::past::Past;
use super::protocol::Focus;
use super::timeline::{Narrator, TimelineEntry};

/// A page that has asked nothing for this long has gone without saying so.
const LEASE: Duration = Duration::from_secs(10);
/// For each tick and for each frame. The oldest go first.
const MAX_ENTRIES: usize = 256;

pub(super) struct Page {
    pub focus: Focus,
    pub last_heard: Instant,
    pub past: Past,
    /// The chosen instance's, which is remembered for its last outputs.
    graph: Option<Name>,
    census: Option<Census>,
    /// Since the last turn. Wording them needs the runtime.
    outputs: VecDeque<Output>,
    /// Since the last frame.
    entries: VecDeque<TimelineEntry>,
    lost: u64,
}

impl Page {
    pub fn new() -> Self {
        let (focus, past, graph, census, outputs, entries) = Default::default();
        Self { focus, last_heard: Instant::now(), past, graph, census, outputs, entries, lost: 0 }
    }

    pub fn is_open(&self) -> bool {
        self.last_heard.elapsed() < LEASE
    }

    /// Keeps the output if it concerns the page, and gives the breakpoint that it hits.
    pub fn output<'a>(&mut self, output: &'a Output) -> Option<&'a Name> {
        if output.id().is_some_and(|id| self.focus.instance != Some(id)) {
            return None;
        }
        self.lost += push_bounded(&mut self.outputs, output.clone());
        match output {
            Output::Enter { state, .. } if self.focus.breakpoints.contains(state) => Some(state),
            _ => None,
        }
    }

    pub fn catch_up(&mut self, runtime: &Runtime, narrator: &mut Narrator) {
        let instance = self.focus.instance.and_then(|id| runtime.instance(id).ok());
        let moment = instance.map(|instance| self.past.note(instance, !self.outputs.is_empty()));
        if let Some(instance) = instance {
            self.graph = Some(instance.graph().clone());
        }
        // What came before a reload is of a version whose text is gone.
        let reload = self.outputs.iter().rposition(|it| matches!(it, Output::Reload(reload) if reload.ok));
        for (place, output) in self.outputs.drain(..).enumerate() {
            let Some(mut entry) = narrator.entry(runtime, self.graph.as_ref(), &output) else { continue };
            entry.moment = moment;
            if reload.is_some_and(|reload| place < reload) {
                entry.forget_source_text();
            }
            self.lost += push_bounded(&mut self.entries, entry);
        }
        if let Some(census) = &mut self.census {
            census.advance(runtime);
        }
    }

    pub fn look_at(&mut self, focus: Focus) {
        if focus.instance != self.focus.instance {
            self.take_timeline();
            (self.past, self.graph) = Default::default();
        }
        self.census.take_if(|census| census.filter != focus.filter);
        self.focus = focus;
    }

    /// Starts a count unless one is under way, and gives it once it is done.
    pub fn take_tally(&mut self, runtime: &Runtime) -> Option<Tally> {
        if self.census.is_none() {
            self.census
                .insert(Census::begin(runtime, self.focus.filter.clone(), self.focus.instance))
                .advance(runtime);
        }
        self.census.take_if(|census| census.is_done()).map(|census| census.tally)
    }

    pub fn take_timeline(&mut self) -> Vec<TimelineEntry> {
        let lost = std::mem::take(&mut self.lost);
        (lost > 0).then(|| TimelineEntry::lost(lost)).into_iter().chain(self.entries.drain(..)).collect()
    }
}

/// Gives how many items it dropped.
fn push_bounded<T>(queue: &mut VecDeque<T>, item: T) -> u64 {
    let dropped = queue.len() >= MAX_ENTRIES && queue.pop_front().is_some();
    queue.push_back(item);
    dropped.into()
}
