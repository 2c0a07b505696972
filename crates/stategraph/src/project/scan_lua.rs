//! What can be told of a script from its literal text: what it requires and spawns, and where it moves.
//!
//! This only has to be right for text that Lua accepts, and never fail on any other.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use stategraph_graph::lookalike_punctuation;

#[derive(Debug, Default)]
pub(crate) struct Literals {
    /// Every string in the script.
    pub strings: FxHashSet<String>,
    /// The modules named by `require "name"`.
    pub requires: Vec<String>,
    /// See [`stray_punctuation`].
    pub stray: Option<(Range<usize>, String)>,
    /// The graphs named by `:spawn_child("name")`, each with its bytes.
    pub spawns: Vec<(String, Range<usize>)>,
    /// Some `:spawn_child` has no literal name.
    pub spawns_computed: bool,
    pub moves: Vec<ScriptMove>,
    /// In the order in which they end, so inner ones first.
    functions: Vec<FunctionBody>,
    /// Each identifier that is called, with its offset.
    calls: Vec<(usize, String)>,
}

/// `:go("name")`, `:push("name")` or `:pop()`.
#[derive(Debug)]
pub(crate) struct ScriptMove {
    pub kind: ScriptMoveKind,
    pub bytes: Range<usize>,
}

#[derive(Debug, Clone)]
pub(crate) enum ScriptMoveKind {
    Go(String),
    Push(String),
    Pop,
}

