use crate::support::{Folder, ended};

const KNIGHT: &str = r#"(script: "knight", vars: {"hp": 3}, buffer: 0.25, states: {
    "idle": (rules: [
        (on: "attack", go: "swing"),
        (on: "flee", when: "self.hp < 2", go: "swing"),
        (on: "hit.*", call: "hurt"),
    ]),
    "swing": (tags: "busy", defer: "talk", timers: [(after: 1, go: "idle")]),
})"#;

const SCRIPT: &str = "return { hurt = function(self)\n  self.armour = 0 self:go('swing')\nend }";

fn knight() -> Folder {
    let folder = Folder::with_door();
    folder.write("graphs/knight.ron", KNIGHT);
    folder.write("scripts/knight.lua", SCRIPT);
    folder
}

#[test]
fn explain_gives_causes_and_says_why_nothing_happened() {
    let input = "send flee\nsend hit.head\nreply 2 flee\nsend talk\ncommand flee\ncommand attack\ntick 2 0.5\nstop\nsend flee\n";
    let expected = "   0.000  cause   host
   0.000  enter   idle
   0.000  why     flee: no rule took it
                  graphs/knight.ron:4: rule in idle: the guard `self.hp < 2` is false
   0.000  cause   event hit.head in idle, at graphs/knight.ron:5
   0.000  cause   script in idle, at scripts/knight.lua:2
   0.000  exit    idle
   0.000  enter   swing
   0.000  why     flee: the reply came after its visit was over
   0.000  why     talk: an active state defers it
   0.000  why     flee: no active state has a rule for it
   0.000  why     flee: the buffer holds it
   0.000  why     flee: a newer command took its place in the buffer
   0.000  why     attack: no active state has a rule for it
   0.000  why     attack: the buffer holds it
   0.500  why     attack: its time in the buffer ran out
   1.000  cause   timer in swing, at graphs/knight.ron:7
   1.000  exit    swing
   1.000  enter   idle
   1.000  why     talk: no active state has a rule for it
   1.000  cause   host
   1.000  exit    idle
   1.000  stop
   1.000  why     flee: the instance is stopped
";
    let run = knight().run("run knight --manual --explain", input);
    assert_eq!(run.out.split_at(run.out.find("   0.000").unwrap()).1, expected);
}

#[test]
fn explanations_have_json_lines() {
    let run = knight().run("run knight --manual --explain --json", "send flee\nreply 9 flee\nsend attack\n");
    let lines: Vec<&str> = run.out.lines().skip_while(|line| !line.contains("unhandled")).take(3).collect();
    let expected = [
        r#"{"type":"unhandled","id":1,"time":0.0,"event":"flee","skipped":[{"state":"idle","why":"the guard `self.hp < 2` is false","file":"graphs/knight.ron","line":4}]}"#,
        r#"{"type":"undelivered","id":1,"time":0.0,"event":"flee","fate":"late"}"#,
        r#"{"type":"cause","id":1,"time":0.0,"cause":"event","event":"attack","state":"idle","file":"graphs/knight.ron","line":3}"#,
    ];
    assert_eq!(lines, expected);
}

#[test]
fn a_name_that_the_graph_never_mentions_gets_one_hint() {
    let input =
        "send atack\nsend atack\nset hpp 1\nset armour 2\nsend talk\nask send hit.leg\ncommand dance\n";
    let expected = "   0.000  enter   idle
          hint    nothing in `knight` mentions the event `atack`; did you mean `attack`?
          hint    nothing in `knight` mentions the var `hpp`; did you mean `hp`?
          answer  taken
          hint    nothing in `knight` mentions the event `dance`
";
    assert_eq!(knight().run("run knight --manual", input), ended(0, expected, ""));
    assert!(!knight().run("run knight --manual --json", input).out.contains("mentions"));
}
