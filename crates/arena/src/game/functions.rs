//! What scripts may ask of the field.

use macroquad::math::vec2;
use stategraph::{Error, Runtime};

use crate::{Scene, collisions};

pub(super) fn register(runtime: &mut Runtime) -> Result<(), Error> {
    runtime.register_function("cast_ray", |scene: &mut Scene, caller, (x, y): (f32, f32)| {
        // One that was spawned in this frame has no body yet.
        let hit =
            scene.body(caller.id()?).and_then(|own| collisions::cast_ray(&scene.bodies, own, vec2(x, y)));
        Ok(hit.map(|(body, distance)| (distance, body.id.number())).unzip())
    })
}
