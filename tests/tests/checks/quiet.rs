//! What is meant as it is written raises nothing.

use stategraph::Runtime;

use crate::{check, check_handler};

#[track_caller]
fn assert_quiet<'a>(cases: &[&'a str], check: impl Fn(&'a str) -> Vec<String>) {
    let loud: Vec<_> =
        cases.iter().map(|text| (text, check(text))).filter(|(_, found)| !found.is_empty()).collect();
    assert!(loud.is_empty(), "{loud:#?}");
}

#[test]
fn the_examples_are_clean() {
    assert_eq!(Runtime::builder(concat!(env!("CARGO_MANIFEST_DIR"), "/..")).build().unwrap().check(), []);
}

#[test]
fn in_a_handler() {
    assert_quiet(
        &[
            // Computed names.
            "self:go('wa' .. 'lk') self:go(self.next) self:send(self.signal) self:go(('%s'):format(dt))",
            "self:add_tag('stun' .. dt) if self:has_tag('stun3') then end",
            "self:add_tag(self.ailment) if self:has_tag('burning') then end",
            "for _, tag in ipairs({ 'wet' }) do self:add_tag(tag) end self:remove_tag('wet')",
            "local to = 'none' if dt > 1 then to = 'walk' end if to ~= 'none' then self:go(to) end",
            "local function to(it, state) if state ~= 'stay' then it:go(state) end end to(self, 'stay')",
            "print(self[self.key], self:data()[self.key])",
            // The host's vars, functions and events.
            "print(self.mp, self.max_hp, self.speed2, self.speeds, self.seed, self.wealth, self.stealth)",
            "self.vx, self.vy = self.move_x, self.move_y",
            "play_sound('step') print(world.gravity, GRAVITY) emit('x')",
            "self:send_to(1, 'anything') self:emit('shot') self:emit('shoot')",
            "self:add_tag('glowing')",
            // Optional keys.
            "print(self:data().scale or 1) if self:data().heavy then end",
            // Other objects.
            "local Stack = {} function Stack:push(x) self.state = x self:go('far') end Stack:push('a')",
            "local list = self.list list:push('a') list:wait(1) list.time = 2",
            "self.on_hit = function() end self:on_hit()",
            "self.go(self, 'walk') pcall(self.go, self, 'walk') local time = self.time print(time(self))",
            // Globals and libraries.
            "counter = (counter or 0) + 1",
            "if jit or bit or bit32 or love or math.typ then end local unpack = unpack or table.unpack",
            "function math.flor() end math.flor()",
            "local speed = 1 print(speed)",
            "local co = coroutine.wrap(function() coroutine.yield() end) co()",
            "self._later = function() self:wait(1) end",
            "self:visit_of('idle'):remove_tag('iframes') self:add_tag('busy') self:remove_tag('busy')",
        ],
        check_handler,
    );
}

#[test]
fn in_a_graph() {
    assert_quiet(
        &[
            r#"rules: [(on: ["close", "rest", "reset", "attack1", "attack2", "Open"], send: "closed"), (on: "closed", emit: "x")]"#,
            r#"rules: [(on: "hit.*", emit: "x")], timers: [(after: 1, send: "hit.fire")], events: []"#,
            r#"rules: [(on: "hit.*", emit: "x")], events: ["hit.fire"]"#,
            r#"rules: [(on: "*", emit: "x")], timers: [(after: 1, send: "anything")], events: []"#,
            r#"rules: [(on: "step2", emit: "x")], enter: "self:send('step' .. 2)", events: []"#,
            r#"task: "self:after(1, 'ring') self:wait_for('ring')", events: []"#,
            r#"rules: [(on: "child.done", emit: "x")], events: []"#,
            r#"rules: [(when: "true", args: 1, call: "print(event)")]"#,
            r#"rules: [(on: "x", when: "self:random() < 0.5 and self:can_go('open')", emit: "x")]"#,
            r#"rules: [(on: "x", without: "busy", tag: "hot"), (on: "y", untag: "hot")]"#,
            r#"spans: [(frames: (1, 2), tags: "hot")], rules: [(on: "y", untag: "hot")]"#,
            r#"task: "rest", update: "rest_if(self, false)""#,
            r#"like: "t", drop: "swim", events: [], templates: {"t": (rules: [(name: "swim", on: "splash", emit: "x")])}"#,
            r#"templates: {"unused": (rules: [(on: "x", with: "never", send: "lost", go: "nowhere")])}"#,
        ],
        |fields| {
            let body = "function M.rest_if(self, can) if can then self:wait(1) end end function M.rest(self) M.rest_if(self, true) end";
            check(&format!(r#"{fields}, states: {{"open": ()}}"#), body, &[])
        },
    );
}

#[test]
fn files_that_several_graphs_share() {
    let body = "function M.run(self)
        if self:has_tag('winged') then self:go('fly') self:send('lift_off') self.altitude = self:data().climb end
    end";
    let others = [
        ("graphs/base.ron", r#"(partial: true, rules: [(on: "hit", without: "winged", send: "died")])"#),
        (
            "graphs/bird.ron",
            r#"(script: "s", include: "base", vars: {"altitude": 0}, tags: "winged",
                states: {"fly": (data: {"climb": 1}, update: "run", rules: [(on: ["lift_off", "died"], emit: "x")])})"#,
        ),
    ];
    let fields = r#"include: "base", strict: true, states: {"idle": (update: "run")}"#;
    assert_eq!(check(fields, body, &others), [""; 0]);
}

#[test]
fn code_that_is_hard_to_read_ends_soon() {
    let calls: String = (0..60)
        .map(|n| format!("function M.f{n}(it, a) M.f{0}(it, a .. 'a') M.f{0}(it, 'b{n}') end\n", n + 1))
        .collect();
    let bodies = [
        format!("{calls} function M.f60() end function M.run(self) M.f0(self, 'x') end"),
        format!("function M.run(self) return 1{} end", " + self.x".repeat(90)),
        format!("function M.run(self) return self{} end", ".x".repeat(20_000)),
        "function M.run(self) M.run(self) local t = {} t.t = t setmetatable(t, { __index = t }) t.t.t[1](self) end".to_owned(),
    ];
    for body in bodies {
        let found = check(r#"states: {"a": (rules: [(on: "x", call: "run")])}"#, &body, &[]);
        // Luau and LuaJIT refuse the longest chain.
        assert!(found.iter().all(|it| !it.starts_with("unknown-")), "{found:?}");
    }
    for scrap in ["[[ ", "((", "function ", "end ", "a.", "{", "'\\", "--[==[ "] {
        assert_eq!(check(r#"states: {"a": ()}"#, &scrap.repeat(20_000), &[]).len(), 1, "{scrap}");
    }
}
