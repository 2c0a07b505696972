//! Between offsets in a text and the protocol's positions, whose columns are UTF-16 units.

use line_index::{LineIndex, TextSize, WideEncoding, WideLineCol};
use lsp_types::Position;

pub(super) struct Lines(LineIndex);

impl Lines {
    pub fn new(text: &str) -> Self {
        // The protocol ends a line at a lone CR too.
        Self(LineIndex::new(&text.replace("\r\n", " \n").replace('\r', "\n")))
    }

    /// A position past the end of its line, or of the text, is that end.
    pub fn offset(&self, text: &str, Position { line, character }: Position) -> usize {
        let Some(whole) = self.0.line(line) else { return text.len() };
        let length = text[whole].trim_end_matches(['\r', '\n']).len();
        let place = self.0.to_utf8(WideEncoding::Utf16, WideLineCol { line, col: character });
        text.floor_char_boundary(
            usize::from(whole.start()) + place.map_or(length, |it| length.min(it.col as usize)),
        )
    }

    pub fn position(&self, offset: usize) -> Position {
        let place = self.0.try_line_col(TextSize::new(offset as u32));
        let wide = place.and_then(|place| self.0.to_wide(WideEncoding::Utf16, place));
        wide.map(|it| Position::new(it.line, it.col)).unwrap_or_default()
    }
}
