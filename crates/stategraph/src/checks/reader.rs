//! A project as the language server sees it: the same loader and checks, with no script run.

use std::any::Any;
use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use stategraph_graph::{Diagnostic, FunctionKind, Graph, Layers, Name, SourceText, tidy};
use stategraph_project::{Findings, Outline, Owner, Project, Reach, Reparser, Topic};

use super::Checker;
use crate::describe::GraphInfo;
use crate::load::{Draft, Loader, not_a_function, unknown_handler};
use crate::project::{composed, graph_path, module_name};
use crate::{Builder, Error, Runtime};

/// Reads a project, and never runs it.
pub struct Reader {
    runtime: Runtime,
    checker: Checker,
    sound_expressions: FxHashSet<Name>,
    reparser: Reparser,
}

/// All that reading shows of one graph.
#[derive(Default)]
pub struct Study {
    /// As far as it compiled.
    pub graph: Option<Arc<Graph>>,
    pub layers: Layers,
    pub findings: Findings,
    /// Of all its files.
    pub diagnostics: Vec<Diagnostic>,
    /// The files that it read or looked for.
    pub paths: BTreeSet<String>,
    /// The graphs that it names in `spawn_child`.
    pub children: BTreeSet<Name>,
}

impl Reader {
    pub fn new(builder: Builder) -> Result<Self, Error> {
        let runtime = builder.jit(false).build()?;
        let (checker, sound_expressions, reparser) = Default::default();
        Ok(Self { runtime, checker, sound_expressions, reparser })
    }

    /// Lays a text over the file on disk or, with `None`, takes it off again.
    pub fn set_file(&mut self, path: &str, text: Option<&str>) -> Result<(), Error> {
        self.runtime.project.set(path, text.map(|text| text.as_bytes().to_vec()))
    }

    /// Keeps all that was worked out from a file's present version, until the caller has time to free it.
    pub fn hold(&self, path: &str) -> impl Any + use<> {
        self.runtime.project.files().get(path).cloned()
    }

    /// Rereads the folder, without waiting for its watcher.
    pub fn rescan(&self) {
        self.runtime.project.rescan();
    }

    /// Moves on to the latest files, and gives the paths that differ.
    pub fn take_changes(&mut self) -> Vec<String> {
        if !self.runtime.project.may_have_changed() {
            return Vec::new();
        }
        let changed = self.runtime.take_changed_files();
        if let [path] = &changed[..]
            && let Some(file) = self.runtime.project.files().get(path).filter(|_| path.ends_with(".lua"))
        {
            file.script_by(|text| self.reparser.parse(text));
        }
        changed
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.runtime.project.files().keys().map(String::as_str)
    }

    pub fn text(&self, path: &str) -> Option<&Arc<SourceText>> {
        self.runtime.project.files().get(&composed(path.to_owned()))?.text().ok()
    }

    pub fn module_text(&self, module: &str) -> Option<&Arc<SourceText>> {
        self.runtime.project.files().module(module)?.text().ok()
    }

    pub fn outline(&self, graph: &str) -> Option<Arc<Outline>> {
        self.runtime.project.files().outline(graph)
    }

    /// Whether there is such a graph, and it is not partial.
    pub fn can_run(&self, graph: &str) -> bool {
        let file = self.runtime.project.files().get(&graph_path(graph));
        file.inspect(|file| file.prepare()).is_some_and(|file| !file.document().is_partial())
    }

    /// The problems of a file that no graph uses.
    pub fn diagnostics_alone(&mut self, path: &str) -> Vec<Diagnostic> {
        let Runtime { engine, machine, project, .. } = &mut self.runtime;
        match path.strip_prefix("scripts/").and_then(|path| path.strip_suffix(".lua")) {
            Some(module) => Loader::new(engine, machine).syntax_of([module_name(module)].into_iter()),
            None => project.files().get(path).map(|file| file.document().diagnostics()).unwrap_or_default(),
        }
    }

    pub fn study(&mut self, graph: &str, reach: Reach) -> Study {
        // So that one parse serves both it and the loader.
        self.outline(graph);
        let loader = Loader::new(&mut self.runtime.engine, &mut self.runtime.machine);
        let attempt = loader.without_running(&mut self.sound_expressions).graph(graph);
        let mut study = Study {
            diagnostics: attempt.diagnostics,
            paths: attempt.paths,
            children: attempt.children.named,
            ..Study::default()
        };
        let Some(draft) = attempt.draft else { return study };
        study.findings =
            self.checker.examine(&draft, self.runtime.project.files(), &self.runtime.engine, reach);
        let warnings = std::mem::take(&mut study.findings.warnings);
        study.diagnostics.extend(warnings.into_iter().filter(|_| !draft.has_gaps));
        study.diagnostics.extend(missing_handlers(&draft.graph, &study.findings));
        study.diagnostics.extend(self.missing_modules(&study.findings));
        tidy(&mut study.diagnostics);
        let Draft { graph, layers, .. } = draft;
        Study { graph: Some(graph), layers, ..study }
    }

    /// Those that a top level requires, which would stop a load.
    fn missing_modules(&self, findings: &Findings) -> Vec<Diagnostic> {
        let (files, engine) = (self.runtime.project.files(), &self.runtime.engine);
        let required =
            findings.groups[0].mentions.iter().filter(|it| it.topic == Topic::Module && it.is_sure);
        let missing = required
            .filter(|it| files.module(&it.name).is_none() && !engine.programs.is_standard_library(&it.name));
        missing
            .map(|it| {
                Diagnostic::error(&it.span, format!("unknown module `{}`", it.name))
                    .with_help(files.help_for_module(&it.name))
            })
            .collect()
    }

    /// What [`Runtime::describe`] would give.
    pub fn describe(&self, study: &Study) -> Option<GraphInfo> {
        let graph = study.graph.as_ref()?;
        let mentions = study.findings.groups.iter().flat_map(|group| &group.mentions);
        let definitions = mentions
            .filter_map(|it| if let Owner::Definition(at) = &it.owner { Some((&it.span, at)) } else { None });
        let by_end: FxHashMap<_, _> = definitions.map(|(span, at)| (span.end().identity(), at)).collect();
        Some(GraphInfo::new(graph, &study.children, |function| {
            // The name ends just before the closing quote.
            let (file, end) = graph[function].spans[0].end().identity();
            let definition = by_end.get(&(file, end.checked_sub(1)?))?;
            Some((&**self.runtime.project.files().get(definition.source().path())?, definition.line()))
        }))
    }
}

fn missing_handlers(graph: &Graph, findings: &Findings) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    for (name, module) in findings.modules.iter().filter(|(_, module)| !module.is_open) {
        let handlers = graph
            .functions
            .iter()
            .filter(|it| it.kind == FunctionKind::Handler && it.module.as_ref() == Some(name));
        for handler in handlers {
            let functions = module.fields.iter().filter(|(_, may_be_function)| *may_be_function);
            match module.fields.binary_search_by(|(field, _)| field.cmp(&handler.text)) {
                Ok(place) if module.fields[place].1 => {}
                Ok(_) => errors.extend(not_a_function(handler)),
                Err(_) => errors
                    .extend(unknown_handler(handler, functions.map(|(name, _)| name.to_string()).collect())),
            }
        }
    }
    errors
}
