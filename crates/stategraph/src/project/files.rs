use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};
use std::sync::{Arc, OnceLock};

use stategraph_graph::{Diagnostic, Document, Library, SourceText, decode, did_you_mean};

use super::derived::Derived;
use super::{Literals, graph_path, module_path};

/// One version of one file. What is worked out from it alone is worked out once, by whichever
/// thread asks first.
#[derive(Debug)]
pub(crate) struct File {
    path: String,
    /// `Err` says why it could not be read.
    contents: Result<Vec<u8>, String>,
    text: OnceLock<Result<Arc<SourceText>, Box<Diagnostic>>>,
    pub document: OnceLock<Arc<Document>>,
    literals: OnceLock<Literals>,
    may_make_objects: OnceLock<bool>,
    #[cfg(feature = "checks")]
    pub for_checks: crate::checks::FileCache,
}

impl File {
    pub fn new(path: String, contents: Result<Vec<u8>, String>) -> Self {
        Self {
            path,
            contents,
            text: OnceLock::new(),
            document: OnceLock::new(),
            literals: OnceLock::new(),
            may_make_objects: OnceLock::new(),
            #[cfg(feature = "checks")]
            for_checks: Default::default(),
        }
    }

    pub fn path(&self) -> &str {
        &self.path
    }

    pub fn bytes(&self) -> &[u8] {
        self.contents.as_deref().unwrap_or_default()
    }

    pub fn is_same(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || self.contents == other.contents
    }

    pub fn text(&self) -> Result<&Arc<SourceText>, &Diagnostic> {
        let text = self.text.get_or_init(|| match &self.contents {
            Ok(bytes) => decode(&self.path, bytes),
            Err(cause) => {
                let problem = whole_file_error(&self.path, format!("cannot read this file: {cause}"));
                Err(Box::new(
                    problem.with_help("check its permissions, and that no other program has it locked"),
                ))
            }
        });
        text.as_ref().map_err(|problem| &**problem)
    }

    pub fn may_make_objects(&self) -> bool {
        *self.may_make_objects.get_or_init(|| self.text().is_ok_and(|it| it.text().contains("setmetatable")))
    }

    /// The file read as a graph.
    pub fn document(&self) -> &Arc<Document> {
        self.document.get_or_init(|| {
            Arc::new(
                self.text()
                    .map_or_else(|it| Document::unreadable(it.clone()), |text| Document::parse(text.clone())),
            )
        })
    }

    /// The file read as a script.
    pub fn literals(&self) -> &Literals {
        self.literals.get_or_init(|| Literals::scan(self.text().map_or("", |text| text.text())))
    }

    /// Does ahead of time what a reload would otherwise do on the game's thread.
    pub fn prepare(&self) {
        #[cfg(feature = "checks")]
        self.prepare_for_checks();
        if self.path.starts_with("graphs/") {
            self.document();
        } else {
            self.literals();
        }
    }
}

/// Files by their paths in the project.
#[derive(Clone, Default)]
pub(crate) struct Files {
    by_path: BTreeMap<String, Arc<File>>,
    pub(crate) derived: Derived,
}

impl Files {
    /// The paths that are in one and not the other, or hold something else.
    pub fn differences(&self, other: &Self) -> Vec<String> {
        let changed =
            other.iter().filter(|(path, file)| !self.get(*path).is_some_and(|own| own.is_same(file)));
        changed
            .chain(self.iter().filter(|(path, _)| !other.contains_key(*path)))
            .map(|(path, _)| path.clone())
            .collect()
    }

    /// Whether both hold the very same files, and not only equal ones.
    pub fn is_identical(&self, other: &Self) -> bool {
        self.len() == other.len() && self.values().zip(other.values()).all(|(a, b)| Arc::ptr_eq(a, b))
    }

    /// Only the files at these paths.
    pub fn select<'a>(&self, paths: impl IntoIterator<Item = &'a String>) -> Self {
        let files = paths.into_iter().filter_map(|path| Some((path.clone(), self.get(path)?.clone())));
        Self { by_path: files.collect(), derived: Derived::default() }
    }

    pub fn graphs(&self) -> impl Iterator<Item = &str> {
        self.keys().filter_map(|path| path.strip_prefix("graphs/")?.strip_suffix(".ron"))
    }

    pub fn modules(&self) -> impl Iterator<Item = String> {
        self.keys()
            .filter_map(|path| Some(path.strip_prefix("scripts/")?.strip_suffix(".lua")?.replace('/', ".")))
    }

    /// A module's file: `loot.lua`, or else `loot/init.lua`.
    pub fn module(&self, module: &str) -> Option<&Arc<File>> {
        self.get(&module_path(module)).or_else(|| self.get(&self.init_path(module)?))
    }

    /// The second place to look for a module, unless it is in the first.
    pub fn init_path(&self, module: &str) -> Option<String> {
        (!self.contains_key(&module_path(module))).then(|| module_path(&format!("{module}.init")))
    }

    /// Why nothing can be spawned under a name, with help; `None` if the project has such a graph.
    pub fn why_not_a_graph(&self, name: &str) -> Option<(String, String)> {
        let path = graph_path(name);
        match self.get(&path) {
            Some(file) if file.document().is_partial() => {
                Some((format!("`{name}` is partial"), "spawn a graph that includes it".to_owned()))
            }
            Some(_) => None,
            None => {
                let help = self.miscased(&path).or_else(|| did_you_mean(name, self.graphs()));
                Some((
                    format!("there is no graph `{name}`"),
                    help.unwrap_or_else(|| format!("it would be the file `{path}`")),
                ))
            }
        }
    }

    /// An error about a whole file, or one that is missing.
    pub fn error_at(&self, path: &str, message: String) -> Diagnostic {
        match self.get(path).and_then(|file| file.text().ok()) {
            Some(text) => Diagnostic::error(&text.line_span(1), message),
            None => whole_file_error(path, message),
        }
    }
}

impl Library for Files {
    fn document(&self, graph: &str) -> Option<Arc<Document>> {
        Some(self.get(&graph_path(graph))?.document().clone())
    }

    fn graph_names(&self) -> Vec<String> {
        self.graphs().map(str::to_owned).collect()
    }
}

impl Deref for Files {
    type Target = BTreeMap<String, Arc<File>>;

    fn deref(&self) -> &Self::Target {
        &self.by_path
    }
}

impl DerefMut for Files {
    fn deref_mut(&mut self) -> &mut Self::Target {
        self.derived = Derived::default();
        &mut self.by_path
    }
}

fn whole_file_error(path: &str, message: String) -> Diagnostic {
    Diagnostic::error(&SourceText::new(path, "").span(0..0), message)
}
