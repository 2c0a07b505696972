//! Values as they display: JSON, and what Lua has beyond it.
//!
//! That is `NaN`, `inf`, `-inf`, binary strings such as `b"\xff"`, and keys of any kind.

use serde::de::DeserializeOwned;
use stategraph::Value;

/// The value that a text starts with, and what follows it.
pub(super) fn read(text: &str) -> Option<(Value, &str)> {
    let mut parser = ValueParser(text);
    Some((parser.value(0)?, parser.0))
}

/// The same, for JSON alone.
pub(super) fn json_prefix<T: DeserializeOwned>(text: &str) -> Result<(T, &str), String> {
    let mut stream = serde_json::Deserializer::from_str(text).into_iter();
    let value = stream.next().ok_or("it is empty")?.map_err(|error| {
        let place = format!(" at line {} column {}", error.line(), error.column());
        error.to_string().replace(&place, "")
    })?;
    Ok((value, &text[stream.byte_offset()..]))
}

struct ValueParser<'a>(&'a str);

impl ValueParser<'_> {
    fn value(&mut self, depth: usize) -> Option<Value> {
        let may_nest = depth < Value::MAX_DEPTH;
        Some(if self.take("[") {
            Value::List(may_nest.then(|| self.items("]", |parser| parser.value(depth + 1)))??)
        } else if self.take("{") {
            let entry = |parser: &mut Self| {
                let key = parser.value(depth + 1)?;
                Some((key, parser.take(":").then(|| parser.value(depth + 1))??))
            };
            Value::Map(may_nest.then(|| self.items("}", entry))??)
        } else if self.take("b\"") {
            Value::Bytes(self.bytes()?)
        } else if self.take("NaN") {
            Value::Float(f64::NAN)
        } else if self.take("inf") {
            Value::Float(f64::INFINITY)
        } else if self.take("-inf") {
            Value::Float(f64::NEG_INFINITY)
        } else {
            let (value, rest) = json_prefix(self.0).ok()?;
            self.0 = rest;
            value
        })
    }

    fn items<T>(&mut self, close: &str, item: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::new();
        while !self.take(close) {
            items.push((items.is_empty() || self.take(",")).then(|| item(self))??);
        }
        Some(items)
    }

    fn bytes(&mut self) -> Option<Vec<u8>> {
        let (mut bytes, mut rest) = (Vec::new(), self.0.bytes());
        loop {
            bytes.push(match rest.next()? {
                b'"' => break,
                b'\\' => match rest.next()? {
                    b'n' => b'\n',
                    b'r' => b'\r',
                    b't' => b'\t',
                    b'x' => {
                        let mut digit = || char::from(rest.next()?).to_digit(16);
                        (digit()? * 16 + digit()?) as u8
                    }
                    escaped @ (b'\\' | b'"' | b'\'') => escaped,
                    _ => return None,
                },
                byte => byte,
            });
        }
        self.0 = &self.0[self.0.len() - rest.len()..];
        Some(bytes)
    }

    fn take(&mut self, token: &str) -> bool {
        self.0.trim_start().strip_prefix(token).map(|rest| self.0 = rest).is_some()
    }
}
