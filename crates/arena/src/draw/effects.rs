//! Telegraphs, swings, spells, sparks and damage numbers.

use std::f32::consts::{PI, TAU};
use std::ops::Range;

use arena::{Body, Effect, Game, Role, Sweep, Visual};
use macroquad::prelude::{FloatExt, Vec2, vec2};

use super::palette::{self, BOSS, DANGER, GOLD, TEXT, VOID, mix};
use super::pen::{FULL_TURN, Pen, noise};
use super::text::Font;

pub fn draw_on_floor(pen: &Pen, game: &Game) {
    for effect in game.effects() {
        let Visual::Telegraph(sweep) = effect.visual else { continue };
        let Some(owner) = game.scene().body(effect.owner) else { continue };
        match (sweep, game.scene().find(Role::Hero)) {
            (Some(sweep), _) => warn_of_blow(pen, owner, sweep, effect.progress()),
            (None, Some(hero)) => warn_of_spell(pen, owner, hero, effect.progress()),
            (None, None) => {}
        }
    }
}

pub fn draw_in_air(pen: &Pen, game: &Game) {
    for effect in game.effects() {
        let (part, fade) = (effect.progress(), 1.0 - effect.progress());
        match (effect.visual, game.scene().find(Role::Hero)) {
            (Visual::Swing(sweep), _) => {
                let is_backhand =
                    game.scene().body(effect.owner).is_some_and(|body| body.state == "backhand");
                draw_swing(pen, effect, sweep, is_backhand);
            }
            (Visual::Hurt(_), _) => draw_sparks(pen, effect),
            (Visual::Burst, _) => {
                let radius = 9.0 * part.sqrt();
                let shades = [BOSS.with_alpha(0.0), BOSS.with_alpha(0.5 * fade)];
                pen.band(effect.at, radius * 0.7..radius, FULL_TURN, shades);
            }
            (Visual::Arrival(radius), _) => draw_ripple(pen, effect, radius * (1.0 + 2.0 * fade)),
            (Visual::Departure(radius), _) => draw_ripple(pen, effect, radius * (1.0 + 2.0 * part)),
            (Visual::Bolt, Some(hero)) => draw_bolt(pen, effect, hero.at),
            _ => {}
        }
    }
}

pub fn draw_numbers(pen: &Pen, game: &Game, font: &Font) {
    for effect in game.effects() {
        let Visual::Hurt(amount) = effect.visual else { continue };
        let (part, text) = (effect.progress(), format!("{amount:.0}"));
        let drift = vec2((noise(seed(effect)) - 0.5) * 1.6, -1.0) * part.sqrt();
        let at = pen.pixel(effect.at + drift) - vec2(0.0, 14.0);
        let (size, alpha) = (if amount >= 25.0 { 30 } else { 22 }, (3.0 - 3.0 * part).min(1.0));
        let colour = if effect.role == Role::Hero { DANGER } else { GOLD };
        for outline in [vec2(-1.0, -1.0), vec2(2.0, -1.0), vec2(-1.0, 2.0), vec2(2.0, 2.0)] {
            font.centre(&text, at + outline, size, VOID.with_alpha(alpha));
        }
        // Twice, a pixel apart, for a bold face.
        font.centre(&text, at, size, colour.with_alpha(alpha));
        font.centre(&text, at + Vec2::X, size, colour.with_alpha(alpha));
    }
}

fn angles(facing: Vec2, sweep: Sweep) -> Range<f32> {
    let (ahead, half) = (facing.to_angle(), sweep.arc.to_radians() / 2.0);
    ahead - half..ahead + half
}

fn seed(effect: &Effect) -> u64 {
    (effect.owner.number() << 32) ^ u64::from((effect.at.x + effect.at.y).to_bits())
}

