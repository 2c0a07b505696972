//! From places in a string's text to places in the file, which differ by its quotes, escapes and line ends.

use std::ops::Range;

use crate::Span;

/// Finds where parts of one string are written.
pub struct StringMap {
    literal: Span,
    /// After the opening quote and after each escape or CRLF: the offset in the text, and in the file.
    marks: Vec<(usize, usize)>,
}

impl StringMap {
    /// Takes a string with its quotes, or a bare word.
    pub fn new(literal: Span) -> Self {
        let (written, start) = (literal.text(), literal.bytes().start);
        let is_raw = written.starts_with('r') && written.ends_with(['"', '#']);
        let opening = match written.chars().next() {
            _ if is_raw => written.find('"').map_or(0, |quote| quote + 1),
            Some(first) if first != '_' && !first.is_alphanumeric() => first.len_utf8(),
            _ => 0,
        };
        let mut marks = vec![(0, start + opening)];
        let (mut in_text, mut at) = (0, opening);
        let is_special = |byte: u8| byte == b'\r' || (byte == b'\\' && !is_raw);
        while let Some(plain) = written.get(at..).and_then(|rest| rest.bytes().position(is_special)) {
            let (length, meant) = escape(&written[at + plain..]);
            (in_text, at) = (in_text + plain + meant, at + plain + length);
            marks.push((in_text, start + at));
        }
        Self { literal, marks }
    }

    /// Where these bytes of its text are written.
    pub fn span(&self, bytes: Range<usize>) -> Span {
        let in_file = |offset: usize| {
            let (in_text, in_file) = self.marks[self.marks.partition_point(|mark| mark.0 <= offset) - 1];
            (in_file + offset - in_text).min(self.literal.bytes().end)
        };
        self.literal.source().span(in_file(bytes.start)..in_file(bytes.end))
    }
}

/// The length of the escape or line end that the text starts with, and of what it stands for.
fn escape(text: &str) -> (usize, usize) {
    if text.starts_with('\r') {
        return (if text.starts_with("\r\n") { 2 } else { 1 }, 1);
    }
    if let Some((digits, _)) = text.strip_prefix("\\u{").and_then(|rest| rest.split_once('}')) {
        let letter = u32::from_str_radix(digits, 16).ok().and_then(char::from_u32);
        return (digits.len() + 4, letter.map_or(1, char::len_utf8));
    }
    (if text.starts_with("\\x") { 4 } else { 2 }, 1)
}
