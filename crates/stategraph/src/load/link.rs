//! Finds the code behind each of a graph's handlers, inline handlers and expressions.

use std::hash::Hash;

use mlua::{Function as Code, Table, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use stategraph_graph::{Diagnostic, Function, FunctionIx, FunctionKind, Graph, StateIx};
use stategraph_project::{MAX_PROBLEMS, Scripts, Unreadable, named_modules, not_a_function, unknown_handler};

use super::Loader;
use crate::lua::{Failure, Program};

/// Code that is written in the graph, compiled to a function that takes a state's `data`. `None` is an error.
type Maker = Option<Code>;

/// A template's code comes by once for each use.
fn cached<K: Hash + Eq>(cache: &mut FxHashMap<K, Code>, key: K, compile: impl FnOnce() -> Maker) -> Maker {
    if let Some(known) = cache.get(&key) {
        return Some(known.clone());
    }
    let maker = compile()?;
    // LuaJIT allows only a few thousand handles.
    if cache.len() < 1_000 {
        cache.insert(key, maker.clone());
    }
    Some(maker)
}

impl Loader<'_> {
    pub(super) fn link(&mut self, graph: &Graph, scripts: &Scripts, program: &Program) {
        for (name, span) in named_modules(graph) {
            if self.has_enough_problems() {
                return;
            }
            let module = self.require(program, name, Some(span));
            if let Some(Err(error)) = module.map(|module| program.set_module(name, &module)) {
                self.diagnostics.push(Diagnostic::error(span, error.to_string()));
            }
        }

        let watches = graph.states.iter().flat_map(|state| &state.watches);
        let watch_guards: FxHashSet<FunctionIx> = watches.filter_map(|watch| watch.action.when).collect();
        let tasks: FxHashSet<_> = graph
            .states
            .iter()
            .flat_map(|state| state.task)
            .map(|task| graph[task].spans[0].identity())
            .collect();
        let (mut inline, mut expressions) = Default::default();
        for (ix, function) in (0..).map(FunctionIx).zip(&graph.functions) {
            if self.has_enough_problems() {
                return;
            }
            let module = function.module.as_ref().and_then(|name| program.module(name));
            let module = module.as_ref();
            let code = match function.kind {
                FunctionKind::Handler => {
                    module.and_then(|module| Some((self.handler(module, function)?, None)))
                }
                FunctionKind::Inline { state, role } => {
                    let maker = cached(&mut inline, function.spans[0].identity(), || {
                        let compiled = self.engine.programs.compile_inline(
                            program,
                            module,
                            function,
                            role,
                            tasks.contains(&function.spans[0].identity()),
                        );
                        self.checked(compiled, function, scripts)
                    });
                    maker.and_then(|maker| self.bind(program, &maker, (graph, state), function))
                }
                FunctionKind::Expression { state } => {
                    let (text, is_watch) = (&function.text, watch_guards.contains(&ix));
                    let maker = cached(&mut expressions, (&function.module, text, is_watch), || {
                        let compiled =
                            self.engine.programs.compile_expression(program, module, text, is_watch);
                        self.checked(
                            compiled.map_err(|it| Failure::from_error(&it, &self.files)),
                            function,
                            scripts,
                        )
                    });
                    maker.and_then(|maker| self.bind(program, &maker, (graph, state), function))
                }
            };
            let kept = code.map(|(code, watch_loop)| {
                program.set_function(ix, &code)?;
                watch_loop.map_or(Ok(()), |code| program.set_watch_loop(ix, &code))
            });
            if let Some(Err(error)) = kept {
                self.diagnostics.push(Diagnostic::error(&function.spans[0], error.to_string()));
            }
        }
    }

    fn has_enough_problems(&self) -> bool {
        self.diagnostics.len() > MAX_PROBLEMS && self.has_errors()
    }

    fn handler(&mut self, module: &Table, function: &Function) -> Option<Code> {
        match self.engine.field(self.machine, module, &function.text) {
            Value::Function(code) => return Some(code),
            Value::Nil => {
                let functions = module.pairs::<String, Value>().flatten().filter(|it| it.1.is_function());
                self.diagnostics.extend(unknown_handler(function, functions.map(|it| it.0).collect()));
            }
            _ => self.diagnostics.extend(not_a_function(function)),
        }
        None
    }

    fn checked(&mut self, compiled: Result<Code, Failure>, function: &Function, scripts: &Scripts) -> Maker {
        let refusal = compiled.as_ref().err().map(|failure| {
            Diagnostic::error(&function.spans[0], format!("this is not valid Lua: {}", failure.cause))
                .with_help("this Lua backend cannot compile it")
        });
        // With stray parentheses or an `end`, it may compile in the function that it is put in.
        let unreadable = scripts.problem_in(function).map(|it| Unreadable { is_certain: true, ..it });
        self.is_valid(unreadable, refusal).then(|| compiled.ok())?
    }

    fn bind(
        &mut self,
        program: &Program,
        maker: &Code,
        (graph, state): (&Graph, StateIx),
        function: &Function,
    ) -> Option<(Code, Option<Code>)> {
        let data =
            function.text.contains("data").then(|| self.engine.programs.data(program, graph, state).ok());
        let code = self.engine.bind_data(self.machine, maker, data.flatten());
        code.map_err(|failure| self.diagnostics.push(Diagnostic::error(&function.spans[0], failure.cause)))
            .ok()
    }
}
