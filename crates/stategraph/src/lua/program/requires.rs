//! The scripts that a program has required, or looked for.

use std::collections::BTreeSet;
use std::sync::Arc;

use parking_lot::Mutex;

/// Shared with the program's `require`, since a handler can add to it at any time.
#[derive(Clone, Default)]
pub(crate) struct Requires(Arc<Mutex<Required>>);

type Listener = Box<dyn Fn(&str) + Send>;

#[derive(Default)]
struct Required {
    paths: BTreeSet<String>,
    listener: Option<Listener>,
}

impl Requires {
    pub fn add(&self, path: String) {
        let mut record = self.0.lock();
        record.listener.iter().for_each(|listener| listener(&path));
        record.paths.insert(path);
    }

    /// From now on, tells the listener each path that is required.
    pub fn listen(&self, listener: impl Fn(&str) + Send + 'static) {
        self.0.lock().listener = Some(Box::new(listener));
    }

    pub fn paths(&self) -> Vec<String> {
        self.0.lock().paths.iter().cloned().collect()
    }

    pub fn contains(&self, path: &str) -> bool {
        self.0.lock().paths.contains(path)
    }
}
