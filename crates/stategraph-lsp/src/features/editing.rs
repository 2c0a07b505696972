//! Changes to a file that keep to its layout.

use std::sync::Arc;

use stategraph_graph::syntax::{Node, Tree};
use stategraph_graph::{SourceText, Span};

pub(crate) struct Edit {
    pub span: Span,
    pub text: String,
}

impl Edit {
    /// Line breaks become those of the file.
    pub(super) fn insert(source: &Arc<SourceText>, at: usize, text: &str) -> Self {
        let text = if source.text().contains("\r\n") { text.replace('\n', "\r\n") } else { text.to_owned() };
        Self { span: source.span(at..at), text }
    }
}

pub(super) fn indent_at(source: &Arc<SourceText>, offset: usize) -> &str {
    let line = &source.text()[source.line_bytes(source.span(offset..offset).line())];
    &line[..line.len() - line.trim_start().len()]
}

/// What sets a group's items apart: a space, or a new line if that is where its first item stands.
fn gap(tree: &Tree, group: &Node, first: &Node) -> String {
    let is_tall = tree.source.text()[group.range().start..first.range().start].contains('\n');
    if is_tall { format!("\n{}", indent_at(&tree.source, first.range().start)) } else { " ".to_owned() }
}

/// Adds an item to a list, a map or a struct, after those that it has.
pub(super) fn append(tree: &Tree, group: &Node, item: &str) -> Edit {
    let (source, end) = (&tree.source, group.range().end);
    let ends = match group.entries() {
        [] => group.items().first().filter(|first| !std::ptr::eq(*first, group)).zip(group.items().last()),
        [(first, last)] | [(first, _), .., (_, last)] => Some((first, last)),
    };
    let Some((first, last)) = ends else {
        return Edit::insert(source, source.text().floor_char_boundary(end - 1), item);
    };
    let (gap, last_end) = (gap(tree, group, first), last.range().end);
    let after_last = &source.text()[last_end..end];
    // On a line of its own it goes below any comment on the last item.
    let line_end = after_last.find(['\r', '\n']).filter(|_| gap != " " && !after_last.contains("/*"));
    match line_end {
        Some(line_end)
            if after_last.trim_start().starts_with(',') && after_last[..line_end].contains(',') =>
        {
            Edit::insert(source, last_end + line_end, &format!("{gap}{item},"))
        }
        // The last item is inside a `Some(..)`.
        _ if after_last.trim_start().starts_with(')') && after_last.trim() != ")" => {
            Edit::insert(source, last_end + after_last.find(')').unwrap_or(0) + 1, &format!(",{gap}{item}"))
        }
        _ => Edit::insert(source, last_end, &format!(",{gap}{item}")),
    }
}

/// Adds a field to a struct, before those that it has.
pub(super) fn prepend(tree: &Tree, group: &Node, item: &str) -> Edit {
    match group.entries().first() {
        Some((first, _)) => {
            Edit::insert(&tree.source, first.range().start, &format!("{item},{}", gap(tree, group, first)))
        }
        None => append(tree, group, item),
    }
}

/// As RON writes a string.
pub(super) fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

pub(super) fn is_lua_name(name: &str) -> bool {
    const KEYWORDS: &str = "and break do else elseif end false for function goto if in local nil not or repeat return then true until while";
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name.chars().all(|letter| letter == '_' || letter.is_ascii_alphanumeric())
        && !KEYWORDS.split(' ').any(|keyword| keyword == name)
}
