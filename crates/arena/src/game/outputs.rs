//! What the game does for the graphs.

use serde::{Deserialize, Serialize};
use stategraph::{Error, InstanceId, Output, VisitId};

use super::Game;
use crate::{Body, Effect, Sweep};

/// The payload of a `strike`, besides its [`Sweep`].
#[derive(Deserialize)]
struct Strike {
    attack: f32,
    knock: f32,
    #[serde(default)]
    heavy: bool,
}

/// The payload of a `hit`.
#[derive(Serialize)]
struct Hit {
    attack: f32,
    heavy: bool,
    push_x: f32,
    push_y: f32,
}

impl Game {
    pub(super) fn react(&mut self, output: &Output) -> Result<(), Error> {
        match output {
            Output::Emit { id, name, data, visit, .. } => match name.as_str() {
                "spawn" => self.spawn(data.to()?)?,
                name => {
                    let effect = self.scene.body(*id).and_then(|body| Effect::of(name, data, body, *visit));
                    self.effects.extend(effect);
                    if name == "strike" {
                        self.strike(*id, *visit, data.to()?, &data.to()?)?;
                    }
                }
            },
            Output::Exit { id, visit, .. } => self.effects.retain(|effect| !effect.ends_with(*id, *visit)),
            Output::Spawn { id, .. } => self.effects.extend(self.scene.body(*id).map(Effect::arrival)),
            Output::Despawn { id, .. } => {
                self.effects.extend(self.previous_scene.body(*id).map(Effect::departure));
            }
            // A child that has stopped is gone already.
            Output::Stop { id, .. } if self.runtime.instance(*id).is_ok() => {
                self.run(|it| it.despawn(*id))?
            }
            Output::Log { message, .. } => self.notices.say(message),
            Output::Error(fault) => {
                self.notices.complain(fault.graph.as_deref().unwrap_or_default(), fault.message.clone());
            }
            Output::Reload(reload) => {
                self.notices.reloaded(reload);
                for request in std::mem::take(&mut self.waiting) {
                    self.attempt(|game| game.spawn(request));
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Sends `hit` to all whom the blow catches, and `connected` to the visit that dealt it.
    fn strike(&mut self, id: InstanceId, visit: VisitId, sweep: Sweep, strike: &Strike) -> Result<(), Error> {
        let Some(striker) = self.scene.body(id) else { return Ok(()) };
        let hit = |target: &Body| {
            let push = (target.at - striker.at).normalize_or_zero() * strike.knock;
            (target.id, Hit { attack: strike.attack, heavy: strike.heavy, push_x: push.x, push_y: push.y })
        };
        let hits =
            Vec::from_iter(self.scene.bodies.iter().filter(|target| sweep.catches(striker, target)).map(hit));
        self.run(|runtime| {
            // An earlier blow of this frame may have been the end of one.
            for (target, hit) in hits.iter() {
                if runtime.instance(*target).is_ok() {
                    runtime.send(*target, "hit", hit)?;
                }
            }
            if !hits.is_empty() && runtime.instance(id).is_ok() {
                runtime.reply(id, visit, "connected", ())?;
            }
            Ok(())
        })
    }
}
