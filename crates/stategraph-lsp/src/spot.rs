//! What a place in a graph file is for.

use stategraph_graph::schema::{FieldInfo, Holds, Struct};
use stategraph_graph::syntax::{Kind, Node, Tree};

pub(crate) enum Spot<'t> {
    /// Where a field's name goes. `key` is the one that is written there, if any.
    Field { of: Struct, within: &'t Node, key: Option<&'t Node> },
    /// In the value of a field. `leaf` is the string or word there, if any.
    Value { field: &'static FieldInfo, leaf: Option<&'t Node>, is_key: bool },
}

fn touches(node: &Node, offset: usize) -> bool {
    (node.range().start..=node.range().end).contains(&offset)
}

fn is_group(node: &Node) -> bool {
    matches!(node.kind, Kind::List(_) | Kind::Tuple(_) | Kind::Map(_) | Kind::Struct(_))
}

/// Between a group's brackets, or anywhere after its first if it is not closed.
fn is_inside(tree: &Tree, node: &Node, offset: usize) -> bool {
    let is_closed = tree.source.text()[node.range()].ends_with([')', ']', '}']);
    is_group(node) && offset > node.range().start && (offset < node.range().end || !is_closed)
}

impl<'t> Spot<'t> {
    /// `None` in a comment, and outside the graph.
    pub fn at(tree: &'t Tree, offset: usize) -> Option<Self> {
        let is_comment =
            tree.comments.iter().any(|it| (it.start as usize + 1..=it.end as usize).contains(&offset));
        Self::in_struct(tree, &tree.root, Struct::Graph, offset).filter(|_| !is_comment)
    }

    fn in_struct(tree: &'t Tree, node: &'t Node, of: Struct, offset: usize) -> Option<Self> {
        if !is_inside(tree, node, offset) {
            return None;
        }
        // A first field that has no colon yet reads as a tuple's item.
        let words = if matches!(node.kind, Kind::Tuple(_)) { node.items() } else { &[] };
        let key = node.entries().iter().map(|(key, _)| key).chain(words).find(|key| touches(key, offset));
        let has_begun = |(key, value): &&(Node, Node)| {
            let has_colon = || tree.source.text()[key.range().end..offset].contains(':');
            key.range().end < offset
                && (offset <= value.range().end || is_inside(tree, value, offset))
                && has_colon()
        };
        match node.entries().iter().rev().find(has_begun).filter(|_| key.is_none()) {
            Some((key, value)) => Self::in_value(tree, value, of.field(tree.word(key))?, offset),
            None => Some(Self::Field { of, within: node, key }),
        }
    }

    fn in_value(tree: &'t Tree, node: &'t Node, field: &'static FieldInfo, offset: usize) -> Option<Self> {
        let leaf = |node: &'t Node| Some(node).filter(|node| touches(node, offset) && !is_group(node));
        match field.holds {
            Holds::Parts(of) => {
                let items = if matches!(node.kind, Kind::List(_)) {
                    node.items()
                } else {
                    std::slice::from_ref(node)
                };
                items.iter().find_map(|item| Self::in_struct(tree, item, of, offset))
            }
            Holds::States | Holds::Templates => {
                node.entries().iter().find_map(|(_, body)| Self::in_struct(tree, body, Struct::State, offset))
            }
            Holds::Weights | Holds::Buffer | Holds::Vars | Holds::Data => {
                let value = node
                    .entries()
                    .iter()
                    .find(|(key, value)| key.range().end < offset && touches(value, offset));
                let key = node.entries().iter().find_map(|(key, _)| leaf(key));
                let is_key = value.is_none() && is_inside(tree, node, offset);
                Some(Self::Value { field, leaf: value.map_or(key, |(_, value)| leaf(value)), is_key })
            }
            _ => Some(Self::Value { field, leaf: node.items().iter().find_map(leaf), is_key: false }),
        }
    }
}
