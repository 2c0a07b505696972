//! Replacing a graph's file, if that is safe.

use std::fs;
use std::io;
use std::path::Path;

use stategraph::store::Store;
use stategraph::{Diagnostic, Error};
use stategraph_graph::syntax::Tree;
use stategraph_graph::{decode, edit};
use stategraph_project::{HostNames, Reach, analyze, problems_alone};

use super::knob::Knob;

const NOT_TOGETHER: &str = "these values cannot be changed together";

pub struct Rewrite {
    /// In the project.
    path: String,
    old: Vec<u8>,
    new: Vec<u8>,
}

fn has_changed(path: &str) -> String {
    format!("{path} has changed meanwhile, so nothing was written")
}

impl Rewrite {
    /// Also gives the change in words.
    pub fn of(folder: &Path, turned: &[(&Knob, &str)]) -> Result<(Self, String), String> {
        let (first, _) = turned.first().ok_or("no value was given")?;
        let path = first.file.clone();
        let (tree, mut edits) = (Tree::parse(first.source.clone()), Vec::new());
        for (knob, text) in turned {
            if knob.file != path {
                return Err(NOT_TOGETHER.to_owned());
            }
            edits.extend(knob.edits(&tree, text)?);
        }
        let old = fs::read(folder.join(&path)).map_err(|cause| format!("cannot read {path}: {cause}"))?;
        if !decode(&path, &old).is_ok_and(|now| now.text() == first.source.text()) {
            return Err(has_changed(&path));
        }
        let or_nothing = |text: &str| if text.is_empty() { "nothing".to_owned() } else { text.to_owned() };
        let changes =
            turned.iter().map(|(knob, text)| format!("{} → {}", or_nothing(&knob.text), or_nothing(text)));
        let words = format!("{} in {path}:{}", Vec::from_iter(changes).join(", "), first.line);
        Ok((Self { new: edit::apply(&old, &edits).ok_or(NOT_TOGETHER)?, old, path }, words))
    }

    pub fn is_overtaken(&self, folder: &Path) -> bool {
        !fs::read(folder.join(&self.path)).is_ok_and(|now| now == self.old)
    }

    /// Gives the rewrite that takes it back.
    pub fn carry_out(&self, folder: &Path) -> Result<Self, String> {
        let error = self.new_error(folder).map_err(|cause| cause.to_string())?;
        if self.is_overtaken(folder) {
            return Err(has_changed(&self.path));
        }
        if let Some(Diagnostic { location, message, .. }) = error {
            return Err(format!("it would no longer load, so nothing was written: {message} ({location})"));
        }
        replace(&folder.join(&self.path), &self.new)
            .map_err(|cause| format!("cannot write {}: {cause}", self.path))?;
        Ok(Self { path: self.path.clone(), old: self.new.clone(), new: self.old.clone() })
    }

    /// Errors that the project has anyway do not count.
    fn new_error(&self, folder: &Path) -> Result<Option<Diagnostic>, Error> {
        let (mut store, host) = (Store::open(folder.into(), None)?, HostNames::standard());
        let mut errors_with = |bytes: &[u8]| {
            store.set(&self.path, Some(bytes.to_vec()))?;
            store.take_changes();
            let files = store.files();
            let graphs = files.graphs().filter(|graph| files.can_run(graph));
            let found = graphs.flat_map(|graph| analyze(graph, files, &host, Reach::Handlers).diagnostics);
            let found = found.chain(problems_alone(&self.path, files));
            Ok::<_, Error>(Vec::from_iter(found.filter(Diagnostic::is_error)))
        };
        let after = errors_with(&self.new)?;
        let before = if after.is_empty() { Vec::new() } else { errors_with(&self.old)? };
        let is_same =
            |a: &Diagnostic, b: &Diagnostic| a.message == b.message && a.location.file == b.location.file;
        Ok(after.into_iter().find(|error| !before.iter().any(|old| is_same(old, error))))
    }
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if path.metadata()?.permissions().readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    stategraph::replace_file(path, bytes)
}
