//! Programs. One is a version of a graph's scripts, with its own globals and its own run of each module.

mod chunks;
#[cfg(feature = "luau")]
mod native_code;
mod requires;
mod source;

use std::sync::Arc;

use mlua::{Function, IntoLua, Lua, ObjectLike, Table, Value};
use rustc_hash::FxHashSet;
use stategraph_graph::likeness::stable_hash;
use stategraph_graph::{Function as Code, FunctionIx, Graph, Name, Role, StateIx};
use stategraph_machine::{GraphIx, Machine};
use stategraph_project::rewrite::Rewritten;
use stategraph_project::{File, HostNames};

use self::chunks::{ALWAYS_MUTABLE, Chunks, keep_fast, new_script};
pub(super) use self::chunks::{compile_in, compile_script, register};
pub(crate) use self::requires::Requires;
use super::context::SharedContext;
use super::failure::places::inline_chunk;
use super::failure::{EXPRESSION_CHUNK, Failure, FailureKind, flatten};
use super::guard::Guard;
use super::heap::convert;
use super::raw;
use stategraph_project::paths::{module_name, module_path};

/// Makes programs, and holds those that are installed.
pub(crate) struct Programs {
    lua: Lua,
    context: SharedContext,
    chunks: Chunks,
    /// What the runtime's own Lua defines.
    core: Table,
    installed: Table,
    host_modules: Table,
    /// The names of the standard globals.
    standard: Table,
    #[cfg_attr(not(feature = "luau"), expect(dead_code))]
    jit: bool,
}

/// A program while it loads. Once it is installed Lua alone holds it, which saves a handle.
pub(crate) struct Program {
    table: Table,
    /// The globals that Luau must not take for constants.
    mutable: Vec<String>,
    pub requires: Requires,
}

impl Programs {
    pub(super) fn new(lua: &Lua, core: &Table, context: &SharedContext, jit: bool) -> mlua::Result<Self> {
        Ok(Self {
            lua: lua.clone(),
            context: context.clone(),
            chunks: Chunks::default(),
            core: core.clone(),
            installed: core.raw_get("programs")?,
            host_modules: core.raw_get("host_modules")?,
            standard: core.raw_get("standard")?,
            jit,
        })
    }

    pub fn add_host_module(&self, name: &str, module: impl IntoLua) -> mlua::Result<()> {
        self.host_modules.raw_set(name, module)
    }

    pub fn has_host_module(&self, name: &str) -> bool {
        self.host_modules.contains_key(name).unwrap_or(false)
    }

    /// Whether `require` gives this without a file, as it does `string`.
    pub fn is_standard_library(&self, name: &str) -> bool {
        (name == "_G" || self.is_standard(name)) && self.lua.globals().raw_get::<Table>(name).is_ok()
    }

    /// The globals and the modules that scripts find without defining them.
    pub fn host_names(&self) -> HostNames {
        let mut names = HostNames::default();
        for_each_named(&self.lua.globals(), |name, value| {
            let library = value.as_table().filter(|table| name != "_G" && !table.has_metatable());
            _ = names.globals.insert(name, library.map(field_names));
        });
        HostNames { modules: field_names(&self.host_modules), ..names }
    }

    fn is_standard(&self, global: &str) -> bool {
        self.standard.contains_key(global).unwrap_or(false)
    }

    /// Frees the chunks of scripts that have changed or gone.
    pub fn forget_scripts(&self, paths: &[String]) {
        paths.iter().for_each(|path| self.chunks.forget(path));
        self.lua.expire_registry_values();
    }

    pub fn new_program(&self, name: &str) -> mlua::Result<Program> {
        let mut mutable: Vec<String> = ALWAYS_MUTABLE.map(String::from).into();
        if cfg!(feature = "luau") {
            let globals = self.lua.globals();
            let names = globals.pairs::<String, Value>().flatten().map(|(name, _)| name);
            mutable.extend(names.filter(|name| !self.is_standard(name)));
        }
        let requires = Requires::default();
        let (context, noted, own_mutable) = (self.context.clone(), requires.clone(), mutable.clone());
        let chunks = self.chunks.clone();
        let find = move |lua: &Lua, (module, wanted): (String, bool)| {
            let files = context.with(|context| context.files.clone())?;
            std::iter::once(module_path(&module))
                .chain(files.init_path(&module))
                .for_each(|path| noted.add(path));
            let file = files.module(&module);
            let path = file.map(|file| file.path().to_owned());
            let chunk = match file.map(|file| file.text().map(|_| file)) {
                _ if !wanted => return Ok((path, None, None)),
                None => Err(format!("unknown module `{module}`: {}", files.help_for_module(&module))),
                Some(Err(problem)) => {
                    Err(format!("{}:{}: {}", problem.location.file, problem.location.line, problem.message))
                }
                Some(Ok(file)) => chunks.get(lua, file, &own_mutable).map_err(|error| flatten(&error)),
            };
            Ok(match chunk {
                Ok(chunk) => (path, Some(chunk), None),
                Err(problem) => (path, None, Some(problem)),
            })
        };
        let table: Table = self.core.call_function("new_program", (name, self.lua.create_function(find)?))?;
        keep_fast(&table.raw_get("globals")?);
        Ok(Program { table, mutable, requires })
    }

