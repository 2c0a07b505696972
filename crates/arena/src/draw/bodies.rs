//! The hero, the boss, minions and missiles. Their poses follow from their clips.

use std::f32::consts::TAU;

use arena::{Body, Game, Role, Visual};
use macroquad::prelude::{Color, FloatExt, Vec2, vec2};

use super::palette::{self, DANGER, GOLD, TEXT, TILE, VOID, mix};
use super::pen::{FULL_TURN, Pen, noise};

const FLASH_SECONDS: f32 = 0.09;

/// How a body looks at this moment.
struct Pose {
    at: Vec2,
    size: f32,
    colour: Color,
}

impl Pose {
    fn of(body: &Body, is_flashing: bool) -> Self {
        // Minions differ a little in shade, or a horde would be one green mass.
        let shade = if body.role == Role::Minion { noise(body.id.number()) } else { 0.0 };
        let ((clip, time), own) = (body.pose(), mix(palette::of(body.role), palette::MOSS, shade));
        let (size, colour) = match clip {
            "appear" => ((time * 3.0).min(1.0), mix(TEXT, own, time * 2.0)),
            "melt" => ((1.0 - time * 3.3).max(0.0), own),
            "die" => (0.9, mix(own, TILE, time * 1.5)),
            "wind_up" => (1.0 + time.min(0.6) * 0.3, mix(own, DANGER, time * 5.0)),
            _ => (1.0, own),
        };
        let bob = match clip {
            "run" => (time * 12.0).sin().abs() * 0.1,
            "twirl" => (time * 8.0).sin().abs() * 0.35,
            _ => 0.0,
        };
        Self {
            at: body.at - vec2(0.0, body.height + bob),
            size: body.radius * size,
            colour: if is_flashing { mix(colour, TEXT, 0.8) } else { colour },
        }
    }

    /// A ball, lit from above.
    fn draw_ball(&self, pen: &Pen, radii: Vec2) {
        pen.oval(self.at, radii + 0.05, VOID, VOID);
        pen.oval(self.at, radii, self.colour, mix(self.colour, VOID, 0.4));
        pen.oval(self.at - radii * vec2(0.0, 0.14), radii * 0.84, mix(self.colour, TEXT, 0.25), self.colour);
    }

    fn draw_eyes(&self, pen: &Pen, facing: Vec2, colour: Color) {
        for side in [-0.3, 0.3] {
            let at = self.at + (facing * 0.42 + facing.perp() * side) * self.size;
            pen.disc(at, self.size * 0.15, colour);
        }
    }
}

/// Draws them in the order given.
pub fn draw(pen: &Pen, bodies: &[&Body], game: &Game) {
    for body in bodies {
        let radii = vec2(1.45, 0.9) * Pose::of(body, false).size / (1.0 + body.height * 0.3);
        pen.oval(body.at + vec2(0.0, body.radius * 0.7), radii, VOID.with_alpha(0.85), VOID.with_alpha(0.1));
    }
    let just_hurt =
        game.effects().iter().filter(|it| matches!(it.visual, Visual::Hurt(_)) && it.age < FLASH_SECONDS);
    let flashing: Vec<_> = just_hurt.map(|effect| effect.owner).collect();
    for body in bodies {
        let pose = Pose::of(body, flashing.contains(&body.id));
        match body.role {
            Role::Hero => draw_hero(pen, body, &pose),
            Role::Boss => draw_boss(pen, body, &pose, game.now() as f32),
            Role::Minion => draw_minion(pen, body, &pose),
            Role::Missile => draw_missile(pen, body, &pose),
        }
    }
}

