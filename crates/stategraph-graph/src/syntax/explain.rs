//! Turns `ron`'s errors, which say what the parser wanted, into what the author got wrong.

use std::ops::Range;

use ron::Error;

use super::cursor::{skip_blanks, word};
use super::tree::Failure;
use crate::Value;
use crate::diagnostic::Quoted;
use crate::limits::{MAX_BRACKETS, MAX_NESTING};
use crate::text::Lookalike;

pub(super) struct Mistake {
    pub bytes: Range<usize>,
    pub message: String,
    pub help: String,
    /// The bracket that was left open.
    pub opened_at: Option<usize>,
    /// Text to write over as many bytes at each offset, if the fix is plain.
    pub repairs: Vec<(usize, String)>,
}

impl Mistake {
    fn new(bytes: Range<usize>, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { bytes, message: message.into(), help: help.into(), opened_at: None, repairs: Vec::new() }
    }
}

pub(super) fn explain(text: &str, failure: &Failure) -> Mistake {
    let offset_of = |rest: &str| text.len() - rest.len();
    if let Some(&at) = failure.open.get(MAX_BRACKETS) {
        let help =
            format!("states nest at most {MAX_NESTING} levels deep, and values at most {}", Value::MAX_DEPTH);
        return Mistake::new(at..at + 1, format!("brackets nest more than {MAX_BRACKETS} deep"), help);
    }
    // The token after the last sound one, and the one at which `ron` gave up.
    let next = skip_blanks(&text[failure.last_token_end..]);
    let next = offset_of(next.strip_prefix([',', ':']).map_or(next, skip_blanks));
    let at = offset_of(skip_blanks(&text[failure.at..]));
    if let Some(mistake) = [next, at].into_iter().find_map(|at| lookalike(text, at)) {
        return mistake;
    }
    let (next_token, here) = (token(text, next), token(text, at));
    match &failure.error {
        Error::UnclosedBlockComment => {
            let start =
                text[failure.last_token_end..].find("/*").map_or(next, |at| failure.last_token_end + at);
            Mistake::new(token(text, start), "this comment is never closed", "end it with `*/`")
        }
        Error::ExpectedStringEnd => {
            Mistake::new(next_token, "this string is never closed", "end it with `\"`")
        }
        Error::InvalidEscape(_) => {
            let backslash = text[..failure.at].rfind('\\').unwrap_or(next);
            let help = "write a backslash as `\\\\`, or use a raw string: `r\"...\"`";
            Mistake::new(backslash..failure.at.max(backslash), "bad escape in a string", help)
        }
        _ if text[next..].starts_with('\'') => {
            Mistake::new(next_token, "a string in single quotes", "strings go in double quotes")
        }
        Error::ExpectedAttribute | Error::ExpectedAttributeEnd | Error::NoSuchExtension(_) => {
            let help = "a graph needs no `#![...]` line, and a comment starts with `//`";
            Mistake::new(here, "this is not an attribute that RON knows", help)
        }
        _ if text[next..].starts_with("--") || text[next..].starts_with('#') => {
            Mistake::new(next_token, "this is not a RON comment", "a comment starts with `//`")
        }
        Error::TrailingCharacters => {
            let help = "a file holds one graph; look for a bracket above that closes it too early";
            Mistake::new(here, "text after the end of the graph", help)
        }
        _ => unclosed_string(text, failure, at).unwrap_or_else(|| punctuation(text, failure, at)),
    }
}

/// The word or character at an offset.
fn token(text: &str, at: usize) -> Range<usize> {
    at..text.ceil_char_boundary(at + word(&text[at..]).len().max(1))
}

fn lookalike(text: &str, at: usize) -> Option<Mistake> {
    let found = text[at..].chars().next()?;
    let mut lookalike = Lookalike::of(found)?;
    if lookalike.plain == '\'' {
        // Strings take double quotes, whichever kind was typed.
        lookalike.plain = '"';
    }
    let end = at + found.len_utf8();
    let mut mistake =
        Mistake::new(at..end, format!("{} is not RON punctuation", lookalike.kind()), lookalike.help());
    let is_quote = |letter| letter == '"' || Lookalike::of(letter).is_some_and(|other| other.plain == '"');
    let padded = format!("{:>1$}", lookalike.plain, found.len_utf8());
    if lookalike.plain != '"' {
        mistake.repairs.push((at, padded));
    } else if let Some((closing, quote)) = text[end..].lines().next()?.match_indices(is_quote).next() {
        mistake.repairs = vec![(at, padded), (end + closing, format!("{:<1$}", '"', quote.len()))];
    }
    Some(mistake)
}

