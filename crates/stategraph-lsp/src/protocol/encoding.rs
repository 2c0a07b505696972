//! The features' data as the protocol's types, in the forms that the editor can take.

use std::cell::RefCell;
use std::collections::BTreeMap;

use lsp_types::{
    self as lsp, CompletionItemKind as Kind, DiagnosticSeverity, Documentation, HoverContents, MarkedString,
    MarkupContent, MarkupKind, SymbolKind, TextEdit,
};
use stategraph_graph::edit::Edit;
use stategraph_graph::{Diagnostic, Location, Note, SourceText, Span};
use stategraph_project::Topic;

use super::capabilities::Client;
use super::documents::Folder;
use super::positions::Lines;
use crate::features::completion::{Completions, Item, Sort};
use crate::features::fixes::offset_of;
use crate::features::hover::Hover;
use crate::features::outline::Heading;

/// For one message.
pub(super) struct Encoder<'a> {
    folder: &'a Folder,
    client: Client,
    /// By path.
    lines: RefCell<BTreeMap<String, Lines>>,
}

fn markup(kind: MarkupKind, value: String) -> MarkupContent {
    MarkupContent { kind, value }
}

/// The features' Markdown has only code spans.
fn plain(markdown: &str) -> String {
    markdown.replace('`', "")
}

impl<'a> Encoder<'a> {
    pub fn new(folder: &'a Folder, client: Client) -> Self {
        Self { folder, client, lines: RefCell::default() }
    }

    pub fn range(&self, span: &Span) -> lsp::Range {
        let (mut all, text) = (self.lines.borrow_mut(), span.source());
        let lines = all.entry(text.path().to_owned()).or_insert_with(|| Lines::new(text.text()));
        lsp::Range::new(lines.position(span.bytes().start), lines.position(span.bytes().end))
    }

    pub fn location(&self, span: &Span) -> Option<lsp::Location> {
        Some(lsp::Location::new(self.folder.uri(span.source().path())?, self.range(span)))
    }

    fn span(&self, start: &Location, end: &Location) -> Span {
        let text =
            self.folder.workspace.text(&start.file).unwrap_or_else(|| SourceText::new(&start.file, ""));
        text.span(offset_of(&text, start)..offset_of(&text, end))
    }

    pub fn diagnostics_of(&self, path: &str) -> Option<lsp::PublishDiagnosticsParams> {
        let found = self.folder.workspace.diagnostics(path).iter().map(|it| self.diagnostic(it)).collect();
        let version = self.folder.documents.get(path).filter(|_| self.client.diagnostic_versions);
        Some(lsp::PublishDiagnosticsParams::new(self.folder.uri(path)?, found, version.and_then(|it| it.1)))
    }

    pub fn diagnostic(&self, it: &Diagnostic) -> lsp::Diagnostic {
        let related = |Note { location, message, .. }: &Note| {
            let location = self.location(&self.span(location, location))?;
            Some(lsp::DiagnosticRelatedInformation { location, message: message.clone() })
        };
        let related_information =
            self.client.related_information.then(|| it.notes.iter().filter_map(related).collect());
        let notes = it.notes.iter().filter(|_| related_information.is_none());
        let notes = notes.map(|note| format!("{}: {}", note.location, note.message));
        lsp::Diagnostic {
            range: self.range(&self.span(&it.location, &it.end)),
            severity: Some(if it.is_error() {
                DiagnosticSeverity::ERROR
            } else {
                DiagnosticSeverity::WARNING
            }),
            code: it.code.map(|code| lsp::NumberOrString::String(code.to_owned())),
            source: Some("stategraph".to_owned()),
            message: it
                .help
                .iter()
                .cloned()
                .chain(notes)
                .fold(it.message.clone(), |all, it| all + "\n" + &it),
            related_information,
            ..Default::default()
        }
    }

    #[expect(clippy::mutable_key_type, reason = "a URI's hash is that of its text")]
    pub fn changes(&self, edits: Vec<Edit>) -> Option<lsp::WorkspaceEdit> {
        let mut changes = std::collections::HashMap::<_, Vec<_>>::new();
        for Edit { span, text } in edits {
            let lsp::Location { uri, range } = self.location(&span)?;
            changes.entry(uri).or_default().push(TextEdit::new(range, text));
        }
        (!changes.is_empty()).then(|| lsp::WorkspaceEdit::new(changes))
    }

