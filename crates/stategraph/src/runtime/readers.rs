//! Which graphs an edit may concern, so that it need not ask them all.

use std::collections::BTreeSet;
use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use stategraph_graph::Name;

/// By path: the graphs that have ever read or looked for the file. Their handlers add to it by `require`.
#[derive(Clone, Default)]
pub(super) struct Readers(Arc<Mutex<FxHashMap<String, BTreeSet<Name>>>>);

impl Readers {
    pub fn add(&self, path: &str, graph: &Name) {
        self.0.lock().entry(path.to_owned()).or_default().insert(graph.clone());
    }

    pub fn of(&self, path: &str) -> BTreeSet<Name> {
        self.0.lock().get(path).cloned().unwrap_or_default()
    }
}
