//! Slips in what layers, `data`, payloads, the sandbox and the host give.

use crate::{assert_each, brief, check, check_handler, project};

#[test]
fn a_name_that_overrides_nothing() {
    let cases = [
        ("flinhc", "misspelt-name flinhc -> flinch"),
        ("Flinch", "misspelt-name Flinch -> flinch"),
        ("finch", "misspelt-name finch -> flinch"),
        ("flinch", ""),
        ("flinch2", ""),
        ("parry", ""),
    ];
    assert_each(&cases, |name| {
        let base = r#"(partial: true, rules: [(name: "flinch", on: "hit", emit: "ouch")])"#;
        let fields = format!(r#"include: "base", rules: [(name: "{name}", on: "hit")], states: {{"a": ()}}"#);
        check(&fields, "", &[("graphs/base.ron", base)])
    });
}

#[test]
fn event_in_a_timer() {
    let cases = [
        (r#"when: "event.hard", emit: "x""#, "event-in-timer event"),
        (r#"call: "print(event)""#, "event-in-timer event"),
        (r#"pass: "event", emit: "x""#, "event-in-timer event"),
        (r#"pass: "1", call: "print(event)""#, ""),
        (r#"args: 1, call: "print(event)""#, ""),
        (r#"every: "event.pace", emit: "x""#, ""),
    ];
    assert_each(&cases, |timer| {
        check(&format!(r#"states: {{"a": (timers: [(after: 1, {timer})])}}"#), "", &[])
    });
}

#[test]
fn what_the_sandbox_lacks() {
    let cases = [
        ("xpcall(M.helper, debug.traceback)", "not-in-sandbox traceback"),
        ("io.open('save')", "not-in-sandbox open"),
        ("print(os.date())", "not-in-sandbox date"),
        ("dofile('x')", "not-in-sandbox dofile"),
        ("print(math.average(1, 2))", "not-in-sandbox average"),
        ("print(math.flor(1))", "unknown-global flor -> floor"),
        ("print(os.clock(), debug and debug.traceback(), io and io.read())", ""),
        ("if os.date then print(os.date()) end", ""),
        ("debug.draw_line(1, 2)", ""),
    ];
    assert_each(&cases, check_handler);
}

#[test]
fn a_key_that_a_template_needs() {
    let lacking = r#"unknown-key "kick""#;
    let cases = [
        (r#"enter: "print(data.power)""#, lacking),
        (r#"enter: "hit""#, lacking),
        (r#"scope: true, states: {"windup": (timers: [(after: "data.power", emit: "x")])}"#, lacking),
        (r#"enter: "print(data.power)", data: {"power": 1}"#, ""),
        (r#"enter: "print(data.power or 1)""#, ""),
        (r#"enter: "if data.heavy then print(data.power) end""#, ""),
    ];
    assert_each(&cases, |template| {
        let fields = format!(
            r#"templates: {{"blow": ({template})}}, rules: [(on: "k", go: "kick")],
            states: {{"punch": (like: "blow", data: {{"power": 2, "heavy": true}}), "kick": (like: "blow")}}"#
        );
        check(&fields, "function M.hit(self) print(self:data().power) end", &[])
    });
}

#[test]
fn a_key_that_only_another_graph_gives_a_shared_template() {
    let others = [
        ("graphs/base.ron", r#"(partial: true, templates: {"blow": (enter: "print(data.power)")})"#),
        ("graphs/other.ron", r#"(include: "base", states: {"punch": (like: "blow", data: {"power": 1})})"#),
    ];
    assert_eq!(
        check(r#"include: "base", states: {"kick": (like: "blow")}"#, "", &others),
        [r#"unknown-key "kick""#]
    );
}

#[test]
fn a_field_of_a_payload() {
    let cases = [
        (
            r#"send: "hit", args: (damage: 1)), (on: "hit", when: "event.damgae > 0""#,
            "unknown-field damgae -> damage",
        ),
        (
            r#"send: "hit", pass: "{ damgae = 1 }"), (on: "hit", call: "hurt""#,
            "unknown-field damgae -> damage",
        ),
        (
            r#"call: "self:go('a', { amount = 1 })"), (on: "hit", when: "self:args().amout""#,
            "unknown-field amout -> amount",
        ),
        (
            r#"call: "self:send('hit', { damage = 1 })"), (on: "hit", call: ["hurt", "print(event.source, event.knock)"]"#,
            "",
        ),
    ];
    assert_each(&cases, |rules| {
        let fields = format!(r#"states: {{"a": (rules: [(on: "start", {rules})])}}"#);
        check(
            &fields,
            if rules.contains("hurt") { "function M.hurt(self, hit) print(hit.damage) end" } else { "" },
            &[],
        )
    });
}

#[test]
fn a_field_of_what_a_module_or_the_host_gives() {
    let cases = [
        ("util.clam(1)", "unknown-global clam -> clamp"),
        ("util.bound(1)", "unknown-global bound"),
        ("print(util.stats().helth)", "unknown-global helth -> health"),
        ("world.cast_rya()", "unknown-global cast_rya -> cast_ray"),
        ("world.audio.paly()", "unknown-global paly -> play"),
        ("print(world.cast_ray().distnace)", "unknown-global distnace -> distance"),
        ("local Tween = { ease = print } Tween[self.key] = 1 local key = '_ease' print(Tween[key])", ""),
        ("if util.bound then util.bound(1) end", ""),
        // The game has more than its stand-in, whose values are made up.
        ("print(world.cast_ray().normal, world.gravity()) self:go(world.cast_ray().kind)", ""),
    ];
    let others = [
        (
            "scripts/util.lua",
            "return { clamp = function() end, stats = function() return { health = 1 } end }",
        ),
        (
            "scripts/game.lua",
            "return { world = { audio = { play = print }, cast_ray = function() return { distance = 1, kind = 'wall' } end } }",
        ),
    ];
    assert_each(&cases, |code| {
        let body = format!("local util = require('util')\nfunction M.run(self) {code} end");
        let mut runtime = project(r#"states: {"a": (update: "run")}"#, &body, &others);
        runtime.load_host_module("game").unwrap();
        let found = runtime.check();
        brief(&runtime, &found)
    });
}

#[test]
fn a_change_to_data() {
    let cases = [
        ("self:data().uses = 1", "changed-data uses"),
        ("local data = self:data() data.loot.gold = 0", "changed-data gold"),
        ("table.remove(self:data().loot)", "changed-data loot"),
        ("local function clear(list) list[1] = nil end clear(self:data().loot)", "changed-data loot"),
        ("for _, item in ipairs(self:data().loot) do item.count = 0 end", "changed-data count"),
        ("self.left = self:data().loot table.remove(self.left)", "changed-data left"),
        ("self:mem().left = self:data().loot self:mem().left[1] = 0", "changed-data left"),
        ("self.left = { table.unpack(self:data().loot) } table.remove(self.left)", ""),
        ("local loot = self:data().loot loot = copy(loot) loot[1] = 0", ""),
        ("self.left = self:data().loot self.left = {} table.remove(self.left)", ""),
        (
            "local function copy(it) if not it then return it end return {} end copy(self:data().loot)[1] = 0",
            "",
        ),
    ];
    assert_each(&cases, |code| {
        check(
            r#"states: {"a": (data: {"loot": [1]}, update: "run")}"#,
            &format!("function M.run(self) {code} end"),
            &[],
        )
    });
}
