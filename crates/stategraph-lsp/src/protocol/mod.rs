//! The Language Server Protocol 3.17, as a shell around the features.

mod capabilities;
mod documents;
mod encoding;
mod positions;
mod requests;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use capabilities::Client;
use documents::{Folder, parse};
use encoding::Encoder;
use lsp_server::{Connection, ErrorCode, Message, Notification, Response, ResponseError};
use lsp_types::notification::{
    DidChangeTextDocument, DidCloseTextDocument, DidOpenTextDocument, Exit, Notification as _,
    PublishDiagnostics,
};
use lsp_types::{
    DidChangeTextDocumentParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams,
    PublishDiagnosticsParams,
};
use serde_json::Value as Json;

/// How often an idle server looks for changes on disk.
const POLL: Duration = Duration::from_millis(200);

/// A language server, without its transport.
#[derive(Default)]
pub struct Server {
    phase: Phase,
    client: Client,
    folders: Vec<Folder>,
}

#[derive(Default, Clone, Copy, PartialEq)]
enum Phase {
    #[default]
    Uninitialized,
    Running,
    ShutDown,
}

fn error(code: ErrorCode, message: impl ToString) -> ResponseError {
    ResponseError { code: code as i32, message: message.to_string(), data: None }
}

impl Server {
    /// Takes a notification. One before `initialize` or after `shutdown` is dropped.
    pub fn notify(&mut self, method: &str, params: &Json) {
        if self.phase == Phase::Running
            && let Err(error) = self.sync(method, params)
        {
            eprintln!("{method}: {}", error.message);
        }
    }

    fn sync(&mut self, method: &str, params: &Json) -> Result<(), ResponseError> {
        let (uri, version, text) = match method {
            DidOpenTextDocument::METHOD => {
                let it = parse::<DidOpenTextDocumentParams>(params)?.text_document;
                (it.uri, Some(it.version), Some(it.text))
            }
            DidChangeTextDocument::METHOD => {
                let mut it = parse::<DidChangeTextDocumentParams>(params)?;
                let Some(change) = it.content_changes.pop() else { return Ok(()) };
                (it.text_document.uri, Some(it.text_document.version), Some(change.text))
            }
            DidCloseTextDocument::METHOD => {
                (parse::<DidCloseTextDocumentParams>(params)?.text_document.uri, None, None)
            }
            _ => return Ok(()),
        };
        if let Some((folder, path)) = self.document(&uri) {
            folder.workspace.set_text(&path, text.as_deref());
            folder.workspace.announce(&path);
            folder.documents.insert(path, (uri, version));
        }
        Ok(())
    }

    /// Whether [`step`](Self::step) has anything to do.
    pub fn has_work(&self) -> bool {
        self.folders.iter().any(|folder| folder.workspace.has_work())
    }

    /// Does a little of the checking, and gives each `publishDiagnostics` that is due.
    pub fn step(&mut self) -> Vec<PublishDiagnosticsParams> {
        let mut due = Vec::new();
        for folder in &mut self.folders {
            folder.workspace.catch_up();
            folder.workspace.step();
            let paths = folder.workspace.take_news();
            let encoder = Encoder::new(folder, self.client);
            due.extend(paths.iter().filter_map(|path| encoder.diagnostics_of(path)));
        }
        due
    }
}

/// Serves one editor until it leaves. Gives whether it sent `shutdown` first.
pub fn serve_stdio() -> anyhow::Result<bool> {
    let (connection, threads) = Connection::stdio();
    let mut server = Server::default();
    loop {
        match connection.receiver.recv_timeout(if server.has_work() { Duration::ZERO } else { POLL }) {
            Ok(Message::Request(request)) => {
                let answer = AssertUnwindSafe(|| server.request(&request.method, &request.params));
                let response_result = catch_unwind(answer).unwrap_or_else(|_| {
                    Err(error(ErrorCode::InternalError, "the server has a bug; its log has the place"))
                });
                connection.sender.send(Response { id: request.id, response_result }.into())?;
            }
            Ok(Message::Notification(it)) if it.method == Exit::METHOD => break,
            Ok(Message::Notification(it)) => server.notify(&it.method, &it.params),
            Ok(Message::Response(_)) => {}
            Err(error) if error.is_disconnected() => break,
            Err(_) => {
                for params in server.step() {
                    connection
                        .sender
                        .send(Notification::new(PublishDiagnostics::METHOD.into(), params).into())?;
                }
            }
        }
    }
    // The last answer may still be on its way out.
    drop(connection);
    threads.join()?;
    Ok(server.phase == Phase::ShutDown)
}
