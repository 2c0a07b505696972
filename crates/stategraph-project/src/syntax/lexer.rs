//! Splits Lua into tokens. Any text splits: what Lua would refuse becomes a token that says why.

use super::{Bytes, LUA54, LUAJIT, LUAU};

/// What sort of token it is.
#[derive(Debug, Clone, Copy, PartialEq)]
#[allow(missing_docs, reason = "the rest are what Lua's manual calls them")]
pub enum TokenKind {
    Name,
    /// A keyword, an operator or punctuation.
    Symbol,
    Number,
    String,
    /// A string that the line or the text ends in.
    UnfinishedString,
    /// A piece of Luau's interpolated string: from a backquote or `}`, to a `{` or backquote.
    Interpolation,
    /// With what is wrong.
    Invalid(&'static str),
    End,
}

/// One token.
#[derive(Debug, Clone, Copy)]
pub struct Token<'t> {
    /// What sort it is.
    pub kind: TokenKind,
    /// As it is written.
    pub text: &'t str,
    /// Its offset in the text.
    pub start: usize,
}

impl Token<'_> {
    /// Where it is.
    pub fn bytes(&self) -> Bytes {
        self.start..self.start + self.text.len()
    }

    /// Where the text of a string is.
    pub fn contents(&self) -> Bytes {
        let quote = long_bracket(self.text.as_bytes()).map_or(1, |level| level + 2);
        self.start + quote..self.bytes().end - if self.kind == TokenKind::String { quote } else { 0 }
    }
}

/// The tokens of a text. The last is [`TokenKind::End`].
pub fn tokens(text: &str) -> Vec<Token<'_>> {
    let mut lexer = Lexer { text, at: 0, braces: Vec::new() };
    let mut tokens: Vec<_> = std::iter::from_fn(|| lexer.next()).collect();
    tokens.push(Token { kind: TokenKind::End, text: "", start: text.len() });
    tokens
}

/// Whether every backend takes this as the name of a variable or a field.
pub fn is_name(text: &str) -> bool {
    text.is_ascii()
        && text != "goto"
        && matches!(tokens(text)[0], Token { kind: TokenKind::Name, text: name, .. } if name == text)
}

fn is_keyword(word: &str) -> bool {
    matches!(word, "and" | "break" | "do" | "else" | "elseif" | "end" | "false" | "for" | "function" | "if")
        || matches!(word, "in" | "local" | "nil" | "not" | "or" | "repeat" | "return" | "then" | "true")
        || matches!(word, "until" | "while")
        || (LUA54 && word == "goto")
}

fn symbol_length(rest: &[u8]) -> usize {
    match rest {
        b if b.starts_with(b"...") || (LUAJIT && b.starts_with(b"~>>")) => 3,
        [b'=' | b'~' | b'<' | b'>', b'=', ..] | [b'.', b'.', ..] | [b':', b':', ..] => 2,
        [b'<', b'<', ..] | [b'>', b'>', ..] if !LUAU => 2,
        [b'/', b'/', ..] if !LUAJIT => 2,
        [b'-', b'>', ..] if !LUA54 => 2,
        [b'?', b'.' | b'?', ..] | [b'&', b'&', ..] | [b'|', b'|', ..] | [b'!', b'=', ..] if LUAJIT => 2,
        _ => 1,
    }
}

/// The number of `=` in the `[==[` that the text starts with.
fn long_bracket(text: &[u8]) -> Option<usize> {
    let level = text.strip_prefix(b"[")?.iter().take_while(|&&byte| byte == b'=').count();
    (text.get(level + 1) == Some(&b'[')).then_some(level)
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

struct Lexer<'t> {
    text: &'t str,
    at: usize,
    /// For each open `{`, whether an interpolated string goes on after it.
    braces: Vec<bool>,
}

