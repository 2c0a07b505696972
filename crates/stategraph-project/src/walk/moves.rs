//! The moves that code makes by a literal name, which drawings show.

use rustc_hash::FxHashMap;
use stategraph_graph::{Graph, Layers, Name, Span};

use super::meaning::Meaning;
use super::{Reach, RunAs, Subject, Walk};
use crate::{Files, HostNames, Method, Scripts};

#[derive(Debug)]
pub(crate) enum WrittenMove {
    Go(Name),
    Push(Name),
    Pop,
}

/// By the place where the graph first names the handler that comes to them. Each list is in the order of the text.
pub(crate) type WrittenMoves = FxHashMap<(usize, u32), Vec<(Span, WrittenMove)>>;

pub(crate) fn written_moves(graph: &Graph, files: &Files) -> WrittenMoves {
    let (layers, host, scripts) = (&Layers::default(), &HostNames::standard(), &Scripts::default());
    let mut walk =
        Walk::new(Subject { graph, has_errors: false, layers, scripts, files, host }, Reach::Handlers);
    walk.graph_code();
    for moves in walk.moves.values_mut() {
        moves.sort_by_cached_key(|(span, _)| (span.source().path().to_owned(), span.bytes().start));
    }
    walk.moves
}

impl Walk<'_> {
    pub(super) fn note_move(&mut self, method: &Method, span: &Span, target: Option<&Meaning>) {
        let targets = match target {
            Some(Meaning::Text(texts)) => &texts.written[..],
            _ => &[],
        };
        let names = targets.iter().map(|text| text.name.clone());
        let found = match method.name {
            _ if self.activation.run_as == RunAs::TopLevel => return,
            "go" => names.map(WrittenMove::Go).collect(),
            "push" => names.map(WrittenMove::Push).collect(),
            "pop" => vec![WrittenMove::Pop],
            _ => return,
        };
        self.moves.entry(self.entry).or_default().extend(found.into_iter().map(|it| (span.clone(), it)));
    }
}
