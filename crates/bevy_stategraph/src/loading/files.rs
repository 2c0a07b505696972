//! Keeps the runtime's files in step with the asset server's.
//!
//! Files come in rounds, and the runtime gets a round whole. Bevy reloads files one by one, over several
//! frames, so the first change starts a round that rereads them all: what was saved together then
//! reloads together, with no guess at how long to wait.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use bevy_asset::{AssetPath, AssetServer, Handle};
use bevy_tasks::Task;
use bevy_tasks::futures::check_ready;
use log::error;
use stategraph::Runtime;

use super::asset::{AssetUpdates, LoadResult, ProjectFile};
use super::listing::{Listing, list};

pub(super) struct Files {
    root: AssetPath<'static>,
    /// By path in the project. A missing file is here too, since its handle makes Bevy watch for it.
    files: BTreeMap<String, File>,
    listing: Option<Task<Listing>>,
    /// The latest that has come.
    listed: Listing,
    round: Round,
}

#[derive(PartialEq)]
enum Round {
    NoneYet,
    Open,
    /// The runtime has the files, and takes them up in this frame's `Update`.
    HandedOver,
    Over,
}

struct File {
    handle: Handle<ProjectFile>,
    answer: Option<LoadResult>,
    /// The runtime has not been given this answer.
    is_new: bool,
    /// The answer was of a file in another letter case, so the runtime was told that there is none.
    is_miscased: bool,
    wait: Wait,
}

/// Bevy sends no event for some loads that it refuses, such as a path outside the assets. It does drop
/// the load's guard, so a load that has stayed silent for a frame after that will never answer.
enum Wait {
    No,
    ForLoad { guard: Weak<()> },
    OneMoreFrame,
    ForReload,
    Never,
}

impl File {
    fn is_awaited(&self) -> bool {
        !matches!(self.wait, Wait::No | Wait::Never)
    }
}

impl Files {
    pub fn new(root: AssetPath<'static>) -> Self {
        Self {
            root,
            files: BTreeMap::new(),
            listing: None,
            listed: Listing::default(),
            round: Round::NoneYet,
        }
    }

    /// Whether the runtime has taken up all that is on its way. The first call sends for the project.
    pub fn are_settled(&mut self, server: &AssetServer) -> bool {
        if self.round == Round::NoneYet {
            self.open_round(server);
        }
        self.round == Round::Over
    }

    /// Sends for those of the files that have not been tried, and says whether any is on its way.
    pub fn fetch(&mut self, server: &AssetServer, paths: &[String]) -> bool {
        paths.iter().for_each(|path| self.request(server, path));
        let is_waiting = paths.iter().any(|path| self.files[path].is_awaited());
        if is_waiting && self.round != Round::Open {
            self.open_round(server);
        }
        is_waiting
    }

    /// Why a file that is not simply missing could not be read.
    pub fn trouble(&self, path: &str) -> Option<String> {
        let LoadResult::Unreadable(cause) = self.files.get(path)?.answer.as_ref()? else { return None };
        Some(format!("{path}: {cause}"))
    }

    /// Takes this frame's answers, and says whether a round has ended.
    pub fn receive(&mut self, updates: &mut AssetUpdates, runtime: &mut Runtime) -> bool {
        if self.round == Round::HandedOver {
            self.round = Round::Over;
        }
        if self.take_answers(updates) {
            self.reread(&updates.server);
        }
        if self.round != Round::Open {
            return false;
        }
        if let Some(listed) = self.listing.as_mut().and_then(check_ready) {
            listed.paths.iter().for_each(|path| self.request(&updates.server, path));
            (self.listing, self.listed) = (None, listed);
        }
        let is_complete = self.listing.is_none() && !self.files.values().any(File::is_awaited);
        if is_complete {
            self.hand_over(runtime);
        }
        is_complete
    }

    /// Says whether a file changed without our asking.
    fn take_answers(&mut self, updates: &mut AssetUpdates) -> bool {
        let answered = updates.take_answered();
        if answered.is_empty() && self.round != Round::Open {
            return false;
        }
        let mut was_edited = false;
        for file in self.files.values_mut() {
            let id = file.handle.id();
            let (answer, wait) = match &file.wait {
                _ if answered.contains(&id) => (updates.answer(id), Wait::No),
                Wait::ForLoad { guard } if guard.strong_count() == 0 => (None, Wait::OneMoreFrame),
                Wait::OneMoreFrame => {
                    (Some(updates.answer(id).unwrap_or_else(|| updates.refusal())), Wait::Never)
                }
                _ => continue,
            };
            if answer.is_some() && answer != file.answer {
                was_edited |= !file.is_awaited();
                // A file that was never there is not ours to remove: the game may have set it.
                file.is_new = file.answer.is_some() || answer != Some(LoadResult::Missing);
                file.answer = answer;
            }
            file.wait = wait;
        }
        was_edited
    }

    fn reread(&mut self, server: &AssetServer) {
        // Bevy logs each failed read, so a missing file is tried again only if a graph still looks for it.
        self.files.retain(|_, file| file.is_new || file.answer != Some(LoadResult::Missing));
        for (path, file) in self.files.iter_mut().filter(|(_, file)| matches!(file.wait, Wait::No)) {
            server.reload(asset_path(&self.root, path));
            file.wait = Wait::ForReload;
        }
        self.open_round(server);
    }

    fn open_round(&mut self, server: &AssetServer) {
        self.listing = Some(list(server.clone(), self.root.clone()));
        self.round = Round::Open;
    }

    fn request(&mut self, server: &AssetServer, path: &str) {
        if !self.files.contains_key(path) {
            let guard = Arc::new(());
            let wait = Wait::ForLoad { guard: Arc::downgrade(&guard) };
            let handle = server.load_builder().with_guard(guard).load(asset_path(&self.root, path));
            self.files.insert(
                path.to_owned(),
                File { handle, answer: None, is_new: false, is_miscased: false, wait },
            );
        }
    }

    fn hand_over(&mut self, runtime: &mut Runtime) {
        for (path, file) in self.files.iter_mut() {
            let is_miscased =
                matches!(file.answer, Some(LoadResult::Bytes(_))) && self.listed.is_miscased(path);
            file.is_new |= is_miscased != file.is_miscased;
            file.is_miscased = is_miscased;
        }
        let mut new: Vec<_> = self.files.iter_mut().filter(|(_, file)| file.is_new).collect();
        // Those that are gone come first: to the runtime, a name in another Unicode form is the same file.
        new.sort_by_key(|(_, file)| file.answer != Some(LoadResult::Missing));
        for (path, file) in new {
            file.is_new = false;
            let result = match &file.answer {
                Some(LoadResult::Bytes(_)) if file.is_miscased => runtime.remove_file(path),
                Some(LoadResult::Bytes(bytes)) => runtime.set_file(path, bytes),
                Some(LoadResult::Missing) => runtime.remove_file(path),
                // What was last read stays in use.
                Some(LoadResult::Unreadable(_)) | None => Ok(()),
            };
            result.unwrap_or_else(|cause| error!("{cause}"));
        }
        self.round = Round::HandedOver;
    }
}

/// Not parsed, since a `#` in a graph's name is no label.
fn asset_path(root: &AssetPath<'static>, path: &str) -> AssetPath<'static> {
    AssetPath::from_path_buf(root.path().join(path)).with_source(root.source().clone_owned())
}