fn draw_hero(pen: &Pen, body: &Body, pose: &Pose) {
    let (facing, (clip, time)) = (body.facing, body.pose());
    if clip == "dash" {
        for ghost in (1..6).map(|ghost| ghost as f32) {
            let behind = facing * (ghost * 0.55).min(time * 20.0);
            pen.disc(
                pose.at - behind,
                pose.size * (1.0 - ghost * 0.1),
                pose.colour.with_alpha(0.36 - ghost * 0.06),
            );
        }
    }
    let cloak = pose.at - facing * pose.size * 2.3 + facing.perp() * (time * 9.0).sin() * 0.1;
    pen.spike(pose.at, cloak, pose.size * 2.2, mix(pose.colour, VOID, 0.45));

    let swing = ((time - 0.04) / 0.1).clamp(0.0, 1.0);
    let blade = facing.rotate(Vec2::from_angle(match clip {
        "slash" => (-1.3).lerp(1.3, swing),
        "backhand" => 1.3.lerp(-1.3, swing),
        "spin" => ((time - 0.1) / 0.2).clamp(0.0, 1.0) * TAU,
        "twirl" => time * TAU,
        _ => 0.9,
    }));
    let hilt = pose.at + blade * pose.size * 1.35;
    pen.spike(hilt, hilt + blade * pose.size * 2.5, pose.size * 0.45, TEXT);
    pen.line(hilt - blade.perp() * pose.size * 0.45, hilt + blade.perp() * pose.size * 0.45, 0.1, GOLD);
    pen.line(pose.at, hilt, 0.1, GOLD);

    pose.draw_ball(pen, Vec2::splat(pose.size));
    let ahead = facing.to_angle();
    pen.ring(pose.at, pose.size * 0.58, pose.size * 0.26, ahead - 0.9..ahead + 0.9, VOID);
}

fn draw_boss(pen: &Pen, body: &Body, pose: &Pose, now: f32) {
    let is_casting = body.has_tag("casting");
    if is_casting {
        draw_runes(pen, body, pose);
    }
    for horn in 0..9 {
        let ray = body.facing.rotate(Vec2::from_angle((horn as f32 + 0.5) * TAU / 9.0));
        let length = if horn == 0 || horn == 8 { 1.75 } else { 1.4 };
        let colour = mix(pose.colour, if length > 1.5 { TEXT } else { VOID }, 0.4);
        pen.spike(
            pose.at + ray * pose.size * 0.8,
            pose.at + ray * pose.size * length,
            pose.size * 0.55,
            colour,
        );
    }
    pose.draw_ball(pen, Vec2::splat(pose.size * (1.0 + 0.02 * (now * 3.0).sin())));

    let eye = pose.at + body.facing * pose.size * 0.3;
    pen.disc(eye, pose.size * 0.48, VOID);
    if !body.has_tag("dead") {
        let (pupil, iris) = (eye + body.facing * pose.size * 0.1, if is_casting { DANGER } else { GOLD });
        pen.glow(pupil, pose.size * 0.7, iris.with_alpha(0.6));
        pen.oval(pupil, Vec2::splat(pose.size * 0.28), GOLD, iris);
        pen.oval(pupil, vec2(0.07, 0.22) * pose.size, VOID, VOID);
    }
}

fn draw_runes(pen: &Pen, body: &Body, pose: &Pose) {
    let ((_, time), colour) = (body.pose(), palette::BOSS);
    let radius = pose.size * 2.5 * (time * 2.0).min(1.0).sqrt();
    pen.band(body.at, 0.0..radius, FULL_TURN, [colour.with_alpha(0.0), colour.with_alpha(0.2)]);
    pen.ring(body.at, radius, 0.07, FULL_TURN, colour);
    let point = |corner: u8| body.at + Vec2::from_angle(f32::from(corner) * TAU / 7.0 + time * 0.6) * radius;
    for corner in 0..7 {
        pen.line(point(corner), point(corner + 2), 0.04, colour.with_alpha(0.55));
        pen.glow(point(corner), 0.45, colour);
        pen.disc(point(corner), 0.09, TEXT);
    }
}

fn draw_missile(pen: &Pen, body: &Body, pose: &Pose) {
    let tail = body.facing * (body.time_in_state * 8.0).min(1.4);
    pen.glow(pose.at, pose.size * 3.5, pose.colour.with_alpha(0.6));
    pen.spike(pose.at, pose.at - tail, pose.size * 2.0, pose.colour.with_alpha(0.7));
    pen.oval(pose.at, Vec2::splat(pose.size), TEXT, pose.colour);
}

fn draw_minion(pen: &Pen, body: &Body, pose: &Pose) {
    let stretch = body.height * 0.5 + 0.04 * (body.pose().1 * 7.0).sin();
    pose.draw_ball(pen, vec2(1.1 - stretch, 0.9 + stretch) * pose.size);
    pose.draw_eyes(pen, body.facing, VOID);
    if body.health() < 1.0 && body.hp > 0.0 {
        let left = body.at + vec2(-0.4, body.radius + 0.2);
        pen.line(left, left + vec2(0.8, 0.0), 0.09, VOID);
        pen.line(left, left + vec2(0.8 * body.health(), 0.0), 0.09, palette::MINION);
    }
}
