//! Matches every name in a graph and its scripts with where it is made and used. It runs no script.
//!
//! A file is read once, to an [`Outline`] or a [`Script`]. For each graph, a walk follows `self` from the
//! handlers through the functions that they call, and notes each [`Mention`]. The mentions are then judged.
//!
//! A name with no partner is a warning if nothing outside the files could supply one. If the host or a
//! computed name could, it is a warning only when it looks like a slip for another name.
//!
//! **Internal.** This crate changes without notice; games depend on `stategraph`.

mod judge;
mod lua;
mod mention;
mod outline;
mod spelling;
mod survey;
mod walk;

use std::sync::Arc;

pub use lua::{Reparser, Script, Snippets};
pub use mention::{Group, Mention, Owner};
pub use outline::{Definition, Outline};
use stategraph_graph::{Diagnostic, Graph, Layers, Name};
pub use stategraph_graph::{METHODS, Method, Topic, Usage};
pub use survey::Survey;
pub use walk::{Module, Reach};

/// A project's files, as read by this crate.
pub trait Project {
    /// The file of this graph.
    fn outline(&self, graph: &str) -> Option<Arc<Outline>>;
    /// The file of this module.
    fn script(&self, module: &str) -> Option<Arc<Script>>;
    /// Those of all graph files.
    fn outlines(&self) -> Vec<Arc<Outline>>;
    /// All scripts.
    fn scripts(&self) -> Vec<Arc<Script>>;
    /// Keeps what is worked out from all the files, until one changes.
    fn survey(&self) -> &Survey;
}

/// What scripts find without defining it.
pub trait Host {
    /// Whether there is a global of this name or, with a library, whether that global lacks no such field.
    fn has(&self, library: Option<&str>, name: &str) -> bool;
    /// The names of the globals, or of a library's fields.
    fn names(&self, library: Option<&str>) -> Vec<String>;
    /// Whether it stands in for the script of this module.
    fn has_module(&self, module: &str) -> bool;
}

/// A compiled graph, and what surrounds it.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    /// It may have errors.
    pub graph: &'a Graph,
    /// It has, so it may lack some of what its files say.
    pub has_errors: bool,
    /// The graph's.
    pub layers: &'a Layers,
    /// The files that it was compiled from, and all others.
    pub project: &'a dyn Project,
    /// What the game provides.
    pub host: &'a dyn Host,
}

/// What a graph's files say.
#[derive(Debug, Default)]
pub struct Findings {
    /// Every mention of a name.
    pub groups: Vec<Group>,
    /// By place.
    pub warnings: Vec<Diagnostic>,
    /// The modules that the graph names, as far as reading them shows.
    pub modules: Vec<(Name, Module)>,
    /// The warnings hang on files that are not the graph's own.
    pub has_asked_project: bool,
}

/// Finds a graph's mentions. With [`Reach::Handlers`], it judges them too.
pub fn examine(subject: Subject<'_>, reach: Reach, snippets: &mut Snippets) -> Findings {
    let walked = walk::walk(subject, reach, snippets);
    let (warnings, has_asked_project) =
        if reach == Reach::Handlers { judge::judge(subject, &walked) } else { Default::default() };
    Findings { groups: walked.groups, warnings, modules: walked.modules, has_asked_project }
}
