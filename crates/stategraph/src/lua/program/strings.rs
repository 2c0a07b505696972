//! Gives each program its own string methods.
//!
//! Lua has one metatable for all strings. So each program has one of its own, whose `__index` is its own
//! `string`, and that is put in place whenever a call goes to another program than the one before.

use mlua::{LuaString, Table};
use stategraph_machine::GraphIx;

use crate::lua::Engine;
use crate::lua::calls::run_own;

impl Engine {
    #[inline]
    pub(in crate::lua) fn use_strings_of(&mut self, graph: GraphIx) {
        if self.strings_of != Some(graph) {
            self.change_strings_to(graph);
        }
    }

    #[inline(never)]
    fn change_strings_to(&mut self, graph: GraphIx) {
        if let Ok(metatable) = self.tables.string_metatables.raw_get(graph.0 + 1) {
            self.set_string_metatable(metatable);
            self.strings_of = Some(graph);
        }
    }

    pub(super) fn set_string_metatable(&mut self, metatable: Table) {
        self.strings_of = None;
        if cfg!(feature = "luajit") {
            run_own(&self.lua, &self.core.move_in_string_metatable, metatable);
        } else {
            self.lua.set_type_metatable::<LuaString>(Some(metatable));
        }
    }
}