    pub fn hover(&self, span: &Span, hover: Hover) -> lsp::Hover {
        let contents = match (self.client.markdown_hovers, hover) {
            (None, Hover::Markdown(text)) => HoverContents::Scalar(MarkedString::String(text)),
            (None, Hover::Ron(text)) => {
                HoverContents::Scalar(MarkedString::from_language_code("ron".into(), text))
            }
            (Some(false), Hover::Markdown(text)) => {
                HoverContents::Markup(markup(MarkupKind::PlainText, plain(&text)))
            }
            (Some(false), Hover::Ron(text)) => HoverContents::Markup(markup(MarkupKind::PlainText, text)),
            (Some(true), Hover::Markdown(text)) => HoverContents::Markup(markup(MarkupKind::Markdown, text)),
            (Some(true), Hover::Ron(text)) => {
                // Longer than any in the text, so that it all stays text.
                let fence = "`".repeat(text.split(|it| it != '`').map(str::len).fold(2, usize::max) + 1);
                HoverContents::Markup(markup(MarkupKind::Markdown, format!("{fence}ron\n{text}{fence}")))
            }
        };
        lsp::Hover { contents, range: Some(self.range(span)) }
    }

    /// `None` if they would replace several lines, which the protocol forbids.
    pub fn completions(&self, Completions { span, items }: Completions) -> Option<lsp::CompletionResponse> {
        let range = Some(self.range(&span)).filter(|it| it.start.line == it.end.line)?;
        let item = |Item { label, sort, text, meaning }| {
            let (kind, detail) = match sort {
                Sort::Method => (Kind::METHOD, "method"),
                Sort::Field => (Kind::PROPERTY, "field"),
                Sort::Keyword => (Kind::KEYWORD, ""),
                Sort::Name(topic) => (self.kind_of(topic), topic.noun()),
            };
            lsp::CompletionItem {
                kind: Some(kind),
                documentation: meaning.map(|text| match self.client.markdown_completions {
                    true => Documentation::MarkupContent(markup(MarkupKind::Markdown, text)),
                    false => Documentation::String(plain(&text)),
                }),
                text_edit: Some(TextEdit::new(range, text.unwrap_or_else(|| label.clone())).into()),
                ..lsp::CompletionItem::new_simple(label, detail.to_owned())
            }
        };
        Some(Vec::from_iter(items.into_iter().map(item)).into())
    }

    fn kind_of(&self, topic: Topic) -> Kind {
        match topic {
            Topic::Function => Kind::FUNCTION,
            Topic::State | Topic::Template => Kind::CLASS,
            Topic::Graph | Topic::Module => Kind::MODULE,
            Topic::Tag if self.client.later_kinds => Kind::ENUM_MEMBER,
            Topic::Event | Topic::Emit if self.client.later_kinds => Kind::EVENT,
            _ => Kind::FIELD,
        }
    }

    pub fn symbols(&self, path: &str, headings: Vec<Heading>) -> Option<lsp::DocumentSymbolResponse> {
        let nested = Vec::from_iter(headings.into_iter().map(|it| self.symbol(it)));
        if self.client.nested_symbols {
            return Some(nested.into());
        }
        let mut flat = Vec::new();
        flatten(nested, None, &self.folder.uri(path)?, &mut flat);
        Some(flat.into())
    }

    #[expect(deprecated, reason = "the struct has no constructor")]
    fn symbol(&self, Heading { name, topic, whole, title, children }: Heading) -> lsp::DocumentSymbol {
        lsp::DocumentSymbol {
            // The protocol forbids a blank name.
            name: if name.trim().is_empty() { format!("{name:?}") } else { name },
            detail: Some(topic.map_or("scenario", Topic::noun).to_owned()),
            kind: match topic {
                Some(Topic::State) => SymbolKind::CLASS,
                Some(Topic::Template) => SymbolKind::INTERFACE,
                Some(_) => SymbolKind::VARIABLE,
                None => SymbolKind::FUNCTION,
            },
            range: self.range(&whole),
            selection_range: self.range(&title),
            children: Some(children.into_iter().map(|it| self.symbol(it)).collect()),
            tags: None,
            deprecated: None,
        }
    }
}

#[expect(deprecated, reason = "the struct has no constructor")]
fn flatten(
    nested: Vec<lsp::DocumentSymbol>,
    parent: Option<&str>,
    uri: &lsp::Uri,
    flat: &mut Vec<lsp::SymbolInformation>,
) {
    for lsp::DocumentSymbol { name, kind, range, children, tags, deprecated, .. } in nested {
        let (location, container_name) = (lsp::Location::new(uri.clone(), range), parent.map(str::to_owned));
        flat.push(lsp::SymbolInformation {
            name: name.clone(),
            kind,
            tags,
            deprecated,
            location,
            container_name,
        });
        flatten(children.unwrap_or_default(), Some(&name), uri, flat);
    }
}
