//! Diagnostics as text, in the style of rustc.

use std::fmt::{self, Display, Formatter};
use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use super::{Diagnostic, Severity};
use crate::Location;

impl Display for Severity {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Error => "error",
            Self::Warning => "warning",
        })
    }
}

/// Several lines, with no colour and no line break at the end.
impl Display for Diagnostic {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let last_line = self.notes.iter().map(|note| note.location.line).fold(self.location.line, u32::max);
        let gutter = " ".repeat(last_line.to_string().len());
        write!(f, "{}: {}", self.severity, printable(&self.message))?;
        write_place(f, &gutter, &self.location, &self.source_line, &self.marked)?;
        for note in &self.notes {
            write!(f, "\nnote: {}", printable(&note.message))?;
            write_place(f, &gutter, &note.location, &note.source_line, &note.marked)?;
        }
        if let Some(help) = &self.help {
            write!(f, "\n{gutter} = help: {}", printable(help))?;
        }
        match self.code.filter(|_| f.alternate()) {
            Some(code) => {
                write!(f, "\n{gutter} = note: the comment `stategraph: allow({code})` silences this")
            }
            None => Ok(()),
        }
    }
}

fn write_place(
    f: &mut Formatter<'_>,
    gutter: &str,
    location: &Location,
    line: &str,
    marked: &Range<usize>,
) -> fmt::Result {
    write!(f, "\n{gutter}--> {}", printable(&location.to_string()))?;
    if line.is_empty() {
        return Ok(());
    }
    // The line is a public field, so it may no longer be the one that was marked.
    let width = |bytes: Range<usize>| line.get(bytes).map_or(0, |text| printable(text).width());
    let (indent, carets) = (" ".repeat(width(0..marked.start)), "^".repeat(width(marked.clone()).max(1)));
    let number = format!("{:>1$}", location.line, gutter.len());
    write!(f, "\n{gutter} |\n{number} | {}\n{gutter} | {indent}{carets}", printable(line).trim_end())
}

/// Text with tabs as spaces, and without the characters that would steer a terminal or reorder a line.
fn printable(text: &str) -> String {
    let steers = |letter: char| {
        letter.is_control() || matches!(letter, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
    };
    text.replace('\t', "    ").replace(steers, "\u{FFFD}")
}
