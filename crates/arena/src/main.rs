//! The arena's window.

mod draw;
mod keys;

use std::path::PathBuf;

use anyhow::Context;
use arena::Game;
use clap::Parser;
use macroquad::prelude::{Conf, get_frame_time, next_frame};
use stategraph::{Output, Runtime};

/// After a longer hitch the game slows down, rather than let bodies pass through each other.
const LONGEST_FRAME: f32 = 0.1;

/// A small game to edit while you play it: save a file in graphs/ or scripts/, and see.
#[derive(Parser)]
struct Options {
    /// The folder with graphs/ and scripts/ [default: the example project]
    #[arg(long, value_name = "DIR")]
    root: Option<PathBuf>,
    /// Watch the files by polling, for WSL and network drives
    #[arg(long)]
    poll: bool,
    /// Serve the live inspector on this loopback port, or on any free one
    #[arg(long, value_name = "PORT", num_args = 0..=1, default_missing_value = "0")]
    inspect: Option<u16>,
    /// Print every state entered, emit, child spawned, reload and error
    #[arg(long)]
    trace: bool,
}

fn main() -> anyhow::Result<()> {
    let options = Options::parse();
    let root = options.root.unwrap_or_else(|| arena::EXAMPLE_PROJECT.into());
    let mut runtime = Runtime::builder(root).watch(true).poll(options.poll).build()?;
    if let Some(port) = options.inspect {
        stategraph_view::Inspector::new()
            .port(port)
            .writable(true)
            .start(&mut runtime)
            .context("the inspector cannot start")?;
    }
    let game = Game::new(runtime).context("this is not the arena's project")?;

    let window = Conf {
        window_title: "stategraph arena".to_owned(),
        window_width: 1280,
        window_height: 720,
        high_dpi: true,
        sample_count: 4,
        ..Conf::default()
    };
    macroquad::Window::from_config(window, play(game, options.trace));
    Ok(())
}

async fn play(mut game: Game, trace: bool) {
    let font = draw::font();
    while !keys::wants_to_quit() {
        let outputs = game.frame(&keys::read(), get_frame_time().min(LONGEST_FRAME));
        if trace {
            outputs.iter().filter_map(|output| describe(&game, output)).for_each(|line| println!("{line}"));
        }
        draw::frame(&game, &font);
        next_frame().await;
    }
}

fn describe(game: &Game, output: &Output) -> Option<String> {
    let graph = |id| Some(game.runtime().instance(id).ok()?.graph());
    Some(match output {
        Output::Enter { id, state, .. } => format!("{} enter {state}", graph(*id)?),
        Output::Emit { id, name, .. } => format!("{} emit {name}", graph(*id)?),
        Output::Spawn { graph, .. } => format!("{graph} spawn"),
        Output::Reload(reload) => {
            format!("{} reload {}", reload.graph, if reload.ok { "ok" } else { "failed" })
        }
        Output::Error(fault) => format!("error {}", fault.message),
        _ => return None,
    })
}
