//! The graph files that knobs are found in.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use stategraph::{Name, Runtime};
use stategraph_graph::syntax::Tree;
use stategraph_graph::{Document, Library, SourceText, decode};

/// What the game gives the server to work from.
pub struct Playing {
    pub graph: Name,
    /// The texts that its playing version was made of, by path.
    pub texts: BTreeMap<String, String>,
    pub other_graphs: Vec<Name>,
}

impl Playing {
    pub fn of(runtime: &Runtime, graph: Name) -> Self {
        let paths = runtime.files_of(&graph).into_iter().filter(|path| path.starts_with("graphs/"));
        let texts =
            paths.filter_map(|path| Some((path.clone(), runtime.playing_text(&graph, &path)?.to_owned())));
        let other_graphs = runtime.graph_names().into_iter().filter(|other| *other != graph).collect();
        Self { texts: texts.collect(), other_graphs, graph }
    }
}

type Parsed = (Rc<Tree>, Arc<Document>);

/// The playing texts, and the folder for all others.
pub struct GraphFiles<'a> {
    texts: &'a BTreeMap<String, String>,
    folder: Option<&'a Path>,
    parsed: RefCell<BTreeMap<String, Option<Parsed>>>,
}

impl<'a> GraphFiles<'a> {
    pub fn new(playing: &'a Playing, folder: Option<&'a Path>) -> Self {
        Self { texts: &playing.texts, folder, parsed: RefCell::default() }
    }

    pub fn tree(&self, graph: &str) -> Option<Rc<Tree>> {
        Some(self.file(graph)?.0)
    }

    fn file(&self, graph: &str) -> Option<Parsed> {
        let path = format!("graphs/{graph}.ron");
        let parse = || {
            let source = match self.texts.get(&path) {
                Some(text) => SourceText::new(&path, text),
                None => decode(&path, &std::fs::read(self.folder?.join(&path)).ok()?).ok()?,
            };
            let tree = Tree::parse(source);
            let document = Arc::new(Document::read(&tree));
            Some((Rc::new(tree), document))
        };
        self.parsed.borrow_mut().entry(path.clone()).or_insert_with(parse).clone()
    }
}

impl Library for GraphFiles<'_> {
    fn document(&self, graph: &str) -> Option<Arc<Document>> {
        Some(self.file(graph)?.1)
    }

    fn graph_names(&self) -> Vec<String> {
        Vec::new()
    }
}