impl<'t> Lexer<'t> {
    fn rest(&self) -> &'t [u8] {
        self.text.as_bytes().get(self.at..).unwrap_or_default()
    }

    fn skip(&mut self, is_skipped: impl Fn(u8) -> bool) {
        self.at += self.rest().iter().take_while(|&&byte| is_skipped(byte)).count();
    }

    fn skip_space(&mut self) {
        self.skip(|byte| byte.is_ascii_whitespace() || byte == 0x0B);
    }

    fn next(&mut self) -> Option<Token<'t>> {
        loop {
            self.skip_space();
            let start = self.at;
            if let Some(kind) = self.token_or_comment(*self.rest().first()?) {
                self.at = self.text.ceil_char_boundary(self.at);
                return Some(Token { kind, text: &self.text[start..self.at], start });
            }
        }
    }

    fn token_or_comment(&mut self, first: u8) -> Option<TokenKind> {
        let (start, rest) = (self.at, self.rest());
        Some(match first {
            b'-' if rest.starts_with(b"--") => {
                self.at += 2;
                match long_bracket(self.rest()) {
                    Some(level) if !self.close_long(level) => TokenKind::Invalid("unfinished long comment"),
                    Some(_) => return None,
                    None => return self.skip_line(),
                }
            }
            // LuaJIT skips `#!/bin/luajit`, and takes `#line 7` for a directive.
            b'#' if LUAJIT
                && (start == 0 || (rest.starts_with(b"#line ") && self.text[..start].ends_with('\n'))) =>
            {
                return self.skip_line();
            }
            b'[' if let Some(level) = long_bracket(rest) => {
                if self.close_long(level) {
                    TokenKind::String
                } else {
                    TokenKind::UnfinishedString
                }
            }
            b'"' | b'\'' => self.string(&[first]),
            b'`' | b'}' if LUAU && (first == b'`' || self.braces.pop() == Some(true)) => self.interpolation(),
            b'0'..=b'9' => self.number(),
            b'.' if rest.get(1).is_some_and(u8::is_ascii_digit) => self.number(),
            _ if is_in_word(first) => {
                self.skip(is_in_word);
                match &self.text[start..self.at] {
                    word if is_keyword(word) => TokenKind::Symbol,
                    _ => TokenKind::Name,
                }
            }
            _ => {
                self.braces.extend((LUAU && first == b'{').then_some(false));
                self.at += symbol_length(rest);
                TokenKind::Symbol
            }
        })
    }

    fn skip_line(&mut self) -> Option<TokenKind> {
        self.skip(|byte| byte != b'\n' && byte != b'\r');
        None
    }

    /// Goes past a long string or comment, and says whether it is closed.
    fn close_long(&mut self, level: usize) -> bool {
        let (inside, closing) = (self.at + level + 2, format!("]{}]", "=".repeat(level)));
        let length = self.text[inside..].find(&closing);
        self.at = length.map_or(self.text.len(), |length| inside + length + closing.len());
        length.is_some()
    }

    fn string(&mut self, closers: &[u8]) -> TokenKind {
        let mut kind = TokenKind::String;
        self.at += 1;
        loop {
            self.skip(|byte| !matches!(byte, b'\\' | b'\n' | b'\r') && !closers.contains(&byte));
            match self.rest() {
                [b'\\', _, ..] if !self.escape() => kind = TokenKind::Invalid("invalid escape sequence"),
                _ => {}
            }
            match self.rest() {
                [] | [b'\n' | b'\r', ..] => return TokenKind::UnfinishedString,
                [b'\\'] => self.at += 1,
                [byte, ..] if closers.contains(byte) => {
                    self.at += 1;
                    return kind;
                }
                _ => {}
            }
        }
    }

    /// Goes past a backslash and what it escapes, and says whether that is valid.
    fn escape(&mut self) -> bool {
        let rest = &self.rest()[1..];
        let digits = |from: usize, most: usize, radix: u32| {
            let values =
                rest.iter().skip(from).take(most).map_while(|&byte| char::from(byte).to_digit(radix));
            values
                .fold((0, 0u32), |(count, sum), it| (count + 1, sum.saturating_mul(radix).saturating_add(it)))
        };
        let (length, is_valid) = match rest {
            [b'\r', b'\n', ..] => (2, true),
            [b'\n', b'\r', ..] if !LUAU => (2, true),
            [b'x', ..] => (1, digits(1, 2, 16).0 == 2),
            [b'0'..=b'9', ..] => (1, digits(0, 3, 10).1 < 256),
            [b'u', b'{', ..] => {
                let (count, code) = digits(2, usize::MAX, 16);
                let limit = if LUA54 { 1 << 31 } else { 0x11_0000 };
                (2, count > 0 && code < limit && rest.get(count + 2) == Some(&b'}'))
            }
            _ => (1, b"abfnrtvz\\\"'\r\n".contains(&rest[0]) || (LUAU && rest[0] != b'u')),
        };
        self.at += 1 + length;
        if rest[0] == b'z' {
            self.skip_space();
        }
        is_valid
    }

    fn interpolation(&mut self) -> TokenKind {
        let kind = self.string(b"`{");
        self.braces.extend((self.text.as_bytes()[self.at - 1] == b'{').then_some(true));
        if kind == TokenKind::String { TokenKind::Interpolation } else { kind }
    }

    fn number(&mut self) -> TokenKind {
        let start = self.at;
        let is_hex = matches!(self.rest(), [b'0', b'x' | b'X', ..]);
        let exponent = if is_hex { ['p', 'P'] } else { ['e', 'E'] };
        loop {
            self.skip(|byte| {
                byte.is_ascii_alphanumeric() || byte == b'_' || (byte == b'.' && !(LUAU && is_hex))
            });
            let written = self.text[start..self.at].trim_end_matches('_');
            if !(written.ends_with(exponent) && matches!(self.rest(), [b'+' | b'-', ..])) {
                break;
            }
            self.at += 1;
        }
        if is_number(&self.text[start..self.at]) {
            TokenKind::Number
        } else {
            TokenKind::Invalid("malformed number")
        }
    }
}

fn is_number(written: &str) -> bool {
    if written.bytes().all(|byte| byte.is_ascii_digit()) {
        return true;
    }
    let text = written.to_ascii_lowercase();
    let text = if LUA54 { text } else { text.replace('_', "") };
    let suffixes = if LUAJIT { &["ull", "llu", "ll", "i"][..] } else { &[] };
    let text = suffixes.iter().find_map(|suffix| text.strip_suffix(suffix)).unwrap_or(&text);
    let are_digits = |digits: &str, radix| !digits.is_empty() && digits.chars().all(|it| it.is_digit(radix));
    match text.split_at_checked(2) {
        Some(("0b", digits)) if !LUA54 => are_digits(digits, 2),
        Some(("0x", digits)) if LUAU => are_digits(digits, 16),
        Some(("0x", rest)) => {
            let (digits, exponent) = rest.split_once('p').unwrap_or((rest, "0"));
            are_digits(&digits.replacen('.', "", 1), 16)
                && are_digits(exponent.strip_prefix(['+', '-']).unwrap_or(exponent), 10)
        }
        _ => text.parse::<f64>().is_ok(),
    }
}
