//! The part of a load that needs no Lua, which the watcher's thread does ahead of a reload.

use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use stategraph_graph::{Diagnostic, Name};
use stategraph_project::{Compiled, Files, HostNames, compile};

/// A graph as it compiled, for the checks to go over once someone asks for warnings.
pub(crate) struct Prepared {
    pub compiled: Compiled,
    /// What they found ahead of time, and with which of the host's names.
    checked: Option<(Vec<Diagnostic>, Arc<HostNames>)>,
}

/// Shared by the game's thread and the watcher's.
#[derive(Clone)]
pub(crate) struct Preparer(Arc<Mutex<Shared>>);

struct Shared {
    /// As the game last had them. `None` if the checks are off.
    host: Option<Arc<HostNames>>,
    /// The graphs that no load has taken yet, and the files that they were compiled from.
    ready: Option<(FxHashMap<Name, Prepared>, Files)>,
}

impl Preparer {
    pub fn new(checks: bool) -> Self {
        Self(Arc::new(Mutex::new(Shared { host: checks.then(Arc::default), ready: None })))
    }

    fn host(&self) -> Option<Arc<HostNames>> {
        self.0.lock().host.clone().filter(|_| cfg!(feature = "checks"))
    }

    /// Tells the checks what the host provides now.
    pub fn set_host_names(&self, read: impl FnOnce() -> HostNames) {
        if let Some(names) = self.host().and_then(|known| Some(read()).filter(|names| *names != *known)) {
            self.0.lock().host = Some(Arc::new(names));
        }
    }

    /// Compiles and checks the graphs that a change is about to reload.
    pub fn prepare(&self, graphs: impl Iterator<Item = Name>, files: &Files) {
        let prepare = |graph: Name| {
            let compiled = Compiled::for_checks(&graph, files);
            let checked = self.host().map(|host| (compiled.check(files, &host), host));
            (graph, Prepared { compiled, checked })
        };
        let ready = (graphs.map(prepare).collect(), files.clone());
        let _outdated = self.0.lock().ready.replace(ready);
    }

    /// Those that were prepared from these very files.
    pub fn take_ready(&self, files: &Files) -> FxHashMap<Name, Prepared> {
        let ready = self.0.lock().ready.take_if(|(_, own)| own.is_identical(files));
        ready.map(|(graphs, _)| graphs).unwrap_or_default()
    }

    /// Those of the checks.
    pub fn warnings(&self, prepared: Prepared, files: &Files) -> Vec<Diagnostic> {
        match (self.host(), prepared.checked) {
            (Some(host), Some((warnings, then))) if Arc::ptr_eq(&host, &then) => warnings,
            (Some(host), _) => prepared.compiled.check(files, &host),
            (None, _) => Vec::new(),
        }
    }
}

impl Prepared {
    pub fn now(graph: &str, files: &Files) -> Self {
        Self { compiled: compile(graph, files), checked: None }
    }
}
