//! The addon's own nodes in the scene tree.

use std::cell::Cell;
use std::sync::OnceLock;

use godot::classes::node::{InternalMode, ProcessMode};
use godot::classes::{Engine, SceneTree, Window};
use godot::obj::InstanceId as NodeId;
use godot::prelude::*;

/// After the game's own nodes, so that the input that they give counts in the same frame.
const PRIORITY: i32 = 1000;

/// Set as the addon loads. The first `StateGraph` adds the driver, whose class is built on that one.
pub static NEW_DRIVER: OnceLock<fn() -> Gd<Node>> = OnceLock::new();

thread_local! {
    static DRIVER: Cell<Option<NodeId>> = const { Cell::new(None) };
}

pub fn root() -> Option<Gd<Window>> {
    Engine::singleton().get_main_loop()?.try_cast::<SceneTree>().ok()?.get_root()
}

/// Adds the driver to the tree, unless it is there.
pub fn driver() -> Option<Gd<Node>> {
    if let Some(driver) = DRIVER.get().and_then(|id| Gd::try_from_instance_id(id).ok()) {
        return Some(driver);
    }
    let mut root = root()?;
    let mut driver = NEW_DRIVER.get()?();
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
pub fn fallback_parent() -> Option<Gd<Node>> {
    let mut driver = driver()?;
    if driver.get_child_count() == 0 {
        let mut holder = Node::new_alloc();
        holder.set_name("Restored");
        holder.set_process_mode(ProcessMode::PAUSABLE);
        driver.add_child(&holder);
    }
    driver.get_child(0)
}
