//! Reads lists of tags, and looks for slips in them.

use rustc_hash::FxHashMap;

use super::reader::{Reader, items};
use crate::diagnostic::{Code, Quoted, edit_distance};
use crate::syntax::Node;
use crate::{BuiltinTags, Name};

/// Words that are one edit from a built-in tag, and more likely meant than mistyped.
const ORDINARY_WORDS: &[&str] = &[
    "anomic", "atonic", "buoy", "bury", "bus", "bush", "bushy", "busk", "buss", "bust", "busty", "buy",
    "buys", "nolove", "nomode", "nomore",
];

pub(super) type Tags<'n> = Vec<(Name, &'n Node)>;

pub(super) fn names(tags: Tags) -> Vec<Name> {
    tags.into_iter().map(|(name, _)| name).collect()
}

impl Reader<'_> {
    pub fn tags<'n>(&mut self, node: Option<&'n Node>) -> Tags<'n> {
        let tag = |item| {
            let name = self.name(item, "a tag")?;
            if let Some(builtin) = near_builtin(&name) {
                let message = format!("the tag {} is not the built-in `{builtin}`", Quoted(&name));
                let help =
                    format!("did you mean `{builtin}`? Only that spelling and letter case has an effect");
                let reported =
                    self.problems.warning(Code::UnknownTag, &self.source.span(item.range()), message, help);
                reported.amend(|warning| warning.suggestions.push(format!("\"{builtin}\"")));
            }
            Some((name, item))
        };
        items(node).iter().filter_map(tag).collect()
    }

    /// Tags that a state is to have together.
    pub fn compatible_tags(&mut self, node: Option<&Node>) -> Vec<Name> {
        let tags = self.tags(node);
        let find = |wanted| tags.iter().find(|(name, _)| *name == wanted).map(|&(_, node)| node);
        for (no, can) in BuiltinTags::OPPOSITES {
            if let (Some(no_node), Some(can_node)) = (find(no), find(can)) {
                let message = format!("the tags `{can}` and `{no}` contradict each other");
                let help = format!("keep one; `{can}` is for a state inside one that says `{no}`");
                self.clash(can_node, message, help, no_node, "the other is here");
            }
        }
        names(tags)
    }

    pub fn check_guard_tags(&mut self, with: &Tags, without: &Tags) {
        let required: FxHashMap<_, _> = with.iter().map(|(name, node)| (name, *node)).collect();
        for (name, node) in without {
            if let Some(other) = required.get(name) {
                let message = format!("the tag {} is in both `with` and `without`", Quoted(name));
                self.clash(
                    node,
                    message,
                    "this guard can never hold; remove one",
                    other,
                    "it is required here",
                );
            }
        }
    }
}

/// The built-in tag that this one is probably a slip for.
pub fn near_builtin(tag: &str) -> Option<&'static str> {
    if tag.len() > 16 || BuiltinTags::NAMES.contains(&tag) {
        return None;
    }
    let mut plain = tag.to_lowercase().replace(['_', '-', ' ', '\''], "");
    // `cantmove` is one edit from the opposite of what it means.
    if let Some(verb) = plain.strip_prefix("cannot").or(plain.strip_prefix("cant")) {
        plain = format!("no{verb}");
    }
    if ORDINARY_WORDS.contains(&plain.as_str()) {
        return None;
    }
    BuiltinTags::NAMES.into_iter().find(|builtin| edit_distance(&plain, builtin, 1).is_some())
}
