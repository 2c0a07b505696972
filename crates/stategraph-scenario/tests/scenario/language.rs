//! Every kind of check must be able to fail, and say why.

use stategraph_scenario::{Project, Scenario};

pub const PREAMBLE: &str = r#"file graphs/door.ron
| (script: "door", vars: {"home": {"x": 1.5}, "path": [4, 5]}, states: {
|   "shut": (rules: [(on: "use", go: "wide open"), (on: "echo", emit: "echo"), (on: "say", call: "say")]),
|   "wide open": (tags: ["nomove", "atomic"], timers: [(after: 1, emit: "creak", args: 3)]),
| })
file scripts/door.lua
| return { say = function(self, it) print(it.text, it.number) end }
spawn door
"#;

/// The failure, with its line counted from the first of `lines`.
fn play(lines: &str) -> Result<(), String> {
    let scenarios = Scenario::parse("test", &format!("{PREAMBLE}{lines}"));
    let result = scenarios.and_then(|all| all.iter().try_for_each(|it| it.play(&Project::default())));
    result.map_err(|failure| format!("{}: {}", failure.line - PREAMBLE.lines().count(), failure.message))
}

#[test]
fn expectations_hold_or_say_what_they_found() {
    for (right, wrong, found) in [
        ("state \"wide open\"", "state shut", "\"wide open\""),
        ("previous shut", "previous", "shut"),
        ("active \"wide open\"", "active", "\"wide open\""),
        ("suspended", "suspended shut", "none"),
        ("tags nomove atomic", "tags nomove", "atomic nomove"),
        ("var home.x 1.4 within 0.2", "var home.x 1.4", "1.5"),
        ("var path[2] 5.0", "var path.1 5", "4"),
        ("var home {\"x\": 1.5}", "var home {}", "{\"x\":1.5}"),
        ("var gone null", "var gone 0", "null"),
        ("time 0.5", "time 0.75", "0.5"),
        ("now 0.75", "now 0.5", "0.75"),
        ("can_move false", "can_move true", "false"),
        ("can_rotate true", "stopped", "false"),
    ] {
        let failure = play(&format!("tick 15\nsend use\ntick 30\nexpect {right}\nexpect {wrong}"));
        assert_eq!(failure, Err(format!("5: `expect {wrong}`: found {found}")));
    }
}

#[test]
fn trace_lines_match_by_value_and_no_more_loosely() {
    for (input, right, wrong) in [
        ("send echo 3", "0 @1 emit echo 3.0", "0.1 emit echo 3"),
        ("send echo 3", "emit echo *", "@2 emit echo 3"),
        ("send echo 3", "emit echo 3.0000000001", "emit echo"),
        (
            "send echo {2: NaN, true: b\"\\xff\"}",
            "emit echo {true: b\"\\xff\", 2: NaN}",
            "emit echo {2: NaN}",
        ),
        ("send say {\"text\": \"a\\nb\", \"number\": 2.0}", "log a b 2", "log a b"),
        (
            "send say {\"text\": \"table: 00000000005581C0\"}",
            "log table: 0x5581c0aa10 nil",
            "log table: 1000000000558100 nil",
        ),
        ("send say", "error scripts/door.lua:1:", "error scripts/door.lua:2:"),
        ("go nowhere", "error no state `nowhere`", "nothing"),
        ("send use\ngo shut", "refused atomic \"wide open\"", "refused busy \"wide open\""),
        ("send other", "nothing", "enter shut"),
        (
            "edit graphs/door.ron \"after: 1\" \"after: 2\"\ntick",
            "reload door ok timers of",
            "reload door ok added",
        ),
        ("delete scripts/door.lua\nreload", "reload door failed", "reload door ok"),
    ] {
        assert_eq!(play(&format!("{input}\n> {right}")), Ok(()));
        let failure = play(&format!("{input}\n> {wrong}")).unwrap_err();
        assert!(failure.contains("the trace differs"), "{failure}");
    }
}

#[test]
fn trouble_that_nothing_expects_fails() {
    for lines in
        ["send say", "go nowhere", "delete scripts/door.lua\nreload", "load never", "despawn\nsend use"]
    {
        let failure = play(lines).unwrap_err();
        assert!(failure.contains("no `>` line expects this"), "{failure}");
    }
}

#[test]
fn mistakes_in_the_file_are_explained() {
    for (lines, failure) in [
        ("expcet state shut", "1: `expcet` is not an input line: did you mean `expect`?"),
        ("expect state shut\n> nothing", "2: a `>` line must follow the input line whose trace it gives"),
        ("| text", "1: a `|` line must follow `file PATH`"),
        ("tick\n> nothing\n> stop", "3: `> nothing` must be the whole trace"),
        ("seed 3", "1: `seed 3`: a setting must come before the first input line"),
        ("despawn\nexpect stopped", "2: `expect stopped`: there is no instance to ask"),
        ("delete graphs/x.ron", "1: `delete graphs/x.ron`: the project has no `graphs/x.ron`"),
        (
            "edit graphs/door.ron echo x",
            "1: `edit graphs/door.ron echo x`: the old text must be in `graphs/door.ron` once, and is there 2 times",
        ),
    ] {
        assert_eq!(play(lines), Err(failure.to_owned()));
    }
}
