//! Renames and quick fixes.

use stategraph::{Runtime, Source};

use crate::editor::{Editor, KNIGHT, MORTAL, SCENARIO, SCRIPT};

const GRAPH: &str = "graphs/knight.ron";
const LUA: &str = "scripts/knight.lua";

#[test]
fn a_rename_reaches_every_file() {
    for (path, cursor, old) in [
        (GRAPH, "\"$stamina", "stamina"),
        (LUA, "send(\"$landed", "landed"),
        (LUA, "has_tag(\"$armed", "armed"),
        (GRAPH, "enter: \"$strike", "strike"),
        (LUA, "M.$rest", "rest"),
        (LUA, "().$damage", "damage"),
        (GRAPH, "like: \"$blow", "blow"),
    ] {
        let mut editor = Editor::knight();
        editor.go_to(path, cursor).rename("fresh").unwrap();
        let texts =
            [GRAPH, "graphs/mortal.ron", LUA, "tests/knight.scenario"].map(|path| editor.texts[path].clone());
        assert_eq!(texts, [KNIGHT, MORTAL, SCRIPT, SCENARIO].map(|text| text.replace(old, "fresh")));
        assert_eq!(editor.diagnostics(), [""; 0]);
    }
}

#[test]
fn a_running_game_keeps_its_place_in_a_renamed_state() {
    let mut editor = Editor::knight();
    let playable =
        |editor: &Editor| editor.texts.clone().into_iter().filter(|(path, _)| !path.starts_with("tests"));
    let mut runtime = Runtime::builder(Source::memory(playable(&editor))).build().unwrap();
    let ids = ["knight", "wolf"].map(|graph| runtime.spawn(graph).unwrap());
    ids.iter().for_each(|&id| _ = runtime.go(id, "dead", ()).unwrap());

    editor.go_to("graphs/mortal.ron", "go: \"$dead").rename("fallen").unwrap();
    editor.go_to("graphs/mortal.ron", "go: \"$fallen").rename("down").unwrap();
    assert!(editor.texts["graphs/mortal.ron"].contains(r#""down": (was: ["dead", "fallen"], timers:"#));
    playable(&editor).for_each(|(path, text)| runtime.set_file(&path, text).unwrap());
    runtime.reload();
    assert_eq!(ids.map(|id| runtime.instance(id).unwrap().state().unwrap().to_string()), ["down"; 2]);
}

#[test]
fn a_state_that_a_shared_file_names_is_renamed_in_each_graph() {
    let mut editor = Editor::knight();
    editor.go_to(GRAPH, "\"$idle").rename("wait").unwrap();
    assert!(editor.texts["graphs/wolf.ron"].contains(r#""wait": (was: ["idle"], rules"#));
    editor.go_to(GRAPH, "\"$swing").rename("slash").unwrap();
    assert!(editor.texts[GRAPH].contains("\"slash\": (\n            was: [\"swing\"],\n            like"));
    assert!(!editor.texts["graphs/wolf.ron"].contains("slash"));
    assert_eq!(editor.diagnostics(), [""; 0]);
}

#[test]
fn a_state_is_renamed_inside_other_names_and_in_code_that_is_not_used() {
    let graph = r#"(script: "s", templates: {"spare": (enter: "self:go('shot')")}, data: {"next": "shot", "sound": "shot"}, enter: "self:go(data.next)",
        rules: [(on: "done.shot", go: "shot/aim")], states: {"shot": (scope: true, states: {"aim": (final: true)})})"#;
    let mut editor = Editor::new(&[
        ("graphs/g.ron", graph),
        ("scripts/s.lua", "return { later = function(self) self:is('shot') end }"),
    ]);
    editor.go_to("graphs/g.ron", "done.$shot").rename("volley").unwrap();
    let expected = graph
        .replace("shot", "volley")
        .replace("sound\": \"volley", "sound\": \"shot")
        .replace("(scope", "(was: [\"shot\"], scope");
    assert_eq!(editor.texts["graphs/g.ron"], expected);
    assert!(editor.texts["scripts/s.lua"].contains("'volley'"));
}

#[test]
fn a_state_is_renamed_in_the_tables_of_data() {
    let graph = r#"(states: {"jab": (), "idle": (
        data: {"uses": {"fist": "jab"}, "moves": [(state: "jab", sound: "jab")], "after": {"jab": 1}, "odds": {"jab": 1}},
        enter: "self:go(data.uses[event.item]) for _, move in ipairs(data.moves) do self:go(move.state) end",
        exit: "print(data.after[self:previous()]) for state in pairs(data.odds) do self:can_go(state) end",
    )})"#;
    let mut editor = Editor::new(&[("graphs/g.ron", graph)]);
    editor.go_to("graphs/g.ron", "\"$jab").rename("poke").unwrap();
    let expected = graph
        .replace("jab", "poke")
        .replace("sound: \"poke", "sound: \"jab")
        .replace("()", "(was: [\"jab\"])");
    assert_eq!(editor.texts["graphs/g.ron"], expected.replace("previous(was: [\"jab\"])", "previous()"));
}

