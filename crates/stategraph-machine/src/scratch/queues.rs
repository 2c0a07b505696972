//! What is running, and what it has asked for.

use std::collections::VecDeque;

use stategraph_graph::{Location, Name, StateIx};

use crate::choose::Delivery;
use crate::instance::Trigger;
use crate::mail::Mail;
use crate::plan::Route;
use crate::{Cause, Event, InstanceId, Slot};

/// The script code that is running.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) enum Running {
    #[default]
    Nothing,
    Single {
        instance: u32,
        state: StateIx,
        origin: StateIx,
        is_handler: bool,
    },
    /// The scripts' cursor says whose turn it is.
    Batch {
        is_handler: bool,
    },
}

/// Something that a handler asked for, which counts only if the handler succeeds.
#[derive(Debug)]
pub(crate) enum Intent {
    MoveOrStop(MoveOrStop),
    Send(Event, Delivery),
    Mail(Mail),
    /// A child that is to start, with its args.
    Spawn(InstanceId, Option<Slot>),
    Despawn(InstanceId),
    /// It changed its clip, or tags, which may free a held command or a blocked timer. This one always counts.
    Changed,
}

/// A move or stop that waits for the current step to end.
#[derive(Debug)]
pub(crate) enum MoveOrStop {
    Move { route: Route, args: Option<Slot>, line: Option<Box<Location>> },
    Stop(Cause),
}

#[derive(Debug, Default)]
pub(crate) struct Queues {
    /// Each with the depth of the step that caused it, as are the events.
    pub requests: VecDeque<(MoveOrStop, u32)>,
    pub events: VecDeque<(Event, Delivery, u32)>,
    /// The latest steps of a run that has gone on suspiciously long.
    pub trail: Vec<StepKind>,
}

impl Queues {
    pub fn clear(&mut self) {
        self.requests.clear();
        self.events.clear();
    }
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum StepKind {
    Event(Name),
    Move(StateIx),
    Watch(Trigger),
    Timer(Trigger),
    Task(StateIx),
    Other,
}
