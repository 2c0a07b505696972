use crate::support::{Folder, ended};

#[test]
fn a_failure_shows_its_line_and_a_diff() {
    let folder = Folder::with_door();
    let text = "spawn door\nscenario right\nsend use\nscenario wrong\nsend use\n> exit shut\n> enter ajar\n";
    folder.write("door.scenario", text);
    let expected = "FAILED wrong
  door.scenario:5: `send use`: the trace differs (- expected, + actual)
    > exit shut
  - > enter ajar
  + > 0 enter open

1 passed, 1 failed
";
    assert_eq!(folder.run("test door.scenario", ""), ended(1, expected, ""));
}

#[test]
fn finding_no_scenario_is_a_failure() {
    let run = Folder::with_door().run("test", "");
    assert_eq!(run, ended(1, "", "error: there is no `.scenario` file at `tests`\n"));
}

#[test]
fn coverage_lists_what_never_ran_in_the_projects_own_files() {
    let folder = Folder::with_door();
    let text = r#"scenario kick
spawn door
send kick {}
scenario an edited door does not count
edit graphs/door.ron "0.5" "0.1"
spawn door
send use
tick 60
"#;
    folder.write("door.scenario", text);
    let expected = "ok door.scenario (2 scenarios)
2 passed, 0 failed

graphs/door.ron:5:26: rule on use in `shut` of `door` never ran
graphs/door.ron:6:9: state `open` of `door` never ran
graphs/door.ron:6:61: timer after 0.5s in `open` of `door` never ran
2 of 5 states, rules and timers ran
";
    assert_eq!(folder.run("test door.scenario --coverage", ""), ended(0, expected, ""));
}

#[test]
fn check_saves_names_the_first_output_or_value_that_a_restore_changes() {
    let folder = Folder::with_door();
    let rules = r#"(on: "hide", call: "self._key = 1"), (on: "tell", call: "print(self._key)"),
        (on: "pack", call: "self.bag = { 0, { self._key or 0 } }")"#;
    folder.write("graphs/spy.ron", &format!(r#"(rules: [{rules}], states: {{"a": ()}})"#));
    folder.write(
        "spy.scenario",
        "spawn spy\nsend hide\nscenario a\nsend tell\nscenario b\nsend pack\nscenario c\ntick 3\n",
    );
    assert_eq!(folder.run("test spy.scenario", "").status, 0);
    let report = "FAILED a
  spy.scenario:4: `send tell`: an output differs (- without restores, + with them)
  - > 0 @1 log 1
  + > 0 @1 log nil

FAILED b
  spy.scenario:6: `send pack`: after a restore, `self.bag[2][1]` of instance 1 differs

1 passed, 2 failed
";
    assert_eq!(folder.run("test spy.scenario --check-saves", ""), ended(1, report, ""));
}
