//! Which of a program's scripts requires which.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use parking_lot::Mutex;

use stategraph_project::Files;
use stategraph_project::paths::module_path;

/// Shared with the program's `require`, since a handler can add to it at any time.
#[derive(Clone, Default)]
pub(crate) struct Requires(Arc<Mutex<Required>>);

type Listener = Box<dyn Fn(&str) + Send>;

#[derive(Default)]
struct Required {
    /// By a script's path, the paths of those that require it. `None` is a handler, so it may be any of them.
    requirers: BTreeMap<String, BTreeSet<Option<String>>>,
    listener: Option<Listener>,
}

impl Requires {
    pub fn add(&self, by: Option<String>, required: String) {
        let mut record = self.0.lock();
        record.listener.iter().for_each(|listener| listener(&required));
        record.requirers.entry(required).or_default().insert(by);
    }

    /// A module that has no file of its own name counts as requiring its folder's `init.lua`.
    pub fn add_folder_of(&self, module: &str, files: &Files) {
        if let Some(init) = files.init_path(module) {
            self.add(Some(module_path(module)), init);
        }
    }

    /// From now on, tells the listener each path that is required.
    pub fn listen(&self, listener: impl Fn(&str) + Send + 'static) {
        self.0.lock().listener = Some(Box::new(listener));
    }

    /// The scripts that have been required, or looked for.
    pub fn paths(&self) -> Vec<String> {
        self.0.lock().requirers.keys().cloned().collect()
    }

    pub fn contains(&self, path: &str) -> bool {
        self.0.lock().requirers.contains_key(path)
    }

    /// Gives a test of whether a script is one of these, or requires one, however indirectly.
    pub fn depends_on(&self, paths: &[String]) -> impl Fn(&str) -> bool + use<> {
        let requirers = &self.0.lock().requirers;
        let (mut found, mut pending) = (BTreeSet::new(), Vec::from_iter(paths));
        let mut reaches_all = false;
        while let Some(path) = pending.pop() {
            if found.insert(path.clone())
                && let Some(by) = requirers.get(path)
            {
                reaches_all |= by.contains(&None);
                pending.extend(by.iter().flatten());
            }
        }
        move |path| reaches_all || found.contains(path)
    }
}
