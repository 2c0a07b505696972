//! Reads strings, numbers and the like with `ron`, and guesses where a broken one ends.

use std::fmt;

use serde::Deserializer;
use serde::de::{Error, MapAccess, Visitor};

use super::Kind;
use super::lookalike::Lookalike;
use super::mistake::Mistake;
use super::words::{first_line, is_blank, starts_prefixed_literal, word};
use crate::Value;

pub(super) struct Literal {
    pub length: usize,
    pub kind: Kind,
    /// Its bytes count from the literal's start.
    pub mistake: Option<Mistake>,
}

impl Literal {
    fn broken(length: usize, mistake: Mistake) -> Self {
        Self { length, kind: Kind::Broken, mistake: Some(mistake) }
    }
}

/// `word` is the one that the text starts with, if any.
pub(super) fn starts_literal(text: &str, word: &str) -> bool {
    text.starts_with(|first| matches!(first, '"' | '\'' | '0'..='9' | '+' | '-' | '.'))
        || starts_prefixed_literal(text)
        || matches!(
            word,
            "true" | "false" | "None" | "inf" | "NaN" | "inff32" | "inff64" | "NaNf32" | "NaNf64"
        )
}

/// The literal that the text starts with. A line end in a string is `\n`, however the file writes it.
pub(super) fn read(text: &str) -> Literal {
    let literal = read_as_written(text);
    let written = &text[..literal.length];
    if literal.mistake.is_none() && written.contains("\r\n") {
        // In the written text, so that an escaped `\r` stays.
        return Literal { kind: read_as_written(&written.replace("\r\n", "\n")).kind, ..literal };
    }
    literal
}

fn read_as_written(text: &str) -> Literal {
    if text.starts_with('"')
        && let Some(broken) = runaway_string(text)
    {
        return broken;
    }
    // Most of a file is strings with no escapes.
    if let Some((inside, _)) = text.strip_prefix('"').and_then(|rest| rest.split_once('"'))
        && !inside.contains('\\')
    {
        return Literal { length: inside.len() + 2, kind: Kind::Literal(inside.into()), mistake: None };
    }
    let (result, length) = match ron::Deserializer::from_str(text) {
        Ok(mut parser) => (parser.deserialize_any(Scalar), text.len() - parser.remainder().len()),
        Err(error) => (Err(error.code), 0),
    };
    match result {
        // `ron` reads an integer that it cannot hold as a float.
        Ok(Kind::Literal(Value::Float(_))) if !text[..length].contains(['.', 'e', 'E', 'f', 'N']) => {
            Literal { length, kind: Kind::HugeInteger, mistake: None }
        }
        Ok(kind) => Literal { length, kind, mistake: None },
        Err(error) => explain(text, length, &error),
    }
}

/// `at` is how far `ron` got.
fn explain(text: &str, at: usize, error: &ron::Error) -> Literal {
    match error {
        ron::Error::InvalidEscape(_) => {
            let backslash = text[..at].rfind('\\').unwrap_or(0);
            let help = "write a backslash as `\\\\`, or use a raw string: `r\"...\"`";
            let length = text.find(['"', '\'']).and_then(|open| Some(open + quoted_length(&text[open..])?));
            let mistake = Mistake::new(backslash..at, "bad escape in a string", help);
            Literal::broken(length.unwrap_or(at).max(1), mistake)
        }
        ron::Error::ExpectedStringEnd => {
            Literal::broken(text.len(), Mistake::new(0..1, "this string is never closed", "end it with `\"`"))
        }
        _ if text.starts_with('\'') => {
            let mistake = Mistake::new(0..1, "a string in single quotes", "strings go in double quotes");
            Literal::broken(quoted_length(first_line(text)).unwrap_or(1), mistake)
        }
        _ => {
            let length = text.ceil_char_boundary(at.max(1));
            Literal::broken(length, Mistake::not_ron(0..length, error))
        }
    }
}

