//! Fitting users' text into drawings.

use unicode_width::UnicodeWidthChar;

/// The longest line, in columns.
const LINE: f64 = 46.0;
/// Marks the later lines of a wrapped text. Not spaces, which viewers drop.
const INDENT: &str = "\u{a0}\u{a0}";

/// An upper estimate of the text's width, in letters of a monospaced font.
pub(crate) fn columns(text: &str) -> f64 {
    let width = |letter: char| match letter.width().unwrap_or(0) {
        // These may come from a fallback font, which need not be monospaced.
        1 if letter > '\u{52f}' => 1.5,
        width => width as f64,
    };
    text.chars().map(width).sum()
}

/// Breaks text into lines, at spaces where it can, and spells out the characters that no format can hold.
pub(crate) fn wrap(text: &str) -> Vec<String> {
    let mut lines = Vec::new();
    let mut line = String::new();
    let mut break_line = |line: &mut String| lines.push(std::mem::replace(line, INDENT.to_owned()));
    for (place, word) in text.split_whitespace().map(printable).enumerate() {
        if place > 0 && columns(&line) + 1.0 + columns(&word) > LINE {
            break_line(&mut line);
        } else if place > 0 {
            line.push(' ');
        }
        let mut used = columns(&line);
        for letter in word.chars() {
            let width = columns(letter.encode_utf8(&mut [0; 4]));
            if used + width > LINE {
                break_line(&mut line);
                used = columns(&line);
            }
            line.push(letter);
            used += width;
        }
    }
    lines.push(if line.is_empty() { INDENT.to_owned() } else { line });
    lines
}

fn printable(word: &str) -> String {
    let mut shown = String::new();
    for letter in word.chars() {
        if letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}') {
            shown.extend(letter.escape_unicode());
        } else {
            shown.push(letter);
        }
    }
    shown
}
