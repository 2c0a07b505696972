use crate::support::{Folder, ended};

const RECORD: &str = "run door --manual --json --record bug.rec";

/// The recording, alone in a folder of its own.
fn carried_off(folder: &Folder) -> Folder {
    let elsewhere = Folder::empty();
    elsewhere.write("bug.rec", &folder.read("bug.rec"));
    elsewhere
}

#[test]
fn a_run_with_edits_and_saves_replays_and_becomes_a_test_without_its_folder() {
    let folder = Folder::with_door();
    folder.write("graphs/unused.ron", r#"(states: {"idle": ()})"#);
    let mut run = folder.start(&format!("{RECORD} --seed 9 --hz 30"));
    run.send("send kick {\"noise\": \"thud\"}\nsend use\nsave game.save\ntick 20");
    run.next("save");
    folder.edit("graphs/door.ron", "creak", "groan");
    run.send("reload\nload game.save\ntick 20\nquit");
    assert!(run.wait().success());

    let elsewhere = carried_off(&folder);
    let verdict = "ok every output is as recorded (calls: 46, outputs: 8)\n";
    assert_eq!(elsewhere.run("replay bug.rec", ""), ended(0, verdict, ""));
    let scenario = elsewhere.run("replay bug.rec --to-test", "").out;
    assert!(
        scenario.contains("tick 15\n> 0.5 @1 emit groan\n") && !scenario.contains("unused"),
        "{scenario}"
    );
    elsewhere.write("tests/bug.scenario", &scenario);
    assert_eq!(elsewhere.run("test", "").status, 0);
}

#[test]
fn edited_graphs_give_the_first_difference_and_a_test_of_the_project() {
    let folder = Folder::with_door();
    folder.run(RECORD, "send use\ntick 4 0.25");
    assert_eq!(folder.run("replay bug.rec --root .", "").status, 0);
    folder.edit("graphs/door.ron", "creak", "groan");
    let verdict = "FAILED output 4 differs, at call 5 (`tick 1 0.25`)
  recorded: 0.5 @1 emit creak (visit 3)
  replayed: 0.5 @1 emit groan (visit 3)
";
    assert_eq!(folder.run("replay bug.rec --root .", ""), ended(1, verdict, ""));

    folder.write("tests/bug.scenario", &folder.run("replay bug.rec --root . --to-test", "").out);
    assert_eq!(folder.run("test", "").status, 0);
    folder.edit("graphs/door.ron", "groan", "creak");
    assert_eq!(folder.run("test", "").status, 1);
}

#[test]
fn a_killed_run_replays_as_far_as_it_went() {
    let folder = Folder::with_door();
    let mut run = folder.start(RECORD);
    run.send("send use");
    run.next("exit");
    drop(run);
    let note = "note: the recording was cut short, and plays as far as it goes\n";
    let verdict = "ok every output is as recorded (calls: 3, outputs: 3)\n";
    assert_eq!(folder.run("replay bug.rec", ""), ended(0, verdict, note));
}

#[test]
fn a_damaged_or_newer_recording_is_a_clear_error() {
    let folder = Folder::with_door();
    folder.run(RECORD, "");
    for (old, new, cause) in [
        ("\"load\"", "\"lode\"", "the recording is damaged at line 3: its checksum does not match"),
        (
            "recording 3",
            "recording 4",
            "the recording has format version 4, and this release reads up to version 3",
        ),
        ("stategraph", "other", "this is not a stategraph recording"),
    ] {
        folder.edit("bug.rec", old, new);
        assert_eq!(folder.run("replay bug.rec", ""), ended(1, "", &format!("error: bug.rec: {cause}\n")));
    }
}

#[test]
fn a_mistyped_graph_leaves_the_old_recording() {
    let folder = Folder::with_door();
    folder.write("bug.rec", "precious");
    assert_eq!(folder.run("run dor --record bug.rec", "").status, 1);
    assert_eq!(folder.read("bug.rec"), "precious");
}

#[test]
fn a_walk_with_no_fixed_order_is_named_once_by_recordings_tests_and_replays_that_differ() {
    const WARNING: &str = "`pairs` has no fixed order";
    let folder = Folder::empty();
    folder.write(
        "graphs/door.ron",
        r#"(script: "bell", rules: [(on: "ring", call: "ring")], states: {"a": ()})"#,
    );
    let script = "return { ring = function(self)
        for _ in pairs({ [self] = 1, [{}] = 2, name = 3 }) do end
        for _ in pairs({ [{}] = 1, [print] = 2 }) do self:emit('ding') end
    end }";
    folder.write("scripts/bell.lua", script);
    let names_it_once = |out: &str| out.matches(WARNING).count() == 1 && out.contains("scripts/bell.lua:3:");

    let lines = "send ring\nsend ring";
    assert!(!folder.run("run door --manual", lines).out.contains(WARNING));
    let recorded = folder.run("run door --manual --record bug.rec", lines);
    assert!(names_it_once(&recorded.out), "{recorded:?}");

    folder.write(
        "tests/bell.scenario",
        "scenario one\nspawn door\nsend ring\nscenario two\nspawn door\nsend ring",
    );
    let tested = folder.run("test", "");
    assert!(tested.status == 0 && names_it_once(&tested.out), "{tested:?}");

    assert!(!folder.run("replay bug.rec", "").out.contains(WARNING));
    folder.edit("scripts/bell.lua", "ding", "dong");
    let replayed = folder.run("replay bug.rec --root .", "");
    assert!(replayed.status == 1 && names_it_once(&replayed.out), "{replayed:?}");
}
