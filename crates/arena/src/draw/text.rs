//! Monospaced text on whole pixels.

use macroquad::prelude::{Color, TextParams, Vec2, draw_text_ex, load_ttf_font_from_bytes, vec2};

/// A letter's width as a part of the font's size.
const ADVANCE: f32 = 0.602;

pub struct Font(macroquad::text::Font);

pub fn font() -> Font {
    Font(load_ttf_font_from_bytes(epaint_default_fonts::HACK_REGULAR).expect("the built-in font is valid"))
}

impl Font {
    /// Draws from the left end of the baseline.
    pub fn write(&self, text: &str, at: Vec2, size: u16, color: Color) {
        let params = TextParams { font: Some(&self.0), font_size: size, color, ..TextParams::default() };
        draw_text_ex(text, at.x.round(), at.y.round(), params);
    }

    /// Draws from the middle of the baseline.
    pub fn centre(&self, text: &str, at: Vec2, size: u16, colour: Color) {
        self.write(text, at - vec2(width(text, size) / 2.0, 0.0), size, colour);
    }
}

pub fn width(text: &str, size: u16) -> f32 {
    text.chars().count() as f32 * f32::from(size) * ADVANCE
}
