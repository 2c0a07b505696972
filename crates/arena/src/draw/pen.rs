//! Shapes in the world's units, as the camera sees them.

use std::f32::consts::TAU;
use std::ops::Range;

use arena::View;
use macroquad::prelude::*;

/// How far above the floor the camera hangs.
const CAMERA_HEIGHT: f32 = 16.0;
pub const FULL_TURN: Range<f32> = 0.0..TAU;

#[derive(Clone, Copy)]
pub struct Pen {
    /// Where the world's origin is in the window.
    origin: Vec2,
    /// Pixels to a unit.
    scale: f32,
}

impl Pen {
    /// Draws in pixels.
    pub const SCREEN: Self = Self { origin: Vec2::ZERO, scale: 1.0 };

    pub fn new(view: &View) -> Self {
        let scale = window().y / (2.0 * CAMERA_HEIGHT * (view.fov.to_radians() / 2.0).tan());
        Self { origin: window() / 2.0 - view.centre * scale, scale }
    }

    pub fn pixel(&self, point: Vec2) -> Vec2 {
        self.origin + point * self.scale
    }

    pub fn sees(&self, point: Vec2, margin: f32) -> bool {
        let beyond = (self.pixel(point) - window() / 2.0).abs() - window() / 2.0;
        beyond.max_element() < margin * self.scale
    }

    pub fn disc(&self, centre: Vec2, radius: f32, colour: Color) {
        self.oval(centre, Vec2::splat(radius), colour, colour);
    }

    /// A light that fades to nothing at its edge.
    pub fn glow(&self, centre: Vec2, radius: f32, colour: Color) {
        self.oval(centre, Vec2::splat(radius), colour, colour.with_alpha(0.0));
    }

    pub fn oval(&self, centre: Vec2, radii: Vec2, middle: Color, edge: Color) {
        self.strip(self.steps(radii.x, TAU), |part| {
            [(centre, middle), (centre + Vec2::from_angle(part * TAU) * radii, edge)]
        });
    }

    pub fn ring(&self, centre: Vec2, radius: f32, width: f32, angles: Range<f32>, colour: Color) {
        self.band(centre, radius - width / 2.0..radius + width / 2.0, angles, [colour; 2]);
    }

    /// A slice of a ring, shaded from its inner edge to its outer one.
    pub fn band(&self, centre: Vec2, radii: Range<f32>, angles: Range<f32>, [inner, outer]: [Color; 2]) {
        self.strip(self.steps(radii.end, angles.end - angles.start), |part| {
            let ray = Vec2::from_angle(angles.start.lerp(angles.end, part));
            [(centre + ray * radii.start, inner), (centre + ray * radii.end, outer)]
        });
    }

    pub fn line(&self, from: Vec2, to: Vec2, width: f32, colour: Color) {
        let (from, to) = (self.pixel(from), self.pixel(to));
        draw_line(from.x, from.y, to.x, to.y, width * self.scale, colour);
    }

    /// A triangle from a base of this width to a tip.
    pub fn spike(&self, base: Vec2, tip: Vec2, width: f32, colour: Color) {
        let side = (tip - base).normalize_or_zero().perp() * width / 2.0;
        draw_triangle(self.pixel(base + side), self.pixel(base - side), self.pixel(tip), colour);
    }

    /// A ribbon between two coloured edges, which `edges` gives for each part from 0 to 1.
    pub fn strip(&self, steps: u16, edges: impl Fn(f32) -> [(Vec2, Color); 2]) {
        let points = (0..=steps).flat_map(|step| edges(f32::from(step) / f32::from(steps)));
        let vertex = |(point, colour)| Vertex::new2(self.pixel(point).extend(0.0), Vec2::ZERO, colour);
        draw_mesh(&Mesh {
            vertices: points.map(vertex).collect(),
            indices: (0..2 * steps).flat_map(|first| [first, first + 1, first + 2]).collect(),
            texture: None,
        });
    }

    /// Enough straight pieces that a curve strays by less than half a pixel.
    fn steps(&self, radius: f32, angle: f32) -> u16 {
        (((radius * self.scale).sqrt() * angle.abs() * 0.7).ceil() as u16).clamp(1, 200)
    }
}

pub fn window() -> Vec2 {
    vec2(screen_width(), screen_height())
}

/// A rectangle with round corners, in pixels.
pub fn panel(area: Rect, colour: Color) {
    let radius = (area.size().min_element() / 2.0).min(7.0);
    let inner = area.size() / 2.0 - radius;
    // Four corners of five points each, and back to the first.
    Pen::SCREEN.strip(20, |part| {
        let point = (part * 20.0).round() % 20.0;
        let (corner, along) = ((point / 5.0).floor(), point % 5.0 / 4.0);
        let towards = Vec2::from_angle((corner + 0.5) * TAU / 4.0).signum();
        let edge = area.center() + towards * inner + Vec2::from_angle((corner + along) * TAU / 4.0) * radius;
        [(area.center(), colour), (edge, colour)]
    });
}

/// A number from 0 to 1 that is always the same for a seed, so that drawing needs no memory.
pub fn noise(seed: u64) -> f32 {
    fastrand::Rng::with_seed(seed).f32()
}
