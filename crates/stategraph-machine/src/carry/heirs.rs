//! Which new state each old one has become.
//!
//! A state goes to the one of its name, or else to one that `was` it. A state that is new in this
//! version and `was` it comes first, since the old name may have been given to another. Names are
//! looked up from where the old state's scope and ancestors have gone, so a scope takes its states
//! along when it is renamed, turned on or turned off.

use rustc_hash::{FxHashMap, FxHashSet};
use stategraph_graph::{Graph, Name, StateIx};

use crate::saved::{Outline, StateOutline};

/// By old index.
pub(super) fn find_heirs(old: &Outline, new: &Graph) -> Vec<Option<StateIx>> {
    let old_names = old.states[1..].iter().flat_map(|it| [(it.scope, &it.own_name), (0, &it.name)]);
    let mut search = Search {
        old,
        new,
        claims: claims(new),
        old_names: old_names.collect(),
        heirs: vec![Some(StateIx::ROOT)],
        newly_scoped: FxHashMap::default(),
    };
    for (ix, state) in (0..new.states.len() as u16).map(StateIx).zip(&new.states).rev() {
        if state.scope != StateIx::ROOT && !search.old_names.contains(&(0, &state.name)) {
            search.newly_scoped.insert(&state.own_name, ix);
        }
    }
    for state in &old.states[1..] {
        search.heirs.push(search.heir_of(state));
    }
    search.heirs
}

/// Who says `was` of a name in each scope, and in the graph. One that is in that very scope comes first.
fn claims(new: &Graph) -> FxHashMap<(StateIx, &Name), StateIx> {
    let mut claims = FxHashMap::default();
    for (ix, state) in (0..).map(StateIx).zip(&new.states) {
        for name in &state.was {
            for scope in new.scopes_seen_by(ix).chain([StateIx::ROOT]) {
                claims.entry((scope, name)).or_insert(ix);
            }
            claims.insert((state.scope, name), ix);
        }
    }
    claims
}

struct Search<'a> {
    old: &'a Outline,
    new: &'a Graph,
    claims: FxHashMap<(StateIx, &'a Name), StateIx>,
    /// Each own name with its scope, and each full name with the root.
    old_names: FxHashSet<(u16, &'a Name)>,
    heirs: Vec<Option<StateIx>>,
    /// By own name: the first state in a scope whose full name is new.
    newly_scoped: FxHashMap<&'a Name, StateIx>,
}

impl Search<'_> {
    fn heir_of(&self, state: &StateOutline) -> Option<StateIx> {
        let (new, own) = (self.new, &state.own_name);
        let mut ancestors =
            std::iter::successors(state.parent, |&it| self.old.states[usize::from(it)].parent);
        let nearest =
            ancestors.find_map(|ancestor| self.heirs[usize::from(ancestor)]).unwrap_or(StateIx::ROOT);
        let scope = self.heirs[usize::from(state.scope)];
        let same = (scope.and_then(|scope| new.look_up(scope, own)))
            .or_else(|| new.look_up(nearest, own))
            .or_else(|| new.find(&state.name));

        let claim = |from| self.claims.get(&(new.scopes_seen_by(from).next().unwrap_or(StateIx::ROOT), own));
        let claimant = (scope.and_then(|scope| claim(nearest).or_else(|| claim(scope))))
            .or_else(|| self.claims.get(&(StateIx::ROOT, &state.name)))
            .copied();
        let is_new = |claimant: &StateIx| {
            let claimant = &new[*claimant];
            !self.old_names.contains(&(0, &claimant.name))
                && !self.old_names.contains(&(state.scope, &claimant.own_name))
        };
        let put_in_a_scope = || self.newly_scoped.get(own).copied().filter(|_| state.scope == 0);
        claimant.filter(is_new).or(same).or(claimant).or_else(put_in_a_scope)
    }
}
