//! The README's program, which `tests/docs.rs` runs on the README's graph and script.

use stategraph::{Output, Runtime};

fn main() -> Result<(), stategraph::Error> {
    let mut runtime = Runtime::builder("assets").watch(true).build()?;
    let duelist = runtime.spawn("duelist")?;
    runtime.command(duelist, "attack", ())?;
    runtime.send(duelist, "hit", 10)?;
    while !runtime.instance(duelist)?.can_move() {
        runtime.tick(1.0 / 60.0)?;
        for output in runtime.outputs() {
            if let Output::Emit { name, time, .. } = output {
                println!("{name} at {time} s");
            }
        }
    }
    println!("{} hp left", runtime.instance(duelist)?.get::<i32>("hp")?);
    Ok(())
}
