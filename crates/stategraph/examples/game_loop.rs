//! Gives a knight input, ticks, and reads what he does: `cargo run -p stategraph --example game_loop`.

use stategraph::{Error, Output, Runtime};

fn main() -> Result<(), Error> {
    let mut runtime = Runtime::builder(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/assets")).build()?;
    let knight = runtime.spawn("knight")?;
    for frame in 0..60 {
        match frame {
            5 => _ = runtime.command(knight, "attack", ())?,
            30 | 50 => _ = runtime.send(knight, "hit", 15)?,
            _ => {}
        }
        runtime.tick(1.0 / 60.0)?;
        for output in runtime.outputs() {
            match output {
                Output::Enter { state, .. } => println!("frame {frame}: enters {state}"),
                Output::Emit { name, .. } => println!("frame {frame}: emits {name}"),
                Output::Error(fault) => eprintln!("{fault}"),
                _ => {}
            }
        }
    }
    assert!(runtime.instance(knight)?.is("dead"));
    Ok(())
}
