//! Finds a graph's files and puts them in order of priority.

use std::cell::OnceCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Library, describe_cycle};
use crate::diagnostic::{Problems, Quoted};
use crate::limits::MAX_CHAIN;
use crate::{Document, Name, SourceText, Span};

#[derive(Default)]
pub(super) struct Included {
    /// Highest priority first. Empty if the graph's own file is of no use.
    pub documents: Vec<Arc<Document>>,
    pub asked: Vec<String>,
    /// A file is missing or could not be read.
    pub has_gaps: bool,
}

pub(super) fn gather(name: &str, library: &dyn Library, problems: &mut Problems) -> Included {
    let mut walk = Walk {
        library,
        problems,
        included: Included::default(),
        exists: FxHashMap::default(),
        chain: Vec::new(),
        graph_names: OnceCell::new(),
    };
    walk.visit(&Name::new(name), &SourceText::new(format!("graphs/{name}.ron"), "").span(0..0));
    // Each file was added after all that it includes, and only when first reached: at its lowest priority.
    walk.included.documents.reverse();
    walk.included
}

struct Walk<'a> {
    library: &'a dyn Library,
    problems: &'a mut Problems,
    included: Included,
    /// Every graph that has been asked for.
    exists: FxHashMap<Name, bool>,
    /// The files that are being visited, outermost first.
    chain: Vec<Name>,
    graph_names: OnceCell<Vec<String>>,
}

impl Walk<'_> {
    fn visit(&mut self, name: &Name, named_at: &Span) {
        if let Some(start) = self.chain.iter().position(|outer| outer == name) {
            let cycle = describe_cycle(self.chain[start..].iter().map(Name::as_str));
            let help = "move what they share into a file that includes none of them";
            self.problems.error(named_at, format_args!("includes form a cycle: {cycle}"), help);
            return;
        }
        match self.exists.get(name) {
            Some(true) => return,
            Some(false) => return self.missing(name, named_at),
            None if self.chain.len() > MAX_CHAIN => {
                let message = format!("includes are chained more than {MAX_CHAIN} deep");
                self.problems.error(
                    named_at,
                    message,
                    "list some of these files side by side in one `include`",
                );
                self.included.has_gaps = true;
                return;
            }
            None => {}
        }
        let document = self.library.document(name);
        self.exists.insert(name.clone(), document.is_some());
        self.included.asked.push(name.to_string());
        let Some(document) = document else { return self.missing(name, named_at) };
        self.problems.absorb(&document.problems);
        let Some(file) = &document.file else {
            self.included.has_gaps = true;
            return;
        };
        if let Some(partial) = file.partial.as_ref().filter(|_| self.chain.is_empty()) {
            let message = format!("{} is partial, so it can only be included", Quoted(name));
            self.problems.error(partial, message, "use a graph that includes it, or remove `partial: true`");
            return;
        }
        self.chain.push(name.clone());
        for include in &file.include {
            self.visit(&include.value, &include.span);
        }
        self.chain.pop();
        self.included.documents.push(document);
    }

    fn missing(&mut self, name: &str, named_at: &Span) {
        self.included.has_gaps = true;
        let known = self.graph_names.get_or_init(|| self.library.graph_names());
        let help = "a graph's name is its path under `graphs/`, with `/` between folders and without `.ron`";
        let what = if self.chain.is_empty() { "graph" } else { "include" };
        self.problems.unknown(named_at, what, name, known.iter().map(String::as_str), help);
    }
}
