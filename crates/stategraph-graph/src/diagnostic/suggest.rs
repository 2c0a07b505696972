//! "Did you mean".

use super::Quoted;

/// Names that differ over a longer stretch than this many characters are not near.
const LONGEST_COMPARED: usize = 48;

/// Up to three candidates that `wanted` may be a slip for, best first. If some differ only in
/// letter case, only those are given. It takes one pass over the candidates.
pub fn nearest<'a>(wanted: &str, candidates: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let folded = wanted.to_lowercase();
    let allowed = (folded.chars().count() / 3).clamp(1, 3);
    let mut best: Vec<(usize, &str)> = Vec::new();
    for candidate in candidates {
        let is_far = candidate.len().abs_diff(wanted.len()) > allowed * char::MAX_LEN_UTF8;
        if is_far || candidate == wanted || best.iter().any(|&(_, known)| known == candidate) {
            continue;
        }
        if let Some(distance) = edit_distance(&folded, &candidate.to_lowercase(), allowed) {
            // Ties go by text, so the answer does not hang on the order of a hash map.
            best.push((distance, candidate));
            best.sort_unstable();
            best.truncate(3);
        }
    }
    if best.first().is_some_and(|&(distance, _)| distance == 0) {
        best.retain(|&(distance, _)| distance == 0);
    }
    best.into_iter().map(|(_, name)| name).collect()
}

/// The help for an unknown name, if any candidate is near it.
pub fn did_you_mean<'a>(wanted: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<String> {
    help(wanted, &nearest(wanted, candidates))
}

pub(super) fn help(wanted: &str, names: &[&str]) -> Option<String> {
    let (&last, others) = names.split_last()?;
    let others: Vec<_> = others.iter().map(|name| Quoted(name).to_string()).collect();
    let or = if others.is_empty() { "" } else { " or " };
    let only_case = last.to_lowercase() == wanted.to_lowercase();
    let cause = if only_case { " Only the letter case differs, and names are case-sensitive" } else { "" };
    Some(format!("did you mean {}{or}{}?{cause}", others.join(", "), Quoted(last)))
}

/// How many characters must be added, dropped, changed or swapped, if it is at most `allowed`.
pub fn edit_distance(a: &str, b: &str, allowed: usize) -> Option<usize> {
    let shared = |(a, b): (char, char)| (a == b).then_some(a.len_utf8());
    let prefix = a.chars().zip(b.chars()).map_while(shared).sum();
    let (a, b) = (&a[prefix..], &b[prefix..]);
    let suffix: usize = a.chars().rev().zip(b.chars().rev()).map_while(shared).sum();
    let (a, b) = (&a[..a.len() - suffix], &b[..b.len() - suffix]);
    let (a_len, b_len) = (a.chars().count(), b.chars().count());
    if a_len.abs_diff(b_len) > allowed || a_len > LONGEST_COMPARED {
        return None;
    }
    Some(strsim::osa_distance(a, b)).filter(|&distance| distance <= allowed)
}
