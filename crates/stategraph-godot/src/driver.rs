//! The hidden node that passes Godot's time on to the runtime.

use anyhow::Result;
use godot::prelude::*;
use stategraph::Runtime;

use crate::hub;
use crate::link::{ALWAYS, Link, WHEN_PAUSED};
use crate::server::{StateGraphServer, TICKS_BY_ITSELF, emit_signals};

#[derive(GodotClass)]
#[class(init, internal, base = Node)]
pub struct StateGraphDriver {
    was_paused: bool,
    base: Base<Node>,
}

#[godot_api]
impl INode for StateGraphDriver {
    #[func(gd_self)]
    fn process(mut this: Gd<Self>, delta: f64) {
        let is_paused = this.get_tree().is_paused();
        // Godot does not tell a node that its `process_mode` has changed, until that matters.
        if std::mem::replace(&mut this.bind_mut().was_paused, is_paused) != is_paused {
            Link::all().iter().for_each(|(_, link)| link.sync_soon());
        }
        hub::play(|runtime| frame(runtime, delta, is_paused));
        emit_signals();
        StateGraphServer::singleton().signals().ticked().emit();
    }

    #[func(gd_self)]
    fn physics_process(this: Gd<Self>, delta: f64) {
        if TICKS_BY_ITSELF.get() && !this.get_tree().is_paused() {
            hub::play(|runtime| Ok(runtime.fixed_update(delta)?));
            emit_signals();
        }
    }
}

fn frame(runtime: &mut Runtime, delta: f64, is_paused: bool) -> Result<()> {
    if !TICKS_BY_ITSELF.get() {
        runtime.stand_by();
    } else if is_paused {
        runtime.step_clock(ALWAYS, delta)?;
        runtime.step_clock(WHEN_PAUSED, delta)?;
    } else {
        runtime.advance(delta)?;
        runtime.update();
        runtime.late_update();
    }
    Ok(())
}
