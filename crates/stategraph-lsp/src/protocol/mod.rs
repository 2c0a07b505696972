//! The Language Server Protocol, as a shell around the features.

mod documents;
mod encoding;
mod requests;

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use documents::Project;
use lsp_server::{Connection, ErrorCode, Message, Notification, Response};
use serde_json::{Value as Json, json};

/// How often an idle server looks for changes on disk.
const POLL: Duration = Duration::from_millis(200);

/// A language server, without its transport.
#[derive(Default)]
pub struct Server {
    projects: Vec<Project>,
    /// Of the open documents, by their URIs.
    versions: BTreeMap<String, Json>,
}

impl Server {
    /// Takes a notification.
    pub fn notify(&mut self, method: &str, params: &Json) {
        let document = &params["textDocument"];
        let Some(uri) = document["uri"].as_str() else { return };
        let text = match method {
            "textDocument/didOpen" => document["text"].as_str(),
            "textDocument/didChange" => {
                params["contentChanges"].as_array().and_then(|all| all.last()?["text"].as_str())
            }
            "textDocument/didClose" => None,
            _ => return,
        };
        match text {
            Some(_) => self.versions.insert(uri.to_owned(), document["version"].clone()),
            None => self.versions.remove(uri),
        };
        if let Some((project, path)) = self.document(uri) {
            project.spellings.insert(path.clone(), uri.to_owned());
            project.workspace.set_text(&path, text);
            project.workspace.announce(&path);
        }
    }

    /// Whether [`step`](Self::step) has anything to do.
    pub fn has_work(&self) -> bool {
        self.projects.iter().any(|project| project.workspace.has_work())
    }

    /// Does a little of the checking, and gives the parameters of each `publishDiagnostics` that is due.
    pub fn step(&mut self) -> Vec<Json> {
        let mut due = Vec::new();
        for project in &mut self.projects {
            project.workspace.catch_up();
            project.workspace.step();
            for path in project.workspace.take_news() {
                let (uri, found) = (project.uri(&path), project.workspace.diagnostics(&path));
                let diagnostics = Json::from_iter(found.iter().map(|it| project.diagnostic(it)));
                let mut params = json!({ "uri": uri, "diagnostics": diagnostics });
                self.versions.get(&uri).into_iter().for_each(|version| params["version"] = version.clone());
                due.push(params);
            }
        }
        due
    }
}

/// Serves one editor until it leaves. Gives whether it said goodbye first.
pub fn serve_stdio() -> anyhow::Result<bool> {
    let (connection, threads) = Connection::stdio();
    let (mut server, mut is_shut_down) = (Server::default(), false);
    loop {
        match connection.receiver.recv_timeout(if server.has_work() { Duration::ZERO } else { POLL }) {
            Ok(Message::Request(request)) => {
                is_shut_down |= request.method == "shutdown";
                let answer =
                    catch_unwind(AssertUnwindSafe(|| server.request(&request.method, &request.params)));
                let fail = |code: ErrorCode, message: String| {
                    Response::new_err(request.id.clone(), code as i32, message)
                };
                let response = match answer {
                    Ok(Some(Ok(result))) => Response::new_ok(request.id.clone(), result),
                    Ok(Some(Err(refusal))) => fail(ErrorCode::RequestFailed, refusal.to_string()),
                    Ok(None) => {
                        fail(ErrorCode::MethodNotFound, format!("there is no method `{}`", request.method))
                    }
                    Err(_) => fail(
                        ErrorCode::InternalError,
                        "the server has a bug; its log has the place".to_owned(),
                    ),
                };
                connection.sender.send(response.into())?;
            }
            Ok(Message::Notification(it)) if it.method == "exit" => break,
            Ok(Message::Notification(it)) => server.notify(&it.method, &it.params),
            Ok(Message::Response(_)) => {}
            Err(error) if error.is_disconnected() => break,
            Err(_) => {
                for params in server.step() {
                    connection.sender.send(
                        Notification::new("textDocument/publishDiagnostics".to_owned(), params).into(),
                    )?;
                }
            }
        }
    }
    // The last answer may still be on its way out.
    drop(connection);
    threads.join()?;
    Ok(is_shut_down)
}
