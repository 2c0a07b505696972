//! The tree and the `ron` crate accept the same texts, and see the same values in them.

use fastrand::Rng;
use stategraph_graph::syntax::{Kind, Node, StringMap, Tree};
use stategraph_graph::{SourceText, Value};

#[rustfmt::skip]
const LEAVES: &[&str] = &[
    "1", "-2", "+3", "0x1F", "1_000", "2u8", "0.5", ".5", "1e3", "inf", "-inf", "NaNf32", "true", "false", "None",
    "\"a\"", "\"\"", "\"\\\"\\n\\u{1F600}\"", "\"待\n机\"", "r\"a\\\"", "r#\"\"\"#", "b\"\\xff\"", "b'a'", "'x'", "'\\''",
    "Fire", "r#a.b", "_", "br", "()", "[]", "{}", "Rest()",
];
const BLANKS: &[&str] = &["", "", "", " ", "\r\n\t", "/* a /* b */ */", "// \"(\n", "\u{2028}"];
const SCRAPS: &[&str] = &[
    "(", ")", "[", "]", "{", "}", ",", ":", "\"", "'", "\\", "/", "/*", "#", "r#", "-", ".", " a", "Some",
    "=", "，",
];

fn write_value(rng: &mut Rng, depth: u32, text: &mut String) {
    let pick = |rng: &mut Rng, all: &[&'static str]| all[rng.usize(..all.len())];
    *text += pick(rng, BLANKS);
    if depth == 0 || rng.u8(..3) == 0 {
        *text += pick(rng, LEAVES);
    } else {
        let (open, close) =
            [("[", "]"), ("(", ")"), ("Hit (", ")"), ("{", "}"), ("Some(", ")")][rng.usize(..5)];
        let has_fields = open != "Some(" && close == ")" && rng.bool();
        *text += open;
        let count = if open == "Some(" { 1 } else { rng.usize(1..4) };
        for place in 0..count {
            if has_fields {
                *text += &[pick(rng, BLANKS), ["x", "true", "r#y"][place], pick(rng, BLANKS), ":"].concat();
            } else if open == "{" {
                *text += &format!("\"{place}\":");
            }
            write_value(rng, depth - 1, text);
            *text += if place + 1 < count || rng.bool() { "," } else { "" };
        }
        *text += close;
    }
    *text += pick(rng, BLANKS);
}

/// The strings in a value, in the order of the text.
fn strings(node: &Node) -> Vec<String> {
    match &node.kind {
        Kind::List(items) | Kind::Tuple(items) => items.iter().flat_map(strings).collect(),
        Kind::Map(entries) | Kind::Struct(entries) => {
            entries.iter().flat_map(|(_, value)| strings(value)).collect()
        }
        _ => node.as_str().map(str::to_owned).into_iter().collect(),
    }
}

fn strings_of_ron(value: &ron::Value) -> Vec<String> {
    match value {
        ron::Value::Seq(items) => items.iter().flat_map(strings_of_ron).collect(),
        ron::Value::Map(entries) => entries.values().flat_map(strings_of_ron).collect(),
        ron::Value::Option(Some(inner)) => strings_of_ron(inner),
        ron::Value::String(text) => vec![text.clone()],
        ron::Value::Char(letter) => vec![letter.to_string()],
        _ => Vec::new(),
    }
}

#[test]
fn both_accept_the_same_texts() {
    let rounds = std::env::var("MUTATIONS").map_or(5000, |count| count.parse().unwrap());
    let mut accepted = 0;
    for seed in 0..rounds {
        let (mut rng, mut text) = (Rng::with_seed(seed), String::new());
        write_value(&mut rng, 3, &mut text);
        let edits = rng.usize(..3);
        for _ in 0..edits {
            let at = text.floor_char_boundary(rng.usize(..=text.len()));
            let end = text.ceil_char_boundary(at + rng.usize(..2));
            text.replace_range(at..end, if rng.bool() { SCRAPS[rng.usize(..SCRAPS.len())] } else { "" });
        }
        let (tree, theirs) =
            (Tree::parse(SourceText::new("t", text.as_str())), ron::from_str::<ron::Value>(&text));
        assert_eq!(
            tree.errors().is_empty(),
            theirs.is_ok(),
            "seed {seed}: {text:?}\n{theirs:?}\n{:?}",
            tree.errors()
        );
        accepted += u64::from(theirs.is_ok());
        if edits == 0 {
            let (mut ours, mut theirs) = (strings(&tree.root), strings_of_ron(&theirs.unwrap()));
            ours.sort();
            theirs.sort();
            assert_eq!(ours, theirs, "seed {seed}: {text:?}");
        }
    }
    assert!((rounds / 3..rounds * 9 / 10).contains(&accepted), "{accepted} of {rounds}");
}

#[test]
fn comments_and_values_keep_their_places() {
    let text = "// a\n#![enable(implicit_some)] /* b */ (x: 1 // c\n, y: \"//\") // d";
    let tree = Tree::parse(SourceText::new("t", text));
    let comments: Vec<&str> =
        tree.comments.iter().map(|it| &text[it.start as usize..it.end as usize]).collect();
    assert_eq!(comments, ["// a", "/* b */", "// c", "// d"]);
    let values: Vec<&str> = tree.root.entries().iter().map(|(_, value)| &text[value.range()]).collect();
    assert_eq!(values, ["1", "\"//\""]);
}

#[test]
fn a_place_in_a_string_is_found_past_escapes() {
    for written in [
        r#""\"\u{1F600}\x41\n待 here""#,
        "r#\"\\\"\n here\"#",
        "here",
        "\"\r\n\\r\r\n\r here\r\n\"",
        "r\"\\\r\n\r\nhere\"",
    ] {
        let tree = Tree::parse(SourceText::new("t", written));
        let at = tree.root.as_str().unwrap_or(written).find("here").unwrap();
        assert_eq!(StringMap::new(tree.source.span(tree.root.range())).span(at..at + 4).text(), "here");
    }
}

#[test]
fn a_line_end_in_a_string_is_one_line_feed_and_escapes_stay() {
    for (written, meant) in [
        ("\"a\r\nb\"", Value::from("a\nb")),
        ("\"\\t\r\n\\r\\n\\r\n\"", "\t\n\r\n\r\n".into()),
        ("r\"a\r\n\\r\"", "a\n\\r".into()),
        ("r#\"\"\r\n\"#", "\"\n".into()),
        ("b\"a\r\n\"", Value::Bytes(b"a\n"[..].into())),
    ] {
        let tree = Tree::parse(SourceText::new("t", written));
        assert!(matches!(&tree.root.kind, Kind::Literal(value) if *value == meant), "{written:?}: {tree:?}");
        assert_eq!(tree.root.range(), 0..written.len());
    }
}
