//! What each format says.

use roxmltree::Document;
use stategraph::describe::GraphInfo;

use crate::describe;

fn knight() -> GraphInfo {
    let graph = r#"(
        script: "g",
        rules: [(when: "self.hp == 0", go: "dead", force: true)],
        states: {
            "alive": (history: Shallow, states: {
                "idle": (update: "think", rules: [(on: "attack", without: ["tired"], go: "swing")]),
                "swing": (tags: ["busy"], timers: [(after: 0.2, emit: "strike"), (after: 0.6, push: "rest")]),
            }),
            "rest": (rules: [(on: "wake", pop: true)]),
            "dead": (final: true),
        },
    )"#;
    describe(graph, "local M = {}\nfunction M.think(self) self:go('swing') end\nreturn M")
}

fn hostile() -> GraphInfo {
    describe(r#"(states: { "<b>\"&lt;\\N`$$#1;\u{0}\n]": () })"#, "")
}

/// Each text in the picture, with a mark on those of dashed arrows.
fn svg_texts(graph: &GraphInfo) -> Vec<String> {
    let picture = stategraph_view::svg(graph);
    let document = Document::parse(&picture).unwrap();
    let texts = document.descendants().filter(|node| node.has_tag_name("text")).map(|node| {
        let is_dashed = node.ancestors().any(|it| it.attribute("class") == Some("arrow scripted"));
        format!("{}{}", if is_dashed { "dashed " } else { "" }, node.text().unwrap())
    });
    texts.collect()
}

#[test]
fn svg_says_everything() {
    let expected = [
        "g",
        "in any state",
        "when [self.hp == 0] (force) → dead",
        "swing: after 0.6s (push)",
        "alive",
        "history",
        "attack [not #tired]",
        "dashed think()",
        "idle",
        "swing",
        "busy",
        "after 0.2s / emit strike",
        "rest",
        "wake → pop",
        "dead",
        "final",
        "←1",
    ];
    assert_eq!(svg_texts(&knight()), expected);
}

#[test]
fn dot_says_everything() {
    assert_eq!(stategraph_view::dot(&knight()), include_str!("knight.dot"));
}

#[test]
fn mermaid_says_everything() {
    assert_eq!(stategraph_view::mermaid(&knight()), include_str!("knight.mmd"));
}

#[test]
fn names_stay_text() {
    assert_eq!(svg_texts(&hostile()), ["g", r#"<b>"&lt;\N`$$#1;\u{0} ]"#]);
    let state_line =
        |text: String| text.lines().find(|line| line.trim().starts_with("s1")).unwrap().trim().to_owned();
    assert_eq!(
        state_line(stategraph_view::dot(&hostile())),
        r#"s1 [label="<b>\"&amp;lt;\\N`$$#1;\\u{0} ]\l"]"#
    );
    assert_eq!(
        state_line(stategraph_view::mermaid(&hostile())),
        r##"s1("#60;b#62;#34;#38;lt#59;#92;N#96;#36;#36;#35;1#59;#92;u#123;0#125; #93;")"##
    );
}

#[test]
fn mermaid_finds_no_statement_or_mark_of_its_own_in_a_text() {
    let graph = r#"(states: {
        "direction LR": (states: { "redirection\tTB": (rules: [(on: "direction\u{feff}RL", go: "¶ß ﬂ°")]) }),
        "¶ß ﬂ°": (),
    })"#;
    let drawing = stategraph_view::mermaid(&describe(graph, ""));
    for label in ["direction#32;LR", "redirection#32;TB", "direction#65279;RL", "¶\u{2060}ß ﬂ\u{2060}°"]
    {
        assert!(drawing.contains(&format!("\"{label}\"")), "no {label} in {drawing}");
    }
}

#[test]
fn a_state_that_many_return_to_gets_no_arrows() {
    let arrows = |sources: usize| {
        let states: String =
            (0..sources).map(|ix| format!(r#""s{ix}": (rules: [(on: "x", go: "idle")]),"#)).collect();
        let graph = describe(&format!(r#"(states: {{ "idle": (), {states} }})"#), "");
        stategraph_view::mermaid(&graph).matches("-->|").count()
    };
    assert_eq!([arrows(10), arrows(11)], [10, 0]);
}

#[test]
fn spans_picks_scopes_and_inline_code_are_drawn() {
    let graph = r#"(
        script: "g",
        buffer: { "dash": 0.3, "*": 0.1 },
        states: {
            "think": (timers: [(after: 1, pick: { "slam": 3, "near": "self.rage" })]),
            "slam": (
                cooldown: 4,
                defer: ["talk", "loot.*"],
                spans: [(seconds: (0.1, "data.to"), when: "self.armed", tags: ["hitbox"], exit: "off")],
                timers: [(after: 2, call: "self.rage = 1")],
            ),
            "near": (scope: true, states: {
                "aim": (update: "if self.rage > 100 and self.is_armed then self:spawn_child('g') self:go('fire') end"),
                "fire": (),
            }),
        },
    )"#;
    let graph = describe(graph, "return { off = function() end }");
    let expected = [
        "g",
        "buffer dash 0.3s, * 0.1s",
        "spawns g",
        "after 1s (weight 3)",
        "after 1s (weight self.rage)",
        "think",
        "slam",
        "cooldown 4s",
        "defer talk | loot.*",
        "from 0.1s to data.to [self.armed] #hitbox /",
        "\u{a0}\u{a0}exit off()",
        "after 2s / {self.rage = 1}",
        "near",
        "scope",
        "dashed {if self.rage > 100 and self.is_armed…}",
        "aim",
        "fire",
    ];
    assert_eq!(svg_texts(&graph), expected);
    assert!(stategraph_view::dot(&graph).contains(r"slam\lcooldown 4s\ldefer talk | loot.*\l"));
}
