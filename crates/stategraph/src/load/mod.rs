//! From a compiled graph to a version that can run. Loading, reloading and `check` all come through here.

mod link;
mod modules;
mod prepared;

use std::collections::BTreeSet;
use std::sync::Arc;

pub(crate) use prepared::{Prepared, Preparer};
use stategraph_graph::{Diagnostic, Graph, tidy};
use stategraph_machine::Machine;
use stategraph_project::paths::{graph_path, module_path};
use stategraph_project::{Compiled, Files, Scripts};

use crate::lua::HOST_PROGRAM;
use crate::lua::{Engine, Program};

/// What an attempt to load found.
pub(crate) struct Attempt<T> {
    /// `None` if there are errors.
    pub loaded: Option<(T, Program)>,
    pub diagnostics: Vec<Diagnostic>,
    /// The files that it read or looked for.
    pub paths: BTreeSet<String>,
}

pub(crate) struct Loader<'a> {
    engine: &'a mut Engine,
    machine: &'a mut Box<Machine>,
    files: Arc<Files>,
    diagnostics: Vec<Diagnostic>,
    /// Scripts that do not compile, so that requiring them is not reported a second time.
    broken: BTreeSet<String>,
}

impl<'a> Loader<'a> {
    pub fn new(engine: &'a mut Engine, machine: &'a mut Box<Machine>) -> Self {
        Self { files: engine.files(), engine, machine, diagnostics: Vec::new(), broken: BTreeSet::new() }
    }

    pub fn graph(mut self, compiled: &Compiled) -> Attempt<Arc<Graph>> {
        self.diagnostics.clone_from(&compiled.diagnostics);
        let loaded = compiled.graph.clone().and_then(|graph| {
            let program = self.program(&graph.name, &compiled.scripts, &graph_path(&graph.name))?;
            self.link(&graph, &compiled.scripts, &program);
            self.note_baselines(&program, Some(graph.clone()), &graph_path(&graph.name));
            Some((graph, program))
        });
        if !self.has_errors() {
            self.diagnostics.extend_from_slice(&compiled.unreachable);
        }
        self.finish(loaded, compiled.paths.clone())
    }

    /// A module on its own, such as the host's.
    pub fn module(mut self, name: &str) -> Attempt<mlua::Table> {
        let scripts = Scripts::of_modules([name.to_owned()], &self.files);
        let program = self.program(HOST_PROGRAM, &scripts, &module_path(name));
        let loaded = program.and_then(|program| Some((self.require(&program, name, None)?, program)));
        loaded.iter().for_each(|(_, program)| self.note_baselines(program, None, &module_path(name)));
        self.finish(loaded, scripts.paths)
    }

    /// The problems that the project's scripts show without being run.
    pub fn all_scripts(mut self) -> Vec<Diagnostic> {
        self.program("", &Scripts::of_modules(self.files.modules(), &self.files), "scripts");
        self.diagnostics
    }

    /// A program with these scripts compiled, so that a syntax error stops the load rather than a later call.
    fn program(&mut self, name: &str, scripts: &Scripts, blamed: &str) -> Option<Program> {
        let program = self.engine.programs.new_program(name);
        let program = program
            .map_err(|error| self.diagnostics.push(self.files.error_at(blamed, error.to_string())))
            .ok()?;
        self.diagnostics.extend_from_slice(&scripts.warnings);
        scripts
            .paths
            .iter()
            .filter(|path| path.starts_with("scripts/"))
            .for_each(|path| program.requires.add(path.clone()));
        scripts.modules.iter().for_each(|(module, file)| self.precompile(&program, module, file));
        Some(program)
    }

    fn note_baselines(&mut self, program: &Program, graph: Option<Arc<Graph>>, blamed: &str) {
        if let Err(error) = self.engine.programs.finish_load(program, graph) {
            self.diagnostics.push(self.files.error_at(blamed, error.to_string()));
        }
    }

    fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    fn finish<T>(mut self, loaded: Option<(T, Program)>, mut paths: BTreeSet<String>) -> Attempt<T> {
        paths.extend(loaded.iter().flat_map(|(_, program)| program.requires.paths()));
        tidy(&mut self.diagnostics);
        Attempt { loaded: loaded.filter(|_| !self.has_errors()), diagnostics: self.diagnostics, paths }
    }
}
