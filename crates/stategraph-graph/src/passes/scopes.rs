//! Finds out which definitions are scopes, and checks the names in them.

use rustc_hash::FxHashSet;

use super::templates::Templates;
use super::tree::Tree;
use super::{Context, join};
use crate::diagnostic::{Problems, Quoted};
use crate::document::StateDef;
use crate::{Name, StateIx};

/// The definitions of the states that are scopes, whichever of their layers says so.
pub(super) type ScopeDefs = FxHashSet<*const StateDef>;

/// Joining has to know where scopes begin, and only joining shows a state's layers. So this is a trial
/// join, which takes names in different scopes for repeats, and whose errors do not count.
pub(super) fn find<'a>(name: &Name, templates: &Templates<'a>, context: &Context<'a, '_>) -> ScopeDefs {
    if !context.files.iter().any(|file| file.has_scopes) {
        return ScopeDefs::default();
    }
    let mut trial =
        Context { files: context.files, has_gaps: true, lacks_any: true, problems: &mut Problems::default() };
    let tree = join::join(name, templates.clone(), &ScopeDefs::default(), &mut trial).unwrap_or_default();
    let scopes = tree.indices().filter(|state| tree.states[state.index()].is_scope);
    scopes.flat_map(|scope| tree.layers(scope)).map(|layer| std::ptr::from_ref(layer.def)).collect()
}

/// A name means the same state from everywhere that can see it, so none may hide another.
pub(super) fn refuse_hidden_names(tree: &Tree, context: &mut Context) {
    for state in tree.states.iter().filter(|state| state.scope != StateIx::ROOT) {
        let Some(outer) = tree.names.look_up(tree.outwards(state.scope).skip(1), &state.name.value) else {
            continue;
        };
        let outer = &tree.states[outer.index()];
        let message =
            format!("{} would hide the state {}", Quoted(&state.full_name), Quoted(&outer.full_name));
        let help = "a state in a scope cannot have the name of one around that scope; rename one";
        context.problems.error(&state.name.span, message, help).note(&outer.name.span, "the other is here");
    }
}