    /// Gives a program a module's code without running it, for `require` to find.
    pub fn precompile(&self, program: &Program, module: &str, file: &Arc<File>) -> Result<(), Failure> {
        let chunk = self.chunks.get(&self.lua, file, &program.mutable);
        let kept = chunk
            .and_then(|chunk| program.table.raw_get::<Table>("chunks")?.raw_set(module_name(module), chunk));
        kept.map_err(|error| self.failure(&error))
    }

    /// Runs the top level of an installed program's module, unless it has run.
    pub(super) fn require_in(
        &self,
        guard: &mut Guard,
        machine: &mut Box<Machine>,
        graph: GraphIx,
        module: &str,
    ) -> Option<Value> {
        require(guard, machine, &self.installed.raw_get(graph.0 + 1).ok()?, module).ok()
    }

    /// A module's field, which it may inherit.
    pub(super) fn field(
        &self,
        guard: &mut Guard,
        machine: &mut Box<Machine>,
        module: &Table,
        name: &str,
    ) -> Value {
        match module.raw_get(name) {
            Ok(Value::Nil) if module.has_metatable() => guard
                .run_for_loader(machine, || self.core.call_function("field", (module, name)))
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
        let scope: Table = self.core.call_function("expression_scope", (&program.table, module))?;
        let name = format!("={EXPRESSION_CHUNK}");
        let compile =
            |source: &str| compile_in(&self.lua, source.as_bytes(), &name, &scope, &program.mutable);
        let mut source = format!("local data = ... return function(self, event) return ({text}\n) end");
        if is_watch {
            // The loop is given the cursor, which no script may get hold of. So the text must neither name it, nor
            // end the function around it and put a loop of its own in this one's place.
            let mut cursor = "__cursor".to_owned();
            while text.contains(&cursor) {
                cursor = cursor.repeat(2);
            }
            if text.contains("end") {
                compile(&format!("return {text}\n"))?;
            }
            source += &format!(
                ", function(__seats, __first, __last, {cursor}, __holds, event) for __seat = __first, __last do \
                 local self = __seats[__seat] if self then {cursor}[1] = __seat \
                 if ({text}\n) then __holds(__seat) end end end end"
            );
        }
        compile(&source)
    }

    /// Compiles an inline handler to a function that takes `data` and gives the handler.
    pub fn compile_inline(
        &self,
        program: &Program,
        module: Option<&Table>,
        code: &Code,
        role: Role,
        is_task: bool,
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
        let compiled =
            self.core.call_function("inline_scope", (&program.table, module)).and_then(|scope: Table| {
                let compile =
                    |source: &str| compile_in(&self.lua, source.as_bytes(), &name, &scope, &program.mutable);
                let source = format!("local data = ... return function({parameters}) {text}\nend");
                // Other inline code can neither wait nor make a closure.
                let is_kept = is_task || text.contains("function") || text.contains("->");
                let rewritten = is_kept.then(|| Rewritten::of_inline(&source)).flatten();
                if let Some((chunk, rewritten)) = rewritten.and_then(|it| Some((compile(&it.text).ok()?, it)))
                {
                    let script = new_script(&self.lua, chunk, Arc::new(rewritten), &name, &program.mutable)?;
                    let module = code.module.as_deref().map(module_name);
                    return self.core.call_function("add_inline", (&program.table, script, &scope, module));
                }
                let wrapped = compile(&source);
                // Alone, the text gives an error that speaks of nothing that its author did not write.
                wrapped.or_else(|error| compile(text).and(Err(error)))
            });
        compiled.map_err(|error| self.failure(&error))
    }

    /// A state's `data`.
    pub fn data(&self, program: &Program, graph: &Graph, state: StateIx) -> mlua::Result<Value> {
        data_of(&self.lua, &program.table, graph, state)
    }

    /// Notes what a program's modules have made. From then on, a change to that is play's.
    pub fn finish_load(&self, program: &Program, graph: Option<Arc<Graph>>) -> mlua::Result<()> {
        let find_data = move |lua: &Lua, (program, name): (Table, String)| {
            let Some(graph) = &graph else { return Ok((Value::Nil, None)) };
            let mut states = (0..).map(StateIx).zip(&graph.states);
            let by_old_name = || {
                states.find(|(_, state)| state.was.iter().any(|old| *old == name.as_str())).map(|(ix, _)| ix)
            };
            let root = name.is_empty().then_some(StateIx::ROOT);
            let Some(state) = root.or_else(|| graph.find(&Name::new(&name))).or_else(by_old_name) else {
                return Ok((Value::Nil, None));
            };
            let version = source::hex(stable_hash(graph[state].data.to_string().as_bytes()));
            Ok((data_of(lua, &program, graph, state)?, Some(version)))
        };
        raw::unlimited(&self.lua, || {
            program.table.raw_set("find_data", self.lua.create_function(find_data)?)?;
            self.core.call_function("finish_load", &program.table)
        })
    }

    /// Makes a program the one that its graph's values are carried to. Gives the modules that it should require first.
    pub(super) fn play(&self, program: &Program) -> Vec<String> {
        raw::unlimited(&self.lua, || self.core.call_function("play", &program.table)).unwrap_or_default()
    }

    /// A field of an installed `stategraph.Program`.
    pub fn note_of<T: mlua::FromLua + Default>(&self, graph: GraphIx, field: &str) -> T {
        self.installed
            .raw_get::<Table>(graph.0 + 1)
            .and_then(|program| program.raw_get(field))
            .unwrap_or_default()
    }

    pub(super) fn install(&self, graph: GraphIx, program: &Program) {
        // With no budget in force, a raw write cannot fail.
        let _ = raw::unlimited(&self.lua, || self.installed.raw_seti(graph.0 as usize + 1, &program.table));
    }

    fn failure(&self, error: &mlua::Error) -> Failure {
        Failure::from_error(error, &self.context.lock().files)
    }

    /// The script and line where a version's handler is defined.
    pub fn definition(&self, graph: GraphIx, function: FunctionIx) -> Option<(String, u32)> {
        let program: Table = self.installed.raw_get(graph.0 + 1).ok()?;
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

    pub(super) fn require(
        &self,
        guard: &mut Guard,
        machine: &mut Box<Machine>,
        module: &str,
    ) -> Result<Value, Failure> {
        require(guard, machine, &self.table, module)
    }
}

fn for_each_named(table: &Table, mut visit: impl FnMut(Name, Value)) {
    let _ = table.for_each(|key: Value, value| {
        if let Some(Ok(key)) = key.as_string().map(|key| key.to_str()) {
            visit(Name::new(&key), value);
        }
        Ok(())
    });
}

fn field_names(table: &Table) -> FxHashSet<Name> {
    let mut names = FxHashSet::default();
    for_each_named(table, |name, _| _ = names.insert(name));
    names
}

/// Runs a module's top level.
fn require(
    guard: &mut Guard,
    machine: &mut Box<Machine>,
    program: &Table,
    module: &str,
) -> Result<Value, Failure> {
    // An overrun would leave the module's own stream in its place.
    let play = *machine.random();
    let result = guard.run_for_loader(machine, || program.raw_get::<Function>("start")?.call(module));
    *machine.random() = play;
    result.map_err(|failure| match refusal(program) {
        // A script may have caught that one, and raised another.
        Some((kind, raised)) if raised == failure.cause => Failure { kind, ..failure },
        _ => failure,
    })
}

/// Why the program's `require` last refused, and the error that it raised.
fn refusal(program: &Table) -> Option<(FailureKind, String)> {
    let refusal: Table = program.raw_get("refusal").ok()?;
    let unknown: Option<String> = refusal.raw_get("unknown").ok()?;
    Some((
        unknown.map_or(FailureKind::RequireCycle, FailureKind::UnknownModule),
        refusal.raw_get("raised").ok()?,
    ))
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
    let name = if state == StateIx::ROOT { "" } else { &graph[state].name };
    program.call_method::<()>("add_data", (name, &data))?;
    made.raw_seti(state.index() + 1, &data).map(|()| data)
}
