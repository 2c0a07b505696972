//! The round, paved floor and its light.

use std::f32::consts::TAU;

use arena::{Role, Scene};
use macroquad::prelude::Vec2;

use super::palette::{self, FLOOR, GOLD, INLAY, TILE, VOID, mix};
use super::pen::{FULL_TURN, Pen, noise, window};

const STONE: f32 = 2.0;
const JOINT: f32 = 0.06;
/// Bounds the drawing, whatever radius an edit gives the floor.
const MAX_COURSES: u64 = 40;
const BRAZIERS: u8 = 16;

pub fn draw(pen: &Pen, scene: &Scene, now: f32) {
    let Some(radius) = scene.floor_radius else { return };
    pen.disc(Vec2::ZERO, radius, mix(FLOOR, VOID, 0.45));
    draw_paving(pen, radius);
    draw_inlay(pen);
    draw_wall(pen, radius, now);
    for body in scene
        .bodies
        .iter()
        .filter(|body| matches!(body.role, Role::Hero | Role::Boss) && !body.has_tag("dead"))
    {
        let colour = palette::of(body.role);
        pen.glow(body.at, 4.5 + body.radius * 2.0, colour.with_alpha(0.17));
        for dash in (0..72).filter(|_| body.sight > 0.0) {
            let angle = dash as f32 * TAU / 72.0 + now * 0.03;
            pen.ring(body.at, body.sight, 0.05, angle..angle + 0.04, colour.with_alpha(0.4));
        }
    }
}

fn draw_paving(pen: &Pen, radius: f32) {
    for course in 0..((radius / STONE).ceil() as u64).min(MAX_COURSES) {
        let inner = course as f32 * STONE;
        let (outer, count) = ((inner + STONE).min(radius), 4 + course * 4);
        let (span, joint) = (TAU / count as f32, JOINT / (inner + STONE / 2.0));
        for stone in 0..count {
            let from = (stone as f32 + course as f32 / 2.0) * span;
            if pen.sees(Vec2::from_angle(from + span / 2.0) * outer, 2.0 * STONE) {
                let colour = mix(FLOOR, TILE, noise(course << 16 | stone).powi(2) * 0.6);
                let shades = [colour, mix(colour, FLOOR, 0.4)];
                pen.band(Vec2::ZERO, inner + JOINT..outer, from + joint..from + span, shades);
            }
        }
    }
}

/// A compass rose in the middle.
fn draw_inlay(pen: &Pen) {
    for (radius, width) in [(4.03, 0.1), (3.7, 0.03), (12.03, 0.08)] {
        pen.ring(Vec2::ZERO, radius, width, FULL_TURN, INLAY.with_alpha(0.25));
    }
    for point in 0..8 {
        let (ray, length) = (Vec2::from_angle(point as f32 * TAU / 8.0), [3.5, 2.3][point % 2]);
        pen.spike(ray * 0.9, ray * length, 0.7, INLAY.with_alpha(0.14));
    }
}

fn draw_wall(pen: &Pen, radius: f32, now: f32) {
    pen.band(Vec2::ZERO, radius - 1.5..radius, FULL_TURN, [VOID.with_alpha(0.0), VOID.with_alpha(0.6)]);
    pen.band(Vec2::ZERO, radius..radius + 0.9, FULL_TURN, [mix(TILE, INLAY, 0.25), FLOOR]);
    pen.ring(Vec2::ZERO, radius, 0.08, FULL_TURN, INLAY);
    for brazier in (0..BRAZIERS).map(f32::from) {
        let at = Vec2::from_angle(brazier * TAU / f32::from(BRAZIERS)) * (radius + 0.45);
        let flicker = 1.0 + 0.08 * (now * 9.0 + brazier * 5.0).sin();
        pen.glow(at, 4.0 * flicker, GOLD.with_alpha(0.2));
        pen.disc(at, 0.6, FLOOR);
        pen.oval(at, Vec2::splat(0.32 * flicker), palette::TEXT, GOLD);
    }
}

pub fn draw_vignette() {
    let (middle, reach) = (window() / 2.0, window().length() / 2.0 + 4.0);
    Pen::SCREEN.band(middle, reach * 0.45..reach, FULL_TURN, [VOID.with_alpha(0.0), VOID.with_alpha(0.7)]);
}
