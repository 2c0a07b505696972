//! `embed!` builds in just what a runtime would read from the folder.

use stategraph::{Runtime, journal};

#[test]
fn an_embedded_project_has_the_same_files_as_its_folder() {
    let files = |runtime: Runtime| journal::opening(&runtime).unwrap().files;
    let embedded = files(Runtime::builder(stategraph::embed!("..")).build().unwrap());
    assert!(embedded.iter().any(|(path, _)| path == "scripts/lib/plane.lua"));
    assert_eq!(
        embedded,
        files(Runtime::builder(concat!(env!("CARGO_MANIFEST_DIR"), "/..")).build().unwrap())
    );
}
