//! Help for a file that is missing. That takes a walk of the project, and every graph may miss the same one.

use std::sync::OnceLock;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use stategraph_graph::did_you_mean;

use super::Files;
use crate::paths::{graph_path, module_path};

/// With more modules missing than this, the cause is not a slip in each name.
const MAX_SEARCHES: usize = 200;

#[derive(Default)]
pub(super) struct Searches {
    /// Each path, by its lower case.
    paths: OnceLock<FxHashMap<String, String>>,
    /// By a missing module: the modules with names like it.
    near_modules: Mutex<FxHashMap<String, Option<String>>>,
}

impl Files {
    /// Help for a path that is missing, if a file has it in another letter case.
    pub fn miscased(&self, path: &str) -> Option<String> {
        let index = || self.keys().rev().map(|path| (path.to_lowercase(), path.clone())).collect();
        let found = self.searches.paths.get_or_init(index).get(&path.to_lowercase())?;
        Some(format!("`{found}` differs from `{path}` only in letter case, which counts on every system"))
    }

    /// What to do about a module that is missing.
    pub fn help_for_module(&self, module: &str) -> String {
        let path = module_path(module);
        let help = self.miscased(&path).or_else(|| self.miscased(&self.init_path(module)?));
        let help = help.or_else(|| self.near_modules(module));
        help.unwrap_or_else(|| format!("it would be the file `{path}`"))
    }

    fn near_modules(&self, module: &str) -> Option<String> {
        let mut known = self.searches.near_modules.lock();
        if !known.contains_key(module) && known.len() < MAX_SEARCHES {
            let modules: Vec<String> = self.modules().collect();
            known.insert(module.to_owned(), did_you_mean(module, modules.iter().map(String::as_str)));
        }
        known.get(module)?.clone()
    }

    /// Why there is no such graph to run, if so, and what to do about it.
    pub fn why_not_a_graph(&self, graph: &str) -> Option<(String, String)> {
        let path = graph_path(graph);
        if self.contains_key(&path) {
            let partial = (format!("`{graph}` is partial"), "spawn a graph that includes it".to_owned());
            return (!self.can_run(graph)).then_some(partial);
        }
        let help = self.miscased(&path).or_else(|| did_you_mean(graph, self.graphs()));
        Some((
            format!("there is no graph `{graph}`"),
            help.unwrap_or_else(|| format!("it would be the file `{path}`")),
        ))
    }
}