/// A string that lacks its closing quote runs on to the next string's opening one, and `ron` trips
/// over that string's text.
fn unclosed_string(text: &str, failure: &Failure, at: usize) -> Option<Mistake> {
    let before = text[..failure.last_token_end].strip_suffix('"').filter(|_| at == failure.last_token_end)?;
    let opening = before.rfind('"')?;
    let is_quote = |letter| Lookalike::of(letter).is_some_and(|other| other.plain == '"');
    if let Some(curly) = before[opening..].find(is_quote) {
        return lookalike(text, opening + curly).map(|mistake| Mistake { repairs: Vec::new(), ..mistake });
    }
    let help = "end it with `\"`; a quote inside a string is written `\\\"`, or `'` in Lua";
    let runs_on = !word(&text[at..]).is_empty()
        || before[opening..].contains('\n') && !text[at..].starts_with([')', ']', '}']);
    runs_on.then(|| Mistake::new(opening..opening + 1, "this string does not end where it should", help))
}

/// Mistakes in brackets, commas and colons, and whatever else is left.
fn punctuation(text: &str, failure: &Failure, at: usize) -> Mistake {
    let opened_at = failure.open.last().copied();
    let opener = opened_at.map(|at| text.as_bytes()[at]);
    let closer = match opener {
        Some(b'[') => ']',
        Some(b'{') => '}',
        _ => ')',
    };
    let (here, end) = (token(text, at), failure.last_token_end);
    let found = Quoted(&text[here.clone()]);
    let wants_comma = failure.error == Error::ExpectedComma;
    match text[at..].chars().next() {
        None if opener.is_none() => {
            Mistake::new(0..0, "the file holds no graph", "the smallest graph is `(states: {\"idle\": ()})`")
        }
        None => {
            let mistake =
                Mistake::new(end..end, "the file ends too early", format!("a `{closer}` is missing"));
            Mistake { opened_at, ..mistake }
        }
        Some(')' | ']' | '}') if opener.is_some() && !text[at..].starts_with(closer) => {
            let help = "a bracket is missing here, or there is one too many";
            Mistake { opened_at, ..Mistake::new(here, format!("expected `{closer}`, found {found}"), help) }
        }
        Some(':') if wants_comma => {
            let help = match opener {
                Some(b'[') => {
                    "a rule or timer goes in `( )`, and named states go in `{ }`; or a `]` is missing above"
                }
                _ => "fields have bare names in `( )`, and quoted names go in `{ }`",
            };
            Mistake { opened_at, ..Mistake::new(here, "unexpected `:`", help) }
        }
        Some('=') => {
            Mistake::new(here, "expected `:`, found `=`", "RON puts `:` between a name and its value")
        }
        Some(first)
            if wants_comma
                && (first.is_alphanumeric() || "\"([{_".contains(first))
                && (at > end || !first.is_alphanumeric()) =>
        {
            let mut mistake = Mistake::new(end..end, "a comma is missing", "add `,` here");
            if text[end..].starts_with([' ', '\t', '\r', '\n']) {
                mistake.repairs.push((end, ",".into()));
            }
            mistake
        }
        _ if wants_comma => {
            let help = "items are set apart by commas; numbers have no units, and text goes in double quotes";
            Mistake::new(here, format!("expected `,` or `{closer}`, found {found}"), help)
        }
        _ if failure.error == Error::ExpectedMapColon => {
            Mistake::new(here, format!("expected `:`, found {found}"), "put `:` between a name and its value")
        }
        Some('"') if failure.error == Error::ExpectedIdentifier => {
            let help = "a field's name has no quotes; if this is the next state, a `)` is missing above";
            Mistake { opened_at, ..Mistake::new(here, "expected a field's name, found a string", help) }
        }
        _ => {
            let help = "look for a stray or missing character here; text goes in double quotes";
            Mistake::new(here, format!("not valid RON: {:.200}", failure.error.to_string()), help)
        }
    }
}
