//! Runs tree-sitter, at a bounded cost.

use std::cell::Cell;
use std::ops::ControlFlow;

use tree_sitter::{ParseOptions, Parser, Tree};

use super::Code;
use super::statements::Lowering;

/// A larger script is most likely data, and its tree would take a hundred times its size.
const MAX_BYTES: usize = 2 << 20;

/// Text is handed over in pieces of this size, so that reading it again can be counted.
const PIECE: usize = 1024;

/// On broken text the parser may search on and on. It is stopped after this many times the work of one pass.
const MAX_PASSES: usize = 32;

/// Places count from `start`.
pub(super) fn lower(text: &str, start: usize) -> Code {
    lower_tree(parse(text.as_bytes(), None).as_ref(), text, start)
}

pub(super) fn lower_tree(tree: Option<&Tree>, text: &str, start: usize) -> Code {
    match tree {
        Some(tree) => Lowering::lower(tree.root_node(), text, start),
        None => Code { bodies: vec![Default::default()], has_gaps: true, ..Code::default() },
    }
}

/// What is unchanged is taken from `edited`.
pub(super) fn parse(text: &[u8], edited: Option<&Tree>) -> Option<Tree> {
    #[cfg(feature = "luau")]
    let language = tree_sitter_luau::LANGUAGE;
    #[cfg(not(feature = "luau"))]
    let language = tree_sitter_lua::LANGUAGE;

    let mut parser = Parser::new();
    parser.set_language(&language.into()).ok().filter(|()| text.len() <= MAX_BYTES)?;
    let work_left = Cell::new(MAX_PASSES * (text.len() + PIECE));
    let spend = |work: usize| work_left.replace(work_left.get().saturating_sub(work)) > 0;
    let mut read = |at: usize, _| {
        let piece = text.get(at..text.len().min(at + PIECE)).unwrap_or_default();
        if spend(piece.len()) { piece } else { &[] }
    };
    // It is called once in a hundred steps.
    let mut progress = |_: &_| if spend(100) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
    let tree = parser.parse_with_options(
        &mut read,
        edited,
        Some(ParseOptions::new().progress_callback(&mut progress)),
    );
    tree.filter(|_| work_left.get() > 0)
}
