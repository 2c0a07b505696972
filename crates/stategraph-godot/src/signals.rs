//! From outputs to signals. A handler may free any node, so each is looked up afresh.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use godot::prelude::*;
use stategraph::{InstanceId, Name, Output};

use crate::link::{self, Link};
use crate::node::StateGraph;
use crate::variants::to_variant;
use crate::{console, hub};

thread_local! {
    static IS_EMITTING: Cell<bool> = const { Cell::new(false) };
    /// Outputs that have been taken from the runtime, and are still to be emitted.
    static WAITING: RefCell<VecDeque<Output>> = const { RefCell::new(VecDeque::new()) };
}

pub fn set_aside(outputs: impl Iterator<Item = Output>) {
    WAITING.with_borrow_mut(|waiting| waiting.extend(outputs));
}

/// For a restore, after which their ids mean other instances.
pub fn drop_those_set_aside() {
    let (dropped, kept) = WAITING.take().into_iter().partition(|output| output.id().is_some());
    WAITING.set(kept);
    dropped.iter().for_each(print);
}

fn next_output() -> Option<Output> {
    if WAITING.with_borrow(VecDeque::is_empty) {
        hub::play(|runtime| {
            set_aside(runtime.outputs());
            Ok(())
        });
    }
    WAITING.with_borrow_mut(VecDeque::pop_front)
}

/// From inside a handler it does nothing, so that signals stay in order.
pub fn emit_all(on_reload: fn(&StringName, bool)) {
    struct Done;
    impl Drop for Done {
        fn drop(&mut self) {
            IS_EMITTING.set(false);
        }
    }
    if IS_EMITTING.replace(true) {
        return;
    }
    let _done = Done;
    while let Some(output) = next_output() {
        print(&output);
        emit(output, on_reload);
    }
}

fn print(output: &Output) {
    match output {
        Output::Log { message, .. } => godot_print!("{message}"),
        Output::Error(fault) => console::fault(fault),
        Output::Reload(reload) => console::reload(reload),
        Output::Lost { count, .. } => {
            godot_warn!("stategraph dropped {count} outputs, as too many were waiting")
        }
        _ => {}
    }
}

fn name(name: &Name) -> StringName {
    name.as_str().into()
}

pub fn node_of(id: InstanceId) -> Option<Gd<StateGraph>> {
    Link::of(id)?.node()
}

fn emit(output: Output, on_reload: fn(&StringName, bool)) -> Option<()> {
    let node = output.id().and_then(node_of);
    match output {
        Output::Enter { state, .. } => node?.signals().state_entered().emit(&name(&state)),
        Output::Exit { state, .. } => node?.signals().state_exited().emit(&name(&state)),
        Output::Pause { state, .. } => node?.signals().state_suspended().emit(&name(&state)),
        Output::Resume { state, .. } => node?.signals().state_resumed().emit(&name(&state)),
        Output::Stop { .. } => node?.signals().stopped().emit(),
        Output::Emit { name: what, data, visit, .. } => {
            node?.signals().emitted().emit(&name(&what), &to_variant(&data), visit.number().cast_signed());
        }
        Output::Clip { name: clip, at, visit, region, .. } => {
            let region = region.as_ref().map(name).unwrap_or_default();
            node?.signals().clip_started().emit(&name(&clip), at, visit.number().cast_signed(), &region);
        }
        Output::Refused { refusal, .. } => {
            node?.signals().refused().emit(refusal.reason.as_str(), &name(&refusal.state));
        }
        Output::Error(fault) => node?.signals().failed().emit(&fault.message),
        Output::Spawn { id, graph, parent, .. } => match node_of(parent) {
            Some(parent) => add_child(parent, id, graph),
            None => link::despawn_soon(id),
        },
        Output::Despawn { id, .. } => remove_child(&*Link::of(id)?),
        Output::Reload(reload) => {
            if reload.ok {
                link::retry(&reload.graph);
            }
            on_reload(&name(&reload.graph), reload.ok);
        }
        // These are only printed, or only observers get them.
        Output::Log { .. }
        | Output::Lost { .. }
        | Output::Step(_)
        | Output::Unhandled(_)
        | Output::Undelivered(_) => {}
    }
    Some(())
}

/// A new node for an instance that has none.
pub fn make_node(id: InstanceId, graph: Name, usual_clock: Name) -> Gd<StateGraph> {
    let mut node = StateGraph::new_alloc();
    node.set_name(&format!("{graph} {id}"));
    let link = node.bind().link.clone();
    link.settings.borrow_mut().graph = graph;
    link.settings.borrow_mut().clock = usual_clock;
    hub::with(|hub| Ok(hub.runtime.instance(id).map(|it| link.follow_clock(it.clock()))));
    link.attach(id);
    node
}

pub fn add_child(mut parent: Gd<StateGraph>, id: InstanceId, graph: Name) {
    let clock = parent.bind().link.settings.borrow().clock.clone();
    let mut child = make_node(id, graph, clock);
    child.bind_mut().is_spawned_child = true;
    parent.add_child(&child);
    if parent.is_instance_valid() && child.is_instance_valid() {
        parent.signals().child_spawned().emit(&child);
    }
}

/// Its own children that live on move up to its parent.
fn remove_child(link: &Link) {
    link.detach();
    let Some(mut node) = link.node::<StateGraph>() else { return };
    let children = node
        .get_children()
        .iter_shared()
        .filter_map(|child| child.try_cast::<StateGraph>().ok())
        .collect::<Vec<_>>();
    if let Some(parent) = node.get_parent() {
        for mut child in
            children.into_iter().filter(|it| it.bind().is_spawned_child && it.bind().link.id().is_some())
        {
            child.reparent(&parent);
        }
    }
    node.queue_free();
    node.signals().despawned().emit();
}
