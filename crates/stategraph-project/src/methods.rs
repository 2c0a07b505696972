//! The methods of `self`, and the names that they take.

use crate::{Topic, Usage};

/// A method of `self`.
#[derive(Debug)]
pub struct Method {
    /// As it is called.
    pub name: &'static str,
    /// The argument that is a name, counted from 0, and what the method does with it.
    pub argument: Option<(usize, Topic, Usage)>,
    pub(crate) effect: Effect,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Effect {
    Asks,
    Changes,
    Waits,
}

const fn method(name: &'static str, effect: Effect, argument: Option<(usize, Topic, Usage)>) -> Method {
    Method { name, argument, effect }
}

const STATE: Option<(usize, Topic, Usage)> = Some((0, Topic::State, Usage::Uses));
const TAKEN_EVENT: Option<(usize, Topic, Usage)> = Some((0, Topic::Event, Usage::Uses));
const LATER_EVENT: Option<(usize, Topic, Usage)> = Some((1, Topic::Event, Usage::Makes));

/// All of them. A test holds this to the runtime's.
pub const METHODS: &[Method] = &[
    method("go", Effect::Changes, STATE),
    method("push", Effect::Changes, STATE),
    method("pop", Effect::Changes, None),
    method("stop", Effect::Changes, None),
    method("can_go", Effect::Asks, STATE),
    method("cooldown_of", Effect::Asks, STATE),
    method("state", Effect::Asks, STATE),
    method("previous", Effect::Asks, STATE),
    method("is", Effect::Asks, STATE),
    method("id", Effect::Asks, None),
    method("now", Effect::Asks, None),
    method("has_tag", Effect::Asks, Some((0, Topic::Tag, Usage::Uses))),
    method("can_move", Effect::Asks, None),
    method("can_rotate", Effect::Asks, None),
    method("time", Effect::Asks, None),
    method("args", Effect::Asks, None),
    method("mem", Effect::Asks, None),
    method("data", Effect::Asks, STATE),
    method("add_tag", Effect::Changes, Some((0, Topic::Tag, Usage::Makes))),
    method("remove_tag", Effect::Changes, Some((0, Topic::Tag, Usage::Removes))),
    method("after", Effect::Changes, LATER_EVENT),
    method("after_frames", Effect::Changes, LATER_EVENT),
    method("cancel", Effect::Changes, TAKEN_EVENT),
    method("visit_of", Effect::Asks, STATE),
    method("send", Effect::Changes, Some((0, Topic::Event, Usage::Makes))),
    method("can_take", Effect::Asks, TAKEN_EVENT),
    method("emit", Effect::Changes, Some((0, Topic::Emit, Usage::Makes))),
    method("send_to", Effect::Changes, LATER_EVENT),
    method("spawn_child", Effect::Changes, Some((0, Topic::Graph, Usage::Uses))),
    method("despawn_child", Effect::Changes, None),
    method("find_instance", Effect::Asks, None),
    method("wait", Effect::Waits, None),
    method("wait_frames", Effect::Waits, None),
    method("wait_for", Effect::Waits, TAKEN_EVENT),
    method("set_time_scale", Effect::Changes, None),
    method("random", Effect::Asks, None),
];

impl Method {
    /// The method of this name.
    pub fn named(name: &str) -> Option<&'static Self> {
        METHODS.iter().find(|method| method.name == name)
    }
}
