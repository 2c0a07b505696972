//! Recognises a piece of code after an edit, without keeping its text.

use serde::{Deserialize, Serialize};

/// Beyond so many comparisons, the rest are left unpaired.
const MAX_COMPARISONS: usize = 1_000_000;

/// Saves store these, so how they are made is frozen.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Fingerprint {
    /// Of all its tokens, in order.
    pub hash: u64,
    /// One bit for each word.
    pub words: u128,
}

impl Fingerprint {
    /// Adds a token that tells little by itself, such as punctuation.
    pub fn add_symbol(&mut self, symbol: &str) {
        self.hash = (self.hash.rotate_left(23) ^ stable_hash(symbol.as_bytes())).wrapping_mul(PRIME);
    }

    /// Adds a name, a number or a string.
    pub fn add_word(&mut self, word: &str) {
        self.add_symbol(word);
        if word != "self" {
            self.words |= 1 << (stable_hash(word.as_bytes()) % 128);
        }
    }

    /// The share of their words that both have, from 0 to 1.
    pub fn likeness(self, other: Self) -> f64 {
        let (both, either) = (self.words & other.words, self.words | other.words);
        if self.hash == other.hash {
            1.0
        } else {
            f64::from(both.count_ones()) / f64::from(either.count_ones().max(1))
        }
    }
}

const PRIME: u64 = 0x100_0000_01b3;

/// FNV-1a, with its halves mixed. A library's hash may differ between versions and systems.
pub fn stable_hash(bytes: &[u8]) -> u64 {
    let hash =
        bytes.iter().fold(0xcbf2_9ce4_8422_2325, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(PRIME));
    hash ^ hash >> 32
}

/// Pairs old indices with new ones, highest score first, and in their order where scores are equal.
/// Those with no score are never paired.
pub fn pair_best(
    old: &[usize],
    new: &[usize],
    score: impl Fn(usize, usize) -> Option<f64>,
) -> Vec<(usize, usize)> {
    let all = (0..old.len()).flat_map(|from| (0..new.len()).map(move |to| (from, to))).take(MAX_COMPARISONS);
    let mut scored: Vec<_> =
        all.filter_map(|(from, to)| Some((score(old[from], new[to])?, from, to))).collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    let (mut is_paired, mut is_taken, mut pairs) =
        (vec![false; old.len()], vec![false; new.len()], Vec::new());
    for (_, from, to) in scored {
        if !is_paired[from] && !is_taken[to] {
            (is_paired[from], is_taken[to]) = (true, true);
            pairs.push((old[from], new[to]));
        }
    }
    pairs
}
