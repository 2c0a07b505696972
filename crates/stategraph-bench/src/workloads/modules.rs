//! One graph whose states each have a task, in a module of its own.
//!
//! The reload follows an edit of the module whose task is waiting, which must go on in the new code.

use anyhow::{Result, ensure};
use stategraph::{Runtime, Source};

use super::growth::tenfold;
use crate::movers::{GRAPH, GRAPH_PATH};
use crate::plan::Plan;
use crate::race::{sample, seconds};
use crate::row::Row;
use crate::sides::Ours;

fn module(number: usize, edition: i64) -> (String, String) {
    let text = format!(
        "local M = {{}}\nfunction M.work(self)\n  self:wait_for('go')\n  self.edition = {edition}\n  self:wait(60)\n  \
         self:send('done')\nend\nreturn M\n"
    );
    (format!("scripts/job{number}.lua"), text)
}

/// The seconds to load the graph, and to reload it once the module of the running task is edited.
fn load_and_reload(modules: usize) -> Result<[f64; 2]> {
    let state = |number| {
        let next = (number + 1) % modules;
        format!(r#""s{number}": (task: "job{number}.work", rules: [(on: "done", go: "s{next}")]),"#)
    };
    let graph = format!("(states: {{{}}})", (0..modules).map(state).collect::<Vec<_>>().join("\n"));
    let files = (0..modules).map(|number| module(number, 0)).chain([(GRAPH_PATH.to_owned(), graph)]);
    let mut ours = Ours::unloaded(Runtime::builder(Source::memory(files)).build()?);
    let loading = seconds(|| Ok(ours.runtime.load(GRAPH).map(drop)?))?;
    let id = ours.runtime.spawn(GRAPH)?;

    let (path, text) = module(0, 1);
    ours.runtime.set_file(&path, text)?;
    let reloading = seconds(|| Ok(ours.runtime.advance(0.0)?))?;
    ours.runtime.send(id, "go", ())?;
    ours.drain()?;
    ensure!(ours.runtime.instance(id)?.get::<i64>("edition")? == 1, "the task ran its old code");
    Ok([loading, reloading])
}

pub fn run(plan: Plan) -> Result<Vec<Row>> {
    let modules = plan.size(200);
    let [load, reload, large_load, large_reload] = sample(plan.rounds(15), || {
        let (small, large) = (load_and_reload(modules)?, load_and_reload(10 * modules)?);
        Ok([small[0], small[1], large[0], large[1]])
    })?;
    Ok(vec![
        tenfold("load", modules, "task modules", &load, &large_load),
        tenfold("reload", modules, "task modules", &reload, &large_reload),
    ])
}
