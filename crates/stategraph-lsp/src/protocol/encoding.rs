//! The features' data as JSON. The protocol counts lines from 0, and columns in UTF-16 units.

use std::sync::Arc;

use serde_json::{Map, Value as Json, json};
use stategraph_graph::edit::Edit;
use stategraph_graph::{Diagnostic, Location, SourceText, Span};
use stategraph_project::Topic;

use super::documents::Project;
use crate::features::completion::{Completions, Item, Sort};
use crate::features::fixes::offset_of;
use crate::features::outline::Heading;

/// A column past the end of its line is that end.
pub(super) fn offset(text: &SourceText, position: &Json) -> Option<usize> {
    let line = text.line_bytes(u32::try_from(position["line"].as_u64()?).ok()?.saturating_add(1));
    let mut units_left = position["character"].as_u64()?;
    let is_reached = |&(_, letter): &(usize, char)| {
        let is_reached = units_left < letter.len_utf16() as u64;
        units_left = units_left.saturating_sub(letter.len_utf16() as u64);
        is_reached
    };
    Some(
        text.text()[line.clone()].char_indices().find(is_reached).map_or(line.end, |(at, _)| line.start + at),
    )
}

fn position(span: &Span) -> Json {
    let (text, line) = (span.source(), span.line());
    let before = &text.text()[text.line_bytes(line).start..span.bytes().start];
    json!({ "line": line - 1, "character": before.encode_utf16().count() })
}

pub(super) fn range(span: &Span) -> Json {
    json!({ "start": position(span), "end": position(&span.end()) })
}

pub(super) fn markdown(text: &str) -> Json {
    json!({ "kind": "markdown", "value": text })
}

impl Project {
    pub fn location(&self, span: &Span) -> Json {
        json!({ "uri": self.uri(span.source().path()), "range": range(span) })
    }

    fn span(&self, start: &Location, end: &Location) -> Span {
        let text: Arc<SourceText> =
            self.workspace.text(&start.file).unwrap_or_else(|| SourceText::new(&start.file, ""));
        text.span(offset_of(&text, start)..offset_of(&text, end))
    }

    pub fn diagnostic(&self, it: &Diagnostic) -> Json {
        let note = |note: &stategraph_graph::Note| json!({ "location": self.location(&self.span(&note.location, &note.location)), "message": note.message });
        let mut diagnostic = json!({
            "range": range(&self.span(&it.location, &it.end)),
            "severity": if it.is_error() { 1 } else { 2 },
            "source": "stategraph",
            "message": it.help.iter().fold(it.message.clone(), |message, help| format!("{message}\n{help}")),
            "relatedInformation": Json::from_iter(it.notes.iter().map(note)),
        });
        it.code.into_iter().for_each(|code| diagnostic["code"] = code.into());
        diagnostic
    }

    pub fn changes(&self, edits: &[Edit]) -> Json {
        let mut changes = Map::new();
        for Edit { span, text } in edits {
            if let Json::Array(of_file) =
                changes.entry(self.uri(span.source().path())).or_insert_with(|| json!([]))
            {
                of_file.push(json!({ "range": range(span), "newText": text }));
            }
        }
        json!({ "changes": changes })
    }
}

pub(super) fn completions(Completions { span, items }: Completions) -> Json {
    let range = range(&span);
    let item = |Item { label, sort, text, meaning }| {
        // The protocol's numbers for the icons.
        let (kind, detail) = match sort {
            Sort::Method => (2, "method"),
            Sort::Field => (10, "field"),
            Sort::Keyword => (14, ""),
            Sort::Name(topic @ Topic::Function) => (3, topic.noun()),
            Sort::Name(topic @ (Topic::State | Topic::Template)) => (7, topic.noun()),
            Sort::Name(topic @ (Topic::Graph | Topic::Module)) => (9, topic.noun()),
            Sort::Name(topic @ Topic::Tag) => (20, topic.noun()),
            Sort::Name(topic @ (Topic::Event | Topic::Emit)) => (23, topic.noun()),
            Sort::Name(topic) => (5, topic.noun()),
        };
        let edit = json!({ "range": range, "newText": text.as_ref().unwrap_or(&label) });
        let mut item = json!({ "label": label, "kind": kind, "detail": detail, "textEdit": edit });
        meaning.into_iter().for_each(|meaning| item["documentation"] = markdown(&meaning));
        item
    };
    items.into_iter().map(item).collect()
}

pub(super) fn heading(Heading { name, topic, whole, title, children }: Heading) -> Json {
    let kind = match topic {
        Some(Topic::State) => 5,
        Some(Topic::Template) => 11,
        Some(_) => 13,
        None => 12,
    };
    json!({
        // Editors refuse a blank name.
        "name": if name.trim().is_empty() { title.text() } else { &name },
        "detail": topic.map_or("scenario", Topic::noun),
        "kind": kind,
        "range": range(&whole),
        "selectionRange": range(&title),
        "children": Json::from_iter(children.into_iter().map(heading)),
    })
}