#[test]
fn a_scoped_state_is_renamed_in_scenarios() {
    let graph = r#"(templates: {"shot": (scope: true, states: {"aim": (), "fire": (final: true)})},
        rules: [(on: "x", go: "far/aim")], states: {"near": (like: "shot"), "far": (like: "shot")})"#;
    let scenario = "spawn g\ngo far/aim\n> exit near/aim\n> 0 @1 enter \"far/aim\"\nexpect active far/aim\nexpect previous near/aim\nsend done.far\n";
    for (cursor, old) in [("\"$aim", "aim"), ("\"$far\":", "far")] {
        let mut editor = Editor::new(&[("graphs/g.ron", graph), ("tests/g.scenario", scenario)]);
        editor.go_to("graphs/g.ron", cursor).rename("fresh").unwrap();
        assert_eq!(editor.texts["tests/g.scenario"], scenario.replace(old, "fresh"));
    }
}

#[test]
fn a_rename_that_would_break_the_graph_is_refused() {
    let mut editor = Editor::knight();
    editor.edit(GRAPH, "like:", "tags: \"busy\", defer: \"landed.*\", like:");
    for (cursor, new, reason) in [
        ("\"$swing", "dead", "already"),
        ("\"$swing", "a\"b", "quote"),
        ("\"$stamina", "time", "method"),
        ("\"$stamina", "my var", "without quotes"),
        ("\"$stamina", "hp", "already"),
        ("\"$rest", "strike", "already"),
        ("\"$rest", "end", "without quotes"),
        ("\"$busy", "calm", "built in"),
        ("on: \"$landed", "hit", "no longer match"),
        ("\"$mortal", "frail", "its file"),
    ] {
        let refusal = editor.go_to(GRAPH, cursor).rename(new).unwrap_err();
        assert!(refusal.contains(reason), "{new}: {refusal}");
    }
}

#[test]
fn each_fix_takes_its_diagnostic_away() {
    for (path, old, slip, title, result) in [
        (GRAPH, "go: \"idle", "go: \"id$el", "Change to `idle`", "go: \"idle\""),
        (GRAPH, "\"rest", "\"$rets", "Change to `rest`", "update: \"rest\""),
        (GRAPH, "data:", "$dta:", "Change to `data`", " data: {"),
        (GRAPH, "self.stamina", "$stamina", "Change to `self.stamina`", "\"self.stamina > 0\""),
        (LUA, "self:go", "self.$go", "Change to `:go`", "self:go("),
        (
            GRAPH,
            "go: \"idle",
            "go: \"$parry",
            "Create the state `parry`",
            "        ),\n        \"parry\": (),\n    },",
        ),
        (LUA, "go(\"swing", "go(\"$parry", "Create the state `parry`", "\"parry\": (),"),
        (
            GRAPH,
            "\"rest",
            "\"$breathe",
            "Create the handler `breathe`",
            "function M.breathe(self, dt)\nend\n\nreturn M",
        ),
        (LUA, "\"armed", "\"$wet", "Allow `unknown-tag` here", "  -- stategraph: allow(unknown-tag)\n  if"),
        (GRAPH, "\"armed", "\"$wet", "Allow `unknown-tag` here", "   // stategraph: allow(unknown-tag)\n"),
    ] {
        let mut editor = Editor::knight();
        editor.edit(path, old, slip).fix(title);
        assert!(editor.texts.values().any(|text| text.contains(result)), "{title}: {:#?}", editor.texts);
        assert_eq!(editor.diagnostics(), [""; 0], "{title}");
    }
}
