//! Names that differ only in their Unicode form.

use stategraph::{Runtime, Source};

use crate::support::trace;

const COMPOSED: &str = "caf\u{e9}";
const DECOMPOSED: &str = "cafe\u{301}";

#[test]
fn a_name_finds_its_file_in_either_form() {
    for (on_disk, written) in [(COMPOSED, DECOMPOSED), (DECOMPOSED, COMPOSED)] {
        let files = [
            (
                format!("graphs/{on_disk}.ron"),
                format!(r#"(include: ["{written}/part"], states: {{"a": ()}})"#),
            ),
            (
                format!("graphs/{on_disk}/part.ron"),
                format!(r#"(partial: true, script: "{written}", enter: "run")"#),
            ),
            (format!("scripts/{on_disk}.lua"), format!("return {{ run = require('{written}.run') }}")),
            (format!("scripts/{on_disk}/run.lua"), "return function() print(1) end".to_owned()),
        ];
        let folder = tempfile::tempdir().unwrap();
        for (path, contents) in &files {
            let path = folder.path().join(path);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, contents).unwrap();
        }
        for source in [Source::folder(folder.path()), Source::memory(files)] {
            let mut runtime = Runtime::builder(source).build().unwrap();
            runtime.spawn(written).unwrap();
            assert_eq!(trace(&mut runtime), ["log 1", "enter a"]);
            runtime
                .set_file(&format!("scripts/{written}/run.lua"), "return function() print(2) end")
                .unwrap();
            runtime.tick(0.0).unwrap();
            runtime.spawn(written).unwrap();
            assert_eq!(trace(&mut runtime)[1..], ["log 2", "enter a"]);
        }
    }
}
