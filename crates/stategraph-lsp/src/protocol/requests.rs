//! Hands each request to its feature.

use std::sync::Arc;

use anyhow::Result;
use lsp_server::{ErrorCode, ResponseError};
use lsp_types::request::{self as method, Request as _};
use lsp_types::{self as lsp, CodeActionKind, Position};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};
use stategraph_graph::{Diagnostic, SourceText, Span};
use stategraph_project::graph_info;

use super::capabilities::Client;
use super::documents::{Folder, parse};
use super::encoding::Encoder;
use super::positions::Lines;
use super::{Phase, Server, error};
use crate::features::{completion, fixes, hover, navigation, outline, rename};

/// What the parameters of every request about a file have.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct FileParams {
    text_document: lsp::TextDocumentIdentifier,
}

/// The file that a request is about.
struct File<'a> {
    folder: &'a mut Folder,
    client: Client,
    text: Arc<SourceText>,
}

impl Server {
    /// Answers a request.
    pub fn request(&mut self, method: &str, params: &Json) -> Result<Json, ResponseError> {
        match (self.phase, method) {
            (Phase::Uninitialized, method::Initialize::METHOD) => Ok(json!(self.initialize(parse(params)?))),
            (Phase::Uninitialized, _) => {
                Err(error(ErrorCode::ServerNotInitialized, "send `initialize` first"))
            }
            (Phase::ShutDown, _) => Err(error(ErrorCode::InvalidRequest, "the server has shut down")),
            (_, method::Initialize::METHOD) => {
                Err(error(ErrorCode::InvalidRequest, "the server is initialized already"))
            }
            (_, method::Shutdown::METHOD) => {
                (self.phase, self.folders) = (Phase::ShutDown, Vec::new());
                Ok(Json::Null)
            }
            (_, method::Completion::METHOD) => self.answer(params, complete),
            (_, method::HoverRequest::METHOD) => self.answer(params, hover),
            (_, method::GotoDefinition::METHOD) => self.answer(params, definitions),
            (_, method::References::METHOD) => self.answer(params, references),
            (_, method::DocumentSymbolRequest::METHOD) => self.answer(params, outline),
            (_, method::PrepareRenameRequest::METHOD) => self.answer(params, prepare_rename),
            (_, method::Rename::METHOD) => self.answer(params, rename),
            (_, method::CodeActionRequest::METHOD) => self.answer(params, quick_fixes),
            (_, "stategraph/draw") => self.answer(params, draw),
            _ => Err(error(ErrorCode::MethodNotFound, format!("there is no method `{method}`"))),
        }
    }

    #[expect(deprecated, reason = "some editors send only `rootUri`")]
    fn initialize(&mut self, params: lsp::InitializeParams) -> lsp::InitializeResult {
        self.phase = Phase::Running;
        self.client = Client::new(params.capabilities.text_document.unwrap_or_default());
        for uri in params.workspace_folders.into_iter().flatten().map(|it| it.uri).chain(params.root_uri) {
            self.open_root(&uri);
        }
        let version = Some(env!("CARGO_PKG_VERSION").to_owned());
        let server_info = Some(lsp::ServerInfo { name: "stategraph".to_owned(), version });
        lsp::InitializeResult { capabilities: self.client.offer(), server_info }
    }

    /// A file that is in no project gets null.
    fn answer<P: DeserializeOwned, R: Serialize>(
        &mut self,
        params: &Json,
        feature: fn(File<'_>, P) -> Result<Option<R>>,
    ) -> Result<Json, ResponseError> {
        let (uri, params, client) =
            (parse::<FileParams>(params)?.text_document.uri, parse(params)?, self.client);
        let Some((folder, path)) = self.document(&uri) else { return Ok(Json::Null) };
        folder.workspace.catch_up();
        let Some(text) = folder.workspace.text(&path) else { return Ok(Json::Null) };
        let result = feature(File { folder, client, text }, params);
        result.map(|it| json!(it)).map_err(|refusal| error(ErrorCode::RequestFailed, refusal))
    }
}

impl File<'_> {
    fn offset(&self, position: Position) -> usize {
        Lines::new(self.text.text()).offset(self.text.text(), position)
    }

