//! The graphs that a graph's code can spawn, which have to be loaded before it does.

use std::collections::BTreeSet;
use std::ops::Range;

use stategraph_graph::{Code, Diagnostic, Name, Span};

use super::Loader;
use crate::project::{Literals, graph_path};

#[derive(Debug, Default, Clone)]
pub(crate) struct Children {
    pub named: BTreeSet<Name>,
    /// Some name is computed, so it may be any of the project's graphs.
    pub is_open: bool,
}

impl Loader<'_> {
    /// `place` says where some bytes of the scanned text are written.
    pub(super) fn note_children(&mut self, literals: &Literals, place: impl Fn(Range<usize>) -> Span) {
        self.children.is_open |= literals.spawns_computed;
        for (graph, bytes) in &literals.spawns {
            let Some((message, help)) = self.files.why_not_a_graph(graph) else {
                self.children.named.insert(Name::new(graph));
                continue;
            };
            // So that mending it reloads the graph that names it.
            self.paths.insert(graph_path(graph));
            let message = format!("`spawn_child` will fail: {message}");
            let span = place(bytes.clone());
            let warning = Diagnostic::coded(Code::UnknownGraph, &span, message);
            self.diagnostics
                .extend(warning.map(|it| it.with_help(help).with_nearest(&span, graph, self.files.graphs())));
        }
    }
}
