//! One place where a name is written.

use stategraph_graph::{Name, Span, StateIx};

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

/// Whose name it is.
#[derive(Debug, Clone, Default)]
pub enum Owner {
    /// That of the state and the instance that the text belongs to.
    #[default]
    Own,
    /// That of another state of the same instance, by name if the name is written out.
    State(Option<Name>),
    /// That of a child of this graph.
    Graph(Name),
    /// That of some other instance.
    Stranger,
    /// A function's, which is defined here.
    Definition(Span),
}

/// One place where a name is written.
#[derive(Debug, Clone)]
pub struct Mention {
    /// What it stands for.
    pub topic: Topic,
    /// What is done with it.
    pub usage: Usage,
    /// As it is written. An event's may be a pattern.
    pub name: Name,
    /// The name alone, without quotes.
    pub span: Span,
    /// Whose name it is.
    pub owner: Owner,
    /// The code counts on the name. One that it tests for first, or that may never get there, is not sure.
    pub is_sure: bool,
}

impl Mention {
    pub(crate) fn new(topic: Topic, usage: Usage, name: Name, span: Span) -> Self {
        Self { topic, usage, name, span, owner: Owner::Own, is_sure: true }
    }

    /// Whether the name belongs to the graph in which it is written.
    pub fn is_local(&self) -> bool {
        matches!(self.owner, Owner::Own | Owner::State(_))
    }
}

/// The mentions of one definition or one piece of code.
#[derive(Debug, Default)]
pub struct Group {
    /// The states that it applies to. With none, it is a template that is not used, or a module's top level.
    pub states: Vec<StateIx>,
    /// In no order. A helper's are in the group of each handler that calls it.
    pub mentions: Vec<Mention>,
}
