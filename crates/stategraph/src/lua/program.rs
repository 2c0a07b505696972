//! One version of one graph's scripts.

use std::collections::BTreeSet;
use std::sync::Arc;

use mlua::chunk::ChunkMode;
use mlua::{Function, Lua, Table, Value};
use parking_lot::Mutex;
use stategraph_graph::{FunctionIx, Graph, SourceText, StateIx};
use stategraph_machine::{GraphIx, Machine, Random};

use super::calls::run_own;
use super::failure::flatten;
use super::{Engine, Failure, convert};
use crate::project::module_path;

/// Which script requires which, by path. `None` requires from inside a handler, so for all of them.
type Requires = BTreeSet<(Option<String>, String)>;

pub(crate) struct Program {
    table: Table,
    pub globals: Table,
    /// The globals that Luau must not take for constants.
    mutable: Vec<String>,
    pub requires: Arc<Mutex<Requires>>,
}

impl Engine {
    pub fn new_program(&self) -> mlua::Result<Program> {
        let mut mutable: Vec<String> = ["shared", "pairs", "pcall", "xpcall"].map(String::from).into();
        if cfg!(feature = "luau") {
            let names = self
                .lua
                .globals()
                .pairs::<String, Value>()
                .flatten()
                .map(|(name, _)| name)
                .collect::<Vec<_>>();
            mutable.extend(
                names.into_iter().filter(|name| !self.core.standard.contains_key(&**name).unwrap_or(false)),
            );
        }
        let requires = Arc::new(Mutex::new(Requires::new()));
        let (stage, noted, own_mutable) = (self.stage.clone(), requires.clone(), mutable.clone());
        let find = move |lua: &Lua, (module, by, globals, wanted): (String, Option<String>, Table, bool)| {
            let (path, files) = (module_path(&module), stage.lock().files.clone());
            noted.lock().insert((by.as_deref().map(module_path), path.clone()));
            if !wanted {
                return Ok((None, None));
            }
            let chunk = match files.get(&path).map(|file| file.text()) {
                None => Err(format!("unknown module `{module}`: {}", files.help_for_module(&module))),
                Some(Err(problem)) => Err(format!("{path}:{}: {}", problem.location.line, problem.message)),
                Some(Ok(text)) => {
                    compile_module(lua, text, &globals, &own_mutable).map_err(|error| flatten(&error))
                }
            };
            Ok(chunk.map_or_else(|problem| (None, Some(problem)), |chunk| (Some(chunk), None)))
        };
        let table: Table = self.core.new_program.call(self.lua.create_function(find)?)?;
        let globals: Table = table.raw_get("globals")?;
        #[cfg(feature = "luau")]
        globals.set_safeenv(true);
        Ok(Program { table, globals, mutable, requires })
    }

    /// Compiles a module without running it, for `require` to find.
    pub fn precompile(&self, program: &Program, module: &str, text: &SourceText) -> Result<(), Failure> {
        let chunk = compile_module(&self.lua, text, &program.globals, &program.mutable);
        let kept = chunk.and_then(|chunk| program.table.raw_get::<Table>("chunks")?.raw_set(module, chunk));
        kept.map_err(|error| Failure::from_error(&error, &self.files()))
    }

    /// Runs a module's top level, under the budgets.
    pub fn require(
        &mut self,
        machine: &mut Box<Machine>,
        program: &Program,
        module: &str,
    ) -> Result<Value, Failure> {
        // From a stream of its own, so that loading or reloading a graph changes no later draw.
        let play = machine.random;
        machine.random = Random::new(machine.seed(), u64::MAX);
        let result = self.guarded(machine, |_| program.table.raw_get::<Function>("start")?.call(module));
        machine.random = play;
        result
    }

    /// A module's field, which it may inherit.
    pub fn field(&mut self, machine: &mut Box<Machine>, module: &Table, name: &str) -> Value {
        match module.raw_get(name) {
            Ok(Value::Nil) if module.has_metatable() => {
                self.guarded(machine, |engine| engine.core.field.call((module, name))).unwrap_or_default()
            }
            found => found.unwrap_or_default(),
        }
    }

    /// Compiles an expression to a function that takes `data` and gives the `function(self, event)`.
    /// For a watch it also gives `test_all`'s loop with the expression written in, which saves a call
    /// for each instance.
    pub fn compile_expression(
        &self,
        program: &Program,
        module: Option<&Table>,
        text: &str,
        is_watch: bool,
    ) -> mlua::Result<Function> {
        let scope: Table = self.core.expression_scope.call((&program.table, module))?;
        let mut source = format!("local data = ... return function(self, event) return ({text}\n) end");
        if is_watch {
            source += &format!(
                ", function(__seats, __first, __last, __cursor, __holds, event) for __seat = __first, __last do \
                 local self = __seats[__seat] if self then __cursor[1] = __seat \
                 if ({text}\n) then __holds(__seat) end end end end"
            );
        }
        compile(
            &self.lua,
            source.as_bytes(),
            &format!("={}", super::EXPRESSION_CHUNK),
            &scope,
            &program.mutable,
        )
    }

