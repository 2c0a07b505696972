//! A cold, dark floor, so that each side's one bright colour carries.

use arena::Role;
use macroquad::color::Color;

pub const VOID: Color = Color::from_hex(0x090b14);
pub const FLOOR: Color = Color::from_hex(0x1c2439);
pub const TILE: Color = Color::from_hex(0x2a3654);
pub const INLAY: Color = Color::from_hex(0x6482bd);
pub const PANEL: Color = Color::from_hex(0x0c101d);
pub const TEXT: Color = Color::from_hex(0xeef3ff);
pub const DIM_TEXT: Color = Color::from_hex(0x97a5c6);
pub const HERO: Color = Color::from_hex(0x5cd6ff);
pub const BOSS: Color = Color::from_hex(0xc77dff);
pub const MINION: Color = Color::from_hex(0x7fdc8a);
pub const MOSS: Color = Color::from_hex(0x36a883);
pub const GOLD: Color = Color::from_hex(0xffcf6b);
pub const DANGER: Color = Color::from_hex(0xff5d73);
/// `.ci/jobs/arena-window` looks for this colour.
pub const ERROR_PANEL: Color = Color::from_hex(0x3a1020);

pub fn of(role: Role) -> Color {
    match role {
        Role::Hero => HERO,
        Role::Boss | Role::Missile => BOSS,
        Role::Minion => MINION,
    }
}

pub fn mix(from: Color, to: Color, part: f32) -> Color {
    Color::from_vec(from.to_vec().lerp(to.to_vec(), part.clamp(0.0, 1.0)))
}
