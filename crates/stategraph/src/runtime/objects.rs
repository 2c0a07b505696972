//! Objects in play follow their classes to each new version of a graph's scripts.

use stategraph_graph::{Diagnostic, Name, StateIx};

use super::Runtime;
use super::graphs::Version;
use crate::lua::{Address, Code, Uses};
use crate::{Error, SaveError};

impl Runtime {
    /// For just before these graphs reload, and with `of_host` the host's module. Unless their scripts
    /// set metatables, it does not even look at the instances.
    pub(super) fn find_objects<'a>(
        &self,
        graphs: impl Iterator<Item = &'a Name>,
        of_host: bool,
    ) -> Option<Uses> {
        let graphs: Vec<&Name> = graphs.filter(|name| self.may_have_classes(name)).collect();
        if (graphs.is_empty() && !of_host) || !self.engine.heap.may_have_objects() {
            return None;
        }
        let find = |code| {
            self.assign_addresses(graphs.iter().copied(), of_host, code);
            self.engine.heap.find_uses(&graphs)
        };
        find(Code::Classes).filter(|uses| !uses.has_strays).or_else(|| find(Code::Functions))
    }

    /// Gives a warning for each class or function that the new version lacks.
    pub(super) fn follow_classes(&mut self, uses: &Uses, name: &Name, new: &Version) -> Vec<Diagnostic> {
        let missing = self.engine.redirect(&mut self.machine, uses, Some((new.ix, name)));
        self.graphs.entry(name.clone()).or_default().has_lost_classes = !missing.is_empty();
        let warning = |address: Address| {
            let message = format!("{address} is gone, so the objects that use it keep its old code");
            Diagnostic::warning(&new.graph[StateIx::ROOT].span, message)
                .with_help("until it is back, a save that holds those objects cannot be restored")
        };
        missing.into_iter().map(warning).collect()
    }

    /// For a save.
    pub(super) fn assign_all_addresses(&self, of_host: bool, code: Code) {
        self.assign_addresses(self.graphs.keys().filter(|name| self.may_have_classes(name)), of_host, code);
    }

    /// For a restore. It loads the address's graph.
    pub(super) fn look_up(&mut self, address: &Address) -> Result<Option<mlua::Value>, Error> {
        let graph =
            address.graph().map(|graph| self.version_of(&Name::new(&graph)).map(|version| version.ix));
        let graph = graph.transpose().map_err(|cause| SaveError::Graph(Box::new(cause)))?;
        Ok(self.engine.look_up(&mut self.machine, graph, address))
    }

    fn assign_addresses<'a>(&self, graphs: impl Iterator<Item = &'a Name>, of_host: bool, code: Code) {
        for (name, version) in
            graphs.filter_map(|name| Some((name, self.graphs.get(name)?.version.as_ref()?)))
        {
            self.engine.heap.assign_addresses(Some((version.ix, name)), code);
        }
        if of_host {
            self.engine.heap.assign_addresses(None, code);
        }
    }

    fn may_have_classes(&self, graph: &Name) -> bool {
        let Some(entry) = self.graphs.get(graph) else { return false };
        let Some(version) = &entry.version else { return false };
        let is_required =
            |path: String| self.store.files().get(&path).is_some_and(|it| it.may_make_objects());
        entry.has_lost_classes
            || version.files.values().any(|file| file.may_make_objects())
            || version.requires.paths().into_iter().any(is_required)
    }
}
