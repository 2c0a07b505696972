//! From an editor's URIs to projects and their paths, and back.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::Server;
use crate::workspace::{Language, Workspace};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

pub(super) struct Project {
    pub workspace: Workspace,
    root_uri: String,
    /// By path: the URI as the editor wrote it, since editors differ in what they escape.
    pub spellings: BTreeMap<String, String>,
}

impl Project {
    pub fn uri(&self, path: &str) -> String {
        let made = || format!("{}/{}", self.root_uri, utf8_percent_encode(path, ESCAPED));
        self.spellings.get(path).cloned().unwrap_or_else(made)
    }
}

pub(super) fn path_of(uri: &str) -> Option<PathBuf> {
    let path = percent_decode_str(uri.strip_prefix("file://")?).decode_utf8().ok()?;
    Some(match path.strip_prefix('/') {
        // It starts with a drive.
        Some(rest) if cfg!(windows) => rest.into(),
        Some(_) => (*path).into(),
        None => format!("//{path}").into(),
    })
}

/// The folder that has the file's `graphs/` or `scripts/` in it; for a scenario, the nearest with a `graphs/`.
fn root_of(file: &Path) -> Option<&Path> {
    let has_graphs = |folder: &&Path| folder.join("graphs").is_dir();
    let above = |name| file.ancestors().filter(move |folder| folder.ends_with(name)).filter_map(Path::parent);
    match Language::of(file.to_str()?)? {
        Language::Graph => above("graphs").next(),
        Language::Script => above("scripts").find(has_graphs),
        Language::Scenario => file.ancestors().find(has_graphs),
    }
}

impl Server {
    /// Opens it if it is new.
    pub(super) fn project(&mut self, root: &Path, root_uri: &str) -> Option<&mut Project> {
        if !self.projects.iter().any(|project| project.workspace.root == root) {
            let workspace = Workspace::open(root).map_err(|error| eprintln!("{error}")).ok()?;
            self.projects.push(Project {
                workspace,
                root_uri: root_uri.to_owned(),
                spellings: BTreeMap::new(),
            });
        }
        self.projects.iter_mut().find(|project| project.workspace.root == root)
    }

    /// `None` for a file that is in no project.
    pub(super) fn document(&mut self, uri: &str) -> Option<(&mut Project, String)> {
        let file = path_of(uri)?;
        let root = root_of(&file)?;
        let path = file.strip_prefix(root).ok()?.to_str()?.replace('\\', "/");
        let root_uri = uri.rsplitn(path.split('/').count() + 1, '/').last()?;
        Some((self.project(root, root_uri)?, path))
    }
}
