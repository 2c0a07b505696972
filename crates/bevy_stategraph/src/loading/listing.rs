//! Finds a project's files. `AssetServer::load_folder` cannot: it picks loaders by file ending, and
//! gives nothing if one file fails.

use std::collections::{BTreeSet, VecDeque};
use std::path::Path;

use bevy_asset::io::ErasedAssetReader;
use bevy_asset::{AssetPath, AssetServer, AssetServerMode};
use bevy_tasks::futures_lite::StreamExt;
use bevy_tasks::{IoTaskPool, Task};

/// Links can make a tree endless. Files beyond this many folders are still fetched by name.
const MAX_FOLDERS: usize = 1_000;

/// The paths in the project of its graphs and scripts: none, if the source cannot list them.
#[derive(Default)]
pub(super) struct Listing {
    pub paths: BTreeSet<String>,
    in_lower_case: BTreeSet<String>,
}

impl Listing {
    /// Whether the path is there only in another letter case. Windows and macOS would read that file for it.
    pub fn is_miscased(&self, path: &str) -> bool {
        !self.paths.contains(path) && self.in_lower_case.contains(&path.to_lowercase())
    }
}

pub(super) fn list(server: AssetServer, root: AssetPath<'static>) -> Task<Listing> {
    IoTaskPool::get().spawn(async move {
        let reader = server.get_source(root.source()).ok().and_then(|source| match server.mode() {
            AssetServerMode::Unprocessed => Some(source.reader()),
            AssetServerMode::Processed => source.processed_reader().ok(),
        });
        let Some(reader) = reader else { return Listing::default() };
        let mut paths = walk(reader, root.path(), "graphs", ".ron").await;
        paths.extend(walk(reader, root.path(), "scripts", ".lua").await);
        let in_lower_case = paths.iter().map(|path| path.to_lowercase()).collect();
        Listing { paths: paths.into_iter().collect(), in_lower_case }
    })
}

async fn walk(reader: &dyn ErasedAssetReader, root: &Path, top: &str, ending: &str) -> Vec<String> {
    let (mut found, mut folders) = (Vec::new(), VecDeque::from([top.to_owned()]));
    for _ in 0..MAX_FOLDERS {
        let Some(folder) = folders.pop_front() else { break };
        let Ok(mut entries) = reader.read_directory(&root.join(&folder)).await else { continue };
        while let Some(entry) = entries.next().await {
            // Editors keep their locks and backups in hidden files.
            let name = entry.file_name().and_then(|name| name.to_str()).filter(|name| !name.starts_with('.'));
            let Some(path) = name.map(|name| format!("{folder}/{name}")) else { continue };
            if reader.is_directory(&entry).await.unwrap_or(false) {
                folders.push_back(path);
            } else if path.to_lowercase().ends_with(ending) {
                found.push(path);
            }
        }
    }
    found
}
