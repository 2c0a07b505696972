//! From an editor's URIs to projects and their paths, and back.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use lsp_server::{ErrorCode, ResponseError};
use lsp_types::Uri;
use percent_encoding::{AsciiSet, CONTROLS, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

use super::{Server, error};
use crate::workspace::{Language, Workspace};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');
/// No URI's path may have these, but some editors leave them unescaped.
const ILLEGAL: &AsciiSet =
    &CONTROLS.add(b' ').add(b'[').add(b']').add(b'{').add(b'}').add(b'|').add(b'^').add(b'`');

/// A project, as the editor names it.
pub(super) struct Folder {
    pub workspace: Workspace,
    root_uri: String,
    /// By path: the URI as the editor wrote it, since editors differ in what they escape, and the version if it is open.
    pub documents: BTreeMap<String, (Uri, Option<i32>)>,
}

impl Folder {
    pub fn uri(&self, path: &str) -> Option<Uri> {
        let made = || format!("{}/{}", self.root_uri, utf8_percent_encode(path, ESCAPED)).parse().ok();
        self.documents.get(path).map(|(uri, _)| uri.clone()).or_else(made)
    }
}

/// Reads a message's parameters.
pub(super) fn parse<T: DeserializeOwned>(params: &Json) -> Result<T, ResponseError> {
    fn escape_uris(key: &str, value: &mut Json) {
        match value {
            Json::String(uri) if matches!(key, "uri" | "rootUri") => {
                *uri = utf8_percent_encode(uri, ILLEGAL).to_string();
            }
            Json::Array(items) => items.iter_mut().for_each(|item| escape_uris("", item)),
            Json::Object(fields) => fields.iter_mut().for_each(|(key, value)| escape_uris(key, value)),
            _ => {}
        }
    }
    let mut params = params.clone();
    escape_uris("", &mut params);
    serde_json::from_value(params).map_err(|cause| error(ErrorCode::InvalidParams, cause))
}

/// Of any form of a file's URI that RFC 8089 has.
fn path_of(uri: &Uri) -> Option<PathBuf> {
    uri.scheme().filter(|scheme| scheme.as_str().eq_ignore_ascii_case("file"))?;
    let path = percent_decode_str(uri.path().as_str()).decode_utf8().ok()?;
    let host = uri.authority().map_or("", |authority| authority.as_str());
    if !host.is_empty() && !host.eq_ignore_ascii_case("localhost") {
        return cfg!(windows).then(|| format!("//{host}{path}").into());
    }
    let with_drive = path.strip_prefix('/').filter(|rest| cfg!(windows) && rest.get(1..2) == Some(":"));
    Some(PathBuf::from(with_drive.unwrap_or(&path))).filter(|path| path.has_root())
}

/// The URI of the folder that is so many levels above.
fn ancestor(uri: &Uri, levels: usize) -> Option<&str> {
    uri.as_str().split(['?', '#']).next()?.trim_end_matches('/').rsplitn(levels + 1, '/').last()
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
    /// Opens a folder of the editor's, if it is a project.
    pub(super) fn open_root(&mut self, uri: &Uri) -> Option<&mut Folder> {
        self.folder(&path_of(uri).filter(|root| root.join("graphs").is_dir())?, ancestor(uri, 0)?)
    }

    /// Opens it if it is new.
    fn folder(&mut self, root: &Path, root_uri: &str) -> Option<&mut Folder> {
        if !self.folders.iter().any(|folder| folder.workspace.root == root) {
            let workspace = Workspace::open(root).map_err(|error| eprintln!("{error}")).ok()?;
            self.folders.push(Folder {
                workspace,
                root_uri: root_uri.to_owned(),
                documents: BTreeMap::new(),
            });
        }
        self.folders.iter_mut().find(|folder| folder.workspace.root == root)
    }

    /// `None` for a file that is in no project.
    pub(super) fn document(&mut self, uri: &Uri) -> Option<(&mut Folder, String)> {
        let file = path_of(uri)?;
        let root = root_of(&file)?;
        let path = file.strip_prefix(root).ok()?.to_str()?.replace('\\', "/");
        Some((self.folder(root, ancestor(uri, path.split('/').count())?)?, path))
    }
}
