//! Instances whose tasks count and wait in a loop, one call deep.
//!
//! Bare Lua resumes a coroutine of the same function for each. The restore includes the next tick, in which each task
//! finds its place again.

use anyhow::{Result, ensure};
use stategraph::mlua::Function;

use super::BARE;
use super::growth::tenfold;
use crate::movers::GRAPH;
use crate::plan::Plan;
use crate::race::{sample, seconds};
use crate::row::{OURS, Row};
use crate::sides::Ours;

const SCRIPT: &str = "local function pause(self) self:wait_frames(1) end
    return { count = function(self)
      for turn = 1, math.huge do
        self.turn = turn
        pause(self)
      end
    end }";

const BARE_LOOP: &str = "local task, count = ...
    local threads = {}
    for place = 1, count do
      local self = { wait_frames = function() coroutine.yield() end }
      threads[place] = coroutine.wrap(function() task.count(self) end)
    end
    return function() for place = 1, count do threads[place]() end end";

fn waiting(count: usize) -> Result<Ours> {
    let mut ours = Ours::in_memory(r#"(script: "movers", states: {"a": (task: "count")})"#, SCRIPT)?;
    ours.populate(count, |runtime, _| runtime.spawn(GRAPH))?;
    Ok(ours)
}

/// The seconds to save, and to restore and play a tick.
fn save_and_restore(ours: &mut Ours) -> Result<[f64; 2]> {
    let (mut save, before) = (None, Ours::checksum(&ours.runtime, &["turn"])?);
    let saving = seconds(|| Ok(ours.runtime.save().map(|it| save = Some(it))?))?;
    let restoring = seconds(|| {
        save.iter().try_for_each(|save| ours.runtime.restore(save).map(drop))?;
        ours.tick()
    })?;
    ensure!(Ours::checksum(&ours.runtime, &["turn"])? > before, "the tasks did not go on");
    Ok([saving, restoring])
}

pub fn run(plan: Plan) -> Result<Vec<Row>> {
    let count = plan.size(1_000);
    let (mut small, mut large, lua) = (waiting(count)?, waiting(10 * count)?, stategraph::mlua::Lua::new());
    let bare: Function =
        lua.load(BARE_LOOP).call((lua.load(SCRIPT).eval::<stategraph::mlua::Table>()?, count))?;
    let [ours, bare] =
        sample(plan.rounds(201), || Ok([seconds(|| small.tick())?, seconds(|| Ok(bare.call(())?))?]))?;
    let [save, restore, large_save, large_restore] = sample(plan.rounds(9), || {
        let (small, large) = (save_and_restore(&mut small)?, save_and_restore(&mut large)?);
        Ok([small[0], small[1], large[0], large[1]])
    })?;
    Ok(vec![
        Row::ratio("a task's wait and resume, over a bare coroutine", count, [(OURS, &ours), (BARE, &bare)]),
        tenfold("save", count, "waiting tasks", &save, &large_save),
        tenfold("restore", count, "waiting tasks", &restore, &large_restore),
    ])
}
