//! Passing sights, made from the runtime's outputs.

use macroquad::math::Vec2;
use stategraph::{InstanceId, Value, VisitId};

use crate::{Body, Role, Sweep};

/// What an [`Effect`] looks like.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Visual {
    /// A warning of a blow, or with no sweep, of a spell at the player.
    Telegraph(Option<Sweep>),
    /// A blow.
    Swing(Sweep),
    /// Sparks, and the hit points lost.
    Hurt(f32),
    /// A spell takes hold.
    Burst,
    /// A spell lands on the player.
    Bolt,
    /// A child of this radius has appeared.
    Arrival(f32),
    /// A child of this radius is gone.
    Departure(f32),
}

/// A sight that lasts a moment.
#[derive(Debug, Clone, PartialEq)]
pub struct Effect {
    /// What it is.
    pub visual: Visual,
    /// Whose it is.
    pub owner: InstanceId,
    /// Their side.
    pub role: Role,
    /// Where they were.
    pub at: Vec2,
    /// Which way they looked.
    pub facing: Vec2,
    /// The seconds that it has lasted.
    pub age: f32,
    /// The visit that emitted it, if one did.
    pub visit: Option<VisitId>,
    seconds: f32,
}

impl Effect {
    /// The sight that goes with an emit, if one does.
    pub(crate) fn of(name: &str, data: &Value, body: &Body, visit: VisitId) -> Option<Self> {
        let (visual, seconds) = match name {
            "telegraph" => (Visual::Telegraph(data.to().ok()), data.get("seconds")?.as_f64()? as f32),
            "strike" => (Visual::Swing(data.to().ok()?), 0.28),
            "hurt" => (Visual::Hurt(data.as_f64()? as f32), 0.8),
            "effect" => (Visual::Burst, 0.7),
            "damage" => (Visual::Bolt, 0.35),
            _ => return None,
        };
        (seconds > 0.0).then(|| Self { visit: Some(visit), ..Self::new(visual, body, seconds) })
    }

    pub(crate) fn arrival(body: &Body) -> Self {
        Self::new(Visual::Arrival(body.radius), body, 0.4)
    }

    pub(crate) fn departure(body: &Body) -> Self {
        Self::new(Visual::Departure(body.radius), body, 0.3)
    }

    fn new(visual: Visual, body: &Body, seconds: f32) -> Self {
        let Body { id: owner, role, at, facing, .. } = *body;
        Self { visual, owner, role, at, facing, age: 0.0, visit: None, seconds }
    }

    /// How far along it is, from 0 to 1.
    pub fn progress(&self) -> f32 {
        self.age / self.seconds
    }

    /// A warning holds only as long as the visit that gave it.
    pub(crate) fn ends_with(&self, owner: InstanceId, visit: VisitId) -> bool {
        matches!(self.visual, Visual::Telegraph(_)) && (self.owner, self.visit) == (owner, Some(visit))
    }
}
