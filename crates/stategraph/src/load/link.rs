//! Finds the code behind each of a graph's handlers, inline handlers and expressions.

use mlua::{Function as Code, Table, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use stategraph_graph::{
    Diagnostic, Function, FunctionIx, FunctionKind, Graph, Name, Span, StateIx, help_for_bare_lua, nearest,
};

use super::Loader;
use super::inline::{Inline, InlineCache};
use super::modules::help_for_names;
use crate::lua::{Failure, Program};
use crate::project::stray_punctuation;

/// More would bury the first, and each costs a search for near names.
const MAX_PROBLEMS: usize = 200;

impl Loader<'_> {
    pub(super) fn link(&mut self, graph: &Graph, program: &Program) {
        let scripts = graph.scripts.iter().map(|script| (&script.module, &script.span));
        let named = graph
            .functions
            .iter()
            .filter_map(|function| Some((function.module.as_ref()?, &function.spans[0])));
        let mut seen = FxHashSet::default();
        let wanted: Vec<(&Name, &Span)> =
            scripts.chain(named).filter(|(name, _)| seen.insert(*name)).collect();
        // Syntax errors come first, so that requiring a broken script is not reported as well.
        wanted.iter().for_each(|(name, _)| self.precompile(program, name));
        for (name, span) in wanted {
            if self.has_enough_problems() {
                return;
            }
            let module = self.require(program, name, Some(span));
            if let Some(Err(error)) = module.map(|module| program.set_module(name, &module)) {
                self.diagnostics.push(Diagnostic::error(span, error.to_string()));
            }
        }

        self.scan_written_code(graph, program);
        let watches = graph.states.iter().flat_map(|state| &state.watches);
        let watch_guards: FxHashSet<FunctionIx> = watches.filter_map(|watch| watch.action.when).collect();
        let mut expressions: FxHashMap<(Option<&Name>, &Name, bool), Code> = FxHashMap::default();
        let mut inline = InlineCache::default();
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
                    match self.inline(program, function, role, &mut inline) {
                        Some(Inline::Named(code)) => Some((code, None)),
                        Some(Inline::Maker(maker)) => self.bind(program, &maker, (graph, state), function),
                        None => None,
                    }
                }
                FunctionKind::Expression { .. }
                    if self.only_reading.as_ref().is_some_and(|sound| sound.contains(&function.text)) =>
                {
                    None
                }
                FunctionKind::Expression { state } => {
                    let is_watch = watch_guards.contains(&ix);
                    let key = (function.module.as_ref(), &function.text, is_watch);
                    let maker = expressions
                        .get(&key)
                        .cloned()
                        .or_else(|| self.expression(program, module, function, is_watch));
                    // LuaJIT allows only a few thousand handles.
                    let kept = maker.clone().filter(|_| expressions.len() < 1_000);
                    expressions.extend(kept.map(|maker| (key, maker)));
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
        self.diagnostics.len() > MAX_PROBLEMS && self.diagnostics.iter().any(Diagnostic::is_error)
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

    fn expression(
        &mut self,
        program: &Program,
        module: Option<&Table>,
        function: &Function,
        is_watch: bool,
    ) -> Option<Code> {
        let text = &function.text;
        let (cause, help) = match (
            stray_punctuation(text),
            self.engine.programs.compile_expression(program, module, text, is_watch),
        ) {
            (None, Ok(maker)) => {
                self.only_reading.iter_mut().for_each(|sound| _ = sound.insert(text.clone()));
                return Some(maker);
            }
            (Some((bytes, help)), _) => (format!("`{}` is not part of Lua", &text[bytes]), help),
            (None, Err(error)) => {
                let cause = Failure::from_error(&error, &self.files).cause;
                (
                    without_our_parentheses(&cause),
                    help_for_names(&cause).map_or_else(|| help_for(text), str::to_owned),
                )
            }
        };
        let message = format!("this expression is not valid Lua: {cause}");
        self.diagnostics.push(Diagnostic::error(&function.spans[0], message).with_help(help));
        None
    }

    fn bind(
        &mut self,
        program: &Program,
        maker: &Code,
        (graph, state): (&Graph, StateIx),
        function: &Function,
    ) -> Option<(Code, Option<Code>)> {
        if self.only_reading.is_some() {
            return None;
        }
        let data =
            function.text.contains("data").then(|| self.engine.programs.data(program, graph, state).ok());
        let code = self.engine.bind_data(self.machine, maker, data.flatten());
        let problem = || {
            Diagnostic::error(&function.spans[0], "this is more than one expression")
                .with_help("its parentheses do not match")
        };
        code.map_err(|_| self.diagnostics.push(problem())).ok()
    }
}

/// An error at each place that names a handler which its module lacks.
pub(crate) fn unknown_handler(function: &Function, mut defined: Vec<String>) -> Vec<Diagnostic> {
    let (name, owner) = (&function.text, function.module.as_deref().unwrap_or_default());
    defined.sort_unstable();
    let meant = nearest(name, defined.iter().map(String::as_str));
    let help = help_for_bare_lua(name)
        .map_or_else(|| format!("add `function M.{name}(self) ... end` to the module"), str::to_owned);
    let error = |span| {
        let mut error =
            Diagnostic::error(span, format!("unknown handler `{name}` in module `{owner}`")).with_help(&help);
        error.suggest(span, name, &meant);
        error
    };
    function.spans.iter().take(MAX_PROBLEMS).map(error).collect()
}

pub(crate) fn not_a_function(function: &Function) -> Vec<Diagnostic> {
    let message =
        format!("`{}.{}` is not a function", function.module.as_deref().unwrap_or_default(), function.text);
    let error =
        |span| Diagnostic::error(span, &message).with_help("a handler is a function, not another value");
    function.spans.iter().take(MAX_PROBLEMS).map(error).collect()
}

/// Lua sees an expression inside parentheses that its author never wrote.
fn without_our_parentheses(cause: &str) -> String {
    if cause.ends_with("')'") {
        return "it ends too soon, or its parentheses do not match".to_owned();
    }
    cause.replace(" (to close '(' at line 1)", "").replace("')' expected", "unexpected text")
}

fn help_for(expression: &str) -> String {
    help_for_slips(expression, &[(" = ", "==")])
        .unwrap_or_else(|| "write one Lua expression, such as `self.hp <= 0`".to_owned())
}

/// Help for the habits of other languages, and for `more` slips, each with what is right.
pub(super) fn help_for_slips(text: &str, more: &[(&str, &str)]) -> Option<String> {
    let slips = [("!=", "~="), ("&&", "and"), ("||", "or"), ("!", "not")];
    let (wrong, right) = slips.iter().chain(more).find(|(wrong, _)| text.contains(wrong))?;
    Some(format!("Lua writes `{}` as `{right}`", wrong.trim()))
}
