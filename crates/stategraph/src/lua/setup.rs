//! Makes the Lua state.

use std::sync::Arc;

use mlua::{Function, Lua, LuaOptions, StdLib, Table};
use stategraph_machine::{Machine, Outbox, Settings};

use super::budget::{Allowance, MemoryLimit, TimeLimit};
use super::failure::OWN_CHUNK;
use super::program::compile_in;
use super::raw::{Anchored, Anchors, create_error_handler, registry_address};
use super::{Core, Engine, Functions, SharedStage, Strings, Tables, natives};
use crate::project::Files;
use crate::{Builder, Error};

/// In the order in which they run. Each keeps the standard functions as those before it have left them.
const CORE: &[(&str, &str)] = &[
    ("strings", include_str!("core/strings.lua")),
    ("dispatch", include_str!("core/dispatch.lua")),
    ("protected_calls", include_str!("core/protected_calls.lua")),
    ("pairs", include_str!("core/pairs.lua")),
    ("sorting", include_str!("core/sorting.lua")),
    ("chance", include_str!("core/chance.lua")),
    ("os", include_str!("core/os.lua")),
    ("sandbox", include_str!("core/sandbox.lua")),
    ("methods", include_str!("core/methods.lua")),
    ("inquiries", include_str!("core/inquiries.lua")),
    ("visits", include_str!("core/visits.lua")),
    ("environments", include_str!("core/environments.lua")),
    ("globals", include_str!("core/globals.lua")),
    ("require", include_str!("core/require.lua")),
    ("programs", include_str!("core/programs.lua")),
    ("routes", include_str!("core/routes.lua")),
    ("addresses", include_str!("core/addresses.lua")),
    ("objects", include_str!("core/objects.lua")),
    ("leaks", include_str!("core/leaks.lua")),
];

const BACKEND: &str = match (cfg!(feature = "luau"), cfg!(feature = "luajit")) {
    (true, _) => "luau",
    (_, true) => "luajit",
    _ => "lua54",
};

impl Engine {
    pub fn new(builder: &Builder, settings: Settings, files: Arc<Files>) -> Result<Self, Error> {
        let lua =
            builder.lua.clone().map_or_else(|| Lua::new_with(harmless_libraries(), LuaOptions::new()), Ok)?;
        set_jit(&lua, builder.jit)?;
        let memory_limit = MemoryLimit::new(&lua, builder.memory_budget)?;
        let time_limit = TimeLimit::new(&lua, builder.time_budget)?;

        let core = lua.create_table()?;
        let add = |name: &str| {
            let table = lua.create_table()?;
            core.raw_set(name, &table).map(|()| table)
        };
        let tables = Tables {
            addresses: add("addresses")?,
            cursor: time_limit.cursor.clone(),
            host_modules: add("host_modules")?,
            index_of: add("index_of")?,
            programs: add("programs")?,
            selfs: add("selfs")?,
            shared: add("shared")?,
            values: add("values")?,
        };
        let (strings, anchor) = (lua.create_table()?, |table: &Table| Anchored::new(&lua, table));
        let anchors = Arc::new(Anchors {
            registry: registry_address(&lua),
            cursor: anchor(&tables.cursor)?,
            index_of: anchor(&tables.index_of)?,
            instance_meta: anchor(&add("instance_meta")?)?,
            programs: anchor(&tables.programs)?,
            rosters: anchor(&add("rosters")?)?,
            selfs: anchor(&tables.selfs)?,
            strings: anchor(&strings)?,
            values: anchor(&tables.values)?,
            error_handler: Anchored::new(&lua, create_error_handler(&lua)?)?,
            core: anchor(&core)?,
        });
        let stage = SharedStage::new(Machine::new(settings, 0, Outbox::new(0)), anchors.clone(), files);
        core.raw_set("backend", BACKEND)?;
        core.raw_set("cursor", &tables.cursor)?;
        core.raw_set("trusted", builder.lua.is_some())?;
        core.raw_set("host_names", host_names(&lua, builder.lua.is_some())?)?;

        let native = natives::create(&lua, &stage, &tables, &time_limit.monitor)?;
        for &(name, source) in CORE {
            let name = format!("={OWN_CHUNK}/{name}");
            compile_in(&lua, source.as_bytes(), &name, &lua.globals(), &[])?.call::<()>((&native, &core))?;
        }
        // Only now, so that the files above keep the originals, which note nothing.
        for name in ["error", "assert"] {
            lua.globals().raw_set(name, native.raw_get::<Function>(name)?)?;
        }
        Ok(Self {
            time_limit,
            memory_limit,
            anchors,
            core: Core::read(&core)?,
            lua,
            tables,
            stage,
            strings: Strings::new(strings),
            functions: Functions::default(),
            entered: None,
            turned_off: Vec::new(),
            time_budget: builder.time_budget,
            memory_budget: builder.memory_budget,
            allowance: Allowance::new(builder.memory_budget),
            leak_search: None,
            loads_out_of_time: 0,
            collector: None,
            calls: 0,
            overruns: Vec::new(),
            overruns_to_replay: Vec::new(),
            is_timing: false,
            #[cfg(feature = "luau")]
            jit: builder.jit,
        })
    }
}

