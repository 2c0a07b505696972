//! What the editor can take, and what the server offers it.

use lsp_types::{
    CodeActionKind, CodeActionOptions, CompletionItemKind, CompletionOptions, MarkupKind, OneOf,
    RenameOptions, ServerCapabilities, TextDocumentClientCapabilities, TextDocumentSyncKind,
    TextDocumentSyncOptions,
};

/// The parts of the protocol that are sent only to an editor that has declared them.
#[derive(Default, Clone, Copy)]
pub(super) struct Client {
    pub related_information: bool,
    pub diagnostic_versions: bool,
    /// `None` if it names no format, and so knows no `MarkupContent`.
    pub markdown_hovers: Option<bool>,
    pub markdown_completions: bool,
    /// The kinds of completion that came after the protocol's first version.
    pub later_kinds: bool,
    pub nested_symbols: bool,
    pub prepare_rename: bool,
    pub code_actions: bool,
}

fn prefers_markdown(formats: Option<Vec<MarkupKind>>) -> Option<bool> {
    Some(*formats?.first()? == MarkupKind::Markdown)
}

impl Client {
    pub fn new(all: TextDocumentClientCapabilities) -> Self {
        let diagnostics = all.publish_diagnostics.unwrap_or_default();
        let completion = all.completion.unwrap_or_default();
        let kinds = completion.completion_item_kind.and_then(|it| it.value_set).unwrap_or_default();
        let formats = completion.completion_item.and_then(|it| it.documentation_format);
        Self {
            related_information: diagnostics.related_information == Some(true),
            diagnostic_versions: diagnostics.version_support == Some(true),
            markdown_hovers: prefers_markdown(all.hover.and_then(|it| it.content_format)),
            markdown_completions: prefers_markdown(formats) == Some(true),
            later_kinds: [CompletionItemKind::ENUM_MEMBER, CompletionItemKind::EVENT]
                .iter()
                .all(|kind| kinds.contains(kind)),
            nested_symbols: all.document_symbol.and_then(|it| it.hierarchical_document_symbol_support)
                == Some(true),
            prepare_rename: all.rename.and_then(|it| it.prepare_support) == Some(true),
            code_actions: all.code_action.is_some_and(|it| it.code_action_literal_support.is_some()),
        }
    }

    pub fn offer(self) -> ServerCapabilities {
        let change = Some(TextDocumentSyncKind::FULL);
        let sync = TextDocumentSyncOptions { open_close: Some(true), change, ..Default::default() };
        let trigger_characters = Some(["\"", "'", ".", ":"].map(String::from).into());
        let rename =
            RenameOptions { prepare_provider: Some(true), work_done_progress_options: <_>::default() };
        let code_action_kinds = Some(vec![CodeActionKind::QUICKFIX]);
        ServerCapabilities {
            text_document_sync: Some(sync.into()),
            completion_provider: Some(CompletionOptions { trigger_characters, ..Default::default() }),
            hover_provider: Some(true.into()),
            definition_provider: Some(OneOf::Left(true)),
            references_provider: Some(OneOf::Left(true)),
            document_symbol_provider: Some(OneOf::Left(true)),
            rename_provider: Some(if self.prepare_rename { OneOf::Right(rename) } else { OneOf::Left(true) }),
            code_action_provider: (self.code_actions)
                .then(|| CodeActionOptions { code_action_kinds, ..Default::default() }.into()),
            ..Default::default()
        }
    }
}
