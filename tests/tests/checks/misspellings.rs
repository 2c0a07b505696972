//! Misspells the names in the examples, one at a time, and counts those that `check` catches.
//!
//! It tries a sample. `EVERY_NAME=1` tries all, with each sort of slip, and `--nocapture` shows the table.
//! The names are found by their neighbours in the text, so that the checks have no say in what is counted.

use std::collections::BTreeMap;
use std::ops::Range;

use stategraph::{Runtime, Source};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

/// What stands before a name, without blanks, and the sort of name. The first that fits counts.
#[rustfmt::skip]
const WORD_AFTER: &[(&str, &str)] = &[
    ("self.", "var"), ("body.", "var"), ("self:", "method"), ("data.", "data key"), ("data().", "data key"),
    ("\").", "data key"), ("blow.", "data key"), ("jump.", "data key"), ("preset.", "data key"),
];
#[rustfmt::skip]
const STRING_AFTER: &[(&str, &str)] = &[
    ("go(", "state"), ("is(", "state"), ("data(", "state"), ("crouchand", "state"), ("~=0and", "state"), ("\"walk\"or", "state"),
    ("send(", "event"), ("send_to(player.id,", "event"), ("tell_camera(self,", "event"), ("has_tag(", "tag"),
    ("spawn_child(", "child graph"), ("ease(self,", "var"),
];
/// By the field of a graph that the string is in, or is a key of.
#[rustfmt::skip]
const FIELDS: &[(&[&str], &str)] = &[
    (&["states", "go", "push", "pick", "initial"], "state"), (&["on", "send", "buffer", "defer", "events"], "event"),
    (&["tags", "tag", "untag", "with", "without"], "tag"), (&["vars"], "var"), (&["data"], "data key"),
];
const GLOBALS: &[&str] =
    &["math", "pairs", "print", "require", "shared", "self", "data", "event", "from", "to"];

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// `start` is where the code stands in its file.
fn names_in_lua(code: &str, start: usize, is_inline: bool, found: &mut Vec<(Range<usize>, &'static str)>) {
    let (mut at, mut before) = (0, String::new());
    while let Some(first) = code[at..].chars().next() {
        let rest = &code[at..];
        let after = |table: &[(&str, &'static str)]| {
            table.iter().find(|(text, _)| before.ends_with(text)).map(|it| it.1)
        };
        let length = if rest.starts_with("--") {
            at += rest.find('\n').unwrap();
            continue;
        } else if first == '"' || first == '\'' {
            let length = rest[1..].find(first).unwrap() + 2;
            found.extend(after(STRING_AFTER).map(|sort| (start + at + 1..start + at + length - 1, sort)));
            length
        } else if first.is_alphabetic() {
            let word = &rest[..rest.find(|letter| !is_in_word(letter)).unwrap_or(rest.len())];
            let is_used = rest[word.len()..].starts_with(['.', ':', '(']) || is_inline;
            let is_function = is_inline && rest[word.len()..].starts_with('(');
            let is_global =
                !before.ends_with(['.', ':']) && is_used && (GLOBALS.contains(&word) || is_function);
            found.extend(
                after(WORD_AFTER)
                    .or(is_global.then_some("global"))
                    .map(|sort| (start + at..start + at + word.len(), sort)),
            );
            word.len()
        } else {
            first.len_utf8()
        };
        before += rest[..length].trim();
        at += length;
    }
}

fn names_in_graph(text: &str) -> Vec<(Range<usize>, &'static str)> {
    // The field that each open bracket is the value of, and the latest field.
    let (mut found, mut open, mut field, mut at) = (Vec::new(), Vec::new(), "", 0);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let mut length = first.len_utf8();
        match first {
            '/' => length = rest.find('\n').unwrap(),
            '(' | '[' | '{' => open.push(field),
            ')' | ']' | '}' => field = open.pop().unwrap(),
            '"' => {
                length = rest[1..].find('"').unwrap() + 2;
                let (inside, is_key) = (&rest[1..length - 1], rest[length..].starts_with(':'));
                field = if is_key { open[open.len() - 1] } else { field };
                let is_name = is_key || !["data", "vars", "pick"].contains(&field);
                match FIELDS.iter().find(|(fields, _)| is_name && fields.contains(&field)) {
                    Some((_, sort)) => found.push((at + 1..at + length - 1, *sort)),
                    None if inside.contains(['(', ' '])
                        || inside.starts_with("self.")
                        || inside.starts_with("data.") =>
                    {
                        names_in_lua(inside, at + 1, true, &mut found);
                    }
                    None => {}
                }
            }
            _ if first.is_alphabetic() => {
                length = rest.find(|letter| !is_in_word(letter)).unwrap();
                field = if rest[length..].starts_with(':') { &rest[..length] } else { field };
            }
            _ => {}
        }
        at += length;
    }
    found
}

/// Two letters swapped, or one dropped, doubled or replaced by its neighbour on the keyboard.
fn misspell(name: &str, sort: usize, seed: u64) -> String {
    let mut letters: Vec<char> = name.chars().collect();
    let at = fastrand::Rng::with_seed(seed).usize(..letters.len());
    let keys = "qwertyuiopoasdfghjklkzxcvbnmn_-./";
    match sort {
        0 if at > 0 && letters[at] != letters[at - 1] => letters.swap(at - 1, at),
        0 if letters.len() > 1 && letters[0] != letters[1] => letters.swap(0, 1),
        1 if letters.len() > 1 => _ = letters.remove(at),
        2 if letters[at].is_alphabetic() => {
            letters[at] = keys.chars().nth(keys.find(letters[at]).unwrap() + 1).unwrap()
        }
        _ => letters.insert(at, letters[at]),
    }
    letters.into_iter().collect()
}

/// The share that is caught.
fn measure(declares: bool) -> f64 {
    let examples = Runtime::builder(ROOT).build().unwrap();
    let mut paths: Vec<String> = Vec::new();
    for folder in ["graphs", "scripts", "scripts/lib"] {
        let entries = std::fs::read_dir(format!("{ROOT}/{folder}")).unwrap();
        paths.extend(entries.map(|entry| format!("{folder}/{}", entry.unwrap().file_name().display())));
    }
    paths.sort();
    let is_kept =
        |line: &&str| declares || !(line.starts_with("    events:") || line.starts_with("    strict:"));
    let text_of = |path: &String| {
        Some(examples.file_text(path)?.split_inclusive('\n').filter(is_kept).collect::<String>())
    };
    let files: Vec<(String, String)> =
        paths.iter().filter_map(|path| Some((path.clone(), text_of(path)?))).collect();
    let mut runtime = Runtime::builder(Source::memory(files.clone())).build().unwrap();
    assert_eq!(runtime.check(), []);

    let is_thorough = std::env::var_os("EVERY_NAME").is_some();
    let (mut tally, mut count) = (BTreeMap::<&str, [usize; 2]>::new(), 0);
    for (path, text) in &files {
        let mut names = Vec::new();
        if path.ends_with(".ron") {
            names = names_in_graph(text)
        } else {
            names_in_lua(text, 0, false, &mut names)
        }
        for ((bytes, sort), slip) in names.iter().flat_map(|name| (0..4).map(move |slip| (name, slip))) {
            count += 1;
            if is_thorough || count % 29 == 0 {
                let misspelt = misspell(&text[bytes.clone()], slip, count);
                runtime
                    .set_file(path, [&text[..bytes.start], &misspelt, &text[bytes.end..]].concat())
                    .unwrap();
                let is_caught = !runtime.check().is_empty();
                tally.entry(sort).or_default()[usize::from(is_caught)] += 1;
                if !is_caught {
                    println!("missed: {path} {sort} {} as {misspelt}", &text[bytes.clone()]);
                }
            }
        }
        runtime.set_file(path, text).unwrap();
    }
    let all = tally.values().fold([0, 0], |sum, row| [sum[0] + row[0], sum[1] + row[1]]);
    let share = |[missed, caught]: [usize; 2]| caught as f64 / (missed + caught) as f64;
    for (sort, row) in tally.into_iter().chain([("all", all)]) {
        println!("declares: {declares}, {sort}: {:.1}% of {}", 100.0 * share(row), row[0] + row[1]);
    }
    share(all)
}

#[test]
fn most_are_caught_with_events_and_strict() {
    assert!(measure(true) >= 0.95);
}

#[test]
fn most_are_caught_without() {
    assert!(measure(false) >= 0.85);
}
