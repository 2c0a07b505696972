//! What the whole project knows. Each part is worked out when a doubtful name first calls for it.

use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};
use stategraph_graph::{Name, SourceText};

use super::Files;
use crate::spelling::SlipIndex;
use crate::{Outline, Script, Topic};

/// Holds for one set of files.
#[derive(Debug, Default)]
pub struct Survey {
    vocabulary: OnceLock<Vocabulary>,
    /// By the address of a file's text: the graphs that have it among their files.
    readers: OnceLock<FxHashMap<usize, Vec<Arc<GraphFiles>>>>,
}

#[derive(Debug, Default)]
pub(crate) struct Vocabulary {
    /// Every name, word and string, with the address of its file's text, or `None` if it is in several.
    homes: FxHashMap<Name, Option<usize>>,
    /// The names that graph files write outside Lua.
    by_topic: FxHashMap<Topic, (FxHashSet<Name>, OnceLock<SlipIndex>)>,
    index: OnceLock<SlipIndex>,
    /// Those of all the outlines.
    pub flags: FxHashSet<Name>,
}

/// A graph's files.
#[derive(Debug, Default)]
pub(crate) struct GraphFiles {
    /// Highest first.
    pub outlines: Vec<Arc<Outline>>,
    pub scripts: Vec<Arc<Script>>,
}

fn address(source: &Arc<SourceText>) -> usize {
    Arc::as_ptr(source).addr()
}

impl Survey {
    pub(crate) fn vocabulary(&self, project: &Files) -> &Vocabulary {
        self.vocabulary.get_or_init(|| Vocabulary::of(project))
    }

    pub(crate) fn readers(&self, project: &Files, file: &Arc<SourceText>) -> &[Arc<GraphFiles>] {
        let readers = self.readers.get_or_init(|| {
            let mut readers: FxHashMap<usize, Vec<Arc<GraphFiles>>> = FxHashMap::default();
            for files in project.outlines().map(|outline| Arc::new(GraphFiles::of(project, outline.name()))) {
                let sources = files
                    .outlines
                    .iter()
                    .map(|it| &it.source)
                    .chain(files.scripts.iter().map(|it| &it.source));
                sources.for_each(|source| readers.entry(address(source)).or_default().push(files.clone()));
            }
            readers
        });
        readers.get(&address(file)).map_or(&[], Vec::as_slice)
    }
}

impl Vocabulary {
    fn of(project: &Files) -> Self {
        let mut vocabulary = Self::default();
        for outline in project.outlines() {
            let names = outline.mentions().map(|mention| &mention.name);
            vocabulary.add(names.chain(&outline.words).chain(&outline.values), &outline.source);
            vocabulary.flags.extend(outline.flags.iter().cloned());
            for mention in outline.mentions() {
                let (names, _) = vocabulary.by_topic.entry(mention.topic).or_default();
                if !names.contains(&mention.name) {
                    names.insert(mention.name.clone());
                }
            }
        }
        for script in project.scripts() {
            vocabulary.add(script.code.places.keys(), &script.source);
        }
        vocabulary
    }

    fn add<'a>(&mut self, names: impl Iterator<Item = &'a Name>, source: &Arc<SourceText>) {
        let file = address(source);
        for name in names {
            match self.homes.get_mut(name) {
                Some(home) => _ = home.take_if(|home| *home != file),
                None => _ = self.homes.insert(name.clone(), Some(file)),
            }
        }
    }

    pub fn is_outside(&self, name: &Name, file: &Arc<SourceText>) -> bool {
        self.homes.get(name).is_some_and(|home| *home != Some(address(file)))
    }

    pub fn size(&self) -> usize {
        self.homes.len()
    }

    pub fn of_topic(&self, topic: Topic) -> Option<&SlipIndex> {
        self.by_topic.get(&topic).map(|(names, index)| index.get_or_init(|| SlipIndex::new(names)))
    }

    pub fn all(&self) -> &SlipIndex {
        self.index.get_or_init(|| SlipIndex::new(self.homes.keys()))
    }
}

impl GraphFiles {
    pub fn of(project: &Files, graph: &str) -> Self {
        let (mut files, mut seen) = (Self::default(), FxHashSet::default());
        let (mut graphs, mut modules) = (vec![Name::new(graph)], Vec::new());
        while let Some(graph) = graphs.pop() {
            if let Some(outline) = project.outline(&graph).filter(|it| seen.insert(address(&it.source))) {
                graphs.extend(outline.includes().cloned());
                modules.extend(outline.modules.iter().cloned());
                files.outlines.push(outline);
            }
        }
        while let Some(module) = modules.pop() {
            if let Some(script) = project.script(&module).filter(|it| seen.insert(address(&it.source))) {
                modules.extend_from_slice(&script.code.requires);
                files.scripts.push(script);
            }
        }
        files
    }
}
