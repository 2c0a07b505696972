//! Parses only the part of a script that an edit has changed.

use std::collections::VecDeque;
use std::sync::Arc;

use stategraph_graph::SourceText;
use tree_sitter::{InputEdit, Point, Tree};

use super::Script;
use super::parse::{lower_tree, parse};

/// A tree takes a hundred times the size of its text.
const MAX_TREES: usize = 8;

/// For the scripts that were edited last, keeps the tree of the latest version that had no errors.
#[derive(Debug, Default)]
pub struct Reparser(VecDeque<(Arc<SourceText>, Tree)>);

impl Reparser {
    /// As [`Script::parse`], but quicker for the next version of the same file.
    pub fn parse(&mut self, source: Arc<SourceText>) -> Script {
        let text = source.text().as_bytes();
        let edited = self.0.iter().find(|(old, _)| old.path() == source.path()).map(|(old, tree)| {
            let mut tree = tree.clone();
            tree.edit(&difference(old.text().as_bytes(), text));
            tree
        });
        let tree = parse(text, edited.as_ref());
        let code = Arc::new(lower_tree(tree.as_ref(), source.text(), 0));
        if let Some(tree) = tree.filter(|_| !code.has_gaps) {
            self.0.retain(|(old, _)| old.path() != source.path());
            self.0.push_front((source.clone(), tree));
            self.0.truncate(MAX_TREES);
        }
        Script { source, code }
    }
}

/// One edit, of all that lies between their common start and their common end.
fn difference(old: &[u8], new: &[u8]) -> InputEdit {
    let start = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let tail = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(|(a, b)| a == b).count();
    let (old_end, new_end) = (old.len() - tail, new.len() - tail);
    InputEdit {
        start_byte: start,
        old_end_byte: old_end,
        new_end_byte: new_end,
        start_position: end_of(&old[..start]),
        old_end_position: end_of(&old[..old_end]),
        new_end_position: end_of(&new[..new_end]),
    }
}

fn end_of(text: &[u8]) -> Point {
    let is_line_end = |byte: &&u8| **byte == b'\n';
    Point::new(
        text.iter().filter(is_line_end).count(),
        text.iter().rev().take_while(|it| !is_line_end(it)).count(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edited_script_reads_as_a_fresh_one() {
        let whole =
            "local M = {}\n-- 痛い\nfunction M.hit(self)\n  self:go('reel')\nend\nM.s = [[\nx]]\nreturn M\n";
        let (mut reparser, mut compared) = (Reparser::default(), 0);
        for (at, _) in whole.char_indices() {
            for typed in ["x", "疼", "\n", "--", " self.hp = 1 ", "'"] {
                let source = SourceText::new("scripts/a.lua", [&whole[..at], typed, &whole[at..]].concat());
                let [fresh, edited] =
                    [Script::parse(source.clone()), reparser.parse(source)].map(|it| it.code);
                assert_eq!(fresh.has_gaps, edited.has_gaps, "{typed:?} at {at}");
                if !fresh.has_gaps {
                    let [fresh, edited] = [fresh, edited].map(|it| format!("{:?}", (&it.bodies, &it.words)));
                    assert_eq!(fresh, edited, "{typed:?} at {at}");
                    compared += 1;
                }
            }
        }
        assert!(compared > 100);
    }
}
