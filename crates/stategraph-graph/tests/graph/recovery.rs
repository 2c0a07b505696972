//! A syntax error is said once, and hides nothing after it.

use crate::fields::EVERYTHING;
use crate::project::{load, summary};

const STATES: &str = r#"(
    script: "s",
    vars: {"hp": 1, "home": (x: 0, y: 0)},
    states: {
        "idle": (tags: ["calm", "slow"], rules: [(on: "a", go: "walk"), (on: "b", call: "self:emit('b', 1)")]),
        "walk": (
            states: {"slow": (), "fast": (timers: [(after: (1, 2), go: "idle")])},
            initial: "fast",
        ),
        "last": (rules: [(on: "c", go: "slow")]),
        "flawed": (bogus: 1, rules: [(on: "c", go: "nowhere")]),
    },
)"#;

/// The text without each bracket, quote, colon or comma in these bytes, and with each doubled.
fn slips(text: &str, bytes: std::ops::Range<usize>) -> impl Iterator<Item = String> {
    let marks = text[bytes.clone()].match_indices(['(', ')', '[', ']', '{', '}', '"', ':', ',']);
    marks.flat_map(move |(at, mark)| {
        let (before, after) = (&text[..bytes.start + at], &text[bytes.start + at + 1..]);
        [[before, after].concat(), [before, mark, mark, after].concat()]
    })
}

#[test]
fn later_mistakes_are_found_after_any_slip() {
    let (start, end) = (STATES.find("\"idle\"").unwrap(), STATES.find("\"last\"").unwrap());
    let is_hidden = |text: &String| {
        let found = summary(&load(&[("main", text)]));
        !found.contains("unknown field `bogus`") || !found.contains("unknown state `nowhere`")
    };
    let hidden: Vec<String> = slips(STATES, start..end).filter(is_hidden).collect();
    assert!(hidden.is_empty(), "{} are hidden, such as\n{}", hidden.len(), hidden[0]);
}

#[test]
fn a_slip_seldom_gives_more_than_one_error() {
    for text in [STATES.replace("bogus: 1, ", "").replace("nowhere", "idle"), EVERYTHING.to_owned()] {
        let errors =
            |text: String| load(&[("main", text)]).diagnostics.iter().filter(|it| it.is_error()).count();
        let counts: Vec<usize> = slips(&text, 0..text.len()).map(errors).collect();
        let noisy = counts.iter().filter(|&&count| count > 1).count();
        assert!(noisy * 10 < counts.len(), "{noisy} of {} give several", counts.len());
    }
}

#[test]
fn two_syntax_errors_are_both_reported() {
    let text = STATES.replace("\"calm\", ", "\"calm, ").replace("initial: ", "initial = ");
    let found = summary(&load(&[("main", text)]));
    let lines: Vec<&str> = found.lines().map(|line| line.split(':').nth(1).unwrap()).collect();
    assert_eq!(lines, ["5", "8", "11", "11"], "{found}");
}

#[test]
fn a_file_of_mistakes_ends_soon() {
    for scrap in ["\\\" ", "; ", "'", "] ", "a b ", "\u{A0}\u{3000}", "“", "r#\""] {
        let found = load(&[("main", format!("(data: [{}", scrap.repeat(10_000)))]).diagnostics;
        assert!((1..=201).contains(&found.len()), "{scrap}");
    }
}