#[derive(Debug)]
struct FunctionBody {
    name: Option<String>,
    bytes: Range<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Token<'a> {
    Word(&'a str),
    Text(&'a str),
    Mark(u8),
}

impl Literals {
    pub fn scan(source: &str) -> Self {
        use Token::{Mark, Text, Word};
        let (offsets, tokens): (Vec<usize>, Vec<Token<'_>>) = tokenize(source).unzip();
        let mut literals = Self { stray: stray_punctuation(source), ..Self::default() };
        // The blocks that an `end` will close, each with its body if it is a function.
        let mut open: Vec<Option<FunctionBody>> = Vec::new();
        for (at, &offset) in offsets.iter().enumerate() {
            match tokens[at..] {
                [Text(text), ..] => drop(literals.strings.insert(text.to_owned())),
                [Word("require"), Text(name), ..]
                | [Word("require"), Mark(b'('), Text(name), Mark(b')'), ..] => {
                    literals.requires.push(name.to_owned());
                }
                [Word("function"), ..] => {
                    open.push(Some(FunctionBody { name: function_name(&tokens, at), bytes: offset..offset }))
                }
                [Word("if" | "do"), ..] => open.push(None),
                [Word("end"), ..] => {
                    let body = open.pop().flatten();
                    literals
                        .functions
                        .extend(body.map(|body| FunctionBody { bytes: body.bytes.start..offset, ..body }));
                }
                [Word(name), Mark(b'('), ..] => literals.calls.push((offset, name.to_owned())),
                [Mark(b':'), Word(method), ..] => {
                    let target = match tokens[at + 2..] {
                        [Text(name), ..] | [Mark(b'('), Text(name), Mark(b')' | b','), ..] => {
                            Some(name.to_owned())
                        }
                        _ => None,
                    };
                    if method == "spawn_child" {
                        literals.spawns_computed |= target.is_none();
                        let start = || offsets[at + if tokens[at + 2] == Mark(b'(') { 3 } else { 2 }];
                        literals.spawns.extend(
                            target.as_ref().map(|name| (name.clone(), start()..start() + name.len() + 2)),
                        );
                    }
                    let kind = match method {
                        "go" => target.map(ScriptMoveKind::Go),
                        "push" => target.map(ScriptMoveKind::Push),
                        "pop" => Some(ScriptMoveKind::Pop),
                        _ => None,
                    };
                    let bytes = offsets[at + 1]..offsets[at + 1] + method.len();
                    literals.moves.extend(kind.map(|kind| ScriptMove { kind, bytes }));
                }
                _ => {}
            }
        }
        literals
    }

    /// The moves in the function that starts within these bytes, and in the script's functions that it calls.
    pub fn moves_from(&self, line: Range<usize>, name: &str) -> Vec<&ScriptMove> {
        let on_line = || self.functions.iter().filter(|body| line.contains(&body.bytes.start));
        let first =
            on_line().find(|body| body.name.as_deref() == Some(name)).or_else(|| on_line().next_back());
        let mut unvisited: FxHashMap<&str, &FunctionBody> =
            self.functions.iter().filter_map(|body| Some((body.name.as_deref()?, body))).collect();
        let (mut pending, mut moves) = (Vec::from_iter(first), Vec::new());
        while let Some(body) = pending.pop() {
            moves.extend(self.moves.iter().filter(|found| body.bytes.contains(&found.bytes.start)));
            let calls = &self.calls[self.calls.partition_point(|call| call.0 < body.bytes.start)..];
            let called = calls.iter().take_while(|call| call.0 < body.bytes.end);
            pending.extend(called.filter_map(|(_, name)| unvisited.remove(name.as_str())));
        }
        moves.sort_by_key(|found| found.bytes.start);
        moves.dedup_by_key(|found| found.bytes.start);
        moves
    }
}

/// The first curly quote, full-width comma or the like outside strings and comments, with help.
/// Lua's own message would not name it, and LuaJIT would take it for part of a name.
pub(crate) fn stray_punctuation(source: &str) -> Option<(Range<usize>, String)> {
    if source.is_ascii() {
        return None;
    }
    tokenize(source).find_map(|(start, token)| {
        let Token::Word(word) = token else { return None };
        let (offset, help) = lookalike_punctuation(word)?;
        Some((start + offset..start + word.ceil_char_boundary(offset + 1), help))
    })
}

/// The last name in `function a.b.c(`, or the one in `c = function(`.
fn function_name(tokens: &[Token<'_>], at: usize) -> Option<String> {
    let path = tokens[at + 1..].iter().take(16).take_while(|token| **token != Token::Mark(b'('));
    match (path.last(), &tokens[..at]) {
        (Some(Token::Word(name)), _) | (None, [.., Token::Word(name), Token::Mark(b'=')]) => {
            Some((*name).to_owned())
        }
        _ => None,
    }
}

fn tokenize(source: &str) -> impl Iterator<Item = (usize, Token<'_>)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let (start, rest) = (at, source.get(at..)?);
            let first = *rest.as_bytes().first()?;
            let is_word = |c: char| c.is_alphanumeric() || c == '_' || !c.is_ascii();
            let (length, token) = if let Some(comment) = rest.strip_prefix("--") {
                let length = long_bracket(comment).map(|(length, _)| length);
                (2 + length.unwrap_or_else(|| comment.find('\n').unwrap_or(comment.len())), None)
            } else if let Some((length, text)) = long_bracket(rest) {
                (length, Some(Token::Text(text)))
            } else if matches!(first, b'"' | b'\'' | b'`') {
                let mut escaped = false;
                let closes = |byte: u8| {
                    !std::mem::replace(&mut escaped, false) && {
                        escaped = byte == b'\\';
                        byte == first
                    }
                };
                let inner = rest.bytes().skip(1).position(closes).unwrap_or(rest.len() - 1);
                (inner + 2, Some(Token::Text(&rest[1..=inner])))
            } else if rest.starts_with(is_word) {
                let length = rest.find(|c| !is_word(c)).unwrap_or(rest.len());
                (length, Some(Token::Word(&rest[..length])))
            } else {
                (1, (!first.is_ascii_whitespace()).then_some(Token::Mark(first)))
            };
            at += length;
            if let Some(token) = token {
                return Some((start, token));
            }
        }
    })
}

/// The length and the contents of a `[==[ ... ]==]` at the start of the text.
fn long_bracket(text: &str) -> Option<(usize, &str)> {
    let after_open = text.strip_prefix('[')?;
    let level = after_open.bytes().take_while(|&byte| byte == b'=').count();
    let inner = after_open[level..].strip_prefix('[')?;
    let length = inner.find(&format!("]{}]", "=".repeat(level))).unwrap_or(inner.len());
    Some((length + 2 * (level + 2), &inner[..length]))
}
