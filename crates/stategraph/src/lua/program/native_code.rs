//! Luau's compiler to native code, which is most of the cost of loading a script there.

use mlua::{Function, Table};
use stategraph_graph::Graph;
use stategraph_machine::GraphIx;

use super::Programs;
use crate::lua::raw;

impl Programs {
    /// While this is on, new code stays bytecode.
    pub fn hold_native_code(&self, is_held: bool) {
        self.lua.enable_jit(self.jit && !is_held);
    }

    /// Compiles the functions of a version that run in every tick: updates and watches.
    pub fn compile_busy_code(&self, ix: GraphIx, graph: &Graph) -> mlua::Result<()> {
        if !self.jit {
            return Ok(());
        }
        let program: Table = self.installed.raw_get(ix.0 + 1)?;
        for update in graph.states.iter().flat_map(|state| state.updates.iter().flatten()) {
            raw::compile_natively(&self.lua, &program.raw_get(update.0 + 1)?)?;
        }
        let watch_loops: Table = program.raw_get("loops")?;
        watch_loops.for_each(|_: u32, code: Function| raw::compile_natively(&self.lua, &code))
    }
}
