//! One place where a name is written.

use stategraph_graph::{Name, Span, StateIx, Topic, Usage};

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
    /// For code: each place in a graph file that has it or names it.
    pub origins: Vec<Span>,
    /// In no order. A helper's are in the group of each handler that calls it.
    pub mentions: Vec<Mention>,
}
