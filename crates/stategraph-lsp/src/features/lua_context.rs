//! What may be typed next in Lua, from the tokens of the line so far.

use stategraph_project::syntax::{TokenKind, tokens};
use stategraph_project::{Method, Topic};

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Wanted {
    Name(Topic),
    Method,
    /// A name that stands alone.
    Global,
    /// A field of the global of this name.
    FieldOf(String),
}

/// What is wanted at the end of a line, and how many bytes of it have been typed.
pub(super) fn wanted(line: &str) -> Option<(Wanted, usize)> {
    // In a graph file, a quote may be escaped. The letter stands for what is typed next.
    let line = line.replace("\\\"", "\"") + "x";
    let tokens = tokens(&line);
    let [before @ .., last, _] = &tokens[..] else { return None };
    let before: Vec<&str> = before.iter().map(|token| token.text).collect();
    let wanted = match (last.kind, &before[..]) {
        // The letter is in a comment.
        _ if last.bytes().end < line.len() => return None,
        (TokenKind::UnfinishedString, _) => {
            return Some((Wanted::Name(topic_of_string(&before)?), last.contents().len() - 1));
        }
        (_, [.., ".", _, "." | ":"]) => return None,
        (_, [.., "self", ":"]) => Wanted::Method,
        (_, [.., "self", "."]) => Wanted::Name(Topic::Var),
        (_, [.., "shared", "."]) => Wanted::Name(Topic::SharedKey),
        (_, [.., "data", "."] | [.., ":", "data", "(", ")", "."] | [.., ":", "data", "(", _, ")", "."]) => {
            Wanted::Name(Topic::DataKey)
        }
        (_, [.., ":", "mem", "(", ")", "."]) => Wanted::Name(Topic::MemKey),
        (_, [.., "event", "."] | [.., ":", "args", "(", ")", "."]) => Wanted::Name(Topic::PayloadField),
        (_, [.., global, "." | ":"]) => Wanted::FieldOf((*global).to_owned()),
        _ => Wanted::Global,
    };
    Some((wanted, last.text.len() - 1))
}

/// What a string names that follows these tokens.
fn topic_of_string(before: &[&str]) -> Option<Topic> {
    let (mut depth, mut commas) = (0, 0);
    let opens_call = |token: &&str| {
        match *token {
            ")" | "}" | "]" => depth += 1,
            "(" | "{" | "[" => depth -= 1,
            "," if depth == 0 => commas += 1,
            _ => {}
        }
        depth < 0
    };
    let callee = match before {
        [.., ":", "state" | "previous", "(", ")", "==" | "~="] | [.., "from" | "to", "==" | "~="] => {
            return Some(Topic::State);
        }
        [.., "(" | ","] => before[..=before.iter().rposition(opens_call)?].strip_suffix(&["("])?,
        _ => before,
    };
    match callee {
        [.., "require"] => Some(Topic::Module),
        [.., ":", name] => Method::named(name)?.argument.filter(|it| it.0 == commas).map(|it| it.1),
        _ => None,
    }
}
