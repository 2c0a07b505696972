//! Handlers that are written out in a graph.

use std::sync::Arc;

use mlua::{Function as Code, Value};
use rustc_hash::FxHashMap;
use stategraph_graph::syntax::StringMap;
use stategraph_graph::{Diagnostic, Function, FunctionKind, Graph, Role, SourceText};

use super::Loader;
use super::link::help_for_slips;
use super::modules::help_for_names;
use crate::lua::{Failure, Program};
use crate::project::{File, Literals, module_path, stray_punctuation};

#[derive(Clone)]
pub(super) enum Inline {
    /// The text is the name of this function, after all.
    Named(Code),
    /// Takes a state's `data`, and gives the handler.
    Maker(Code),
}

/// By where the text is written, since a template's comes by once for each use. `None` is an error.
pub(super) type InlineCache = FxHashMap<(*const SourceText, usize), Option<Inline>>;

impl Loader<'_> {
    /// Notes the modules, states and graphs that inline code and expressions name.
    pub(super) fn scan_written_code(&mut self, graph: &Graph, program: &Program) {
        let written = graph.functions.iter().filter(|function| function.kind != FunctionKind::Handler);
        for function in written.filter(|function| function.text.contains(['\'', '"', '[', ':'])) {
            let literals = Literals::scan(&function.text);
            for module in &literals.requires {
                program.requires.add(None, module_path(module));
                self.precompile(program, module);
            }
            self.note_children(&literals, |bytes| StringMap::new(function.spans[0].clone()).span(bytes));
            // A guard that only tests for a state is no way into it.
            if matches!(function.kind, FunctionKind::Inline { .. }) {
                self.inline_strings.extend(literals.strings);
            }
        }
    }

    pub(super) fn inline(
        &mut self,
        program: &Program,
        function: &Function,
        role: Role,
        cache: &mut InlineCache,
    ) -> Option<Inline> {
        let key = (Arc::as_ptr(function.spans[0].source()), function.spans[0].bytes().start);
        if let Some(known) = cache.get(&key) {
            return known.clone();
        }
        let named = self.function_of_that_name(program, function).map(Inline::Named);
        let inline = named.or_else(|| self.compile_inline(program, function, role).map(Inline::Maker));
        // LuaJIT allows only a few thousand handles.
        if cache.len() < 1_000 {
            cache.insert(key, inline.clone());
        }
        inline
    }

    /// A module may have a function whose name holds `(` or `=`.
    fn function_of_that_name(&mut self, program: &Program, function: &Function) -> Option<Code> {
        let (module, name) = match function.text.rsplit_once('.') {
            Some(split) => split,
            None => (function.module.as_deref()?, function.text.as_str()),
        };
        let is_hosts = self.engine.programs.has_host_module(module);
        let table = program.module(module).or_else(|| {
            // Running a script is not free, so one that the graph does not use has to spell the name out.
            let spells_it = |file: &Arc<File>| file.literals().strings.contains(name);
            (is_hosts || self.files.get(&module_path(module)).is_some_and(spells_it))
                .then(|| self.require(program, module, Some(&function.spans[0])))?
        })?;
        match self.engine.field(self.machine, &table, name) {
            Value::Function(code) => Some(code),
            _ => None,
        }
    }

    fn compile_inline(&mut self, program: &Program, function: &Function, role: Role) -> Option<Code> {
        let (text, written) = (&function.text, &function.spans[0]);
        let module = function.module.as_ref().and_then(|name| program.module(name));
        let (cause, line, help) = match stray_punctuation(text) {
            Some((bytes, help)) => (format!("`{}` is not part of Lua", &text[bytes]), None, help),
            None => match self.engine.programs.compile_inline(program, module.as_ref(), function, role) {
                Ok(maker) => return Some(maker),
                Err(Failure { cause, place, .. }) => {
                    let slips =
                        [("+=", "x = x + y"), ("-=", "x = x - y"), ("*=", "x = x * y"), ("/=", "x = x / y")];
                    let help =
                        help_for_names(&cause).map(str::to_owned).or_else(|| help_for_slips(text, &slips));
                    let otherwise =
                        "a handler with `(` or `=` in it is Lua statements, such as `self.hp = 5`";
                    (cause, place.map(|(_, line)| line), help.unwrap_or_else(|| otherwise.to_owned()))
                }
            },
        };
        let place = line.filter(|&line| line > written.line()).map(|line| written.source().line_span(line));
        let message = format!("this inline handler is not valid Lua: {cause}");
        self.diagnostics.push(Diagnostic::error(place.as_ref().unwrap_or(written), message).with_help(help));
        None
    }
}
