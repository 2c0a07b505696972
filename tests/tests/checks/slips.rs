//! Everyday slips, and what is said of each.

use crate::{assert_each, check, check_handler};

#[test]
fn a_graph_that_sticks_in_its_roll() {
    let fields = r#"vars: {"hp": 1}, rules: [(when: "hp == 0", go: "dead"), (on: "hit", without: "iframe", go: "dead")], states: {
      "idle": (rules: [(on: "roll", go: "roll")]),
      "roll": (tags: "iframes", timers: [(after: 0.2, send: "recoverd")], rules: [(on: "recovered", go: "idle")]), "dead": ()}"#;
    assert_eq!(
        check(fields, "", &[]),
        [
            "unknown-global hp -> self.hp",
            "unknown-tag iframe -> iframes",
            "unknown-event recoverd -> recovered"
        ]
    );
}

#[test]
fn in_a_handler() {
    assert_each(
        &[
            ("self:go('wlak')", "unknown-state wlak -> walk"),
            ("self:push('nowhere')", "unknown-state nowhere"),
            ("if self:is('Idle') then end", "unknown-state Idle -> idle"),
            ("if self:state() == 'idel' then end", "unknown-state idel -> idle"),
            ("self:go(dt > 1 and 'walk' or 'idel')", "unknown-state idel -> idle"),
            ("local NEXT = { fast = 'wakl' } self:go(NEXT.fast)", "unknown-state wakl -> walk"),
            ("local to = 'idle' if dt > 1 then to = 'wakl' end self:go(to)", "unknown-state wakl -> walk"),
            (
                "local function to(who, state) who:go(state) end to(self, 'wakl')",
                "unknown-state wakl -> walk",
            ),
            (
                "local acts = { a = function(it) it:go('wakl') end } acts[dt](self)",
                "unknown-state wakl -> walk",
            ),
            ("pcall(function() self:go('wakl') end)", "unknown-state wakl -> walk"),
            (
                "local Bow = {} function Bow:fire(owner) owner:go('wakl') end shared.bow:fire(self)",
                "unknown-state wakl -> walk",
            ),
            ("self:spawn_child('g', {}, { bound = 'idel' })", "unknown-state idel -> idle"),
            ("self:send('recoverd')", "unknown-event recoverd -> recovered"),
            ("self:after(1, 'healed')", "unknown-event healed"),
            ("self:cancel('recoverd')", "unknown-event recoverd -> recovered"),
            ("self:send_to(1, 'recoverd')", "unknown-event recoverd -> recovered"),
            ("if self:has_tag('iframe') then end", "unknown-tag iframe -> iframes"),
            ("self:add_tag('ifarmes')", "unknown-tag ifarmes -> iframes"),
            ("self:add_tag('Busy')", "unknown-tag Busy -> busy"),
            ("self:remove_tag('busy')", "useless-untag busy"),
            ("shared.seen = setmetatable({}, { __mode = 'k' })", "weak-table seen"),
            ("self:mem().all = { setmetatable({}, { __mode = 'v' }) }", "weak-table all"),
            ("shared._seen = setmetatable({}, { __mode = 'k' })", ""),
            ("self.helth = 0", "unknown-var helth -> health"),
            ("print(self.sped)", "unknown-var sped -> speed"),
            ("self.heatlh = self.heatlh - 1", "unknown-var heatlh -> health"),
            ("print(self['HP'])", "unknown-var HP -> hp"),
            ("print(self:find_instance(1).helth)", "unknown-var helth -> health"),
            ("self:spawn_child('g', { helth = 1 })", "unknown-var helth -> health"),
            ("print(self:data().damge)", "unknown-key damge -> damage"),
            ("local own = self:data() print(own.reach)", "unknown-key reach"),
            ("print(self:data('walk').raech or 1)", "unknown-key raech -> reach"),
            ("self:mem().goal = 1 print(self:mem().gaol)", "unknown-key gaol -> goal"),
            ("shared.score = 1 print(shared.scroe)", "unknown-key scroe -> score"),
            ("self:emit('boom') self:emit('boom') self:emit('bomo')", "unknown-emit bomo -> boom"),
            ("self:has_tga('iframes')", "unknown-method has_tga -> has_tag"),
            ("self:helper()", "unknown-method helper"),
            ("slef:go('walk')", "unknown-global slef -> self"),
            ("print(speed)", "unknown-global speed -> self.speed"),
            ("health = 0", "unknown-global health -> self.health"),
            ("go('walk')", "unknown-global go -> self:go"),
            ("print(True)", "unknown-global True -> true"),
            ("pritn(1)", "unknown-global pritn -> print"),
            ("local amount = 1 amonut = amount + 1", "unknown-global amonut -> amount"),
            ("print(math.flor(dt))", "unknown-global flor -> floor"),
            ("M.hepler()", "unknown-global hepler -> helper"),
            ("self:spawn_child('gg')", "unknown-graph 'gg' -> 'g'"),
            ("self.go('walk')", "missing-colon .go -> :go"),
            ("if self.time > 1 then end", "missing-colon .time -> :time()"),
            ("self.state = 'walk'", "assigned-method state"),
            ("self:wait(1)", "wait-outside-task wait"),
            ("local function rest(it) it:wait_frames(1) end rest(self)", "wait-outside-task wait_frames"),
        ],
        check_handler,
    );
}