    fn encoder(&self) -> Encoder<'_> {
        Encoder::new(self.folder, self.client)
    }

    fn locations(&self, spans: &[Span]) -> Option<Vec<lsp::Location>> {
        let encoder = self.encoder();
        spans.iter().map(|span| encoder.location(span)).collect()
    }
}

fn complete(file: File<'_>, at: lsp::TextDocumentPositionParams) -> Result<Option<lsp::CompletionResponse>> {
    let offset = file.offset(at.position);
    let found = completion::complete(&mut file.folder.workspace, &file.text, offset);
    Ok(found.and_then(|found| file.encoder().completions(found)))
}

fn hover(file: File<'_>, at: lsp::TextDocumentPositionParams) -> Result<Option<lsp::Hover>> {
    let offset = file.offset(at.position);
    let found = hover::hover(&mut file.folder.workspace, &file.text, offset);
    Ok(found.map(|(span, hover)| file.encoder().hover(&span, hover)))
}

fn definitions(file: File<'_>, at: lsp::TextDocumentPositionParams) -> Result<Option<Vec<lsp::Location>>> {
    let offset = file.offset(at.position);
    let spans = navigation::definitions(&mut file.folder.workspace, file.text.path(), offset);
    Ok(file.locations(&spans))
}

fn references(file: File<'_>, params: lsp::ReferenceParams) -> Result<Option<Vec<lsp::Location>>> {
    let (offset, all) =
        (file.offset(params.text_document_position.position), params.context.include_declaration);
    let spans = navigation::references(&mut file.folder.workspace, file.text.path(), offset, all);
    Ok(file.locations(&spans))
}

fn outline(file: File<'_>, _: FileParams) -> Result<Option<lsp::DocumentSymbolResponse>> {
    Ok(file.encoder().symbols(file.text.path(), outline::outline(&file.folder.workspace, file.text.path())))
}

fn prepare_rename(
    file: File<'_>,
    at: lsp::TextDocumentPositionParams,
) -> Result<Option<lsp::PrepareRenameResponse>> {
    let offset = file.offset(at.position);
    let span = rename::prepare(&mut file.folder.workspace, file.text.path(), offset)?;
    Ok(span.map(|span| lsp::PrepareRenameResponse::RangeWithPlaceholder {
        range: file.encoder().range(&span),
        placeholder: span.text().to_owned(),
    }))
}

fn rename(file: File<'_>, params: lsp::RenameParams) -> Result<Option<lsp::WorkspaceEdit>> {
    let offset = file.offset(params.text_document_position.position);
    let edits = rename::rename(&mut file.folder.workspace, file.text.path(), offset, &params.new_name)?;
    Ok(file.encoder().changes(edits))
}

fn quick_fixes(file: File<'_>, params: lsp::CodeActionParams) -> Result<Option<Vec<lsp::CodeAction>>> {
    // Kinds form a tree, and the empty one is its root.
    let covers = |kind: &CodeActionKind| [CodeActionKind::EMPTY, CodeActionKind::QUICKFIX].contains(kind);
    if !file.client.code_actions || params.context.only.is_some_and(|only| !only.iter().any(covers)) {
        return Ok(Some(Vec::new()));
    }
    let bytes = file.offset(params.range.start)..file.offset(params.range.end);
    let (found, encoder) = (fixes::fixes(&mut file.folder.workspace, &file.text, bytes), file.encoder());
    let action = |fixes::Fix { title, diagnostic, edit }| lsp::CodeAction {
        title,
        kind: Some(CodeActionKind::QUICKFIX),
        diagnostics: Some(vec![encoder.diagnostic(&diagnostic)]),
        edit: encoder.changes(vec![edit]),
        ..Default::default()
    };
    Ok(Some(found.into_iter().map(action).collect()))
}

/// The drawing of the first graph that uses a file. While that has errors, there is none.
fn draw(File { folder, text, .. }: File<'_>, _: FileParams) -> Result<Option<Json>> {
    let workspace = &mut folder.workspace;
    let analysis = workspace.readers(text.path()).first().and_then(|graph| workspace.analysis(graph));
    let graph = analysis.filter(|it| !it.diagnostics.iter().any(Diagnostic::is_error)).and_then(|it| {
        Some(graph_info(it.compiled.graph.as_ref()?, &it.compiled.scripts.children.named, workspace.files()))
    });
    Ok(graph.map(|graph| json!({ "graph": graph.name.as_str(), "svg": stategraph_view::svg(&graph) })))
}
