//! "Did you mean", and tidying.

use stategraph_graph::{Diagnostic, SourceText, did_you_mean, nearest, tidy};

#[test]
fn nearest_names() {
    let names = ["walk", "wall", "Walk", "talk", "attack_heavy", "attack_heave", "ÉTÉ", "待机"];
    assert_eq!(nearest("WALK", names), ["Walk", "walk"]);
    assert_eq!(nearest("walx", names), ["Walk", "walk", "wall"]);
    assert_eq!(nearest("atack_heavy", names), ["attack_heavy", "attack_heave"]);
    assert_eq!(nearest("été", names), ["ÉTÉ"]);
    assert_eq!(nearest("待機", names), ["待机"]);
    assert_eq!(nearest("jump", names), [""; 0]);
}

#[test]
fn help_lists_them() {
    assert_eq!(did_you_mean("cat", ["car", "bat", "cab"]).unwrap(), "did you mean `bat`, `cab` or `car`?");
    assert_eq!(did_you_mean("cat", ["dog"]), None);
}

#[test]
fn tidy_sorts_and_removes_repeats() {
    let (a, b) = (SourceText::new("a", "x\ny"), SourceText::new("b", "x"));
    let [first, second, third] =
        [a.span(0..1), a.span(2..3), b.span(0..1)].map(|span| Diagnostic::error(&span, "m"));
    let mut all = vec![third.clone(), second.clone(), first.clone(), second.clone()];
    tidy(&mut all);
    assert_eq!(all, [first, second, third]);
}
