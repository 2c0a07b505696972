//! The floor: the same handlers and tables in a plain Lua state, with no guard and no runtime.

use anyhow::Result;
use stategraph::mlua::{Function, IntoLua, Lua, Table};

use crate::movers;
use crate::race::{DT, Side, Work, time_each};

pub fn plain_lua() -> Result<Lua> {
    let lua = movers::with_fair_hashes(|| Ok(Lua::new()), |lua| lua)?;
    #[cfg(feature = "luau")]
    {
        lua.enable_jit(true);
        lua.globals().set_safeenv(true);
    }
    Ok(lua)
}

pub struct Bare {
    /// Takes `dt`, and gives the moves that it made.
    tick: Function,
    selfs: Table,
    vars: &'static [&'static str],
    moves: u64,
    _lua: Lua,
}

impl Bare {
    /// `driver` is a chunk that takes the handlers, the instances and `setting`, and returns the tick.
    pub fn new<const N: usize>(
        driver: &str,
        vars: &'static [&'static str; N],
        instances: impl Iterator<Item = [f64; N]>,
        setting: impl IntoLua,
    ) -> Result<Self> {
        let lua = plain_lua()?;
        let selfs = lua.create_table()?;
        for values in instances {
            let table = lua.create_table_with_capacity(0, N)?;
            vars.iter().zip(values).try_for_each(|(var, value)| table.raw_set(*var, value))?;
            selfs.raw_push(table)?;
        }
        let module: Table = lua.load(movers::SCRIPT).call(())?;
        let tick = lua.load(driver).call((module, &selfs, setting))?;
        Ok(Self { tick, selfs, vars, moves: 0, _lua: lua })
    }
}

impl Side for Bare {
    fn run(&mut self, steps: usize) -> Result<Vec<f64>> {
        time_each(steps, || {
            self.moves += self.tick.call::<u64>(DT)?;
            Ok(())
        })
    }

    fn work(&self) -> Result<Work> {
        let share = |table: Table| movers::checksum(self.vars, |var| Ok(table.raw_get(var)?));
        let checksum = self.selfs.sequence_values().map(|table| share(table?)).sum::<Result<_>>()?;
        Ok(Work { moves: self.moves, checksum })
    }
}
