//! Colours, and users' text made safe for a terminal.

use std::fmt::{self, Display, Write};

use anstyle::{AnsiColor, Style};

/// Write what it paints through `anstream`, which drops the colour where it is not wanted.
#[derive(Clone, Copy)]
pub struct Ink(Style);

pub const BAD: Ink = Ink(AnsiColor::Red.on_default().bold());
pub const GOOD: Ink = Ink(AnsiColor::Green.on_default().bold());
pub const WARNING: Ink = Ink(AnsiColor::Yellow.on_default().bold());
pub const NOTABLE: Ink = Ink(AnsiColor::Cyan.on_default().bold());
pub const FAINT: Ink = Ink(Style::new().dimmed());
pub const PLAIN: Ink = Ink(Style::new());

impl Ink {
    /// The text in this colour, made [`harmless`].
    pub fn paint(self, text: impl Display) -> impl Display {
        fmt::from_fn(move |f| write!(f, "{0}{1}{0:#}", self.0, harmless(&text)))
    }
}

/// The text on one line, with escapes for the characters that would steer a terminal or reorder a line.
pub fn harmless(text: impl Display) -> impl Display {
    fmt::from_fn(move |f| write!(Escaping(f), "{text}"))
}

/// As [`harmless`], but line breaks stay.
pub fn lines(text: &str) -> String {
    text.lines().map(|line| harmless(line).to_string()).collect::<Vec<_>>().join("\n")
}

/// Such as `1 error` or `2 errors`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

struct Escaping<W>(W);

impl<W: Write> Write for Escaping<W> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
            return self.0.write_str(text);
        }
        text.chars().try_for_each(|letter| match letter {
            '\t' => self.0.write_str("  "),
            '\0'..='\u{1f}' | '\u{7f}'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
                write!(self.0, "{}", letter.escape_default())
            }
            _ => self.0.write_char(letter),
        })
    }
}