/// Up to and with the quote that matches the one that the text starts with.
fn quoted_length(text: &str) -> Option<usize> {
    let (bytes, mut at) = (text.as_bytes(), 1);
    while *bytes.get(at)? != bytes[0] {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    Some(at + 1)
}

/// A string that lacks its closing quote runs on to the next string's opening one, so that string's text
/// seems to follow it.
fn runaway_string(text: &str) -> Option<Literal> {
    let length = quoted_length(text);
    let (inside, after) = text.split_at(length.unwrap_or(text.len()));
    let is_delimiter =
        |letter| is_blank(letter) || ",:)]}/=;".contains(letter) || Lookalike::of(letter).is_some();
    if length.is_some() && (after.is_empty() || after.starts_with(is_delimiter)) {
        return None;
    }
    if let Some((at, quote, lookalike)) = curly_quote(first_line(inside), '"') {
        return Some(Literal::broken(at + quote, Mistake::lookalike(at..at + quote, lookalike)));
    }
    if length.is_none() {
        let mistake = Mistake::new(0..1, "this string is never closed", "end it with `\"`");
        return Some(Literal::broken(likely_length(text), mistake));
    }
    if word(after).is_empty() && !inside.contains('\n') {
        return None;
    }
    let help = "end it with `\"`; a quote inside a string is written `\\\"`, or `'` in Lua";
    let mistake = Mistake::new(0..1, "this string does not end where it should", help);
    // With an even number of quotes on the line none is missing, so there are quotes inside this string.
    let line = first_line(text);
    let mut quotes = line.match_indices('"').map(|(at, _)| at + 1);
    let has_inner_quotes = quotes.clone().count().is_multiple_of(2);
    let end = quotes.nth(3).filter(|_| has_inner_quotes);
    Some(Literal::broken(end.unwrap_or_else(|| likely_length(text)), mistake))
}

/// The offset and length of the first character that passes for this quote.
fn curly_quote(text: &str, plain: char) -> Option<(usize, usize, Lookalike)> {
    text.char_indices().find_map(|(at, letter)| {
        Some((at, letter.len_utf8(), Lookalike::of(letter).filter(|it| it.plain == plain)?))
    })
}

/// A string that starts with a curly quote of this many bytes.
pub(super) fn read_curly(text: &str, opening: usize, lookalike: Lookalike) -> Literal {
    let line = first_line(&text[opening..]);
    let curly = curly_quote(line, lookalike.plain).map(|(at, length, _)| (at, length));
    let closing = curly.into_iter().chain(line.find('"').map(|at| (at, 1))).min();
    let mistake = Mistake::lookalike(0..opening, lookalike);
    match closing {
        Some((at, length)) => Literal {
            length: opening + at + length,
            kind: Kind::Literal(line[..at].into()),
            mistake: Some(mistake),
        },
        None => Literal::broken(opening, mistake),
    }
}

/// Of a string with no closing quote: up to the first punctuation that is more likely RON's than its own.
fn likely_length(text: &str) -> usize {
    let mut depth = 0_usize;
    let ends = |&(at, letter): &(usize, char)| {
        match letter {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' if depth > 0 => depth -= 1,
            ')' | ']' | '}' | '"' | '\r' | '\n' => return true,
            ',' => return depth == 0,
            ':' => return depth == 0 && text[at + 1..].starts_with([' ', '(']),
            _ => {}
        }
        false
    };
    text.char_indices().skip(1).find(ends).map_or(text.len(), |(at, _)| at)
}

fn integer(number: impl TryInto<i64>) -> Kind {
    number.try_into().map_or(Kind::HugeInteger, |number| Kind::Literal(number.into()))
}

struct Scalar;

macro_rules! visit {
    ($($method:ident($($value:ident: $type:ty)?) => $kind:expr;)*) => {$(
        fn $method<E: Error>(self $(, $value: $type)?) -> Result<Kind, E> {
            Ok($kind)
        }
    )*};
}

impl<'de> Visitor<'de> for Scalar {
    type Value = Kind;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value")
    }

    visit! {
        visit_none() => Kind::Literal(Value::Nil);
        visit_bool(truth: bool) => Kind::Literal(truth.into());
        visit_i64(number: i64) => Kind::Literal(number.into());
        visit_u64(number: u64) => integer(number);
        visit_i128(number: i128) => integer(number);
        visit_u128(number: u128) => integer(number);
        visit_f64(number: f64) => Kind::Literal(number.into());
        visit_str(text: &str) => Kind::Literal(text.into());
        visit_bytes(bytes: &[u8]) => Kind::Literal(Value::Bytes(bytes.into()));
        visit_unit() => Kind::Range;
    }

    fn visit_map<A: MapAccess<'de>>(self, _: A) -> Result<Kind, A::Error> {
        Ok(Kind::Range)
    }
}
