//! The Lua that a graph has, as far as its literal text shows.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use stategraph_graph::syntax::StringMap;
use stategraph_graph::{Diagnostic, Function, FunctionKind, Graph, Name, Span};

use crate::files::{File, Files};
use crate::lua::{Code, Operand};
use crate::paths::{graph_path, module_path};
use crate::syntax::{Bytes, SyntaxError};

/// Some modules or a graph's code, with all that they require by a literal name, even from inside a function.
#[derive(Debug, Default)]
pub struct Scripts {
    /// The modules that have a file.
    pub modules: Vec<(Name, Arc<File>)>,
    /// The files that were read or looked for.
    pub paths: BTreeSet<String>,
    /// The graphs that the code can spawn.
    pub children: Children,
    /// About those.
    pub warnings: Vec<Diagnostic>,
    /// By text, and by whether it is an expression.
    inline: FxHashMap<(Name, bool), Arc<Code>>,
}

/// The graphs that some code can spawn, which have to be loaded before it does.
#[derive(Debug, Default, Clone)]
pub struct Children {
    /// By a literal name.
    pub named: BTreeSet<Name>,
    /// Some name is computed, so it may be any of the project's graphs.
    pub is_open: bool,
}

/// What keeps a script, an inline handler or an expression from being read.
#[derive(Debug)]
pub struct Unreadable {
    /// For Lua that is not valid.
    pub error: Diagnostic,
    /// The backend may accept it, and yet it is a mistake.
    pub is_certain: bool,
}

fn is_expression(function: &Function) -> bool {
    matches!(function.kind, FunctionKind::Expression { .. })
}

impl Scripts {
    /// Starts from these modules.
    pub fn of_modules(modules: impl IntoIterator<Item = String>, files: &Files) -> Self {
        let mut scripts = Self::default();
        modules.into_iter().for_each(|module| scripts.add_module(Name::from(module), files));
        scripts
    }

    pub(crate) fn of_graph(graph: &Graph, files: &Files) -> Self {
        let mut scripts = Self::default();
        named_modules(graph).into_iter().for_each(|(module, _)| scripts.add_module(module.clone(), files));
        for function in graph.functions.iter().filter(|function| function.kind != FunctionKind::Handler) {
            let code = scripts.inline_code(function);
            scripts.inline.insert((function.text.clone(), is_expression(function)), code.clone());
            scripts.add_children(&code, files, |bytes| StringMap::new(function.spans[0].clone()).span(bytes));
            for module in &code.requires {
                scripts.add_module(module.clone(), files);
            }
        }
        scripts
    }

    fn add_module(&mut self, module: Name, files: &Files) {
        let mut pending = vec![module];
        while let Some(module) = pending.pop() {
            let path = module_path(&module);
            if !self.paths.insert(path.clone()) {
                continue;
            }
            self.paths.extend(files.init_path(&module));
            let Some(file) = files.module(&module) else { continue };
            self.modules.push((module, file.clone()));
            let Some(script) = file.script() else { continue };
            self.add_children(&script.code, files, |bytes| script.source.span(bytes));
            pending.extend_from_slice(&script.code.requires);
        }
    }

    /// `place` says where some bytes of the code are written.
    fn add_children(&mut self, code: &Code, files: &Files, place: impl Fn(Bytes) -> Span) {
        for &(_, argument) in
            code.method_calls.iter().filter(|it| code.words[it.0 as usize].text == "spawn_child")
        {
            let Operand::Word(word) = argument else {
                self.children.is_open = true;
                continue;
            };
            let (graph, bytes) = (&code.words[word as usize].text, &code.words[word as usize].bytes);
            let Some((message, help)) = files.why_not_a_graph(graph) else {
                self.children.named.insert(graph.clone());
                continue;
            };
            // So that mending it reloads the graph that names it.
            self.paths.insert(graph_path(graph));
            let span = place(bytes.start - 1..bytes.end + 1);
            let message = format!("`spawn_child` will fail: {message}");
            let warning = Diagnostic::coded(stategraph_graph::Code::UnknownGraph, &span, message);
            self.warnings
                .extend(warning.map(|it| it.with_help(help).with_nearest(&span, graph, files.graphs())));
        }
    }

    /// An inline handler or an expression.
    pub(crate) fn inline_code(&self, function: &Function) -> Arc<Code> {
        let known = self.inline.get(&(function.text.clone(), is_expression(function)));
        known.cloned().unwrap_or_else(|| Code::read(&function.text, is_expression(function)))
    }

    /// Those of these names that are strings in the scripts or the inline handlers. A guard only tests for a state,
    /// so its strings do not count.
    pub(crate) fn strings_among(&self, names: &FxHashSet<Name>) -> FxHashSet<Name> {
        let scripts = self.modules.iter().filter_map(|(_, file)| Some(&file.script()?.code));
        let inline =
            self.inline.iter().filter(|((_, is_expression), _)| !is_expression).map(|(_, code)| code);
        // An intersection walks the smaller set, so neither a large library nor a large graph is walked often.
        scripts.chain(inline).flat_map(|code| names.intersection(&code.strings)).cloned().collect()
    }

    /// Why an inline handler or an expression cannot be read, if so.
    pub fn problem_in(&self, function: &Function) -> Option<Unreadable> {
        let code = (function.kind != FunctionKind::Handler).then(|| self.inline_code(function))?;
        let error = code.error.as_ref()?;
        let (what, help) = match is_expression(function) {
            true => ("expression", "write one Lua expression, such as `self.hp <= 0`"),
            false => {
                ("inline handler", "a handler with `(` or `=` in it is Lua statements, such as `self.hp = 5`")
            }
        };
        let span = StringMap::new(function.spans[0].clone()).span(error.bytes.clone());
        Some(Unreadable::new(error, &span, &format!("this {what} is not valid Lua: "), help))
    }
}

impl Unreadable {
    /// Why a script cannot be read, if so.
    pub fn of(file: &File) -> Option<Self> {
        if let Err(error) = file.text() {
            return Some(Self { error: error.clone(), is_certain: true });
        }
        let script = file.script()?;
        let error = script.code.error.as_ref()?;
        let help = "this is not valid Lua; the mistake is here or just before";
        Some(Self::new(error, &script.source.span(error.bytes.clone()), "", help))
    }

    fn new(error: &SyntaxError, span: &Span, opening: &str, help: &str) -> Self {
        let diagnostic = Diagnostic::error(span, format!("{opening}{}", error.message));
        Self {
            error: diagnostic.with_help(error.help.as_deref().unwrap_or(help)),
            is_certain: error.is_lookalike,
        }
    }

    /// What to say instead, if the backend accepts it.
    pub fn into_warning(self) -> Diagnostic {
        let mut warning =
            self.error.with_help("it runs, but the checks and the editor may miss some of its names");
        warning.message = format!("stategraph cannot read this, though Lua can: {}", warning.message);
        warning.severity = stategraph_graph::Severity::Warning;
        warning
    }
}

/// The modules that a graph names in `script` or in a handler, each with the first place that does.
pub fn named_modules(graph: &Graph) -> Vec<(&Name, &Span)> {
    let scripts = graph.scripts.iter().map(|script| (&script.module, &script.span));
    let of_handlers = graph.functions.iter().filter_map(|it| Some((it.module.as_ref()?, &it.spans[0])));
    let mut seen = FxHashSet::default();
    scripts.chain(of_handlers).filter(|(module, _)| seen.insert(*module)).collect()
}
