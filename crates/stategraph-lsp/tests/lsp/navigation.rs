use crate::editor::Editor;

const GRAPH: &str = "graphs/knight.ron";
const SCRIPT: &str = "scripts/knight.lua";

#[test]
fn definitions_lead_between_graphs_and_scripts() {
    let mut editor = Editor::knight();
    for (path, cursor, expected) in [
        (GRAPH, "update: \"re$st", "scripts/knight.lua:3 rest"),
        (SCRIPT, "M.$rest", "graphs/knight.ron:6 rest"),
        (SCRIPT, "go(\"swing$", "graphs/knight.ron:7 swing"),
        (SCRIPT, "self.$stamina", "graphs/knight.ron:4 stamina"),
        (SCRIPT, "has_tag(\"$armed", "graphs/mortal.ron:5 armed"),
        (SCRIPT, "send(\"$landed", "graphs/knight.ron:11 landed"),
        (GRAPH, "on: \"$landed", "scripts/knight.lua:10 landed"),
        (GRAPH, "self.sta$mina", "graphs/knight.ron:4 stamina"),
        (GRAPH, "like: \"$blow", "graphs/mortal.ron:5 blow"),
        (GRAPH, "[\"mor$tal", "graphs/mortal.ron:1 "),
        (GRAPH, "script: \"$knight", "scripts/knight.lua:1 "),
        ("graphs/mortal.ron", "go: \"$idle", "graphs/knight.ron:6 idle; graphs/wolf.ron:1 idle"),
        ("tests/knight.scenario", "enter $swing", "graphs/knight.ron:7 swing"),
        (SCRIPT, "$local", ""),
    ] {
        assert_eq!(editor.go_to(path, cursor).places("definition").join("; "), expected, "{cursor}");
    }
}

#[test]
fn references_are_in_all_three_languages_and_only_in_the_graphs_concerned() {
    assert_eq!(
        Editor::knight().go_to(GRAPH, "\"sw$ing\": (").places("references"),
        [
            "graphs/knight.ron:6 swing",
            "graphs/knight.ron:7 swing",
            "scripts/knight.lua:5 swing",
            "tests/knight.scenario:5 swing"
        ]
    );
}

#[test]
fn the_outline_nests() {
    let graph =
        r#"(vars: {"hp": 1}, templates: {"t": ()}, states: {"a": (states: {"b": (), "c": (go }), "d": ()})"#;
    fn names(symbols: &serde_json::Value) -> String {
        symbols
            .as_array()
            .unwrap()
            .iter()
            .map(|it| format!("{}({})", it["name"].as_str().unwrap(), names(&it["children"])))
            .collect()
    }
    let mut editor = Editor::knight();
    assert_eq!(names(&editor.set(GRAPH, graph).ask("documentSymbol")), "hp()t()a(b()c())d()");
    assert_eq!(names(&editor.go_to("tests/knight.scenario", "$spawn").ask("documentSymbol")), "it swings()");
}

#[test]
fn a_hover_explains_a_field_and_merges_a_state() {
    let mut editor = Editor::knight();
    let mut hover =
        |cursor| editor.go_to(GRAPH, cursor).ask("hover")["contents"]["value"].as_str().unwrap().to_owned();
    assert_eq!(hover("wi$th:"), "`with`: A guard: the instance must have all of these tags.");
    assert_eq!(
        hover("go: \"$swing"),
        r#"```ron
// the state "swing" of knight

// from "swing", graphs/knight.ron:7
like: "blow",
data: { "damage": 4 },
enter: "strike",
rules: [
    (on: "landed", with: "armed", go: "idle"),
],

// from the template "blow", graphs/mortal.ron:5
tags: ["armed"],
data: { "reach": 2 },
```"#
    );
    assert_eq!(hover("self.$stamina"), "```ron\n// a var of knight\n\"stamina\": 3\n```");
}
