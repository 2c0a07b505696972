//! Keeps step with `ron` in the text. It checks nothing: what it passes over, `ron` has accepted.

use serde::Deserialize;
use serde::de::IgnoredAny;

pub(super) struct Cursor<'a> {
    text: &'a str,
    /// The end of the last token.
    pub at: usize,
    /// Where each bracket that is still open stands.
    pub open: Vec<usize>,
    /// How many may be.
    pub max_open: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, at: usize, max_open: usize) -> Self {
        Self { text, at, open: Vec::new(), max_open }
    }

    /// The text from the next token on, commas and colons aside.
    pub fn upcoming(&self) -> &'a str {
        let mut rest = skip_blanks(&self.text[self.at..]);
        while let Some(after) = rest.strip_prefix([',', ':']) {
            rest = skip_blanks(after);
        }
        rest
    }

    pub fn offset_of(&self, rest: &str) -> usize {
        self.text.len() - rest.len()
    }

    /// Passes the opening bracket that `rest` starts with.
    pub fn open_bracket(&mut self, rest: &str) {
        self.open.push(self.offset_of(rest));
        self.at = self.offset_of(rest) + 1;
    }

    pub fn close_bracket(&mut self) {
        self.open.pop();
        self.at = self.text.ceil_char_boundary(self.offset_of(self.upcoming()) + 1);
    }

    /// Passes the string, character or number that `rest` starts with.
    pub fn pass_literal(&mut self, rest: &str) {
        if let Ok(mut literal) = ron::Deserializer::from_str(rest)
            && IgnoredAny::deserialize(&mut literal).is_ok()
        {
            self.at = self.offset_of(literal.remainder());
        }
    }
}

/// The text after any white space and comments.
pub(crate) fn skip_blanks(mut text: &str) -> &str {
    loop {
        text = text.trim_start_matches(is_blank);
        if text.starts_with("//") {
            text = &text[text.find('\n').unwrap_or(text.len())..];
        } else if text.starts_with("/*") {
            text = skip_block_comment(text);
        } else {
            return text;
        }
    }
}

fn is_blank(letter: char) -> bool {
    matches!(letter, ' ' | '\t'..='\r' | '\u{85}' | '\u{200E}' | '\u{200F}' | '\u{2028}' | '\u{2029}')
}

/// Block comments nest.
fn skip_block_comment(text: &str) -> &str {
    let (mut depth, mut at) = (0_usize, 0);
    while let Some(pair) = text.as_bytes().get(at..at + 2) {
        match pair {
            b"/*" => (depth, at) = (depth + 1, at + 2),
            b"*/" if depth == 1 => return &text[at + 2..],
            b"*/" => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
    ""
}

/// The identifier that the text starts with, or nothing.
pub(super) fn word(text: &str) -> &str {
    let is_literal =
        ["r\"", "r#\"", "r##", "b\"", "b'", "br\"", "br#"].iter().any(|start| text.starts_with(start));
    if is_literal || !text.starts_with(|first| first == '_' || unicode_ident::is_xid_start(first)) {
        return "";
    }
    let rest = match text.strip_prefix("r#") {
        Some(raw) => {
            raw.trim_start_matches(|letter| ".+-".contains(letter) || unicode_ident::is_xid_continue(letter))
        }
        None => text.trim_start_matches(unicode_ident::is_xid_continue),
    };
    &text[..text.len() - rest.len()]
}
