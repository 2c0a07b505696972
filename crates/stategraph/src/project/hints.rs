//! Help for files that are missing.
//!
//! Finding it takes a walk of the whole project, and every graph may miss the same file, so it is kept.

use std::sync::OnceLock;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use stategraph_graph::did_you_mean;

use super::{Files, module_path};

/// With more modules missing than this, the cause is not a slip in each name.
const MAX_SEARCHES: usize = 200;

/// Holds only for one set of files, so a clone starts empty.
#[derive(Debug, Default)]
pub(crate) struct Hints {
    /// Each path, by its lower case.
    paths: OnceLock<FxHashMap<String, String>>,
    /// By a missing module: the modules with names like it.
    near_modules: Mutex<FxHashMap<String, Option<String>>>,
    #[cfg(feature = "checks")]
    pub survey: stategraph_check::Survey,
}

impl Clone for Hints {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Files {
    /// Help for a path that is missing, if a file has it in another letter case.
    pub fn miscased(&self, path: &str) -> Option<String> {
        let index = || self.keys().rev().map(|path| (path.to_lowercase(), path.clone())).collect();
        let found = self.hints.paths.get_or_init(index).get(&path.to_lowercase())?;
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
        let mut known = self.hints.near_modules.lock();
        if !known.contains_key(module) && known.len() < MAX_SEARCHES {
            let modules: Vec<String> = self.modules().collect();
            known.insert(module.to_owned(), did_you_mean(module, modules.iter().map(String::as_str)));
        }
        known.get(module)?.clone()
    }
}
