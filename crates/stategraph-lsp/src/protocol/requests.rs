//! Hands each request to its feature.

use std::sync::Arc;

use anyhow::Result;
use serde_json::{Value as Json, json};
use stategraph_graph::{Diagnostic, SourceText, Span};

use super::Server;
use super::documents::{Project, path_of};
use super::encoding::{self, markdown, offset, range};
use crate::features::{completion, fixes, hover, navigation, outline, rename};

/// `None` is the protocol's null.
type Answer = Result<Option<Json>>;

struct Request<'a> {
    project: &'a mut Project,
    text: Arc<SourceText>,
    offset: usize,
    params: &'a Json,
}

impl Server {
    /// Answers a request, or gives `None` if there is no such method.
    pub fn request(&mut self, method: &str, params: &Json) -> Option<Result<Json>> {
        let answer: fn(Request<'_>) -> Answer = match method {
            "initialize" => return Some(Ok(self.initialize(params))),
            "shutdown" => return Some(Ok(Json::Null)),
            "textDocument/completion" => complete,
            "textDocument/hover" => hover,
            "textDocument/definition" => definitions,
            "textDocument/references" => references,
            "textDocument/documentSymbol" => outline,
            "textDocument/prepareRename" => prepare_rename,
            "textDocument/rename" => rename,
            "textDocument/codeAction" => quick_fixes,
            "stategraph/draw" => draw,
            _ => return None,
        };
        let request = params["textDocument"]["uri"].as_str().and_then(|uri| {
            let (project, path) = self.document(uri)?;
            project.workspace.catch_up();
            let text = project.workspace.text(&path)?;
            Some(Request { offset: offset(&text, &params["position"]).unwrap_or(0), project, text, params })
        });
        Some(request.map_or(Ok(None), answer).map(Option::unwrap_or_default))
    }

    fn initialize(&mut self, params: &Json) -> Json {
        let folders =
            params["workspaceFolders"].as_array().into_iter().flatten().map(|folder| &folder["uri"]);
        for uri in
            folders.chain([&params["rootUri"]]).filter_map(Json::as_str).map(|uri| uri.trim_end_matches('/'))
        {
            if let Some(root) = path_of(uri).filter(|root| root.join("graphs").is_dir()) {
                self.project(&root, uri);
            }
        }
        json!({
            "serverInfo": { "name": "stategraph", "version": env!("CARGO_PKG_VERSION") },
            "capabilities": {
                // Each change brings the whole text.
                "textDocumentSync": { "openClose": true, "change": 1 },
                "completionProvider": { "triggerCharacters": ["\"", "'", ".", ":"] },
                "hoverProvider": true,
                "definitionProvider": true,
                "referencesProvider": true,
                "documentSymbolProvider": true,
                "renameProvider": { "prepareProvider": true },
                "codeActionProvider": { "codeActionKinds": ["quickfix"] },
            },
        })
    }
}

fn complete(Request { project, text, offset, .. }: Request<'_>) -> Answer {
    Ok(completion::complete(&mut project.workspace, &text, offset).map(encoding::completions))
}

fn hover(Request { project, text, offset, .. }: Request<'_>) -> Answer {
    let found = hover::hover(&mut project.workspace, &text, offset);
    Ok(found.map(|(span, text)| json!({ "range": range(&span), "contents": markdown(&text) })))
}

fn locations(project: &Project, spans: &[Span]) -> Answer {
    Ok(Some(spans.iter().map(|span| project.location(span)).collect()))
}

fn definitions(Request { project, text, offset, .. }: Request<'_>) -> Answer {
    let spans = navigation::definitions(&mut project.workspace, text.path(), offset);
    locations(project, &spans)
}

fn references(Request { project, text, offset, params }: Request<'_>) -> Answer {
    let with_declarations = params["context"]["includeDeclaration"] != false;
    let spans = navigation::references(&mut project.workspace, text.path(), offset, with_declarations);
    locations(project, &spans)
}

fn outline(Request { project, text, .. }: Request<'_>) -> Answer {
    Ok(Some(outline::outline(&project.workspace, text.path()).into_iter().map(encoding::heading).collect()))
}

fn prepare_rename(Request { project, text, offset, .. }: Request<'_>) -> Answer {
    let span = rename::prepare(&mut project.workspace, text.path(), offset)?;
    Ok(span.map(|span| json!({ "range": range(&span), "placeholder": span.text() })))
}

fn rename(Request { project, text, offset, params }: Request<'_>) -> Answer {
    let edits = rename::rename(
        &mut project.workspace,
        text.path(),
        offset,
        params["newName"].as_str().unwrap_or_default(),
    )?;
    Ok((!edits.is_empty()).then(|| project.changes(&edits)))
}

fn quick_fixes(Request { project, text, params, .. }: Request<'_>) -> Answer {
    let [start, end] = ["start", "end"].map(|end| offset(&text, &params["range"][end]).unwrap_or(0));
    let found = fixes::fixes(&mut project.workspace, &text, start..end);
    let action = |fixes::Fix { title, diagnostic, edit }| json!({ "title": title, "kind": "quickfix", "diagnostics": [project.diagnostic(&diagnostic)], "edit": project.changes(&[edit]) });
    Ok(Some(found.into_iter().map(action).collect()))
}

/// The drawing of the first graph that uses a file. While that has errors, there is none.
fn draw(Request { project, text, .. }: Request<'_>) -> Answer {
    let workspace = &mut project.workspace;
    let study = workspace.readers(text.path()).first().and_then(|graph| workspace.study(graph));
    let graph = study
        .filter(|it| !it.diagnostics.iter().any(Diagnostic::is_error))
        .and_then(|it| workspace.reader.describe(&it));
    Ok(graph.map(|graph| json!({ "graph": graph.name.as_str(), "svg": stategraph_view::svg(&graph) })))
}
