//! One version of one graph's scripts.

mod chunks;
#[cfg(feature = "luau")]
mod native_code;
mod requires;

use mlua::{Function, Lua, Table, Value};
use stategraph_graph::{Function as Code, FunctionIx, Graph, Role, SourceText, StateIx};
use stategraph_machine::{GraphIx, Machine, Random};

pub(crate) use self::chunks::ChunkCache;
use self::chunks::{ALWAYS_MUTABLE, keep_fast};
pub(super) use self::chunks::{compile_in, register};
pub(crate) use self::requires::Requires;
use super::calls::run_own;
use super::failure::flatten;
use super::places::inline_chunk;
use super::{Engine, Failure, convert, raw};
use crate::project::{module_name, module_path};

/// A program while it loads. Once it is installed Lua alone holds it, which saves a handle.
pub(crate) struct Program {
    table: Table,
    /// The globals that Luau must not take for constants.
    mutable: Vec<String>,
    pub requires: Requires,
}

impl Engine {
    pub fn new_program(&self) -> mlua::Result<Program> {
        let mut mutable: Vec<String> = ALWAYS_MUTABLE.map(String::from).into();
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
        let requires = Requires::default();
        let (stage, noted, own_mutable) = (self.stage.clone(), requires.clone(), mutable.clone());
        let find = move |lua: &Lua, (module, by, wanted): (String, Option<String>, bool)| {
            let files = stage.with(|stage| stage.files.clone())?;
            noted.add(by.as_deref().map(module_path), module_path(&module));
            noted.add_folder_of(&module, &files);
            let file = files.module(&module);
            let path = file.map(|file| file.path().to_owned());
            let chunk = match file.map(|file| (&file.chunk, file.text())) {
                _ if !wanted => return Ok((path, None, None)),
                None => Err(format!("unknown module `{module}`: {}", files.help_for_module(&module))),
                Some((_, Err(problem))) => {
                    Err(format!("{}:{}: {}", problem.location.file, problem.location.line, problem.message))
                }
                Some((cache, Ok(text))) => {
                    cache.get(lua, text, &own_mutable).map_err(|error| flatten(&error))
                }
            };
            Ok(match chunk {
                Ok(chunk) => (path, Some(chunk), None),
                Err(problem) => (path, None, Some(problem)),
            })
        };
        let table: Table = self.core.new_program.call(self.lua.create_function(find)?)?;
        keep_fast(&table.raw_get("globals")?);
        Ok(Program { table, mutable, requires })
    }

    /// Gives a program a module's code without running it, for `require` to find.
    pub fn precompile(
        &self,
        program: &Program,
        module: &str,
        text: &SourceText,
        cache: &ChunkCache,
    ) -> Result<(), Failure> {
        let chunk = cache.get(&self.lua, text, &program.mutable);
        let kept = chunk
            .and_then(|chunk| program.table.raw_get::<Table>("chunks")?.raw_set(module_name(module), chunk));
        kept.map_err(|error| Failure::from_error(&error, &self.files()))
    }

    /// Runs a module's top level, under the budgets.
    pub fn require(
        &mut self,
        machine: &mut Box<Machine>,
        program: &Program,
        module: &str,
    ) -> Result<Value, Failure> {
        self.start_module(machine, &program.table, module)
    }

    pub(super) fn start_module(
        &mut self,
        machine: &mut Box<Machine>,
        program: &Table,
        module: &str,
    ) -> Result<Value, Failure> {
        // From a stream of its own, so that loading or reloading a graph changes no later draw.
        let own = Random::new(machine.seed(), u64::MAX);
        let play = std::mem::replace(machine.random(), own);
        let result = self.run_for_loader(machine, |_| program.raw_get::<Function>("start")?.call(module));
        *machine.random() = play;
        result
    }

    /// A module's field, which it may inherit.
    pub fn field(&mut self, machine: &mut Box<Machine>, module: &Table, name: &str) -> Value {
        match module.raw_get(name) {
            Ok(Value::Nil) if module.has_metatable() => self
                .run_for_loader(machine, |engine| engine.core.field.call((module, name)))
                .unwrap_or_default(),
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
        compile_in(
            &self.lua,
            source.as_bytes(),
            &format!("={}", super::EXPRESSION_CHUNK),
            &scope,
            &program.mutable,
        )
    }

    /// Compiles an inline handler to a function that takes `data` and gives the handler.
    pub fn compile_inline(
        &self,
        program: &Program,
        module: Option<&Table>,
        code: &Code,
        role: Role,
    ) -> Result<Function, Failure> {
        let parameters = match role {
            Role::Enter => "self, event, from",
            Role::Exit => "self, event, to",
            Role::Transition => "self, event, from, to",
            Role::Update => "self, dt",
            Role::Reaction => "self, event",
            Role::Plain => "self",
        };
        let (text, name) = (code.text.as_str(), inline_chunk(code));
        let compiled = self.core.inline_scope.call((&program.table, module)).and_then(|scope| {
            let compile =
                |source: &str| compile_in(&self.lua, source.as_bytes(), &name, &scope, &program.mutable);
            let wrapped = compile(&format!("local data = ... return function({parameters}) {text}\nend"));
            // Alone, the text gives an error that speaks of nothing that its author did not write.
            wrapped.or_else(|error| compile(text).and(Err(error)))
        });
        compiled.map_err(|error| Failure::from_error(&error, &self.files()))
    }

    /// Gives compiled code its `data`. Under the budgets, since stray parentheses can make code run here.
    pub fn bind_data(
        &mut self,
        machine: &mut Box<Machine>,
        maker: &Function,
        data: Option<Value>,
    ) -> Result<(Function, Option<Function>), Failure> {
        self.run_for_loader(machine, |_| maker.call(data))
    }

    /// Makes a program the one that a version's calls go to.
    pub fn install(&mut self, graph: GraphIx, program: &Program) {
        let place = graph.0 as usize;
        self.turned_off.resize_with(self.turned_off.len().max(place + 1), Vec::new);
        self.turned_off[place].clear();
        // With no budget in force, a raw write cannot fail.
        let _ = raw::unlimited(&self.lua, || self.tables.programs.raw_seti(place + 1, &program.table));
    }

    pub fn uninstall(&mut self, graph: GraphIx) {
        self.entered = None;
        run_own(&self.lua, &self.core.drop_program, graph.0 + 1);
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
    /// Keeps the table of a module that the graph names.
    pub fn set_module(&self, name: &str, module: &Table) -> mlua::Result<()> {
        self.table.raw_get::<Table>("modules")?.raw_set(name, module)
    }

    pub fn module(&self, name: &str) -> Option<Table> {
        self.table.raw_get::<Table>("modules").ok()?.raw_get(name).ok()?
    }

    pub fn set_function(&self, function: FunctionIx, code: &Function) -> mlua::Result<()> {
        self.table.raw_seti(function.0 as usize + 1, code)
    }

    pub fn set_watch_loop(&self, guard: FunctionIx, code: &Function) -> mlua::Result<()> {
        self.table.raw_get::<Table>("loops")?.raw_set(guard.0 + 1, code)
    }

    pub fn data(&self, lua: &Lua, graph: &Graph, state: StateIx) -> mlua::Result<Value> {
        data_of(lua, &self.table, graph, state)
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
