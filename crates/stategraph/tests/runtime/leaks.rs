//! Memory that fills up slowly.

use stategraph::{Fault, FaultKind, Output, Runtime, mlua};

use crate::support::{project, start};

const GRAPH: &str = r#"(script: "s", vars: {"worked": 0}, update: "work", states: {"a": (update: "leak")})"#;

/// `work` allocates much more than `leak` does, so it is the one that meets the limit.
fn play(leak: &str) -> Vec<Fault> {
    let body = format!(
        "local cache, made = {{}}, 0
         local function item() made = made + 1 return string.rep('x', 4000) .. made end
         function M.work(self) local _ = string.rep('y', 20000) .. self.worked self.worked = self.worked + 1 end
         function M.leak(self) {leak} end"
    );
    let (mut runtime, id) = start(project(GRAPH, &body).time_budget(None).memory_budget(Some(2 << 20)));
    for _ in 0..3 {
        runtime.spawn("g").unwrap();
    }
    (0..400).for_each(|_| runtime.tick(0.1).unwrap());
    let worked: u32 = runtime.instance(id).unwrap().get("worked").unwrap();
    assert!(worked > 390, "{leak}: {worked}, {:?}", runtime.fault_counts());
    runtime
        .outputs()
        .filter_map(|it| if let Output::Error(fault) = it { Some(*fault) } else { None })
        .collect()
}

#[test]
fn the_holder_is_named_and_only_the_handler_that_adds_to_it_is_turned_off() {
    for (leak, holder) in [
        ("shared.log = shared.log or {} table.insert(shared.log, item())", "`shared.log`"),
        ("shared.a = shared.a or { b = {} } shared.a.b['k' .. made] = item()", "`shared.a.b`"),
        ("shared.list = { rest = shared.list, text = item() }", "`shared.list`"),
        ("self.seen = self.seen or {} table.insert(self.seen, item())", "`self.seen` (most in instance "),
        ("cache[#cache + 1] = item()", "`cache` (a local of scripts/s.lua)"),
        ("M.all = M.all or {} table.insert(M.all, item())", "`s.all`"),
        ("hoard = hoard or {} table.insert(hoard, item())", "`hoard`"),
        ("local m = self:mem() m.old = m.old or {} table.insert(m.old, item())", "`old` (in payloads"),
    ] {
        let faults = play(leak);
        let [first, .., last] = &faults[..] else { panic!("{leak}: {faults:?}") };
        assert_eq!((first.kind, &first.handler, &*first.file), (FaultKind::Memory, &None, ""), "{leak}");
        assert!(faults.iter().all(|fault| fault.message.contains(holder)), "{leak}: {faults:?}");
        let blamed: Vec<_> = faults.iter().filter(|fault| fault.handler.is_some()).collect();
        assert_eq!(blamed.iter().map(|fault| fault.handler.as_deref()).collect::<Vec<_>>(), [Some("s.leak")]);
        assert!(blamed[0].message.ends_with("it is off until a reload"), "{last}");
    }
}

fn keep(runtime: &Runtime, bytes: usize) {
    let shared: mlua::Table = runtime.lua().globals().get("shared").unwrap();
    shared.set("map", "x".repeat(bytes)).unwrap();
}

#[test]
fn garbage_does_not_crowd_out_a_game_that_keeps_most_of_its_budget() {
    let body =
        "function M.work(self) local _ = string.rep('y', 40000) .. self.worked end function M.leak() end";
    let (mut runtime, _) = start(project(GRAPH, body).time_budget(None).memory_budget(Some(3 << 20)));
    keep(&runtime, 2_600_000 - runtime.lua().used_memory());
    (0..400).for_each(|_| runtime.tick(0.1).unwrap());
    assert_eq!(runtime.fault_counts(), []);
}

#[test]
fn a_runaway_is_still_turned_off_when_memory_is_nearly_full() {
    let body = "function M.work() end
        function M.leak() local t = {} while true do t = { t } end end";
    let (mut runtime, _) = start(project(GRAPH, body).time_budget(None).memory_budget(Some(3 << 20)));
    keep(&runtime, 2_400_000);
    (0..20).for_each(|_| runtime.tick(0.1).unwrap());
    let faults = runtime.fault_counts();
    assert!(faults.iter().any(|it| it.first.handler.as_deref() == Some("s.leak")), "{faults:?}");
    assert!(faults.iter().map(|it| it.count).sum::<u64>() < 10, "{faults:?}");
}
