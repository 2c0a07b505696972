//! Any bytes as a save: it is restored in every way, played on, and saved again.

#![no_main]

use std::time::Duration;

use stategraph::{Runtime, Save};

/// Has a project for each format version, with the graphs that its sample save needs.
const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../crates/stategraph/tests/saves");
const EVENTS: [&str; 8] = ["report", "done", "nap", "wake", "walk", "attack", "post", "secret"];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    drop(Save::from_bytes(bytes));
    let Some(Ok(save)) = reseal(bytes).as_deref().map(Save::from_bytes) else { return };
    for project in std::fs::read_dir(SAMPLES).unwrap() {
        let mut runtime = Runtime::builder(project.unwrap().path())
            .time_budget(Some(Duration::from_millis(50)))
            .memory_budget(Some(1 << 26))
            .build()
            .unwrap();
        if let Ok((id, _)) = runtime.spawn_saved(&save) {
            runtime.restore_instance(id, &save).unwrap();
        } else if runtime.restore(&save).is_err() {
            continue;
        }
        play(&mut runtime);
        // What a runtime saves, it must restore.
        if let Ok(save) = runtime.save() {
            runtime.restore(&save).unwrap();
        }
    }
});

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
    runtime.reload();
}
