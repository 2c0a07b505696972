//! Compiles and runs a graph's modules.

use std::sync::Arc;

use mlua::{Table, Value};
use stategraph_graph::{Code, Diagnostic, SourceText, Span};

use super::Loader;
use crate::lua::{Failure, FailureKind, Program};
use stategraph_project::paths::module_path;
use stategraph_project::{File, Unreadable};

impl Loader<'_> {
    /// A module's table; `None` once it has been said why not. `named_at` is where a graph asks for it.
    pub(super) fn require(
        &mut self,
        program: &Program,
        module: &str,
        named_at: Option<&Span>,
    ) -> Option<Table> {
        let path = module_path(module);
        let error = |loader: &Self, message: String| match named_at {
            Some(span) => Diagnostic::error(span, message),
            None => loader.files.error_at(&path, message),
        };
        let is_hosts = self.engine.programs.has_host_module(module);
        let file = self.files.module(module).cloned();
        if !is_hosts && file.is_none() {
            let problem = error(self, format!("unknown module `{module}`"))
                .with_help(self.files.help_for_module(module));
            self.diagnostics.push(problem.with_kind(Code::UnknownModule));
            return None;
        }
        let path = file.as_ref().map_or(path.as_str(), |file| file.path());
        // LuaJIT would run it, since it takes stray punctuation for part of a name.
        if !is_hosts && self.broken.contains(path) {
            return None;
        }
        let problem = match self.engine.require(self.machine, program, module) {
            Ok(Value::Table(table)) => return Some(table),
            Ok(other) => match file.as_ref().filter(|_| !is_hosts).and_then(|file| file.text().ok()) {
                Some(text) => not_a_table(text, &other),
                None => error(self, format!("the host's module `{module}` is a {}", other.type_name()))
                    .with_help("handlers are looked up in a table"),
            },
            Err(Failure { place: Some((file, _)), .. }) if self.broken.contains(&file) => return None,
            Err(failure) => match &failure.kind {
                FailureKind::UnknownModule(name) => {
                    let (cause, help) =
                        (format!("unknown module `{name}`"), self.files.help_for_module(name));
                    self.at_script_line(path, Failure { cause, ..failure }, &help)
                }
                FailureKind::RequireCycle => self.at_script_line(
                    path,
                    failure,
                    "require one of them inside the function that needs it",
                ),
                _ => self.at_script_line(
                    path,
                    failure,
                    "a module's top level runs at every load, so it should only define things",
                ),
            },
        };
        self.diagnostics.push(problem);
        None
    }

    /// Gives the program a module's code.
    pub(super) fn precompile(&mut self, program: &Program, module: &str, file: &Arc<File>) {
        let failure =
            file.text().ok().and_then(|_| self.engine.programs.precompile(program, module, file).err());
        let help = "this Lua backend cannot compile it";
        let refusal = failure.map(|failure| self.at_script_line(file.path(), failure, help));
        if !self.is_valid(Unreadable::of(file), refusal) {
            self.broken.insert(file.path().to_owned());
        }
    }

    /// The backend decides what is Lua. The parser's words are the same on every backend, and in the editor.
    pub(super) fn is_valid(&mut self, unreadable: Option<Unreadable>, refusal: Option<Diagnostic>) -> bool {
        let problem = match unreadable {
            Some(it) if it.is_certain || refusal.is_some() => Some(it.error),
            Some(it) => Some(it.into_warning()),
            None => refusal,
        };
        let is_valid = !problem.as_ref().is_some_and(Diagnostic::is_error);
        self.diagnostics.extend(problem);
        is_valid
    }

    fn at_script_line(&self, fallback: &str, failure: Failure, help: &str) -> Diagnostic {
        let Failure { cause: message, place, .. } = failure;
        let text = place.as_ref().and_then(|(path, line)| Some((self.files.text(path)?, *line)));
        let Some((text, line)) = text else { return self.files.error_at(fallback, message).with_help(help) };
        // Lua puts an early end of the file after its last line break.
        let line = text.line_span(line.min(text.text().trim_end().lines().count() as u32));
        Diagnostic::error(&line, message).with_help(help)
    }
}

fn not_a_table(text: &Arc<SourceText>, returned: &Value) -> Diagnostic {
    // `require` gives `true` for a module that returns nothing.
    let found = if *returned == Value::Boolean(true) {
        "none".to_owned()
    } else {
        format!("a {}", returned.type_name())
    };
    let last_line = text.line_span(text.text().trim_end().lines().count().max(1) as u32);
    Diagnostic::error(
        &last_line,
        format!("a module must return a table to supply handlers, but this one returns {found}"),
    )
    .with_help("start it with `local M = {}` and end it with `return M`")
}
