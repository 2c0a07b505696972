//! The one list of `self`'s methods. Tests hold the runtime, its `definitions.lua` and the manual to it.

use crate::{Topic, Usage};

/// A method of `self`.
#[derive(Debug)]
pub struct Method {
    /// As it is called.
    pub name: &'static str,
    /// What a call does.
    pub effect: Effect,
    /// The argument that is a name, counted from 0, and what the method does with it.
    pub argument: Option<(usize, Topic, Usage)>,
}

/// What a method does, which decides who may call it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Effect {
    /// Any code may call it.
    Asks,
    /// An expression may not.
    Changes,
    /// Only a task may.
    Waits,
}

impl Method {
    /// The method of this name.
    pub fn named(name: &str) -> Option<&'static Self> {
        METHODS.iter().find(|method| method.name == name)
    }
}

macro_rules! methods {
    ($($name:literal: $effect:ident, $argument:expr;)*) => {
        /// Every method of `self`.
        pub const METHODS: &[Method] = &[$(Method { name: $name, effect: Effect::$effect, argument: $argument }),*];

        /// Whether a method has this name, so that no var may. It is quick enough for each write of a var.
        #[inline]
        pub fn is_method(name: &str) -> bool {
            matches!(name, $($name)|*)
        }
    };
}

const STATE: Option<(usize, Topic, Usage)> = Some((0, Topic::State, Usage::Uses));
const TAKEN_EVENT: Option<(usize, Topic, Usage)> = Some((0, Topic::Event, Usage::Uses));
const LATER_EVENT: Option<(usize, Topic, Usage)> = Some((1, Topic::Event, Usage::Makes));

methods! {
    "go": Changes, STATE;
    "push": Changes, STATE;
    "pop": Changes, None;
    "stop": Changes, None;
    "can_go": Asks, STATE;
    "cooldown_of": Asks, STATE;
    "state": Asks, STATE;
    "previous": Asks, STATE;
    "is": Asks, STATE;
    "id": Asks, None;
    "now": Asks, None;
    "has_tag": Asks, Some((0, Topic::Tag, Usage::Uses));
    "can_move": Asks, None;
    "can_rotate": Asks, None;
    "time": Asks, None;
    "args": Asks, None;
    "mem": Asks, None;
    "data": Asks, STATE;
    "add_tag": Changes, Some((0, Topic::Tag, Usage::Makes));
    "remove_tag": Changes, Some((0, Topic::Tag, Usage::Removes));
    "after": Changes, LATER_EVENT;
    "after_frames": Changes, LATER_EVENT;
    "cancel": Changes, TAKEN_EVENT;
    "visit_of": Asks, STATE;
    "send": Changes, Some((0, Topic::Event, Usage::Makes));
    "can_take": Asks, TAKEN_EVENT;
    "send_command": Changes, Some((0, Topic::Event, Usage::Makes));
    "can_take_command": Asks, TAKEN_EVENT;
    "play_clip": Changes, None;
    "emit": Changes, Some((0, Topic::Emit, Usage::Makes));
    "send_to": Changes, LATER_EVENT;
    "send_command_to": Changes, LATER_EVENT;
    "spawn_child": Changes, Some((0, Topic::Graph, Usage::Uses));
    "despawn_child": Changes, None;
    "find_instance": Asks, None;
    "wait": Waits, None;
    "wait_frames": Waits, None;
    "wait_for": Waits, TAKEN_EVENT;
    "set_time_scale": Changes, None;
    "random": Asks, None;
}
