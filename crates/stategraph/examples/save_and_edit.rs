//! Saves in mid-swing, restores, and edits the graph in play: `cargo run -p stategraph --example save_and_edit`.

use stategraph::{Runtime, Save};

const ASSETS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/assets");

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    let slot = folder.path().join("slot.save");

    let mut runtime = Runtime::builder(ASSETS).build()?;
    let knight = runtime.spawn("knight")?;
    runtime.command(knight, "attack", ())?;
    runtime.tick(0.5)?;
    runtime.save()?.write(&slot)?;

    // The next day. Ids are as they were.
    let mut runtime = Runtime::builder(ASSETS).build()?;
    runtime.restore(&Save::read(&slot)?)?;
    println!("restored {} s into the swing", runtime.instance(knight)?.time_in_state());

    // With `watch(true)`, saving the file in an editor does the same.
    let slower = include_str!("assets/graphs/knight.ron").replace("after: 0.6", "after: 2");
    runtime.set_file("graphs/knight.ron", slower)?;
    runtime.tick(1.0)?;
    assert!(runtime.instance(knight)?.is("swing"));
    println!("still swinging after {} s", runtime.instance(knight)?.time_in_state());
    Ok(())
}
