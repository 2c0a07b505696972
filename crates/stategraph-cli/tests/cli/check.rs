use serde_json::json;

use crate::support::{Folder, ended};

#[test]
fn a_clean_project_passes_and_an_empty_folder_does_not() {
    let folder = Folder::with_door();
    assert_eq!(folder.run("check", ""), ended(0, "1 graph checked: 0 errors, 0 warnings\n", ""));
    assert_eq!(folder.run("check --json", ""), ended(0, "", ""));
    assert_eq!(folder.run("check --root scripts", "").status, 1);
    assert_eq!(folder.run("check --root nowhere --json", "").each("error", "type"), ["error"]);
}

#[test]
fn every_problem_is_reported_with_its_place() {
    let folder = Folder::with_door();
    folder.edit("graphs/door.ron", "go: \"open\"", "go: \"opem\"");
    folder.write("scripts/spare.lua", "\nreturn {");
    let run = folder.run("check --json", "");
    let problems: Vec<_> =
        run.json().iter().map(|it| json!([it["severity"], it["file"], it["line"]])).collect();
    assert_eq!(problems, [json!(["error", "graphs/door.ron", 5]), json!(["error", "scripts/spare.lua", 2])]);
    assert_eq!((run.status, &run.json()[0]["help"]), (1, &json!("did you mean `open`?")));

    let readable = folder.run("check", "");
    assert!(readable.out.contains("--> graphs/door.ron:5:42"), "{}", readable.out);
    assert!(readable.out.ends_with("1 graph checked: 2 errors, 0 warnings\n"), "{}", readable.out);
}

#[test]
fn a_warning_alone_passes() {
    let folder = Folder::with_door();
    folder.edit("graphs/door.ron", "nomove", "nomvoe");
    let run = folder.run("check --json", "");
    assert_eq!((run.status, run.each("diagnostic", "severity")), (0, vec![json!("warning")]));
}

#[test]
fn a_warning_fails_when_warnings_are_denied() {
    let folder = Folder::with_door();
    assert_eq!(folder.run("check --deny-warnings", "").status, 0);
    folder.edit("graphs/door.ron", "nomove", "nomvoe");
    assert_eq!(folder.run("check --deny-warnings", "").status, 1);
}

#[test]
fn the_host_module_is_loaded_first() {
    let folder = Folder::with_door();
    folder.write("scripts/game.lua", "return { world = { size = 3 } }");
    folder.edit("scripts/door.lua", "local M = {}", "local M = { size = world.size }");
    let statuses =
        ["check", "check --host game", "check --host gone"].map(|args| folder.run(args, "").status);
    assert_eq!(statuses, [1, 0, 1]);
}
