//! Which of a program's scripts requires which.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use parking_lot::Mutex;

/// By a script's path, the paths of those that require it. `None` is a handler, so it may be any of them.
type Requirers = BTreeMap<String, BTreeSet<Option<String>>>;

/// Shared with the program's `require`, since a handler can add to it at any time.
#[derive(Clone, Default)]
pub(crate) struct Requires(Arc<Mutex<Requirers>>);

impl Requires {
    pub fn add(&self, by: Option<String>, required: String) {
        self.0.lock().entry(required).or_default().insert(by);
    }

    /// The scripts that have been required, or looked for.
    pub fn paths(&self) -> Vec<String> {
        self.0.lock().keys().cloned().collect()
    }

    pub fn contains(&self, path: &str) -> bool {
        self.0.lock().contains_key(path)
    }

    /// Walks the smaller of the two sets.
    pub fn contains_any(&self, paths: &BTreeSet<String>) -> bool {
        let requirers = self.0.lock();
        if paths.len() < requirers.len() {
            paths.iter().any(|path| requirers.contains_key(path))
        } else {
            requirers.keys().any(|path| paths.contains(path))
        }
    }

    /// Gives a test of whether a script is one of these, or requires one, however indirectly.
    pub fn depends_on(&self, paths: &[String]) -> impl Fn(&str) -> bool + use<> {
        let requirers = self.0.lock();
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
