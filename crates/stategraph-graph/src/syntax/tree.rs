//! Builds [`Node`]s from what `ron` visits.

use std::{fmt, thread};

use serde::de::{DeserializeSeed, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::cursor::{Cursor, skip_blanks, word};
use super::{Kind, Node};
use crate::Value;
use crate::limits::MAX_BRACKETS;

/// Where and why `ron` stopped.
pub(super) struct Failure {
    pub error: ron::Error,
    /// How far `ron` got.
    pub at: usize,
    /// The end of the last token that was sound.
    pub last_token_end: usize,
    /// Where each unclosed bracket stands.
    pub open: Vec<usize>,
}

/// A debug build spends about 10 KiB of stack on each open bracket. This many are safe on any thread.
const SHALLOW_BRACKETS: usize = 48;

/// The rare file that nests deeper is parsed on a thread with this much stack.
const DEEP_STACK_BYTES: usize = 8 << 20;

pub(super) fn build(text: &str) -> Result<Node, Failure> {
    match build_within(text, SHALLOW_BRACKETS) {
        Err(failure) if failure.open.len() > SHALLOW_BRACKETS => thread::scope(|scope| {
            let deep = || build_within(text, MAX_BRACKETS);
            match thread::Builder::new().stack_size(DEEP_STACK_BYTES).spawn_scoped(scope, deep) {
                Ok(parser) => parser.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
                // Some platforms have no threads.
                Err(_) => deep(),
            }
        }),
        shallow => shallow,
    }
}

fn build_within(text: &str, max_open: usize) -> Result<Node, Failure> {
    let in_header = |error: ron::error::SpannedError| {
        let at = text.len() - skip_blanks(text).len();
        Failure { error: error.code, at, last_token_end: 0, open: Vec::new() }
    };
    // Extensions are checked and left out: `Some` is optional anyway, and the others have nothing to act on.
    let body = ron::Deserializer::from_str(text).map_err(in_header)?.remainder();
    // The cursor limits the depth.
    let options = ron::Options::default().without_recursion_limit();
    let mut parser = ron::Deserializer::from_str_with_options(body, &options).map_err(in_header)?;
    let mut cursor = Cursor::new(text, text.len() - body.len(), max_open);
    let node = AnyNode(&mut cursor).deserialize(&mut parser).and_then(|node| parser.end().map(|()| node));
    let at = cursor.offset_of(parser.remainder());
    node.map_err(|error| Failure { error, at, last_token_end: cursor.at, open: cursor.open })
}

struct AnyNode<'c, 'a>(&'c mut Cursor<'a>);

impl<'de> DeserializeSeed<'de> for AnyNode<'_, '_> {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<Node, D::Error> {
        let cursor = self.0;
        let rest = cursor.upcoming();
        let name = word(rest);
        let after_name = skip_blanks(&rest[name.len()..]);
        let bracket = match after_name.bytes().next() {
            Some(bracket @ (b'[' | b'{')) if name.is_empty() => bracket,
            Some(b'(') => b'(',
            _ => return leaf(cursor, rest, name, parser),
        };
        cursor.open_bracket(after_name);
        if cursor.open.len() > cursor.max_open {
            return Err(D::Error::custom("brackets nest too deep"));
        }
        let node = parser.deserialize_any(Contents { cursor, bracket })?;
        cursor.close_bracket();
        Ok(match node {
            Inside::Some(inner) => inner,
            Inside::Items(kind) => Node { bytes: cursor.offset_of(rest) as u32..cursor.at as u32, kind },
        })
    }
}

fn leaf<'de, D: Deserializer<'de>>(
    cursor: &mut Cursor,
    rest: &str,
    name: &str,
    parser: D,
) -> Result<Node, D::Error> {
    let start = cursor.offset_of(rest);
    let is_literal = matches!(name, "" | "true" | "false" | "None" | "inf" | "NaN")
        || matches!(name, "inff32" | "inff64" | "NaNf32" | "NaNf64");
    let value = if is_literal {
        parser.deserialize_any(Literal)?
    } else {
        IgnoredAny::deserialize(parser).map(|_| Kind::Word)?
    };
    if is_literal {
        cursor.pass_literal(rest);
    } else {
        cursor.at = start + name.len();
    }
    let written = &rest[..cursor.at.saturating_sub(start)];
    let kind = match value {
        // `ron` reads an integer that it cannot hold as a float.
        Kind::Literal(Value::Float(_)) if !written.contains(['.', 'e', 'E', 'f', 'N']) => Kind::HugeInteger,
        other => other,
    };
    Ok(Node { bytes: start as u32..(start + written.len()) as u32, kind })
}

fn integer(number: impl TryInto<i64>) -> Kind {
    number.try_into().map_or(Kind::HugeInteger, |number| Kind::Literal(number.into()))
}

/// Visits a value that has no brackets.
struct Literal;

macro_rules! literals {
    ($($method:ident($($value:ident: $type:ty)?) => $kind:expr;)*) => {$(
        fn $method<E: Error>(self $(, $value: $type)?) -> Result<Kind, E> {
            Ok($kind)
        }
    )*};
}

impl<'de> Visitor<'de> for Literal {
    type Value = Kind;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value")
    }

    literals! {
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

/// Visits what stands between brackets.
struct Contents<'c, 'a> {
    cursor: &'c mut Cursor<'a>,
    bracket: u8,
}

enum Inside {
    Some(Node),
    Items(Kind),
}

impl<'de> Visitor<'de> for Contents<'_, '_> {
    type Value = Inside;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value")
    }

    fn visit_unit<E: Error>(self) -> Result<Inside, E> {
        Ok(Inside::Items(Kind::Struct(Vec::new())))
    }

    fn visit_some<D: Deserializer<'de>>(self, parser: D) -> Result<Inside, D::Error> {
        AnyNode(self.cursor).deserialize(parser).map(Inside::Some)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Inside, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = access.next_element_seed(AnyNode(self.cursor))? {
            items.push(item);
        }
        items.shrink_to_fit();
        Ok(Inside::Items(match self.bracket {
            b'[' => Kind::List(items),
            _ if items.is_empty() => Kind::Struct(Vec::new()),
            _ => Kind::Tuple(items),
        }))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Inside, A::Error> {
        let is_struct = self.bracket == b'(';
        let mut entries = Vec::new();
        loop {
            let key = if is_struct {
                access.next_key::<IgnoredAny>()?.map(|_| field_name(self.cursor))
            } else {
                access.next_key_seed(AnyNode(self.cursor))?
            };
            let Some(key) = key else { break };
            entries.push((key, access.next_value_seed(AnyNode(self.cursor))?));
        }
        entries.shrink_to_fit();
        Ok(Inside::Items(if is_struct { Kind::Struct(entries) } else { Kind::Map(entries) }))
    }
}

fn field_name(cursor: &mut Cursor) -> Node {
    let rest = cursor.upcoming();
    let start = cursor.offset_of(rest);
    cursor.at = start + word(rest).len();
    Node { bytes: start as u32..cursor.at as u32, kind: Kind::Word }
}
