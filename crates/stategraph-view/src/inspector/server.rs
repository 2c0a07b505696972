//! The HTTP server, on a thread of its own.

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;
use std::time::Duration;

use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use serde::Serialize;
use tokio::sync::{mpsc, oneshot};

use super::access::{Access, admit};
use super::drawing::Drawing;
use super::protocol::{Answer, Ask, PageRequest};
use super::tuning::{Change, Tuner};

/// The page asks for frames back to back and is paced here, since a hidden tab's timers stall.
const FRAME_GAP: Duration = Duration::from_millis(60);
/// How long a request waits for a tick.
const PATIENCE: Duration = Duration::from_secs(3);

macro_rules! files {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../../page/", $name)))),*] };
}

const FILES: &[(&str, &str)] = files![
    "api.js",
    "canvas.js",
    "controls.js",
    "details.js",
    "dom.js",
    "finder.js",
    "framebar.js",
    "history.js",
    "icon.svg",
    "index.html",
    "keys.js",
    "knobs.js",
    "lanes.js",
    "lookback.js",
    "main.js",
    "outcome.js",
    "outline.js",
    "page.css",
    "picture.js",
    "reports.js",
    "sheet.js",
    "sidebar.js",
    "sources.js",
    "status.js",
    "tabs.css",
    "timeline.js",
    "tune.js",
    "values.js",
    "vars.js"
];

pub(super) struct Job {
    pub request: PageRequest,
    pub reply: oneshot::Sender<Result<Answer, String>>,
}

/// Dropping it closes the port and every connection.
pub(super) struct Server(Option<(oneshot::Sender<()>, JoinHandle<()>)>);

#[derive(Clone)]
struct Game {
    queue: mpsc::Sender<Job>,
    bell: Arc<AtomicBool>,
    tuner: Arc<Tuner>,
}

impl Server {
    /// Also gives the page's address.
    pub fn start(
        port: u16,
        queue: mpsc::Sender<Job>,
        bell: Arc<AtomicBool>,
        tuner: Tuner,
    ) -> io::Result<(Self, String)> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
            let cause = match error.kind() {
                io::ErrorKind::AddrInUse => "it is in use; choose another, or 0 for any free one".to_owned(),
                _ => error.to_string(),
            };
            io::Error::new(error.kind(), format!("the inspector cannot listen on port {port}: {cause}"))
        })?;
        listener.set_nonblocking(true)?;
        let access = Access::new(listener.local_addr()?.port())?;
        let address = access.address();
        let router = Router::new()
            .route(
                "/{token}",
                get(async |Path(token): Path<String>| Redirect::temporary(&format!("/{token}/"))),
            )
            .route("/{token}/", get(async || file("index.html")))
            .route("/{token}/{file}", get(async |Path((_, name)): Path<(String, String)>| file(&name)))
            .route("/{token}/api", post(api))
            .route("/{token}/project", get(async |State(game): State<Game>| Json(game.tuner.project())))
            .route("/{token}/change", post(change))
            .layer(middleware::from_fn_with_state(Arc::new(access), admit))
            .with_state(Game { queue, bell, tuner: Arc::new(tuner) });

        // Two layouts at once is all that the game's cores should be asked for.
        let executor =
            tokio::runtime::Builder::new_current_thread().enable_all().max_blocking_threads(2).build()?;
        let listener = {
            let _context = executor.enter();
            tokio::net::TcpListener::from_std(listener)?
        };
        // A layout may still be running when the server has stopped.
        stategraph::stay_in_memory();
        let (stop, stopped) = oneshot::channel();
        let thread =
            std::thread::Builder::new().name("stategraph inspector".to_owned()).spawn(move || {
                executor.spawn(axum::serve(listener, router).into_future());
                let _ = executor.block_on(stopped);
                executor.shutdown_background();
            })?;
        Ok((Self(Some((stop, thread))), address))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.0.take() {
            drop(stop);
            let _ = thread.join();
        }
    }
}

fn file(name: &str) -> Response {
    let mut files = FILES.iter().chain(&[("drawing.css", crate::svg::STYLE)]);
    let Some((_, text)) = files.find(|(known, _)| *known == name) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let kind = match name.rsplit('.').next() {
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/html; charset=utf-8",
    };
    ([(header::CONTENT_TYPE, kind)], *text).into_response()
}

async fn api(State(game): State<Game>, Json(request): Json<PageRequest>) -> Response {
    if matches!(request.ask, Ask::Frame(_)) {
        tokio::time::sleep(FRAME_GAP).await;
    }
    match game.ask(request).await {
        Some(Ok(Answer::Frame(frame))) => Json(frame).into_response(),
        Some(Ok(Answer::Done(outcome))) => Json(outcome).into_response(),
        Some(Ok(Answer::Graph(graph, view))) => at_leisure(move || Ok(Drawing::new(&graph, &view))).await,
        Some(Ok(Answer::Files(playing))) => at_leisure(move || game.tuner.knobs(playing)).await,
        Some(Err(reason)) => (StatusCode::BAD_REQUEST, reason).into_response(),
        None => (StatusCode::SERVICE_UNAVAILABLE, "the game is not ticking").into_response(),
    }
}

async fn change(State(game): State<Game>, Json(change): Json<Change>) -> Response {
    at_leisure(move || game.tuner.change(change)).await
}

/// Answers with slow work, which is done on another thread so that frames go on.
async fn at_leisure<T: Serialize>(work: impl FnOnce() -> Result<T, String> + Send + 'static) -> Response {
    let respond = || work().map(Json).map_err(|reason| (StatusCode::BAD_REQUEST, reason)).into_response();
    let done = tokio::task::spawn_blocking(respond).await;
    done.unwrap_or_else(|error| (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()).into_response())
}

impl Game {
    async fn ask(&self, request: PageRequest) -> Option<Result<Answer, String>> {
        let (reply, answer) = oneshot::channel();
        let exchange = async {
            self.queue.send(Job { request, reply }).await.ok()?;
            self.bell.store(true, Ordering::Release);
            answer.await.ok()
        };
        tokio::time::timeout(PATIENCE, exchange).await.ok()?
    }
}
