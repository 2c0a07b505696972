//! The hidden node that passes Godot's time on to the runtime.

use std::cell::Cell;

use anyhow::Result;
use godot::classes::node::{InternalMode, ProcessMode};
use godot::classes::{Engine, SceneTree};
use godot::obj::InstanceId as NodeId;
use godot::prelude::*;
use stategraph::Runtime;

use crate::link::{ALWAYS, Link, WHEN_PAUSED};
use crate::server::StateGraphServer;
use crate::{hub, signals};

/// After the game's own nodes, so that the input that they give counts in the same frame.
const PRIORITY: i32 = 1000;

thread_local! {
    static DRIVER: Cell<Option<NodeId>> = const { Cell::new(None) };
    pub static TICKS_BY_ITSELF: Cell<bool> = const { Cell::new(true) };
}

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
        signals::emit_all();
        StateGraphServer::singleton().signals().ticked().emit();
    }

    #[func(gd_self)]
    fn physics_process(this: Gd<Self>, delta: f64) {
        if TICKS_BY_ITSELF.get() && !this.get_tree().is_paused() {
            hub::play(|runtime| Ok(runtime.fixed_update(delta)?));
            signals::emit_all();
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

/// Adds it to the tree, unless it is there.
pub fn ensure() -> Option<Gd<Node>> {
    if let Some(driver) = DRIVER.get().and_then(|id| Gd::try_from_instance_id(id).ok()) {
        return Some(driver);
    }
    let mut root = Engine::singleton().get_main_loop()?.try_cast::<SceneTree>().ok()?.get_root()?;
    let mut driver = StateGraphDriver::new_alloc().upcast::<Node>();
    driver.set_name("StateGraphDriver");
    driver.set_process_mode(ProcessMode::ALWAYS);
    driver.set_process_priority(PRIORITY);
    driver.set_physics_process_priority(PRIORITY);
    // The root takes no child while it readies the scene.
    root.call_deferred("add_child", vslice![driver, false, InternalMode::BACK]);
    DRIVER.set(Some(driver.instance_id()));
    Some(driver)
}

/// Where nodes go that have no other parent. They pause as usual, unlike the driver.
pub fn shelter() -> Option<Gd<Node>> {
    let mut driver = ensure()?;
    if driver.get_child_count() == 0 {
        let mut shelter = Node::new_alloc();
        shelter.set_name("Restored");
        shelter.set_process_mode(ProcessMode::PAUSABLE);
        driver.add_child(&shelter);
    }
    driver.get_child(0)
}
