//! How an outline knows a handler or an expression without its text.

use stategraph_graph::Name;
use stategraph_graph::likeness::Fingerprint;

const INLINE: char = '=';

/// Its [`Fingerprint`] as text, after a mark if it is not just a handler's name.
pub(super) fn fingerprint(code: &str) -> Name {
    let mut print = Fingerprint::default();
    code.split(|it: char| !it.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .for_each(|word| print.add_word(word));
    print.add_symbol(&code.split_whitespace().collect::<String>());
    let mark = code.contains(['(', '=']).then_some(INLINE);
    Name::from(format!("{}{:x}:{:x}", String::from_iter(mark), print.hash, print.words))
}

pub(crate) fn is_inline(fingerprint: &str) -> bool {
    fingerprint.starts_with(INLINE)
}

/// From 0 to 1, for two lists of fingerprints.
pub(crate) fn likeness<'a>(
    old: impl IntoIterator<Item = &'a Name>,
    new: impl IntoIterator<Item = &'a Name>,
) -> f64 {
    let add = |mut all: Fingerprint, text: &Name| {
        all.add_symbol(text);
        all.words |=
            text.split_once(':').and_then(|(_, words)| u128::from_str_radix(words, 16).ok()).unwrap_or(0);
        all
    };
    old.into_iter()
        .fold(Fingerprint::default(), add)
        .likeness(new.into_iter().fold(Fingerprint::default(), add))
}
