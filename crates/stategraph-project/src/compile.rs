//! From files to a graph that is ready to be linked.

use std::collections::BTreeSet;
use std::sync::Arc;

use stategraph_graph::{Diagnostic, Graph, Layers, Name, unreachable_states};

use crate::files::Files;
use crate::paths::graph_path;
use crate::scripts::Scripts;

/// A graph as it compiled, errors or not.
#[derive(Debug, Default)]
pub struct Compiled {
    /// As much as could be made. Never run one that has errors.
    pub graph: Option<Arc<Graph>>,
    /// The definitions that make up each state.
    pub layers: Layers,
    /// Its Lua. That which cannot be read is not among the diagnostics, since the backend has the last word.
    pub scripts: Scripts,
    /// Those of its graph files.
    pub diagnostics: Vec<Diagnostic>,
    /// Warnings to give only if there is no error at all, which would be the likelier cause.
    pub unreachable: Vec<Diagnostic>,
    /// The files that it read or looked for.
    pub paths: BTreeSet<String>,
    /// An error has kept some of it from being read.
    pub(crate) has_gaps: bool,
}

/// Compiles a graph with all that it includes, and reads its Lua.
pub fn compile(name: &str, files: &Files) -> Compiled {
    let path = graph_path(name);
    if !files.contains_key(&path) {
        let help =
            files.miscased(&path).unwrap_or_else(|| "put it back; its instances play on meanwhile".into());
        let error = files.error_at(&path, format!("the file of graph `{name}` is gone")).with_help(help);
        return Compiled { diagnostics: vec![error], paths: [path].into(), ..Compiled::default() };
    }
    let stategraph_graph::Compiled { graph, diagnostics, includes, layers, has_gaps } =
        stategraph_graph::compile(name, files);
    let scripts = graph.as_ref().map(|graph| Scripts::of_graph(graph, files)).unwrap_or_default();
    let is_sound = !diagnostics.iter().any(Diagnostic::is_error);
    let unreachable =
        graph.iter().filter(|_| is_sound).flat_map(|graph| unreachable(graph, &scripts)).collect();
    let paths = includes.iter().map(|name| graph_path(name)).chain(scripts.paths.iter().cloned()).collect();
    Compiled { graph: graph.map(Arc::new), layers, scripts, diagnostics, unreachable, paths, has_gaps }
}

impl Compiled {
    /// Compiles a graph as [`compile`] does, but so that the checks need not parse its file again.
    pub fn for_checks(name: &str, files: &Files) -> Self {
        files.outline(name);
        compile(name, files)
    }

    /// Whether its graph files have any.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }
}

fn unreachable(graph: &Graph, scripts: &Scripts) -> Vec<Diagnostic> {
    let names = graph.states.iter().flat_map(|state| [&state.name, &state.own_name]).cloned().collect();
    let named = scripts.strings_among(&names);
    unreachable_states(graph, &|name| named.contains(&Name::new(name)))
}
