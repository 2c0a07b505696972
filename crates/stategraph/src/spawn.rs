use stategraph_graph::{AsName, Name, Value};

use crate::payload::Parcel;
use crate::{Error, Payload};

/// How to spawn an instance, for [`Runtime::spawn_with`](crate::Runtime::spawn_with).
///
/// ```
/// let boss = stategraph::Spawn::new("boss").var("hp", 500).var("home", [4.0, 2.0]).clock("enemies");
/// ```
#[derive(Debug)]
#[must_use]
pub struct Spawn {
    pub(crate) graph: Name,
    pub(crate) vars: Vec<(Name, Parcel)>,
    pub(crate) args: Parcel,
    pub(crate) clock: Option<Name>,
    pub(crate) start: bool,
    /// The first value that did not convert, kept for `spawn_with` to return.
    pub(crate) error: Option<Error>,
}

impl Spawn {
    /// An instance of this graph, with its defaults.
    pub fn new(graph: impl AsName) -> Self {
        let graph = graph.as_name().to_name();
        Self {
            graph,
            vars: Vec::new(),
            args: Parcel::Plain(Value::Nil),
            clock: None,
            start: true,
            error: None,
        }
    }

    /// Sets a var before the first `enter`.
    pub fn var(mut self, name: impl AsName, value: impl Payload) -> Self {
        let value = self.convert(value);
        self.vars.push((name.as_name().to_name(), value));
        self
    }

    /// The args for the first `enter` handlers.
    pub fn args(mut self, args: impl Payload) -> Self {
        self.args = self.convert(args);
        self
    }

    /// Runs it on this clock, which is added if it is new, in place of `game`.
    pub fn clock(mut self, clock: impl AsName) -> Self {
        self.clock = Some(clock.as_name().to_name());
        self
    }

    /// Leaves it stopped, until [`Runtime::start`](crate::Runtime::start).
    pub fn stopped(mut self) -> Self {
        self.start = false;
        self
    }

    fn convert(&mut self, value: impl Payload) -> Parcel {
        value.into_parcel().unwrap_or_else(|error| {
            self.error.get_or_insert(error);
            Parcel::Plain(Value::Nil)
        })
    }
}
