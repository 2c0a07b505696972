//! The instances that most workloads share: six vars, and the handlers of `movers.lua`.

use std::fs;
use std::path::Path;

use anyhow::Result;
use stategraph::mlua::Lua;
use stategraph::{Source, Spawn};

use crate::plan::Backend;

pub const SCRIPT: &str = include_str!("../lua/movers.lua");
pub const VARS: [&str; 6] = ["x", "y", "tx", "ty", "speed", "energy"];
/// The graph's fields that go with them.
pub const HEADER: &str =
    r#"script: "movers", vars: (x: 0.0, y: 0.0, tx: 0.0, ty: 0.0, speed: 0.0, energy: 0.0)"#;
/// The name of every workload's graph.
pub const GRAPH: &str = "bench";
pub const GRAPH_PATH: &str = "graphs/bench.ron";
pub const SCRIPT_PATH: &str = "scripts/movers.lua";

/// A patrol's 100 ticks of walking and 30 of rest, whose last is also the first of the next walk.
pub const CYCLE: usize = 129;

/// An instance's first values, in the order of [`VARS`].
///
/// It will go to and fro between (30, 40) and (-30, -40), at just over a unit a tick. Its start is
/// 1 to [`CYCLE`] ticks from the first of them, so that as many arrive on each tick as on any other.
pub fn values(index: usize) -> [f64; 6] {
    // 37 shares no factor with the cycle, so neighbours get phases far apart.
    let away = (index * 37 % CYCLE) as f64 * 1.005 + 0.5;
    [30.0 - 0.6 * away, 40.0 - 0.8 * away, -30.0, -40.0, 60.3, 100.0]
}

pub fn spawn(index: usize) -> Spawn {
    VARS.into_iter().zip(values(index)).fold(Spawn::new(GRAPH), |spawn, (var, value)| spawn.var(var, value))
}

pub fn project(graph: &str, script: &str) -> Source {
    Source::memory([(GRAPH_PATH, graph), (SCRIPT_PATH, script)])
}

/// Writes a project into a folder, as an editor would save it.
pub fn write_project(root: &Path, graph: &str, script: &str) -> Result<()> {
    for (path, text) in [(root.join(GRAPH_PATH), graph), (root.join(SCRIPT_PATH), script)] {
        path.parent().map(fs::create_dir_all).transpose()?;
        fs::write(path, text)?;
    }
    Ok(())
}

/// One instance's share of a checksum. Each var has its own weight, so that no two can be swapped.
pub fn checksum(vars: &[&str], mut read: impl FnMut(&str) -> Result<f64>) -> Result<f64> {
    vars.iter().zip(1..).map(|(var, weight)| Ok(read(var)? * f64::from(weight))).sum()
}

/// Makes Lua states until one has no collisions among the hashes of [`VARS`].
///
/// Lua 5.4 seeds its hashes afresh for each state, and one collision slows every access to that var:
/// left to chance, that would favour one side by more than some targets allow.
pub fn with_fair_hashes<T>(make: impl Fn() -> Result<T>, lua_of: impl Fn(&T) -> &Lua) -> Result<T> {
    // Kept, since the seed comes from the state's address.
    let mut unfair = Vec::new();
    while unfair.len() < 500 {
        let made = make()?;
        if Backend::BUILT != Backend::Lua54 || !has_collisions(lua_of(&made))? {
            return Ok(made);
        }
        unfair.push(made);
    }
    anyhow::bail!("no Lua state had the vars' hashes apart")
}

/// Only keys that collide are placed by the order in which they came.
fn has_collisions(lua: &Lua) -> Result<bool> {
    let layout = |first: usize| -> Result<Vec<String>> {
        let table = lua.create_table_with_capacity(0, VARS.len())?;
        VARS.iter().cycle().skip(first).take(VARS.len()).try_for_each(|var| table.raw_set(*var, true))?;
        table.pairs::<String, bool>().map(|pair| Ok(pair?.0)).collect()
    };
    let layouts = (0..VARS.len()).map(layout).collect::<Result<Vec<_>>>()?;
    Ok(layouts.iter().any(|layout| *layout != layouts[0]))
}
