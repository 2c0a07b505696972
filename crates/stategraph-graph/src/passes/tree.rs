//! The states in their final order, each a list of layers, with nothing merged yet.

use std::ops::Range;

use super::Context;
use super::templates::Layer;
use crate::document::{Spanned, StateDef};
use crate::{Code, Name, Names, StateIx};

#[derive(Default)]
pub(super) struct Tree<'a> {
    pub states: Vec<Joined<'a>>,
    pub names: Names,
    pub all_layers: Vec<Layer<'a>>,
}

pub(super) struct Joined<'a> {
    /// As its highest definition writes it.
    pub name: &'a Spanned<Name>,
    pub full_name: Name,
    pub parent: Option<StateIx>,
    /// The nearest scope around it, or else the root.
    pub scope: StateIx,
    pub is_scope: bool,
    pub end: StateIx,
    /// Its part of [`Tree::all_layers`].
    pub layers: Range<usize>,
}

impl<'a> Tree<'a> {
    /// Highest priority first.
    pub fn layers(&self, state: StateIx) -> &[Layer<'a>] {
        &self.all_layers[self.states[state.index()].layers.clone()]
    }

    /// A field, from the highest layer that has it.
    pub fn first<T>(&self, state: StateIx, field: impl Fn(&'a StateDef) -> &'a Option<T>) -> Option<&'a T> {
        self.layers(state).iter().find_map(|layer| field(layer.def).as_ref())
    }

    pub fn indices(&self) -> impl Iterator<Item = StateIx> + use<> {
        (0..self.states.len() as u16).map(StateIx)
    }

    /// The state itself if it is a scope, or else the one that it is in.
    pub fn innermost_scope(&self, state: StateIx) -> StateIx {
        let joined = &self.states[state.index()];
        if joined.is_scope { state } else { joined.scope }
    }

    /// A scope, then each scope around it. The root is none.
    pub fn outwards(&self, scope: StateIx) -> impl Iterator<Item = StateIx> + Clone {
        let unless_root = |scope: StateIx| (scope != StateIx::ROOT).then_some(scope);
        std::iter::successors(unless_root(scope), move |scope| unless_root(self.states[scope.index()].scope))
    }

    /// The state that a name means where `from` writes it.
    pub fn look_up(&self, from: StateIx, name: &Name) -> Option<StateIx> {
        self.names.look_up(self.outwards(self.innermost_scope(from)), name)
    }

    /// The same, or else an error.
    pub fn resolve(&self, from: StateIx, name: &Spanned<Name>, context: &mut Context) -> Option<StateIx> {
        let found = self.look_up(from, &name.value);
        if found.is_none() && !context.may_lack(&name.value) {
            let scopes = self.outwards(self.innermost_scope(from));
            let is_near = |state: &Joined| scopes.clone().any(|scope| scope == state.scope);
            let known = self.states[1..].iter();
            let known = known.map(|state| if is_near(state) { &state.name.value } else { &state.full_name });
            let help =
                std::fmt::from_fn(|f| match self.states[1..].iter().find(|it| it.name.value == name.value) {
                    Some(scoped) => {
                        write!(f, "it is in a scope; from here, write its full name `{}`", scoped.full_name)
                    }
                    None => f.write_str("add it to `states`, or include the file that has it"),
                });
            context
                .problems
                .unknown(&name.span, "state", &name.value, known.map(Name::as_str), help)
                .kind(Code::UnknownState);
        }
        found
    }
}
