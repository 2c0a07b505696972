//! Showing how a trace differs from its `>` lines.

use super::trace::{Pattern, TraceLine};

/// Lines that agree are shown this far on either side of one that does not.
const CONTEXT: usize = 3;
/// How far ahead to look for the place where the two agree again.
const REACH: usize = 50;
const MAX_LINES: usize = 200;

/// `None` if they agree.
pub(super) fn diff(expected: &[Pattern], actual: &[TraceLine], with_ids: bool) -> Option<String> {
    let lines = align(expected, actual, with_ids);
    let differs = |lines: &[(char, String)]| lines.iter().any(|(mark, _)| *mark != ' ');
    if !differs(&lines) {
        return None;
    }
    let mut shown = vec!["the trace differs (- expected, + actual)".to_owned()];
    for (at, (mark, text)) in lines.iter().enumerate() {
        let is_near = differs(&lines[at.saturating_sub(CONTEXT)..lines.len().min(at + CONTEXT + 1)]);
        if is_near && shown.len() <= MAX_LINES {
            shown.push(format!("{mark} > {text}"));
        } else if shown.last().is_some_and(|last| last != "  ...") {
            shown.push("  ...".to_owned());
        }
    }
    Some(shown.join("\n"))
}

fn align(mut expected: &[Pattern], mut actual: &[TraceLine], with_ids: bool) -> Vec<(char, String)> {
    let mut lines = Vec::new();
    while !expected.is_empty() || !actual.is_empty() {
        let agree_after = |&(missing, extra): &(usize, usize)| {
            expected
                .get(missing)
                .zip(actual.get(extra))
                .is_some_and(|(pattern, entry)| pattern.matches(entry))
        };
        let mut nearest_first =
            (0..REACH).flat_map(|sum| (0..=sum).map(move |missing| (missing, sum - missing)));
        let (missing, extra) = nearest_first.find(agree_after).unwrap_or((expected.len(), actual.len()));
        lines.extend(expected[..missing].iter().map(|pattern| ('-', pattern.text.clone())));
        lines.extend(actual[..extra].iter().map(|entry| ('+', entry.in_full(with_ids))));
        lines.extend(expected.get(missing).map(|pattern| (' ', pattern.text.clone())));
        expected = expected.get(missing + 1..).unwrap_or_default();
        actual = actual.get(extra + 1..).unwrap_or_default();
    }
    lines
}
