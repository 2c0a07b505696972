//! The Lua side: one state that holds every instance's vars and every graph's scripts.
//!
//! Rust keeps no handle for an instance, a function or a payload, since LuaJIT allows only a few
//! thousand. They live in Lua arrays (see `core/types.lua`), and calls name them by index.

mod budget;
mod budgeted;
mod calls;
mod collector;
pub(crate) mod convert;
mod failure;
mod functions;
mod leaks;
pub(crate) mod lent;
mod methods;
mod natives;
mod objects;
mod places;
mod program;
mod raising;
pub(crate) mod raw;
mod reflection;
mod rosters;
mod setup;
mod stage;
mod stopwatch;
mod strings;
mod unordered_walks;
mod vars;

use std::sync::Arc;
use std::time::Duration;

use budget::{Allowance, MemoryLimit, TimeLimit};
pub(crate) use collector::Collector;
pub(crate) use failure::{EXPRESSION_CHUNK, Failure};
pub(crate) use functions::Cursor;
use functions::Functions;
use mlua::{Function, Lua, Table};
pub(crate) use objects::{Address, Code, Uses};
pub(crate) use program::{ChunkCache, Program, Requires};
use raw::Anchors;
use stage::SharedStage;
use stategraph_graph::Name;
use stategraph_machine::GraphIx;
use strings::Strings;

use crate::HandlerTime;
use crate::journal::Overrun;
use crate::project::Files;

pub(crate) struct Engine {
    time_limit: TimeLimit,
    memory_limit: MemoryLimit,
    pub lua: Lua,
    pub tables: Tables,
    anchors: Arc<Anchors>,
    core: Core,
    stage: SharedStage,
    strings: Strings,
    pub functions: Functions,
    /// The graph that `core.enter` is known to have been called for last.
    entered: Option<GraphIx>,
    /// By graph: the functions that overran a budget.
    turned_off: Vec<Vec<u32>>,
    pub time_budget: Option<Duration>,
    pub memory_budget: Option<usize>,
    allowance: Allowance,
    leak_search: Option<leaks::Search>,
    /// How often code that the loader ran has overrun the time budget.
    pub loads_out_of_time: u64,
    /// `None` while Lua collects by itself.
    pub collector: Option<Collector>,
    pub calls: u64,
    /// Overruns that observers have yet to be told of.
    pub overruns: Vec<Overrun>,
    /// Overruns that a replay is to have.
    pub overruns_to_replay: Vec<Overrun>,
    /// Whether calls go on the stage's stopwatch.
    pub is_timing: bool,
    #[cfg(feature = "luau")]
    jit: bool,
}

/// The tables that Rust shares with the runtime's own Lua.
#[derive(Clone)]
pub(crate) struct Tables {
    addresses: Table,
    cursor: Table,
    pub host_modules: Table,
    pub index_of: Table,
    programs: Table,
    pub selfs: Table,
    pub shared: Table,
    pub values: Table,
}

/// What the runtime's own Lua defines.
struct Core {
    update_all: Function,
    update_all_timed: Function,
    test_all: Function,
    turn_off: Function,
    turn_all_on: Function,
    drop_program: Function,
    start_task: Function,
    resume_task: Function,
    cancel_task: Function,
    add_seats: Function,
    shift_seats: Function,
    compact_roster: Function,
    discard_roster: Function,
    new_program: Function,
    expression_scope: Function,
    inline_scope: Function,
    field: Function,
    find_holder: Function,
    measure_holder: Function,
    assign_addresses: Function,
    address_of: Function,
    look_up: Function,
    may_have_objects: Function,
    find_uses: Function,
    redirect: Function,
    instance_meta: Table,
    /// The names of the standard globals.
    standard: Table,
}

impl Engine {
    /// The files that `require` reads from now on.
    pub fn set_files(&mut self, files: Arc<Files>) {
        self.stage.lock().files = files;
    }

    pub fn set_load_error(&mut self, graph: &Name, error: String) {
        self.stage.lock().load_errors.insert(graph.clone(), error);
    }

    pub fn take_handler_times(&self) -> Vec<HandlerTime> {
        self.stage.lock().stopwatch.take()
    }

    /// Whether `require` gives this without a file, as it does `string`.
    pub fn is_standard_library(&self, name: &str) -> bool {
        (name == "_G" || self.core.standard.contains_key(name).unwrap_or(false))
            && self.lua.globals().raw_get::<Table>(name).is_ok()
    }

    pub fn files(&self) -> Arc<Files> {
        self.stage.lock().files.clone()
    }
}
