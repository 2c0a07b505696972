//! The live inspector.
//!
//! The page asks and the game answers. A server thread queues each request, and the observer takes
//! a few as a tick begins; it never waits for the server. Drawing, JSON and writing files are the server's work.

mod access;
mod census;
mod detail;
mod drawing;
mod excerpt;
mod hold;
mod page;
mod past;
mod protocol;
mod server;
mod session;
mod timeline;
mod tuning;

use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use server::{Job, Server};
use session::Session;
use stategraph::{Interest, Observer, Output, Runtime};
use tokio::sync::mpsc;
use tuning::Tuner;

/// Requests that may be queued for the game.
const QUEUE: usize = 64;
const JOBS_PER_TICK: usize = 8;

/// Serves an inspector for the runtime on a loopback port, or on any free one for port 0. It prints
/// the page's address to standard error, and returns it.
///
/// The address holds a secret token, and whoever has it can read and drive the runtime. The page is
/// answered as each tick begins. The server stops when the runtime is dropped.
///
/// ```
/// # let mut runtime = stategraph::Runtime::builder(stategraph::Source::default()).build()?;
/// stategraph_view::inspect(&mut runtime, 0)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the port is taken, or the server cannot start.
pub fn inspect(runtime: &mut Runtime, port: u16) -> io::Result<String> {
    Inspector::new().port(port).start(runtime)
}

/// [`inspect`], with options.
///
/// ```no_run
/// let mut runtime = stategraph::Runtime::builder("assets").watch(true).build()?;
/// stategraph_view::Inspector::new().writable(true).start(&mut runtime)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct Inspector {
    port: u16,
    is_writable: bool,
    folder: Option<PathBuf>,
}

impl Inspector {
    /// On any free port, and writing no files.
    pub fn new() -> Self {
        Self::default()
    }

    /// The loopback port to serve on.
    pub fn port(self, port: u16) -> Self {
        Self { port, ..self }
    }

    /// Lets the page write tuned values into the project's graph files. The game must watch those to take them up.
    pub fn writable(self, writable: bool) -> Self {
        Self { is_writable: writable, ..self }
    }

    /// Where `graphs` and `scripts` are, if the runtime gets its files from the game, as in Bevy.
    pub fn folder(self, folder: impl Into<PathBuf>) -> Self {
        Self { folder: Some(folder.into()), ..self }
    }

    /// Starts to serve, prints the page's address to standard error, and returns it.
    ///
    /// # Errors
    /// If the port is taken, or the server cannot start.
    pub fn start(self, runtime: &mut Runtime) -> io::Result<String> {
        let folder = self.folder.as_deref().or(runtime.folder()).map(std::path::absolute).transpose()?;
        let (queue, jobs) = mpsc::channel(QUEUE);
        let bell = Arc::new(AtomicBool::new(false));
        let (server, address) =
            Server::start(self.port, queue, bell.clone(), Tuner::new(folder, self.is_writable))?;
        runtime.add_observer(Attendant { jobs, bell, session: None, _server: server });
        // Unlike `eprintln!`, this does not panic in a game that has no standard error.
        let _ = io::Write::write_all(&mut io::stderr(), format!("inspector: {address}\n").as_bytes());
        Ok(address)
    }
}

/// Answers pages on the game's thread.
struct Attendant {
    jobs: mpsc::Receiver<Job>,
    /// The server rings it after it queues a job.
    bell: Arc<AtomicBool>,
    /// `None` while no page is open.
    session: Option<Box<Session>>,
    _server: Server,
}

impl Attendant {
    #[cold]
    fn serve(&mut self, runtime: &mut Runtime) {
        self.bell.swap(false, Ordering::Acquire);
        let session = self.session.get_or_insert_with(|| Box::new(Session::new()));
        session.catch_up(runtime);
        for job in std::iter::from_fn(|| self.jobs.try_recv().ok()).take(JOBS_PER_TICK) {
            // Its page has been told that it timed out, so it must not happen late.
            if !job.reply.is_closed() {
                let _ = job.reply.send(session.answer(runtime, job.request));
            }
        }
        session.end_turn(runtime);
        if session.is_deserted() && self.jobs.is_empty() {
            self.session = None;
        }
    }
}

impl Observer for Attendant {
    fn interest(&self) -> Interest {
        self.session.as_ref().map(|session| session.interest()).unwrap_or_default()
    }

    fn output(&mut self, output: &Output) {
        if let Some(session) = &mut self.session {
            session.output(output);
        }
    }

    fn before_tick(&mut self, runtime: &mut Runtime) {
        if self.session.is_some() || self.bell.load(Ordering::Relaxed) {
            self.serve(runtime);
        }
    }
}
