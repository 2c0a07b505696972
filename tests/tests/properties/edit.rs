//! Random edits to a graph.

use crate::generate::{Chance, Generator};
use crate::model::State;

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
}

impl Edit {
    pub const ALL: [Self; 10] = [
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
    ];

    /// Whether every instance can stay just where it is.
    pub fn is_harmless(self) -> bool {
        matches!(self, Self::RenameWithWas | Self::Reorder | Self::Retime)
    }
}

impl Generator {
    /// Makes an edit to the named state, unless that would leave the graph empty.
    pub fn edit(&mut self, graph: &mut State, edit: Edit, name: &str) {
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
            Edit::Rename | Edit::RenameWithWas => rename(graph, name, &fresh.name, edit != Edit::Rename),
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
        }
        if graph.children.is_empty() {
            *graph = before;
        }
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

fn rename(graph: &mut State, old: &str, new: &str, with_was: bool) {
    graph.change(old, |state| if with_was { state.was.push(old.to_owned()) } else { state.was.clear() });
    graph.for_each(&mut |state| {
        let moves = state.rules.iter_mut().chain(&mut state.timers).filter_map(|it| it.movement.as_mut());
        let mentions = moves.map(|movement| &mut movement.target).chain(&mut state.initial);
        mentions.chain([&mut state.name]).filter(|name| *name == old).for_each(|name| *name = new.to_owned());
    });
}
