use crate::editor::Editor;

/// Each case is what is typed, what must be offered, and what must not.
#[track_caller]
fn check(path: &str, old: &str, cases: &[(&str, &str, &str)]) {
    let mut editor = Editor::knight();
    let text = editor.texts[path].clone();
    for (typed, wanted, unwanted) in cases {
        let labels = editor.set(path, &text.replacen(old, typed, 1)).labels();
        let has = |name: &str| labels.iter().any(|label| label == name);
        assert!(
            wanted.split_whitespace().all(has) && !unwanted.split_whitespace().any(has),
            "{typed}: {labels:?}"
        );
    }
}

#[test]
fn in_a_state() {
    check(
        "graphs/knight.ron",
        "enter: \"strike\",",
        &[
            ("$", "enter timers", "like rules script on"),
            ("ti$", "timers", "data"),
            ("timers: [($)],", "after go", "on enter"),
            ("timers: [(af$)],", "after", "on"),
            ("timers: [(after: 1, go: \"$\")],", "idle swing dead", "blow"),
            ("timers: [(after: 1, go: \"i$", "idle", "i"),
            ("timers: [(after: 1, go: $)],", "idle", "after"),
            ("timers: [(after: 1, pick: {\"$\": 1})],", "idle", "hp"),
            ("timers: [(after: 1, send: \"la$\")],", "landed attack", "la"),
            ("tags: [\"busy\", \"$\"],", "armed atomic", "idle"),
            ("history: $,", "Deep", "idle"),
            ("exit: \"$\",", "rest strike", "idle"),
            ("exit: \"self:$\",", "go has_tag", "hp"),
            ("exit: \"self.$\",", "hp stamina", "go"),
            ("exit: \"self:go('$')\",", "idle", "hp"),
            ("exit: \"self:add_tag(\\\"$\\\")\",", "armed", "idle"),
            ("exit: r#\"\n print(1)\n self:after(f(1, 2), \"$\n\"#,", "landed", "idle"),
            ("can_enter: \"1 < data.$\",", "damage reach", "hp"),
            ("can_enter: \"not r$\",", "rest self", "hp"),
            ("// en$", "", "enter"),
        ],
    );
    check("graphs/knight.ron", "\"blow\"", &[("\"$\"", "blow", "idle")]);
    check("graphs/knight.ron", "\"mortal\"", &[("\"$\"", "mortal wolf", "idle")]);
}

#[test]
fn in_a_script() {
    check(
        "scripts/knight.lua",
        "self:send(\"landed\")",
        &[
            ("self:go(\"$", "idle dead", "armed"),
            ("self:go \"$\"", "idle", ""),
            ("if self:state() == 's$", "swing", ""),
            ("self:has_tag(\"$\")", "armed busy", "idle"),
            ("self:$", "go wait", "hp"),
            ("x = self.$", "hp stamina", "go"),
            ("self:data().$", "damage", "hp"),
            ("self:spawn_child('$", "wolf", ""),
            ("require('$", "knight", ""),
            ("self:emit('a', '$", "", "hit idle"),
            ("other.self.$", "", "hp"),
            ("-- self.$", "", "hp"),
        ],
    );
}

#[test]
fn in_a_scenario() {
    check(
        "tests/knight.scenario",
        "send attack",
        &[
            ("se$", "send", ""),
            ("@1 send $", "attack", "idle"),
            ("expect state s$", "swing", ""),
            ("set $", "hp", ""),
            ("spawn $", "wolf", ""),
        ],
    );
}

#[test]
fn what_is_typed_is_replaced() {
    let accept =
        |typed, label| Editor::knight().edit("graphs/knight.ron", "enter: \"strike\",", typed).accept(label);
    assert_eq!(accept("ti$", "timers"), "timers:");
    assert_eq!(accept("defer: \"child.d$\",", "child.done"), "defer: \"child.done\",");
    assert_eq!(accept("defer: [$],", "attack"), "defer: [\"attack\"],");
}

#[test]
fn a_scope_offers_its_own_names() {
    let graph = r#"(states: {"idle": (), "shot": (scope: true, states: {"aim": (), "fire": (timers: (after: 1, go: "$"))})})"#;
    assert_eq!(
        Editor::new(&[("graphs/g.ron", "")]).set("graphs/g.ron", graph).labels(),
        ["aim", "fire", "idle", "shot"]
    );
}

#[test]
fn the_functions_that_scenarios_stand_in_for() {
    let mut editor = Editor::new(&[
        ("graphs/g.ron", r#"(script: "s", states: {"a": (enter: "print()")})"#),
        ("scripts/s.lua", "return {}"),
        ("scripts/game.lua", "return { play_sound = function() end, world = { cast_ray = function() end } }"),
        ("tests/g.scenario", "host game\nreturns world.gravity 9\nreturns is_night true\nspawn g\n"),
    ]);
    assert_eq!(
        editor.set("scripts/s.lua", "return { f = function() pl$ end }").labels(),
        ["is_night", "play_sound", "world"]
    );
    assert_eq!(editor.edit("graphs/g.ron", "print()", "print(world.$)").labels(), ["cast_ray", "gravity"]);
}
