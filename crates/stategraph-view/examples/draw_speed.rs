//! Times the drawing of generated graphs of 400 states. Given a folder, it leaves the pictures there.

#[path = "../tests/view/generate.rs"]
mod generate;

use std::path::PathBuf;
use std::time::Instant;

use stategraph::{Runtime, Source};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = std::env::args_os().nth(1).map(PathBuf::from);
    for (shape, group) in [("flat", 1), ("nested", 20), ("tangled", 400)] {
        let text = generate::graph(400, group, 1);
        let mut runtime = Runtime::builder(Source::memory([("graphs/large.ron", text)])).build()?;
        runtime.load("large")?;
        let start = Instant::now();
        let picture = stategraph_view::svg(&runtime.describe("large").ok_or("it did not load")?);
        println!("{shape}: {:.2} s", start.elapsed().as_secs_f64());
        if let Some(folder) = &folder {
            std::fs::write(folder.join(format!("{shape}.svg")), picture)?;
        }
    }
    Ok(())
}
