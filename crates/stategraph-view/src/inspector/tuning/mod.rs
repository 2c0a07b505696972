//! Tuning: finding where a graph's values are written, and changing them there.
//!
//! A knob is one such place. A page can name only knobs, never a file or a range, and all this runs on the server.

mod files;
mod knob;
mod panel;
mod writing;

use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

pub(super) use files::Playing;
use panel::Panel;
use serde::{Deserialize, Serialize};
use stategraph::Name;
use writing::Rewrite;

const MAX_UNDOS: usize = 50;
/// Holds the address that opens a line in the user's editor.
const EDITOR_VARIABLE: &str = "STATEGRAPH_EDITOR";
const DEFAULT_EDITOR: &str = "vscode://file{file}:{line}";

pub(super) struct Tuner {
    folder: Option<PathBuf>,
    is_writable: bool,
    memory: Mutex<Memory>,
}

#[derive(Default)]
struct Memory {
    /// The latest that a page was given, by graph.
    panels: BTreeMap<Name, Panel>,
    /// Each with the change that it takes back, in words. The latest is last.
    undos: VecDeque<(Rewrite, String)>,
}

#[derive(Serialize)]
pub(super) struct ProjectInfo {
    folder: Option<String>,
    editor: String,
    is_writable: bool,
    /// What an undo would take back.
    undo: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Change {
    /// Gives knobs of one file new texts. `stamp` is that of the panel which the page has seen.
    Turn {
        graph: Name,
        stamp: String,
        knobs: BTreeMap<usize, String>,
    },
    Undo,
}

impl Tuner {
    pub fn new(folder: Option<PathBuf>, is_writable: bool) -> Self {
        Self { folder, is_writable, memory: Mutex::default() }
    }

    fn memory(&self) -> std::sync::MutexGuard<'_, Memory> {
        self.memory.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn writable_folder(&self) -> Option<&Path> {
        self.folder.as_deref().filter(|_| self.is_writable)
    }

    pub fn project(&self) -> ProjectInfo {
        ProjectInfo {
            folder: self.folder.as_ref().map(|folder| folder.display().to_string()),
            editor: std::env::var(EDITOR_VARIABLE).unwrap_or(DEFAULT_EDITOR.to_owned()),
            is_writable: self.writable_folder().is_some(),
            undo: self.memory().undos.back().map(|(_, words)| words.clone()),
        }
    }

    pub fn knobs(&self, playing: Playing) -> Result<Panel, String> {
        let panel = Panel::new(&playing, self.writable_folder())?;
        self.memory().panels.insert(playing.graph, panel.clone());
        Ok(panel)
    }

    /// Says what it did.
    pub fn change(&self, change: Change) -> Result<String, String> {
        let folder = self.writable_folder().ok_or("this game does not let the inspector write files")?;
        let mut memory = self.memory();
        match change {
            Change::Turn { graph, stamp, knobs } => {
                let panel = memory.panels.get(&graph).filter(|panel| panel.stamp == stamp);
                let panel =
                    panel.ok_or("the graph has changed since this page read it, so nothing was written")?;
                let turned = knobs.iter().map(|(&place, text)| Some((panel.knobs.get(place)?, text.trim())));
                let (rewrite, words) = Rewrite::of(
                    folder,
                    &turned.collect::<Option<Vec<_>>>().ok_or("there is no such value")?,
                )?;
                let undo = rewrite.carry_out(folder)?;
                if memory.undos.len() == MAX_UNDOS {
                    memory.undos.pop_front();
                }
                memory.undos.push_back((undo, words.clone()));
                Ok(format!("Wrote {words}"))
            }
            Change::Undo => {
                let (undo, words) = memory.undos.back().ok_or("there is nothing to undo")?;
                let words = format!("Undid {words}");
                let done = undo.carry_out(folder);
                // One whose file has been edited since would block those before it for good.
                if done.is_ok() || undo.is_overtaken(folder) {
                    memory.undos.pop_back();
                }
                done.map(|_| words)
            }
        }
    }
}
