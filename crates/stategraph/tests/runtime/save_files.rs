//! Writing a save's file.

use std::fs::{self, File};
use std::path::Path;

use stategraph::Save;

use crate::support::{project, start};

fn save() -> Save {
    start(project(r#"(states: {"a": ()})"#, "")).0.save().unwrap()
}

fn names(folder: &Path) -> Vec<String> {
    let entries = folder.read_dir().unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn what_killed_saves_left_is_removed_and_nothing_else() {
    let (dir, save) = (tempfile::tempdir().unwrap(), save());
    let half = &save.as_bytes()[..40];
    let files: [(&str, &[u8]); 5] = [
        (".saving-killed", half),
        (".saving-empty1", b""),
        (".saving-active", half),
        (".saving-notes", b"buy milk"),
        ("other.save", half),
    ];
    files.iter().for_each(|(name, bytes)| fs::write(dir.path().join(name), bytes).unwrap());
    let active = File::options().write(true).open(dir.path().join(".saving-active")).unwrap();
    active.lock().unwrap();
    save.write(dir.path().join("slot.save")).unwrap();
    assert_eq!(names(dir.path()), [".saving-active", ".saving-notes", "other.save", "slot.save"]);
}

#[test]
fn saves_that_are_written_at_once_leave_each_other_alone() {
    let (dir, save) = (tempfile::tempdir().unwrap(), save());
    std::thread::scope(|scope| {
        for slot in ["a", "b", "c", "d"] {
            let (path, save) = (dir.path().join(slot), &save);
            scope.spawn(move || (0..25).for_each(|_| save.write(&path).unwrap()));
        }
    });
    assert_eq!(names(dir.path()), ["a", "b", "c", "d"]);
}

#[test]
#[cfg(unix)]
fn a_save_goes_through_links_even_to_a_file_that_is_not_there_yet() {
    let (dir, save) = (tempfile::tempdir().unwrap(), save());
    let at = |name| dir.path().join(name);
    fs::create_dir(at("cloud")).unwrap();
    for (link, target) in
        [("slot", "cloud/link"), ("cloud/link", "real"), ("ring", "ring"), ("lost", "no/folder")]
    {
        std::os::unix::fs::symlink(target, at(link)).unwrap();
    }
    save.write(at("slot")).unwrap();
    assert_eq!(Save::read(at("cloud/real")).unwrap(), save);
    assert!(save.write(at("ring")).is_err() && save.write(at("lost")).is_err());
    assert!(["slot", "cloud/link", "ring", "lost"].into_iter().all(|link| at(link).is_symlink()));
}