impl Core {
    fn read(core: &Table) -> mlua::Result<Self> {
        let function = |name: &str| core.raw_get::<Function>(name);
        Ok(Self {
            update_all: function("update_all")?,
            update_all_timed: function("update_all_timed")?,
            drop_program: function("drop_program")?,
            turn_off: function("turn_off")?,
            turn_all_on: function("turn_all_on")?,
            test_all: function("test_all")?,
            start_task: function("start_task")?,
            resume_task: function("resume_task")?,
            cancel_task: function("cancel_task")?,
            add_seats: function("add_seats")?,
            shift_seats: function("shift_seats")?,
            compact_roster: function("compact_roster")?,
            discard_roster: function("discard_roster")?,
            new_program: function("new_program")?,
            expression_scope: function("expression_scope")?,
            inline_scope: function("inline_scope")?,
            field: function("field")?,
            find_holder: function("find_holder")?,
            measure_holder: function("measure_holder")?,
            assign_addresses: function("assign_addresses")?,
            address_of: function("address_of")?,
            look_up: function("look_up")?,
            may_have_objects: function("may_have_objects")?,
            find_uses: function("find_uses")?,
            redirect: function("redirect")?,
            instance_meta: core.raw_get("instance_meta")?,
            standard: core.raw_get("standard")?,
        })
    }
}

/// The globals of the host's own state that a plain one lacks. Graphs share these, and copy the rest.
fn host_names(lua: &Lua, is_hosts: bool) -> mlua::Result<Table> {
    let names = lua.create_table()?;
    if is_hosts {
        let plain = Lua::new_with(harmless_libraries(), LuaOptions::new())?;
        for (name, _) in lua.globals().pairs::<String, mlua::Value>().flatten() {
            if !plain.globals().contains_key(&*name)? {
                names.raw_set(name, true)?;
            }
        }
    }
    Ok(names)
}

fn harmless_libraries() -> StdLib {
    #[cfg(feature = "lua54")]
    let own = StdLib::COROUTINE | StdLib::UTF8;
    #[cfg(feature = "luau")]
    let own = StdLib::COROUTINE | StdLib::UTF8 | StdLib::BIT | StdLib::BUFFER | StdLib::VECTOR;
    // Opening `jit` is what turns the compiler on. The sandbox then hides it.
    #[cfg(feature = "luajit")]
    let own = StdLib::BIT | StdLib::JIT;
    own | StdLib::MATH | StdLib::STRING | StdLib::TABLE
}

fn set_jit(lua: &Lua, on: bool) -> mlua::Result<()> {
    #[cfg(feature = "luau")]
    lua.enable_jit(on);
    match lua.globals().raw_get::<Option<Table>>("jit")? {
        Some(jit) if cfg!(feature = "luajit") && !on => jit.raw_get::<Function>("off")?.call(()),
        _ => Ok(()),
    }
}
