//! Random edits to a graph.

use crate::generate::{Chance, Generator};
use crate::model::{Span, State};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Edit {
    /// To a leaf, this gives a first child.
    AddChild,
    /// With all that is inside it.
    Remove,
    /// Its children take its place.
    Dissolve,
    /// Puts a new state around it.
    Wrap,
    Rename,
    RenameWithWas,
    Move,
    Reorder,
    Retime,
    ToggleParallel,
    ToggleScope,
    /// A copy beside it, from the same template.
    AddTwin,
    /// Removes, tunes, adds and reorders spans.
    Respan,
    /// Another `defer` and `cooldown`.
    Redefer,
    /// Another `buffer` and `fps` for the graph.
    Rebuffer,
}

impl Edit {
    pub const ALL: [Self; 15] = [
        Self::AddChild,
        Self::Remove,
        Self::Dissolve,
        Self::Wrap,
        Self::Rename,
        Self::RenameWithWas,
        Self::Move,
        Self::Reorder,
        Self::Retime,
        Self::ToggleParallel,
        Self::ToggleScope,
        Self::AddTwin,
        Self::Respan,
        Self::Redefer,
        Self::Rebuffer,
    ];

    /// Whether every instance can stay just where it is.
    pub fn is_harmless(self) -> bool {
        use Edit::{Rebuffer, Redefer, RenameWithWas, Reorder, Respan, Retime, ToggleScope};
        matches!(self, RenameWithWas | Reorder | Retime | ToggleScope | Respan | Redefer | Rebuffer)
    }
}

impl Generator {
    /// Makes an edit to the named state, unless that would leave the graph invalid.
    pub fn edit(&mut self, graph: &mut State, edit: Edit, name: &str) {
        graph.try_change(|graph| self.make_edit(graph, edit, name));
    }

    fn make_edit(&mut self, graph: &mut State, edit: Edit, name: &str) {
        let (names, before) = (graph.names(), graph.clone());
        let parent = graph.parent_of(name).unwrap().name.clone();
        let mut fresh = self.leaf();
        self.furnish(&mut fresh, &names);
        match edit {
            Edit::AddChild => graph.change(name, |state| state.children.insert(0, fresh.clone())),
            Edit::Remove => replace(graph, name, |_| Vec::new()),
            Edit::Dissolve => replace(graph, name, |state| state.children),
            Edit::Wrap => {
                replace(graph, name, |state| vec![State { children: vec![state], ..fresh.clone() }])
            }
            Edit::Rename | Edit::RenameWithWas => graph.change(name, |state| {
                let old = std::mem::replace(&mut state.own_name, fresh.own_name.clone());
                if edit == Edit::Rename { state.was.clear() } else { state.was.push(old) }
            }),
            Edit::Move => {
                replace(graph, name, |_| Vec::new());
                let home = self.rng.pick(&graph.all()).name.clone();
                graph.change(&home, |state| state.children.push(before.find(name).unwrap().clone()));
            }
            Edit::Reorder => graph.change(&parent, |state| state.children.reverse()),
            Edit::Retime => graph.change(name, |state| {
                state.timers.retain(|_| self.rng.percent(80));
                state.timers.iter_mut().for_each(|timer| timer.trigger = self.time());
                state.timers.insert(0, self.timer(&names));
                state.rules.reverse();
            }),
            Edit::ToggleParallel => graph.change(&parent, |state| state.parallel = !state.parallel),
            Edit::ToggleScope => {
                let has_children = !before.find(name).unwrap().children.is_empty();
                let name = if has_children || parent == graph.name { name } else { &parent };
                graph.change(name, |state| state.is_scope = !state.is_scope);
            }
            Edit::AddTwin => self.add_twin(graph, name),
            Edit::Respan => graph.change(name, |state| self.respan(state)),
            Edit::Redefer => graph.change(name, |state| {
                (state.defer, state.cooldown) = (self.deferrals(40), self.cooldown(40))
            }),
            Edit::Rebuffer => self.set_buffer_and_fps(graph),
        }
    }

    fn respan(&mut self, state: &mut State) {
        let removed = Vec::from_iter(state.spans.extract_if(.., |_| self.rng.percent(35)));
        for span in &mut state.spans {
            if self.rng.percent(70) {
                span.ends = self.span_ends();
            }
            // Without a name, it would count as another span.
            if span.is_named {
                (span.tags, span.defer) = (self.tags(25), self.deferrals(25));
            }
        }
        // Unless both have names, the new one may be taken for an edit of one that was removed.
        if removed.iter().all(|span| span.is_named) {
            let added = self.span();
            state.spans.push(Span { is_named: added.is_named || !removed.is_empty(), ..added });
        }
        state.spans.reverse();
    }
}

fn replace(graph: &mut State, name: &str, mut with: impl FnMut(State) -> Vec<State>) {
    let parent = graph.parent_of(name).unwrap().name.clone();
    graph.change(&parent, |parent| {
        let place = parent.children.iter().position(|child| child.name == name).unwrap();
        let replacement = with(parent.children.remove(place));
        parent.children.splice(place..place, replacement);
    });
}
