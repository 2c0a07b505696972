//! The kinds of names in graphs and scripts, and what is done with them.

/// What a name stands for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[allow(missing_docs, reason = "each is what its name says")]
pub enum Topic {
    State,
    Template,
    Graph,
    Module,
    /// A function that is a field of a table, such as a handler.
    Function,
    Event,
    Emit,
    Tag,
    Var,
    DataKey,
    MemKey,
    SharedKey,
    /// A field of an event's payload, or of a move's args.
    PayloadField,
}

impl Topic {
    /// As a sentence names it.
    pub fn noun(self) -> &'static str {
        match self {
            Self::State => "state",
            Self::Template => "template",
            Self::Graph => "graph",
            Self::Module => "module",
            Self::Function => "handler",
            Self::Event => "event",
            Self::Emit => "output",
            Self::Tag => "tag",
            Self::Var => "var",
            Self::DataKey => "`data` key",
            Self::MemKey => "`mem` key",
            Self::SharedKey => "`shared` key",
            Self::PayloadField => "payload field",
        }
    }
}

/// What a mention does with its name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Usage {
    /// Defines it, or lists it in `vars` or `events`.
    Declares,
    /// Sends the event, gives the tag, or writes the var or key.
    Makes,
    /// Takes the event, tests the tag, reads the var or key, or names the state.
    Uses,
    /// Takes the tag away.
    Removes,
}

impl Usage {
    /// Whether the name then exists, for others to use.
    pub fn provides(self) -> bool {
        matches!(self, Self::Declares | Self::Makes)
    }
}
