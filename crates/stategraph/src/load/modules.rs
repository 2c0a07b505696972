//! Compiles and runs a graph's modules.

use std::sync::Arc;

use mlua::{Table, Value};
use stategraph_graph::{Diagnostic, SourceText, Span};

use super::Loader;
use crate::lua::{Failure, FailureKind, Program};
use crate::project::{File, module_path};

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
        self.precompile(program, module);
        let is_hosts = self.engine.programs.has_host_module(module);
        let file = self.files.module(module).cloned();
        if !is_hosts && file.is_none() {
            let problem = error(self, format!("unknown module `{module}`"))
                .with_help(self.files.help_for_module(module));
            self.diagnostics.push(problem);
            return None;
        }
        let path = file.as_ref().map_or(path.as_str(), |file| file.path());
        // LuaJIT would run it, since it takes stray punctuation for part of a name.
        if self.only_reading.is_some() || (!is_hosts && self.broken.contains(path)) {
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

    /// Compiles a module and all that it requires by a literal name, even from inside a function, so
    /// that a syntax error stops the load rather than a later call.
    pub(super) fn precompile(&mut self, program: &Program, module: &str) {
        let (files, mut pending) = (self.files.clone(), vec![module.to_owned()]);
        while let Some(module) = pending.pop() {
            let path = module_path(&module);
            if !self.paths.insert(path.clone()) {
                continue;
            }
            self.paths.extend(files.init_path(&module));
            program.requires.add_folder_of(&module, &files);
            let Some(file) = files.module(&module) else { continue };
            if let Some(problem) = self.syntax_error(program, &module, file) {
                self.diagnostics.push(problem);
                self.broken.insert(file.path().to_owned());
            }
            if let Ok(text) = file.text() {
                self.note_children(file.literals(), |bytes| text.span(bytes));
            }
            let required = &file.literals().requires;
            required.iter().for_each(|name| program.requires.add(Some(path.clone()), module_path(name)));
            pending.extend(required.iter().cloned());
        }
    }

    fn syntax_error(&self, program: &Program, module: &str, file: &File) -> Option<Diagnostic> {
        let text = match file.text() {
            Ok(text) => text,
            Err(problem) => return Some(problem.clone()),
        };
        if let Some((bytes, help)) = file.literals().stray.clone() {
            return Some(
                Diagnostic::error(&text.span(bytes), "this character is not part of Lua").with_help(help),
            );
        }
        let failure = self.engine.programs.precompile(program, module, text).err()?;
        let help = help_for_names(&failure.cause)
            .unwrap_or("this is not valid Lua; the mistake is here or just before");
        Some(self.at_script_line(text.path(), failure, help))
    }

    fn at_script_line(&self, fallback: &str, failure: Failure, help: &str) -> Diagnostic {
        let Failure { cause: message, place, .. } = failure;
        let text = place.as_ref().and_then(|(path, line)| Some((self.files.get(path)?.text().ok()?, *line)));
        let Some((text, line)) = text else { return self.files.error_at(fallback, message).with_help(help) };
        // Lua puts an early end of the file after its last line break.
        let line = text.line_span(line.min(text.text().trim_end().lines().count() as u32));
        let within = |offset: usize, length: usize| {
            text.span(line.bytes().start + offset..line.bytes().start + offset + length)
        };
        let token = message.rsplit_once(" near '").and_then(|(_, token)| token.strip_suffix('\''));
        let only_use = token.filter(|token| line.text().matches(token).count() == 1);
        let span = only_use.and_then(|token| Some(within(line.text().find(token)?, token.len())));
        Diagnostic::error(&span.unwrap_or(line.clone()), &message).with_help(help)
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

/// Help for Lua's complaint about a letter outside ASCII, which it gives as a number.
pub(super) fn help_for_names(cause: &str) -> Option<&'static str> {
    let byte = cause.split_once("near '<\\").and_then(|(_, rest)| rest.split_once('>')?.0.parse::<u8>().ok());
    (byte.is_some_and(|byte| !byte.is_ascii()) || cause.contains("Unicode character"))
        .then_some(r#"Lua's own names are ASCII; put any other in quotes, as in `self["größe"]`"#)
}
