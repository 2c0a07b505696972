//! Compiled scripts, which all graphs share.
//!
//! A version of a script is compiled once. To require it, a program lends the chunk its own globals and
//! runs it. The functions that this makes keep those globals and have that run's locals, so graphs
//! share only the code, which on Luau includes the native code.

use std::sync::{Arc, Weak};

use mlua::chunk::ChunkMode;
use mlua::{Function, Lua, LuaString, RegistryKey, Table, Value};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use stategraph_graph::SourceText;

use crate::lua::failure::flatten;
use crate::platform::CLocale;
use stategraph_project::paths::module_name;

/// By path: the chunk of a script's latest version. A chunk that is not running has Lua's own globals.
#[derive(Clone, Default)]
pub(super) struct Chunks(Arc<Mutex<FxHashMap<String, Compiled>>>);

struct Compiled {
    source: Weak<SourceText>,
    /// The globals that Luau did not take for constants.
    mutable: Vec<String>,
    /// Not a handle, of which LuaJIT allows only a few thousand. `Err` is a syntax error.
    chunk: mlua::Result<RegistryKey>,
}

impl Chunks {
    pub fn get(&self, lua: &Lua, text: &Arc<SourceText>, mutable: &[String]) -> mlua::Result<Function> {
        let read = |compiled: &Compiled| lua.registry_value(compiled.chunk.as_ref().map_err(Clone::clone)?);
        let is_current = |it: &&Compiled| it.source.as_ptr() == Arc::as_ptr(text) && it.mutable == mutable;
        if let Some(compiled) = self.0.lock().get(text.path()).filter(is_current) {
            return read(compiled);
        }
        let name = format!("@{}", text.path());
        let chunk = match compile(lua, text.text().as_bytes(), &name, &lua.globals(), mutable) {
            Err(error @ mlua::Error::SyntaxError { .. }) => Err(error),
            // Any other error, such as a lack of memory, may pass.
            chunk => Ok(lua.create_registry_value(chunk?)?),
        };
        let compiled = Compiled { source: Arc::downgrade(text), mutable: mutable.to_vec(), chunk };
        read(self.0.lock().entry(text.path().to_owned()).insert_entry(compiled).get())
    }

    pub fn forget(&self, path: &str) {
        self.0.lock().remove(path);
    }
}

/// The globals that Luau must never take for constants, or for its own.
pub(super) const ALWAYS_MUTABLE: [&str; 4] = ["shared", "pairs", "pcall", "xpcall"];

/// Adds what `require` and `load` call.
pub(in crate::lua) fn register(lua: &Lua, native: &Table) -> mlua::Result<()> {
    let bind = |lua: &Lua, (chunk, globals): (Function, Table)| {
        // Another graph's run of it may be further up the stack, or waiting in a coroutine.
        let is_running = chunk.environment() != Some(lua.globals());
        let chunk = if is_running { copy(lua, &chunk)? } else { chunk };
        chunk.set_environment(globals).map(|_| chunk)
    };
    let unbind = |lua: &Lua, chunk: Function| chunk.set_environment(lua.globals()).map(drop);
    native.raw_set("bind_chunk", lua.create_function(bind)?)?;
    native.raw_set("unbind_chunk", lua.create_function(unbind)?)?;
    native.raw_set("load", lua.create_function(load)?)?;
    let keep = |_: &Lua, globals: Table| {
        keep_fast(&globals);
        Ok(())
    };
    native.raw_set("keep_fast", lua.create_function(keep)?)?;
    let name = |_: &Lua, written: LuaString| Ok(module_name(&written.to_string_lossy()));
    native.raw_set("module_name", lua.create_function(name)?)
}

/// Gives a chunk or a problem.
fn load(
    lua: &Lua,
    (text, name, scope): (Value, Option<LuaString>, Table),
) -> mlua::Result<(Option<Function>, Option<String>)> {
    let Some(text) = text.as_string() else {
        return Ok((None, Some("`load` takes only text".to_owned())));
    };
    let name = name.map_or_else(|| "=(load)".to_owned(), |name| name.to_string_lossy().replace('\0', ""));
    let chunk = compile_in(lua, &text.as_bytes(), &name, &scope, &ALWAYS_MUTABLE.map(String::from));
    Ok(chunk.map_or_else(|error| (None, Some(flatten(&error))), |chunk| (Some(chunk), None)))
}

/// Luau runs six times slower in globals that are not marked as safe.
#[cfg_attr(not(feature = "luau"), allow(unused_variables))]
pub(super) fn keep_fast(globals: &Table) {
    #[cfg(feature = "luau")]
    globals.set_safeenv(true);
}

#[cfg(feature = "luau")]
fn copy(_: &Lua, chunk: &Function) -> mlua::Result<Function> {
    chunk.deep_clone()
}

#[cfg(not(feature = "luau"))]
fn copy(lua: &Lua, chunk: &Function) -> mlua::Result<Function> {
    lua.load(chunk.dump(false)).set_mode(ChunkMode::Binary).into_function()
}

/// Compiles code for globals that may not be marked as safe.
///
/// There, Luau 0.740's native code loses the iterator of `for k in next, a or b`, unless `next` is mutable.
pub(in crate::lua) fn compile_in(
    lua: &Lua,
    text: &[u8],
    name: &str,
    scope: &Table,
    mutable: &[String],
) -> mlua::Result<Function> {
    compile(lua, text, name, scope, &[mutable, &["next".to_owned()]].concat())
}

/// Compiles text, never bytecode.
#[cfg_attr(not(feature = "luau"), allow(unused_variables))]
fn compile(lua: &Lua, text: &[u8], name: &str, scope: &Table, mutable: &[String]) -> mlua::Result<Function> {
    // Luau reads the numbers in a script by the locale.
    let _locale = CLocale::enter();
    let chunk = lua.load(text).set_name(name).set_mode(ChunkMode::Text).set_environment(scope.clone());
    // Level 2 keeps the names of locals, by which objects find their classes.
    #[cfg(feature = "luau")]
    let chunk =
        chunk.set_compiler(mlua::chunk::Compiler::new().set_debug_level(2).set_mutable_globals(mutable));
    chunk.into_function()
}
