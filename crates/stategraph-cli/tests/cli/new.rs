use crate::support::{Folder, ended};

#[test]
fn a_new_project_checks_plays_and_covers_itself() {
    let folder = Folder::empty();
    assert_eq!(folder.run("new my/game", "").status, 0);
    assert_eq!(folder.run("check --root my/game --json", ""), ended(0, "", ""));
    assert_eq!(
        folder.run("run guard --root my/game --manual", ""),
        ended(0, "   0.000  enter   stand\n", "")
    );
    let test = folder.run("test --root my/game --coverage", "");
    assert!(test.out.ends_with("4 passed, 0 failed\n\n12 of 12 states, rules and timers ran\n"), "{test:?}");
    assert_eq!(folder.read("my/game/types/stategraph.lua"), stategraph::LUA_DEFINITIONS);
}

#[test]
fn nothing_is_overwritten() {
    let folder = Folder::empty();
    folder.write(".luarc.json", "mine");
    let run = folder.run("new .", "");
    assert!(run.status == 1 && run.err.ends_with("already exists, so nothing was written\n"), "{run:?}");
    assert_eq!(folder.read(".luarc.json"), "mine");
    assert!(!folder.path("graphs").exists());
}
