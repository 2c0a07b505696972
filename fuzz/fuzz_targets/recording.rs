//! Any bytes as a recording: it is replayed, and written as a scenario.

#![no_main]

use std::io::Write;
use std::time::Duration;

use stategraph_scenario::Recording;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    drop(Recording::from_bytes(bytes));
    let Ok(recording) = Recording::from_bytes(&reseal(bytes)) else { return };
    // A recording may ask for no budgets at all, and would then be slow because it was asked to be.
    let replayed = recording.replay().run_with(|builder| {
        builder.time_budget(Some(Duration::from_millis(50))).memory_budget(Some(1 << 26)).build()
    });
    drop(replayed.map(|replayed| replayed.to_string()));
    // Unlike a replay, this goes on past an output that differs.
    drop(recording.replay().to_scenario("fuzz"));
});

/// Gives each record its checksum, and leaves the first line, with the version, as it is.
fn reseal(bytes: &[u8]) -> Vec<u8> {
    let mut lines = bytes.split(|&byte| byte == b'\n');
    let mut sealed = [lines.next().unwrap_or_default(), b"\n"].concat();
    let mut checksum = crc32fast::Hasher::new();
    for json in lines.filter_map(|line| line.trim_ascii_end().get(9..)) {
        checksum.update(json);
        write!(sealed, "{:08x} ", checksum.clone().finalize()).unwrap();
        sealed.extend([json, b"\n"].concat());
    }
    sealed
}