fn warn_of_blow(pen: &Pen, owner: &Body, sweep: Sweep, part: f32) {
    let angles = angles(owner.facing, sweep);
    pen.band(owner.at, 0.0..sweep.reach, angles.clone(), [DANGER.with_alpha(0.1); 2]);
    pen.band(
        owner.at,
        0.0..sweep.reach * part,
        angles.clone(),
        [DANGER.with_alpha(0.1), DANGER.with_alpha(0.45)],
    );
    pen.ring(owner.at, sweep.reach, 0.05, angles, DANGER.with_alpha(0.8));
}

fn warn_of_spell(pen: &Pen, owner: &Body, hero: &Body, part: f32) {
    let (colour, radius) = (mix(BOSS, DANGER, part), 1.9.lerp(1.2, part));
    for dash in 0..14 {
        let along = |offset| owner.at.lerp(hero.at, (dash as f32 + (part * 6.0).fract() + offset) / 15.0);
        pen.line(along(0.0), along(0.5), 0.04 + 0.07 * part, colour.with_alpha(0.3 + 0.5 * part));
    }
    pen.ring(hero.at, radius, 0.04, FULL_TURN, colour.with_alpha(0.4));
    pen.ring(hero.at, radius, 0.13, -PI / 2.0..TAU * part - PI / 2.0, colour);
}

/// A crescent that is thickest just behind its leading tip.
fn draw_swing(pen: &Pen, effect: &Effect, sweep: Sweep, is_backhand: bool) {
    let Range { start, end } = angles(effect.facing, sweep);
    let (start, end) = if is_backhand { (end, start) } else { (start, end) };
    let (lead, fade) = ((0.5 + effect.progress() * 3.0).min(1.0), 1.0 - effect.progress().powi(2));
    let colour = if effect.role == Role::Hero { palette::HERO } else { DANGER };
    for (depth, inner, outer) in [(0.6, colour.with_alpha(0.0), colour), (0.12, colour, TEXT)] {
        pen.strip(48, |part| {
            let ray = Vec2::from_angle(start.lerp(end, part * lead)) * sweep.reach;
            let (thickness, alpha) = (depth * (part.powi(2) * PI).sin(), fade * part.sqrt());
            [
                (effect.at + ray * (1.0 - thickness), inner.with_alpha(inner.a * alpha)),
                (effect.at + ray, outer.with_alpha(alpha)),
            ]
        });
    }
}

fn draw_ripple(pen: &Pen, effect: &Effect, radius: f32) {
    pen.ring(
        effect.at,
        radius,
        0.06,
        FULL_TURN,
        palette::of(effect.role).with_alpha(1.0 - effect.progress()),
    );
}

fn draw_sparks(pen: &Pen, effect: &Effect) {
    let part = effect.progress() * 2.2;
    if part >= 1.0 {
        return;
    }
    pen.glow(effect.at, 1.3, GOLD.with_alpha(0.45 * (1.0 - part)));
    for spark in (0..20).step_by(2).map(|spark| seed(effect).wrapping_add(spark)) {
        let flight = Vec2::from_angle(noise(spark) * TAU) * (1.0 + 1.2 * noise(spark.wrapping_add(1)));
        let (head, tail) = (effect.at + flight * part.sqrt(), effect.at + flight * part * 0.9);
        pen.spike(head, tail, 0.13 * (1.0 - part), mix(TEXT, GOLD, part * 4.0));
    }
}

fn draw_bolt(pen: &Pen, effect: &Effect, target: Vec2) {
    let (fade, across) = (1.0 - effect.progress(), (target - effect.at).normalize_or_zero().perp());
    let joint = |step: u8| {
        let (part, flicker) = (f32::from(step) / 10.0, (effect.age * 20.0) as u64);
        let stray = (noise(flicker << 8 | u64::from(step)) - 0.5) * 1.4 * (part * PI).sin();
        effect.at.lerp(target, part) + across * stray
    };
    for (width, colour) in [(0.45, BOSS.with_alpha(0.35 * fade)), (0.12, TEXT.with_alpha(fade))] {
        (0..10).for_each(|step| pen.line(joint(step), joint(step + 1), width, colour));
    }
    pen.glow(target, 2.5, BOSS.with_alpha(0.7 * fade));
}
