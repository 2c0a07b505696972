use serde::Serialize;
use stategraph_graph::{AsName, Name, Value};

use crate::Payload;
use crate::lua::HostValue;

/// How to spawn an instance, for [`Runtime::spawn_with`](crate::Runtime::spawn_with).
///
/// ```
/// let boss = stategraph::Spawn::new("boss").var("hp", 500).var("home", [4.0, 2.0]).clock("enemies");
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Spawn {
    pub(crate) graph: Name,
    pub(crate) vars: Vec<(Name, HostValue)>,
    pub(crate) args: HostValue,
    pub(crate) clock: Option<Name>,
    pub(crate) start: bool,
    /// Why the first value that did not convert did not, for `spawn_with` to return.
    pub(crate) error: Option<String>,
}

impl Spawn {
    /// An instance of this graph, with its defaults.
    pub fn new(graph: impl AsName) -> Self {
        let graph = graph.as_name().to_name();
        Self {
            graph,
            vars: Vec::new(),
            args: HostValue::Plain(Value::Nil),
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

    /// Sets a var for each field of a struct, or each entry of a map with string keys.
    pub fn vars(mut self, vars: impl Serialize) -> Self {
        let named =
            |(name, value): (Value, Value)| Some((Name::new(name.as_str()?), HostValue::Plain(value)));
        let entries = match self.convert(vars) {
            HostValue::Plain(Value::Map(entries)) => {
                entries.into_iter().map(named).collect::<Option<Vec<_>>>()
            }
            _ => None,
        };
        match entries {
            Some(entries) => self.vars.extend(entries),
            None => _ = self.error.get_or_insert("vars are a struct, or a map with string keys".to_owned()),
        }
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

    fn convert(&mut self, value: impl Payload) -> HostValue {
        value.into_host_value().unwrap_or_else(|error| {
            self.error.get_or_insert(error.to_string());
            HostValue::Plain(Value::Nil)
        })
    }
}