    /// Gives a compiled expression its `data`. Under the budgets, since stray parentheses can make code run here.
    pub fn bind_expression(
        &mut self,
        machine: &mut Box<Machine>,
        maker: &Function,
        data: Option<Value>,
    ) -> Result<(Function, Option<Function>), Failure> {
        self.guarded(machine, |_| maker.call(data))
    }

    /// Makes a program the one that a version's calls go to.
    pub fn install(&mut self, graph: GraphIx, program: &Program) {
        let place = graph.0 as usize;
        self.turned_off.resize_with(self.turned_off.len().max(place + 1), Vec::new);
        self.turned_off[place].clear();
        // With no budget in force, a raw write cannot fail.
        let _ = self.tables.programs.raw_seti(place + 1, &program.table);
    }

    pub fn uninstall(&self, graph: GraphIx) {
        run_own(&self.core.drop_program, graph.0 + 1);
    }

    /// The script and line where a version's handler is defined.
    pub fn definition(&self, graph: GraphIx, function: FunctionIx) -> Option<(String, u32)> {
        let program: Table = self.tables.programs.raw_get(graph.0 + 1).ok()?;
        let info = program.raw_get::<Function>(function.0 + 1).ok()?.info();
        let path = info.source?.trim_start_matches(['@', '=']).to_owned();
        path.starts_with("scripts/").then_some((path, info.line_defined? as u32))
    }
}

impl Program {
    pub fn set_function(&self, function: FunctionIx, code: &Function) -> mlua::Result<()> {
        self.table.raw_seti(function.0 as usize + 1, code)
    }

    pub fn set_watch_loop(&self, guard: FunctionIx, code: &Function) -> mlua::Result<()> {
        self.table.raw_get::<Table>("loops")?.raw_set(guard.0 + 1, code)
    }

    pub fn data(&self, lua: &Lua, graph: &Graph, state: StateIx) -> mlua::Result<Value> {
        data_of(lua, &self.table, graph, state)
    }

    /// The scripts that have been required, or looked for.
    pub fn uses(&self, path: &str) -> bool {
        self.requires.lock().iter().any(|(_, required)| required == path)
    }

    /// The script, and all that it requires.
    pub fn closure_of(&self, path: &str) -> BTreeSet<String> {
        let requires = self.requires.lock();
        let (mut found, mut pending) = (BTreeSet::new(), vec![path]);
        while let Some(next) = pending.pop() {
            if found.insert(next.to_owned()) {
                let edges = requires.iter().filter(|(by, _)| by.as_deref().is_none_or(|by| by == next));
                pending.extend(edges.map(|(_, required)| required.as_str()));
            }
        }
        found
    }
}

/// A state's `data`, made on first use. With none written, it is an empty table.
pub(super) fn data_of(lua: &Lua, program: &Table, graph: &Graph, state: StateIx) -> mlua::Result<Value> {
    let made: Table = program.raw_get("data")?;
    let known: Value = made.raw_get(state.index() + 1)?;
    if !known.is_nil() {
        return Ok(known);
    }
    let written = &graph[state].data;
    let data =
        if written.is_nil() { Value::Table(lua.create_table()?) } else { convert::to_lua(lua, written)? };
    made.raw_seti(state.index() + 1, &data).map(|()| data)
}

fn compile_module(
    lua: &Lua,
    text: &SourceText,
    globals: &Table,
    mutable: &[String],
) -> mlua::Result<Function> {
    compile(lua, text.text().as_bytes(), &format!("@{}", text.path()), globals, mutable)
}

/// Compiles text, never bytecode.
#[cfg_attr(not(feature = "luau"), allow(unused_variables))]
pub(super) fn compile(
    lua: &Lua,
    text: &[u8],
    name: &str,
    scope: &Table,
    mutable: &[String],
) -> mlua::Result<Function> {
    let chunk = lua.load(text).set_name(name).set_mode(ChunkMode::Text).set_environment(scope.clone());
    #[cfg(feature = "luau")]
    let chunk = {
        // What scripts have put among their globals so far can change, too.
        let added = scope.pairs::<String, Value>().flatten().map(|(name, _)| name);
        let added: Vec<_> =
            added.filter(|name| !lua.globals().contains_key(&**name).unwrap_or(false)).collect();
        chunk.set_compiler(
            mlua::chunk::Compiler::new().set_mutable_globals(mutable.iter().cloned().chain(added)),
        )
    };
    chunk.into_function()
}
