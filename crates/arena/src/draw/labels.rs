//! Each character's state and tags, under its feet, which leaves the air above to damage numbers.

use arena::{Body, Role, Scene};
use macroquad::prelude::{Rect, vec2};
use stategraph::Name;

use super::palette::{self, DIM_TEXT, PANEL};
use super::pen::{Pen, panel};
use super::text::{Font, width};

/// More would hide a horde altogether.
const MAX_LABELS: usize = 24;
/// Keeps the hero's label clear of the fight around them.
const HERO_DROP: f32 = 2.4;
const STATE_SIZE: u16 = 15;
const TAGS_SIZE: u16 = 12;

/// Labels the hero and the boss, and then minions from the nearest outwards, where there is room.
pub fn draw(pen: &Pen, bodies: &[&Body], scene: &Scene, font: &Font) {
    let hero = scene.find(Role::Hero).map_or(scene.view.centre, |hero| hero.at);
    let rank = |body: &Body| match body.role {
        Role::Hero | Role::Boss => 0.0,
        Role::Minion | Role::Missile => body.at.distance(hero),
    };
    let mut bodies = bodies.to_vec();
    bodies.retain(|body| match body.role {
        Role::Hero | Role::Boss => true,
        Role::Minion => !body.has_tag("dead"),
        Role::Missile => false,
    });
    bodies.sort_by(|a, b| rank(a).total_cmp(&rank(b)));

    let corner = pen.pixel(hero) - 24.0;
    let mut taken = vec![Rect::new(corner.x, corner.y, 48.0, 48.0)];
    for body in bodies {
        let tags = body.tags.iter().map(Name::as_str).collect::<Vec<_>>().join(" ");
        let text_width = width(&body.state, STATE_SIZE).max(width(&tags, TAGS_SIZE));
        let size = vec2(text_width + 16.0, if tags.is_empty() { 22.0 } else { 37.0 });
        let drop = if body.role == Role::Hero { HERO_DROP } else { body.radius * 1.3 + 0.25 };
        let foot = pen.pixel(body.at + vec2(0.0, drop));
        let area = Rect::new(foot.x - size.x / 2.0, foot.y, size.x, size.y);
        if body.role == Role::Minion && taken.iter().any(|other| other.overlaps(&area)) {
            continue;
        }
        if body.role == Role::Hero {
            let down = |distance| body.at + vec2(0.0, distance);
            pen.line(down(body.radius + 0.2), down(drop), 0.03, palette::HERO.with_alpha(0.4));
        }
        panel(area, PANEL.with_alpha(0.75));
        font.centre(&body.state, vec2(foot.x, area.y + 16.0), STATE_SIZE, palette::of(body.role));
        font.centre(&tags, vec2(foot.x, area.y + 31.0), TAGS_SIZE, DIM_TEXT);
        taken.push(area);
        if taken.len() > MAX_LABELS {
            break;
        }
    }
}
