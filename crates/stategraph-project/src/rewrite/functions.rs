//! Finds each of a script's functions again after an edit.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use stategraph_graph::likeness::{Fingerprint, pair_best};

use super::Tree;
use crate::syntax::{Function, FunctionId};

/// Saves store these, so the form is frozen.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Signature {
    parent: FunctionId,
    /// A hash of what it is assigned to, such as `M.quest`.
    name: Option<u64>,
    /// Of its body.
    pub print: Fingerprint,
}

pub(super) fn signatures(tree: &Tree) -> Vec<Signature> {
    let signature = |function: &Function| Signature {
        parent: function.parent,
        name: name(tree, function),
        print: tree.print([&function.body.bytes]),
    };
    tree.chunk.functions.iter().map(signature).collect()
}

fn name(tree: &Tree, function: &Function) -> Option<u64> {
    let text = |token: &(_, bool)| &tree.text()[Clone::clone(&token.0)];
    let mut name = tree.tokens_in(&(function.bytes.start..function.opening)).get(1..).unwrap_or_default();
    if let [before @ .., last] = tree.tokens_in(&(0..function.bytes.start))
        && name.is_empty()
        && text(last) == "="
    {
        let before =
            before.split_last().filter(|(last, _)| text(last) == "]").map_or(before, |(_, rest)| rest);
        let dots = before.iter().rev().skip(1).step_by(2).take_while(|token| text(token) == ".").count();
        name = &before[before.len().saturating_sub(2 * dots + 1)..];
    }
    let words = name.iter().filter(|(_, is_word)| *is_word).map(|(bytes, _)| bytes);
    (!name.is_empty()).then(|| tree.print(words).hash)
}

/// By old number. Functions are looked for among those inside what their parent has become, and then anywhere.
pub(super) fn pair(old: &[Signature], new: &[Signature]) -> Vec<Option<FunctionId>> {
    let mut pairing = Pairing { old, new, pairs: vec![None; old.len()], is_taken: vec![false; new.len()] };
    let [old_children, new_children] = [old, new].map(|all| {
        let mut children = FxHashMap::<usize, Vec<usize>>::default();
        (1..all.len()).for_each(|id| children.entry(all[id].parent as usize).or_default().push(id));
        children
    });
    pairing.add((!old.is_empty()).then_some((0, 0)));
    for parent in 0..old.len() {
        let heirs = pairing.pairs[parent].and_then(|heir| new_children.get(&(heir as usize)));
        if let Some((children, heirs)) = old_children.get(&parent).zip(heirs) {
            pairing.pair_among(children.clone(), heirs.clone(), true);
        }
    }
    pairing.pair_among((0..old.len()).collect(), (0..new.len()).collect(), false);
    pairing.pairs
}

struct Pairing<'a> {
    old: &'a [Signature],
    new: &'a [Signature],
    pairs: Vec<Option<FunctionId>>,
    is_taken: Vec<bool>,
}

impl Pairing<'_> {
    fn add(&mut self, pairs: impl IntoIterator<Item = (usize, usize)>) {
        for (old, new) in pairs {
            (self.pairs[old], self.is_taken[new]) = (Some(new as FunctionId), true);
        }
    }

    fn drop_paired(&self, old: &mut Vec<usize>, new: &mut Vec<usize>) {
        old.retain(|&id| self.pairs[id].is_none());
        new.retain(|&id| !self.is_taken[id]);
    }

    fn pair_among(&mut self, mut old: Vec<usize>, mut new: Vec<usize>, are_siblings: bool) {
        self.drop_paired(&mut old, &mut new);
        let mut unchanged = FxHashMap::<_, VecDeque<usize>>::default();
        new.iter().for_each(|&id| {
            unchanged.entry((self.new[id].name, self.new[id].print)).or_default().push_back(id)
        });
        let all = self.old;
        self.add(
            old.iter().filter_map(|&id| {
                Some((id, unchanged.get_mut(&(all[id].name, all[id].print))?.pop_front()?))
            }),
        );

        self.drop_paired(&mut old, &mut new);
        let is_only_one = are_siblings && old.len() == 1 && new.len() == 1;
        let score = |old: usize, new: usize| {
            let (old, new) = (&self.old[old], &self.new[new]);
            let (likeness, same_name) = (old.print.likeness(new.print), old.name == new.name);
            let least = match (are_siblings, same_name, old.name.is_some()) {
                (true, true, true) => 0.0,
                (true, true, false) if is_only_one => 0.0,
                (true, true, false) | (false, true, true) => 0.3,
                (true, false, _) => 0.7,
                (false, ..) => 1.0,
            };
            (likeness >= least).then_some(likeness + f64::from(same_name))
        };
        self.add(pair_best(&old, &new, score));
    }
}
