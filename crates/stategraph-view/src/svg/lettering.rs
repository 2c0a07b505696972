//! Text as blocks. The font is monospaced, so that widths are known without measuring.

use super::element::Element;
use super::geometry::{Block, Point, point};
use crate::text::{columns, wrap};

/// The sizes that `style.css` gives names, and all other text.
pub(super) const LARGE: f64 = 14.0;
pub(super) const SMALL: f64 = 11.0;
/// A letter's width over the font's size, for the widest of the common monospaced fonts.
const ADVANCE: f64 = 0.61;

pub(super) fn paragraph(text: &str, font_size: f64, group: Element) -> Block {
    let (lines, height) = (wrap(text), font_size + 5.0);
    let width = lines.iter().map(|line| columns(line)).fold(0.0, f64::max) * font_size * ADVANCE;
    let size = point(width.ceil(), height * lines.len() as f64);
    let lines = lines.into_iter().enumerate().map(|(place, line)| {
        Element::new("text").at(point(0.0, place as f64 * height + font_size + 1.0)).text(line)
    });
    Block { size, elements: vec![group.with(lines)] }
}

/// A block on a rounded background.
pub(super) fn plate(class: &str, padding: Point, content: Block) -> Block {
    let size = content.size + padding + padding;
    let background = Element::new("rect").sized(size).set("rx", 5);
    let plate =
        Element::new("g").class(class).with([background, Element::shifted(padding).with(content.elements)]);
    Block { size, elements: vec![plate] }
}

pub(super) fn chip(class: &str, text: &str) -> Block {
    plate(&format!("chip {class}"), point(5.0, 0.0), paragraph(text, SMALL, Element::new("g")))
}

/// Blocks under each other, in several columns if they are many.
pub(super) fn table(rows: Vec<Block>) -> Block {
    let per_column = (rows.len() * 16).isqrt().max(16);
    let mut columns: Vec<Block> = (0..rows.len().div_ceil(per_column)).map(|_| Block::default()).collect();
    for (place, row) in rows.into_iter().enumerate() {
        columns[place / per_column].append(0.0, row);
    }
    Block::flow(columns, f64::INFINITY, 24.0)
}
