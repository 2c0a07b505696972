//! What a class library adds to a reload and a save, with no objects in play and with one for each instance.
//!
//! The graph of `reload`, edited in memory. Its script has no class, a class that nothing uses, or a vector in a var
//! of each instance.

use anyhow::{Result, ensure};

use super::patrol;
use super::reload::{Edition, STATES};
use crate::plan::Plan;
use crate::race::{sample, seconds};
use crate::row::{Row, grouped};
use crate::sides::Ours;

const CLASS: &str = "local Vec = {}
Vec.__index = Vec
function Vec:edition() return EDITION end
function M.equip(self) self.home = setmetatable({ x = self.x, y = self.y }, Vec) end
function M.note(self) self.seen = self.home:edition() end
return M
";
const RULES: &str = r#"rules: [(on: "equip", call: "equip"), (on: "note", call: "note")], states:"#;

struct Game {
    ours: Ours,
    states: usize,
    has_class: bool,
    number: i64,
}

impl Game {
    fn new(states: usize, count: usize, has_class: bool) -> Result<Self> {
        let edition = edition(states, 0, has_class);
        let mut ours = Ours::in_memory(&edition.graph, &edition.script)?;
        edition.populate(&mut ours, count)?;
        Ok(Self { ours, states, has_class, number: 0 })
    }

    fn send_to_all(&mut self, event: &str) -> Result<()> {
        self.ours.ids.iter().try_for_each(|&id| self.ours.runtime.send(id, event, ()).map(drop))?;
        self.ours.drain()
    }

    fn reload(&mut self) -> Result<f64> {
        self.number += 1;
        let edition = edition(self.states, self.number, self.has_class);
        seconds(|| edition.reload(&mut self.ours))
    }

    fn save_and_restore(&mut self) -> Result<f64> {
        let runtime = &mut self.ours.runtime;
        seconds(|| Ok(runtime.restore(&runtime.save()?).map(drop)?))
    }
}

fn edition(states: usize, number: i64, has_class: bool) -> Edition {
    let mut edition = Edition::new(states, number);
    if has_class {
        edition.graph = edition.graph.replacen("states:", RULES, 1);
        edition.script = edition.script.replace("return M\n", &CLASS.replace("EDITION", &number.to_string()));
    }
    edition
}

pub fn run(plan: Plan) -> Result<Vec<Row>> {
    let (states, count, rounds) = (plan.size(STATES), plan.size(patrol::COUNT), plan.rounds(15));
    let [plain, unused, used] = [false, true, true].map(|has_class| Game::new(states, count, has_class));
    let (mut plain, mut unused, mut used) = (plain?, unused?, used?);
    used.send_to_all("equip")?;
    let [plain_save, save] = sample(rounds, || Ok([plain.save_and_restore()?, used.save_and_restore()?]))?;
    let [plain_reload, unused_reload, reload] =
        sample(rounds, || Ok([plain.reload()?, unused.reload()?, used.reload()?]))?;
    used.send_to_all("note")?;
    let followed = used.ours.runtime.instances().filter(|it| it.get("seen").ok() == Some(used.number));
    ensure!(followed.count() == count, "not every object has the new class");

    let row = |label: String, with, without| Row::ratio(label, 1, [("with", with), ("without", without)]);
    let objects = grouped(count);
    Ok(vec![
        row("reload with a class and no objects, over no class".to_owned(), &unused_reload, &plain_reload),
        row(format!("reload with {objects} objects, over none"), &reload, &plain_reload),
        row(format!("save and restore with {objects} objects, over none"), &save, &plain_save),
    ])
}
