//! Tells recorders and tests where `pairs` had no fixed order, so that a run may not repeat.

use std::collections::BTreeSet;
use std::sync::mpsc::{Receiver, Sender, channel};

use mlua::Lua;
use stategraph_graph::Diagnostic;

use crate::lua::failure::places::locate;
use stategraph_project::Files;

/// How far up the stack to look for a script's line.
const MAX_LEVEL: usize = 12;

#[derive(Default)]
pub(in crate::lua) struct UnorderedWalks {
    listeners: Vec<Sender<Diagnostic>>,
    /// The paths and lines that they have had.
    reported: BTreeSet<(String, u32)>,
}

impl UnorderedWalks {
    /// From now on, gives one warning for each line.
    pub fn listen(&mut self) -> Receiver<Diagnostic> {
        let (sender, receiver) = channel();
        self.listeners.push(sender);
        receiver
    }

    /// Notes a walk at the innermost line of a script that is running.
    pub fn note(&mut self, lua: &Lua, files: &Files) {
        if self.listeners.is_empty() {
            return;
        }
        let Some((path, line)) = (1..=MAX_LEVEL).find_map(|level| place_at(lua, level, files)) else {
            return;
        };
        let Some(text) = files.get(&path).and_then(|file| file.text().ok()) else { return };
        if self.reported.insert((path, line)) {
            let message = "`pairs` has no fixed order over keys that are tables or functions, so this run may not repeat";
            let warning = Diagnostic::warning(&text.line_span(line), message)
                .with_help("if the order matters, keep them in a list, or under numbers or names");
            self.listeners.retain(|listener| listener.send(warning.clone()).is_ok());
        }
    }
}

fn place_at(lua: &Lua, level: usize, files: &Files) -> Option<(String, u32)> {
    lua.inspect_stack(level, |frame| {
        let chunk = frame.source().source?;
        locate(chunk.trim_start_matches(['@', '=']), frame.current_line()?.try_into().ok()?, files)
    })?
}