#[test]
fn in_a_graph() {
    let body = "function M.spend(self) self.mana = self.mana - 1 return true end function M.is_near() end";
    assert_each(
        &[
            (r#"rules: [(when: "event.amount > 1", emit: "x")]"#, "event-in-watch event"),
            (r#"rules: [(when: "self.mana > 1", call: "print(event)")]"#, "event-in-watch event"),
            (r#"rules: [(on: "x", when: "self:send('x')", emit: "x")]"#, "change-in-expression send"),
            (r#"rules: [(on: "x", when: "spend(self)", emit: "x")]"#, "change-in-expression mana"),
            (r#"rules: [(on: "x", when: "is_naer(self)", emit: "x")]"#, "unknown-global is_naer -> is_near"),
            (
                r#"rules: [(on: "x", when: "self.can_move", emit: "x")]"#,
                "missing-colon .can_move -> :can_move()",
            ),
            (r#"rules: [(on: "x", untag: "armored")]"#, "useless-untag armored"),
            (r#"rules: [(on: "done.comob", emit: "x")]"#, "unknown-event done.comob -> done.combo"),
            (r#"rules: [(on: "done.a", emit: "x")]"#, "unknown-event done.a"),
            (r#"rules: [(on: "child.doen", emit: "x")]"#, "unknown-event child.doen -> child.done"),
            (r#"rules: [(on: "parry", emit: "x")], buffer: {"pary": 1}"#, "unknown-event pary -> parry"),
            (
                r#"rules: [(on: "hit.fire", emit: "x"), (on: "block", emit: "x")], events: ["hit.*"]"#,
                "unknown-event block",
            ),
            (r#"task: "self:wait_for('landed')", events: []"#, "unknown-event landed"),
            (r#"strict: true, enter: "self.rage = 1""#, "unknown-var rage"),
            (r#"enter: "self.mana = dt""#, "unknown-global dt"),
            (r#"enter: "self:wait(1)""#, "wait-outside-task wait"),
            (r#"transition: "if from == 'cmobo' then print(1) end""#, "unknown-state cmobo -> combo"),
            (r#"data: {"next": "cmobo"}, enter: "self:go(data.next)""#, "unknown-state cmobo -> combo"),
            (
                r#"data: {"windup": 1}, timers: [(after: "windup", emit: "x")]"#,
                "unknown-global windup -> data.windup",
            ),
            (r#"enter: "print(\"é\\n\") self:go(\"cmobo\")""#, "unknown-state cmobo -> combo"),
        ],
        |fields| {
            let states = r#"vars: {"mana": 1}, states: {
                "combo": (tags: "armored", states: {"a": (rules: [(on: "y", go: "b")]), "b": (final: true)})}"#;
            let listed = if fields.contains("events") {
                states.replace("(on: \"y\"", "(when: \"true\"")
            } else {
                states.to_owned()
            };
            check(&format!("{fields}, {listed}"), body, &[])
        },
    );
}

#[test]
fn a_name_in_a_scope_is_seen_only_from_inside() {
    let fields = r#"states: {"idle": (enter: "self:go('aim') self:go('shot/aim')"), "shot": (scope: true, states: {"aim": (enter: "self:go('aim')")})}"#;
    assert_eq!(check(fields, "", &[]), ["unknown-state aim"]);
}

#[test]
fn a_shared_module_is_at_fault_if_no_graph_has_the_name() {
    let other = [("graphs/h.ron", r#"(script: "s", states: {"fly": (enter: "run")})"#)];
    let body = "function M.run(self) self:go('fly') self:go('idle') self:go('swim') end";
    assert_eq!(check(r#"states: {"idle": (enter: "run")}"#, body, &other), ["unknown-state swim"]);
}

#[test]
fn other_graphs_show_what_the_host_sends() {
    let other = [("graphs/h.ron", r#"(states: {"a": (rules: [(on: "interact", emit: "x")])})"#)];
    let found = check(
        r#"states: {"a": (rules: [(on: "interact", emit: "x"), (on: "interatc", emit: "x")])}"#,
        "",
        &other,
    );
    assert_eq!(found, ["unknown-event interatc -> interact"]);
}
