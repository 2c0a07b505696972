//! A project of many graphs, each with a script of its own and all on one library.
//!
//! `graphs`: Each graph has two states, a script of its own that requires one small module, and one instance. An edit
//! of that module comes from memory, and is timed until every instance has run the new code. `check`, and a save with
//! its restore, cover the whole project. The memory is Rust's and Lua's, after loading and then editing each graph's
//! script in a tick of its own.
//!
//! `library`: The same edit, when the common module is 140 KB of short functions. Its target holds on every backend.

use anyhow::{Result, ensure};
use stategraph::{Runtime, Source};

use super::growth::tenfold;
use crate::counting;
use crate::plan::{Backend, Plan};
use crate::race::{sample, seconds};
use crate::row::{Row, Target, grouped};
use crate::sides::Ours;

const LIBRARY_PATH: &str = "scripts/common.lua";
const LARGE_LIBRARY_BYTES: usize = 140_000;

fn graph(number: usize) -> String {
    format!(
        r#"(script: "own{number}", vars: {{"hp": 3}}, reload: "note", states: {{
            "idle": (enter: "note", rules: [(on: "hit", when: "self.hp > 0", go: "hurt")]),
            "hurt": (timers: [(after: 1, go: "idle")]),
        }})"#
    )
}

fn script(edition: i64) -> String {
    format!(
        "local common = require 'common'\nlocal M = {{}}\n\
         function M.note(self)\n  self.edition = {edition} + common.edition()\nend\nreturn M\n"
    )
}

/// A module that is filled up to this size with short functions.
fn library(edition: i64, bytes: usize) -> String {
    let mut text = format!("local M = {{}}\nfunction M.edition()\n  return {edition}\nend\n");
    let mut number = 0;
    while text.len() < bytes {
        number += 1;
        text += &format!(
            "function M.steer{number}(self, dt)\n  local dx, dy = self.tx - self.x, self.ty - self.y\n  \
             if dx * dx + dy * dy > {number} then\n    self.x = self.x + math.min(dx, dt)\n  end\nend\n"
        );
    }
    text + "return M\n"
}

/// With one instance of each graph.
struct Game {
    ours: Ours,
    library_bytes: usize,
    edition: i64,
}

impl Game {
    fn unloaded(graphs: usize, library_bytes: usize) -> Result<Ours> {
        let own = |n| [(format!("graphs/g{n}.ron"), graph(n)), (format!("scripts/own{n}.lua"), script(0))];
        let files = (0..graphs).flat_map(own).chain([(LIBRARY_PATH.to_owned(), library(0, library_bytes))]);
        Ok(Ours::unloaded(Runtime::builder(Source::memory(files)).build()?))
    }

    fn new(graphs: usize, library_bytes: usize) -> Result<Self> {
        let mut ours = Self::unloaded(graphs, library_bytes)?;
        ours.populate(graphs, |runtime, number| runtime.spawn(format!("g{number}")))?;
        Ok(Self { ours, library_bytes, edition: 0 })
    }

    /// The seconds that the game stalls for.
    fn edit_library(&mut self) -> Result<f64> {
        self.edition += 1;
        self.ours.runtime.set_file(LIBRARY_PATH, library(self.edition, self.library_bytes))?;
        let stall = seconds(|| self.take_up_edit())?;
        self.must_have_edition(self.edition).map(|()| stall)
    }

    fn take_up_edit(&mut self) -> Result<()> {
        self.ours.runtime.advance(0.0)?;
        self.ours.drain()?;
        self.ours.reloads.clear();
        Ok(())
    }

    fn must_have_edition(&self, edition: i64) -> Result<()> {
        let current = self.ours.runtime.instances().filter(|it| it.get("edition").ok() == Some(edition));
        ensure!(current.count() == self.ours.ids.len(), "not every instance ran the new code");
        Ok(())
    }

    /// The seconds to check the project, and to save and restore it.
    fn check_and_restore(&mut self) -> Result<[f64; 2]> {
        let (runtime, graphs) = (&mut self.ours.runtime, self.ours.ids.len());
        let checking = seconds(|| {
            ensure!(runtime.check().is_empty(), "the project has problems");
            Ok(())
        })?;
        let restoring = seconds(|| {
            ensure!(runtime.restore(&runtime.save()?)?.len() == graphs, "not every graph was restored");
            Ok(())
        })?;
        Ok([checking, restoring])
    }
}

/// The bytes that a game holds once each graph's script has been edited, one in a tick.
fn memory_after_edits(graphs: usize) -> Result<f64> {
    let mut game = Game { ours: Game::unloaded(graphs, 0)?, library_bytes: 0, edition: 0 };
    let growth = counting::growth(&game.ours.runtime.lua().clone(), || {
        game.ours.populate(graphs, |runtime, number| runtime.spawn(format!("g{number}")))?;
        (0..graphs).try_for_each(|number| {
            game.ours.runtime.set_file(&format!("scripts/own{number}.lua"), script(1))?;
            game.take_up_edit()
        })
    })?;
    game.must_have_edition(1).map(|()| (growth.rust + growth.lua) as f64)
}

pub fn many_graphs(plan: Plan) -> Result<Vec<Row>> {
    let (graphs, edited, rounds) = (plan.size(200), plan.size(100), plan.rounds(11));
    let (mut small, mut large) = (Game::new(graphs, 0)?, Game::new(10 * graphs, 0)?);
    let [edit, large_edit] = sample(rounds, || Ok([small.edit_library()?, large.edit_library()?]))?;
    let [check, restore, large_check, large_restore] = sample(rounds, || {
        let (small, large) = (small.check_and_restore()?, large.check_and_restore()?);
        Ok([small[0], small[1], large[0], large[1]])
    })?;
    let (few, many) = (memory_after_edits(edited)?, memory_after_edits(10 * edited)?);
    let label = format!("memory after editing each script: {} graphs over {edited}", grouped(10 * edited));
    Ok(vec![
        tenfold("edit of a small module that all require", graphs, "graphs", &edit, &large_edit),
        tenfold("check", graphs, "graphs", &check, &large_check),
        tenfold("save and restore", graphs, "graphs", &restore, &large_restore),
        Row::new(label, many / few, "×").at_most(12.0).note(format!(
            "{:.0} KB and {:.0} KB",
            many / 1e3,
            few / 1e3
        )),
    ])
}

pub fn large_library(plan: Plan) -> Result<Vec<Row>> {
    let graphs = plan.size(250);
    let (mut one, mut many) = (Game::new(1, LARGE_LIBRARY_BYTES)?, Game::new(graphs, LARGE_LIBRARY_BYTES)?);
    let [one, many] = sample(plan.rounds(15), || Ok([one.edit_library()?, many.edit_library()?]))?;
    let label = format!("edit of a 140 KB library: under {graphs} graphs over one");
    let row = Row::ratio(label, 1, [(&grouped(graphs), &many), ("one", &one)]);
    Ok(vec![row.target_on(Backend::BUILT, Target::AtMost(25.0))])
}
