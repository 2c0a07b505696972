//! Runs a function on another thread, in a signal handler.
//!
//! The handler is installed only while one signal is on its way, so none is left when a library
//! is unloaded. Meanwhile it passes every signal on to the handler that it replaced.

use std::ffi::{c_int, c_void};
use std::mem::{transmute, zeroed};
use std::ptr::{null, null_mut};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicUsize};
use std::time::Duration;

use parking_lot::Mutex;

use super::this_thread;

/// Ignored by default, so one that arrives late does no harm.
const SIGNAL: c_int = libc::SIGURG;
/// How long the thread gets to take the signal.
const WAITS: u32 = 500;
const WAIT: Duration = Duration::from_micros(200);

type Action<'a> = &'a (dyn Fn() + Sync);
type PlainHandler = unsafe extern "C" fn(c_int);
type InfoHandler = unsafe extern "C" fn(c_int, *mut libc::siginfo_t, *mut c_void);

/// A process has one handler for the signal, so runtimes take turns.
static TURN: Mutex<()> = Mutex::new(());
static TARGET: AtomicUsize = AtomicUsize::new(0);
/// Points to an [`Action`]. Whoever swaps it for null decides whether it runs.
static ACTION: AtomicPtr<()> = AtomicPtr::new(null_mut());
static IS_DONE: AtomicBool = AtomicBool::new(false);
static HOSTS_HANDLER: AtomicUsize = AtomicUsize::new(libc::SIG_DFL);
static HOSTS_TAKES_INFO: AtomicBool = AtomicBool::new(false);

/// Finds out without sending a signal.
pub(super) fn can_reach_this_thread() -> bool {
    // SAFETY: the mask is only read, and signal 0 is only checked.
    unsafe {
        let mut blocked = zeroed();
        libc::pthread_sigmask(libc::SIG_BLOCK, null(), &mut blocked) == 0
            && libc::sigismember(&blocked, SIGNAL) == 0
            && libc::pthread_kill(libc::pthread_self(), 0) == 0
    }
}

/// False if the signal could not be sent. A thread that is slow to take it does not run `action`.
///
/// # Safety
/// The thread must be alive, and `action` must be fit for a signal handler.
pub(super) unsafe fn run_on(thread: usize, action: Action<'_>) -> bool {
    let _turn = TURN.lock();
    let Some(_handler) = Installed::new() else { return false };
    IS_DONE.store(false, SeqCst);
    TARGET.store(thread, SeqCst);
    ACTION.store((&raw const action).cast_mut().cast(), SeqCst);
    // SAFETY: the caller keeps the thread alive.
    let was_sent = unsafe { libc::pthread_kill(thread as libc::pthread_t, SIGNAL) } == 0;
    (0..WAITS).take_while(|_| was_sent && !IS_DONE.load(SeqCst)).for_each(|_| std::thread::sleep(WAIT));
    let was_taken = ACTION.swap(null_mut(), SeqCst).is_null();
    while was_taken && !IS_DONE.load(SeqCst) {
        std::thread::sleep(WAIT);
    }
    was_sent
}

/// Holds the host's handler, and puts it back when dropped.
struct Installed(libc::sigaction);

impl Installed {
    fn new() -> Option<Self> {
        let hosts = current_handler()?;
        // Ours is there already if the host saved it in passing and put it back later.
        if hosts.sa_sigaction != our_handler() {
            HOSTS_TAKES_INFO.store(hosts.sa_flags & libc::SA_SIGINFO != 0, SeqCst);
            HOSTS_HANDLER.store(hosts.sa_sigaction, SeqCst);
        }
        let mut ours = hosts;
        ours.sa_sigaction = our_handler();
        // Go aborts if a handler runs on a goroutine's stack.
        ours.sa_flags = libc::SA_SIGINFO | libc::SA_RESTART | libc::SA_ONSTACK;
        // SAFETY: the handler takes what `SA_SIGINFO` gives.
        (unsafe { libc::sigaction(SIGNAL, &ours, null_mut()) } == 0).then(|| Self(hosts))
    }
}

impl Drop for Installed {
    fn drop(&mut self) {
        if current_handler().is_some_and(|current| current.sa_sigaction == our_handler()) {
            // SAFETY: it is what was installed before.
            unsafe { libc::sigaction(SIGNAL, &self.0, null_mut()) };
        }
    }
}

fn current_handler() -> Option<libc::sigaction> {
    // SAFETY: zeroes are a valid `sigaction`, and nothing is changed.
    unsafe {
        let mut current = zeroed();
        (libc::sigaction(SIGNAL, null(), &mut current) == 0).then_some(current)
    }
}

fn our_handler() -> libc::sighandler_t {
    handle as InfoHandler as libc::sighandler_t
}

/// It may run on any thread, so it uses no thread-local, whose first use can allocate.
unsafe extern "C" fn handle(signal: c_int, info: *mut libc::siginfo_t, context: *mut c_void) {
    if TARGET.load(SeqCst) == this_thread() {
        // SAFETY: `run_on` does not return between this swap and `IS_DONE`.
        if let Some(action) = unsafe { ACTION.swap(null_mut(), SeqCst).cast::<Action<'_>>().as_ref() } {
            action();
            IS_DONE.store(true, SeqCst);
        }
    }
    // Ours is passed on too, since the system merges two that are pending.
    // SAFETY: the host installed it as a handler of that type.
    unsafe {
        match HOSTS_HANDLER.load(SeqCst) {
            libc::SIG_DFL | libc::SIG_IGN => {}
            hosts if HOSTS_TAKES_INFO.load(SeqCst) => transmute::<usize, InfoHandler>(hosts)(signal, info, context),
            hosts => transmute::<usize, PlainHandler>(hosts)(signal),
        }
    }
}
