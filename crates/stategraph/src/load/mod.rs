//! From files to a version that can run. Loading, reloading and `check` all come through here.

mod children;
mod draft;
mod inline;
mod link;
mod modules;
#[cfg(not(feature = "checks"))]
mod no_checks;

use std::collections::BTreeSet;
use std::sync::Arc;

pub(crate) use children::Children;
pub(crate) use draft::{Compilation, Draft};
#[cfg(feature = "checks")]
pub(crate) use link::{not_a_function, unknown_handler};
#[cfg(not(feature = "checks"))]
pub(crate) use no_checks::{Checker, Forecast};
use rustc_hash::FxHashSet;
use stategraph_graph::{Diagnostic, Graph, Name, tidy, unreachable_states};
use stategraph_machine::Machine;

#[cfg(feature = "checks")]
pub(crate) use crate::checks::{Checker, Forecast};
use crate::lua::{Engine, Program};
use crate::project::{Files, graph_path, module_path};

/// What an attempt to load found.
pub(crate) struct Attempt<T> {
    /// `None` if there are errors.
    pub loaded: Option<(T, Program)>,
    pub diagnostics: Vec<Diagnostic>,
    /// The files that it read or looked for.
    pub paths: BTreeSet<String>,
    pub children: Children,
    pub draft: Option<Draft>,
}

pub(crate) struct Loader<'a> {
    engine: &'a mut Engine,
    machine: &'a mut Box<Machine>,
    files: Arc<Files>,
    diagnostics: Vec<Diagnostic>,
    paths: BTreeSet<String>,
    /// Scripts that do not compile, so that requiring them is not reported a second time.
    broken: BTreeSet<String>,
    children: Children,
    /// The strings in the graph's inline handlers.
    inline_strings: FxHashSet<String>,
    draft: Option<Draft>,
    /// Set if no script may run. Holds the expressions that are known to compile.
    only_reading: Option<&'a mut FxHashSet<Name>>,
}

impl<'a> Loader<'a> {
    pub fn new(engine: &'a mut Engine, machine: &'a mut Box<Machine>) -> Self {
        let files = engine.files();
        Self {
            engine,
            machine,
            files,
            diagnostics: Vec::new(),
            paths: BTreeSet::new(),
            broken: BTreeSet::new(),
            children: Children::default(),
            inline_strings: FxHashSet::default(),
            draft: None,
            only_reading: None,
        }
    }

    /// Finds only the problems that show without running any script. What it loads cannot play.
    #[cfg(feature = "checks")]
    pub fn without_running(self, sound_expressions: &'a mut FxHashSet<Name>) -> Self {
        Self { only_reading: Some(sound_expressions), ..self }
    }

    pub fn graph(mut self, name: &str) -> Attempt<Arc<Graph>> {
        let path = graph_path(name);
        self.paths.insert(path.clone());
        if !self.files.contains_key(&path) {
            let help = self
                .files
                .miscased(&path)
                .unwrap_or_else(|| "put it back; its instances play on meanwhile".into());
            self.diagnostics.push(
                self.files.error_at(&path, format!("the file of graph `{name}` is gone")).with_help(help),
            );
            return self.finish(None);
        }
        let compiled = Compilation::of(name, &self.files);
        self.paths.extend(compiled.includes.iter().map(|name| graph_path(name)));
        self.diagnostics = compiled.diagnostics;
        self.draft = compiled.draft;
        let loaded = self.draft.as_ref().map(|draft| draft.graph.clone()).and_then(|graph| {
            let program = self.program(&path)?;
            self.link(&graph, &program);
            // With other errors about, what is unreachable is more likely their doing.
            if !self.diagnostics.iter().any(Diagnostic::is_error) {
                let named = self.states_named_in_scripts(&graph);
                self.diagnostics.extend(unreachable_states(&graph, &|name| {
                    named.contains(name) || self.inline_strings.contains(name)
                }));
            }
            Some((graph, program))
        });
        self.finish(loaded)
    }

    /// A module on its own, such as the host's.
    pub fn module(mut self, name: &str) -> Attempt<mlua::Table> {
        let program = self.program(&module_path(name));
        let loaded = program.and_then(|program| Some((self.require(&program, name, None)?, program)));
        self.finish(loaded)
    }

    /// Only the syntax of these scripts, and of those that they require.
    pub fn syntax_of(mut self, modules: impl Iterator<Item = String>) -> Vec<Diagnostic> {
        if let Some(program) = self.program("scripts") {
            for module in modules {
                self.precompile(&program, &module);
            }
        }
        self.diagnostics
    }

    /// The graph's states whose names are among the strings of its scripts.
    fn states_named_in_scripts(&self, graph: &Graph) -> FxHashSet<String> {
        let names: FxHashSet<String> = graph
            .states
            .iter()
            .flat_map(|state| [&state.name, &state.own_name])
            .map(ToString::to_string)
            .collect();
        let scripts = self.paths.iter().filter(|path| path.starts_with("scripts/"));
        let scripts = scripts.filter_map(|path| self.files.get(path));
        // An intersection walks the smaller set, so neither a large library nor a large graph is walked often.
        scripts.flat_map(|script| names.intersection(&script.literals().strings)).cloned().collect()
    }

    fn program(&mut self, blamed: &str) -> Option<Program> {
        let program = self.engine.programs.new_program();
        program.map_err(|error| self.diagnostics.push(self.files.error_at(blamed, error.to_string()))).ok()
    }

    fn finish<T>(mut self, loaded: Option<(T, Program)>) -> Attempt<T> {
        if let Some((_, program)) = &loaded {
            self.paths.extend(program.requires.paths());
        }
        tidy(&mut self.diagnostics);
        let loaded = loaded.filter(|_| !self.diagnostics.iter().any(Diagnostic::is_error));
        Attempt {
            loaded,
            diagnostics: self.diagnostics,
            paths: self.paths,
            children: self.children,
            draft: self.draft,
        }
    }
}
