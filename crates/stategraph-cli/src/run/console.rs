//! Standard input and Ctrl-C, as one stream to wait on.

use std::io::{self, BufRead, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::time::Duration;

/// As for a project's files. A longer line is refused, not gathered until memory runs out.
pub const MAX_LINE_MIB: u64 = 16;

pub enum Event {
    Line(Vec<u8>),
    LineTooLong,
    EndOfInput,
    Interrupt,
}

pub struct Console {
    events: Receiver<Event>,
    interrupted: Arc<AtomicBool>,
}

impl Console {
    pub fn open() -> anyhow::Result<Self> {
        let (sender, events) = sync_channel(64);
        let interrupted = Arc::new(AtomicBool::new(false));
        let (flag, waker) = (interrupted.clone(), sender.clone());
        ctrlc::set_handler(move || {
            // The first may go unheard while a write waits for a reader.
            if flag.swap(true, Ordering::Relaxed) {
                std::process::exit(0);
            }
            let _ = waker.try_send(Event::Interrupt);
        })?;
        std::thread::Builder::new().name("input".to_owned()).spawn(move || read_lines(&sender))?;
        Ok(Self { events, interrupted })
    }

    /// The next event, if one comes in time.
    pub fn wait(&self, timeout: Duration) -> Option<Event> {
        self.events.recv_timeout(timeout).ok()
    }

    pub fn is_interrupted(&self) -> bool {
        self.interrupted.load(Ordering::Relaxed)
    }
}

fn read_lines(sender: &SyncSender<Event>) {
    let mut input = io::stdin().lock();
    loop {
        let mut line = Vec::new();
        let event = match input.by_ref().take((MAX_LINE_MIB << 20) + 1).read_until(b'\n', &mut line) {
            Ok(0) | Err(_) => break,
            Ok(length) if length as u64 > MAX_LINE_MIB << 20 && !line.ends_with(b"\n") => {
                let _ = input.skip_until(b'\n');
                Event::LineTooLong
            }
            Ok(_) => Event::Line(line),
        };
        if sender.send(event).is_err() {
            return;
        }
    }
    let _ = sender.send(Event::EndOfInput);
}

/// Whether the reader of standard output has gone. A graph at rest writes nothing that would tell.
#[cfg(unix)]
pub fn is_output_closed() -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    let stdout = io::stdout();
    let mut watched = [PollFd::new(&stdout, PollFlags::empty())];
    poll(&mut watched, Some(&Timespec::default())).is_ok()
        && watched[0].revents().intersects(PollFlags::ERR | PollFlags::HUP)
}

#[cfg(not(unix))]
pub fn is_output_closed() -> bool {
    false
}
