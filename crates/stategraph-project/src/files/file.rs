use std::sync::{Arc, OnceLock};

use stategraph_graph::syntax::Tree;
use stategraph_graph::{Diagnostic, Document, SourceText, decode};

use crate::lua::Script;
use crate::outline::Outline;

/// One version of one file. What is worked out from it alone is worked out once, by whichever thread asks first.
#[derive(Debug)]
pub struct File {
    path: String,
    contents: Result<Vec<u8>, String>,
    text: OnceLock<Result<Arc<SourceText>, Box<Diagnostic>>>,
    document: OnceLock<Arc<Document>>,
    outline: OnceLock<Option<Arc<Outline>>>,
    script: OnceLock<Option<Arc<Script>>>,
}

impl File {
    /// `Err` says why it could not be read.
    pub fn new(path: String, contents: Result<Vec<u8>, String>) -> Self {
        let (text, document, outline, script) = Default::default();
        Self { path, contents, text, document, outline, script }
    }

    /// In the project, such as `graphs/boss.ron`.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// As they are stored. One that could not be read has none.
    pub fn bytes(&self) -> &[u8] {
        self.contents.as_deref().unwrap_or_default()
    }

    /// Whether both hold the same.
    pub fn is_same(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || self.contents == other.contents
    }

    /// Its text, or why it has none.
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

    /// The file read as a graph.
    pub fn document(&self) -> &Arc<Document> {
        self.document.get_or_init(|| {
            Arc::new(
                self.text()
                    .map_or_else(|it| Document::unreadable(it.clone()), |it| Document::parse(it.clone())),
            )
        })
    }

    /// The names in a graph's file. Ask before [`document`](Self::document), and one parse serves both.
    pub fn outline(&self) -> Option<&Arc<Outline>> {
        let read = || {
            let tree = Tree::parse(self.text().ok()?.clone());
            self.document.get_or_init(|| Arc::new(Document::read(&tree)));
            Some(Arc::new(Outline::of(&tree)))
        };
        self.outline.get_or_init(read).as_ref()
    }

    /// The file read as a script.
    pub fn script(&self) -> Option<&Arc<Script>> {
        self.script.get_or_init(|| self.text().ok().cloned().map(Script::read).map(Arc::new)).as_ref()
    }
}

pub(super) fn whole_file_error(path: &str, message: String) -> Diagnostic {
    Diagnostic::error(&SourceText::new(path, "").span(0..0), message)
}
