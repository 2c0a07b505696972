//! Any bytes as a save: it is restored in every way, played on, and saved again.

#![no_main]

use std::cell::RefCell;
use std::path::PathBuf;
use std::time::Duration;

use stategraph::{Runtime, Save};

/// Has a project for each format version, with the graphs that its sample save needs.
const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../crates/stategraph/tests/saves");
const EVENTS: [&str; 8] = ["report", "done", "nap", "wake", "walk", "attack", "post", "secret"];

thread_local! {
    /// A runtime on each project, and the save that empties it. Building one for each input is too slow.
    static RUNTIMES: RefCell<Vec<(Runtime, Save)>> =
        RefCell::new(std::fs::read_dir(SAMPLES).unwrap().map(|project| open(project.unwrap().path())).collect());
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    drop(Save::from_bytes(bytes));
    let Some(Ok(save)) = reseal(bytes).as_deref().map(Save::from_bytes) else { return };
    RUNTIMES.with_borrow_mut(|runtimes| {
        for (runtime, empty) in runtimes {
            if let Ok((id, _)) = runtime.spawn_saved(&save) {
                runtime.restore_instance(id, &save).unwrap();
            } else if runtime.restore(&save).is_err() {
                continue;
            }
            play(runtime);
            // What a runtime saves, it must restore.
            if let Ok(save) = runtime.save() {
                runtime.restore(&save).unwrap();
            }
            runtime.restore(empty).unwrap();
        }
    });
});

fn open(project: PathBuf) -> (Runtime, Save) {
    let builder = Runtime::builder(project).time_budget(Some(Duration::from_millis(50)));
    let runtime = builder.memory_budget(Some(1 << 26)).build().unwrap();
    let empty = runtime.save().unwrap();
    (runtime, empty)
}

/// Gives the header the checksum and the length of the body, and leaves its version as it is.
fn reseal(bytes: &[u8]) -> Option<Vec<u8>> {
    let (header, body) = bytes.split_at_checked(24)?;
    let (checksum, length) = (crc32fast::hash(body), body.len() as u64);
    Some([&header[..12], &checksum.to_le_bytes(), &length.to_le_bytes(), body].concat())
}

fn play(runtime: &mut Runtime) {
    for event in EVENTS {
        for id in runtime.instances().map(|instance| instance.id()).collect::<Vec<_>>() {
            drop(runtime.command(id, event, ()));
        }
        drop(runtime.tick(0.25));
        runtime.outputs().for_each(drop);
    }
}
