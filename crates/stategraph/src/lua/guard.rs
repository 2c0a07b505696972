//! The time budget.
//!
//! A hook that is always on would halve the speed of scripts. Instead a watchdog thread looks in 16
//! times a budget, and only when it finds the same call still running does it have the hook set. The
//! hook fires once, sees whether the batch's cursor has moved, and turns itself off; after a whole
//! budget with no progress it raises an error at every instruction until the call has unwound.
//!
//! Lua allows its hook to be set from a signal handler, but not from another thread, which could
//! meet a stack that is being freed. So on Unix the watchdog signals the game's thread. Elsewhere,
//! or if the signal is blocked, it has to set the hook itself.

#![allow(unsafe_code, reason = "mlua has no way to interrupt a call that is already running")]

use std::cell::Cell;
use std::ffi::CStr;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI64, AtomicPtr, AtomicU8, AtomicU32};
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;
use std::time::Duration;

use mlua::{ffi, lua_State};
use parking_lot::Mutex;
use stategraph_machine::FaultKind;

/// Where the registry holds the cursor table.
pub(super) const CURSOR_KEY: &CStr = c"stategraph.cursor";
/// The place in the cursor table for the error of an overrun, to be cleared afterwards.
pub(super) const STUCK_AT: u8 = 3;

/// Counting looks rather than reading a clock means that a debugger's pause is no overrun.
const LOOKS_PER_BUDGET: u32 = 16;
const NO_SEAT: i64 = -1;

thread_local! {
    /// The guard of the call that this thread is in, which `Guard::run` keeps alive meanwhile.
    static CURRENT: Cell<*const Watch> = const { Cell::new(std::ptr::null()) };
}

/// What the game's thread, its hook and the watchdog share.
#[derive(Default)]
pub(super) struct Watch {
    call: Mutex<Call>,
    /// The Lua thread that is running. The cursor table keeps it from being collected.
    state: AtomicPtr<lua_State>,
    /// The watchdog's looks since the call began, or the hook last saw progress.
    looks: AtomicU32,
    seat: AtomicI64,
    /// 0, or which budget the running call has overrun.
    overrun: AtomicU8,
}

#[derive(Default)]
struct Call {
    serial: u64,
    /// The thread that is in the call; `None` between calls.
    thread: Option<signal::Thread>,
}

pub(super) struct Guard {
    pub watch: Arc<Watch>,
    watchdog: Option<(Sender<()>, JoinHandle<()>)>,
}

impl Guard {
    pub fn new(budget: Option<Duration>) -> std::io::Result<Self> {
        let watch = Arc::new(Watch::default());
        let Some(budget) = budget else { return Ok(Self { watch, watchdog: None }) };
        let (period, watched) = ((budget / LOOKS_PER_BUDGET).max(Duration::from_micros(100)), watch.clone());
        let (stop, stopped) = channel();
        let thread = std::thread::Builder::new().name("stategraph-watchdog".into()).spawn(move || {
            let mut last_serial = 0;
            while stopped.recv_timeout(period) == Err(RecvTimeoutError::Timeout) {
                watched.look(&mut last_serial);
            }
        })?;
        Ok(Self { watch, watchdog: Some((stop, thread)) })
    }

    /// Runs a call into `lua`, and says which budget it overran, if any.
    #[inline]
    pub fn run<T>(&self, lua: &mlua::Lua, call: impl FnOnce() -> T) -> (T, Option<FaultKind>) {
        struct Leave<'a>(&'a Watch, *const Watch);
        impl Drop for Leave<'_> {
            #[inline]
            fn drop(&mut self) {
                self.0.call.lock().thread = None;
                CURRENT.set(self.1);
            }
        }

        let watch = &*self.watch;
        {
            let mut call = watch.call.lock();
            *call = Call { serial: call.serial + 1, thread: Some(signal::this_thread()) };
            watch.state.store(lua.state(), Relaxed);
            watch.seat.store(NO_SEAT, Relaxed);
            watch.looks.store(0, Relaxed);
            watch.overrun.store(0, Relaxed);
        }
        let leave = Leave(watch, CURRENT.replace(watch));
        let result = call();
        drop(leave);
        (result, watch.overrun())
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.watchdog.take() {
            drop(stop);
            let _ = thread.join();
        }
    }
}

impl Watch {
    pub fn overrun(&self) -> Option<FaultKind> {
        [None, Some(FaultKind::Time), Some(FaultKind::Memory)][usize::from(self.overrun.load(Relaxed))]
    }

    /// From within a call: ends it, for having run out of memory or stack.
    pub fn end_for_memory(&self) {
        if self.is_current() {
            let _ = self.overrun.compare_exchange(0, 2, Relaxed, Relaxed);
            // SAFETY: this thread is in the call, so `state` is alive and nothing else is using it.
            unsafe { self.arm() };
        }
    }

    /// From within a call: this Lua thread runs next. The caller must keep it from being collected
    /// until another is named.
    pub fn follow(&self, thread: &mlua::Thread) {
        if !self.is_current() {
            return;
        }
        let _call = self.call.lock();
        self.state.store(thread.state(), Relaxed);
        if self.overrun().is_some() {
            // SAFETY: as in `end_for_memory`.
            unsafe { self.arm() };
        }
    }

    fn is_current(&self) -> bool {
        std::ptr::eq(CURRENT.get(), self)
    }

    fn look(&self, last_serial: &mut u64) {
        // While this is held the call cannot end, so its thread and its Lua state stay alive.
        let call = self.call.lock();
        let is_same_call = std::mem::replace(last_serial, call.serial) == call.serial;
        let Some(thread) = call.thread.filter(|_| is_same_call) else { return };
        let is_unanswered = self.looks.fetch_add(1, Relaxed) > 4 * LOOKS_PER_BUDGET;
        // SAFETY: the thread and the state are alive, as above. Setting the hook from here races
        // with the running script for a few instructions, and is the last resort against a hang.
        unsafe {
            if !signal::interrupt(thread) || is_unanswered {
                self.arm();
            }
        }
    }

    /// # Safety
    /// A call must be running, so that `state` is alive.
    unsafe fn arm(&self) {
        // SAFETY: the caller's promise.
        unsafe { set_hook(self.state.load(Relaxed), true) }
    }

    /// Whether the call has to end, given the seat that it has reached.
    fn is_overdue(&self, seat: i64) -> bool {
        if self.seat.swap(seat, Relaxed) != seat {
            self.looks.store(0, Relaxed);
        } else if self.looks.load(Relaxed) >= LOOKS_PER_BUDGET {
            let _ = self.overrun.compare_exchange(0, 1, Relaxed, Relaxed);
        }
        self.overrun().is_some()
    }
}

/// # Safety
/// Lua must be calling it as a hook. It may unwind, so it holds nothing that needs dropping.
unsafe fn on_hook(state: *mut lua_State) {
    // SAFETY: `CURRENT` is alive while it is set. A hook may use the stack, and leaves it as it was.
    unsafe {
        let Some(watch) = CURRENT.get().as_ref() else { return set_hook(state, false) };
        if ffi::lua_checkstack(state, 6) == 0 {
            return;
        }
        if ffi::lua_getfield(state, ffi::LUA_REGISTRYINDEX, CURSOR_KEY.as_ptr()) != ffi::LUA_TTABLE {
            return ffi::lua_pop(state, 1);
        }
        ffi::lua_rawgeti(state, -1, 1);
        let seat = ffi::lua_tonumber(state, -1) as i64;
        if !watch.is_overdue(seat) {
            ffi::lua_pop(state, 2);
            return set_hook(state, false);
        }
        // The first error says where the script was stuck, and all that follow repeat it.
        if ffi::lua_rawgeti(state, -2, STUCK_AT.into()) != ffi::LUA_TSTRING {
            ffi::luaL_where(state, 0);
            ffi::lua_pushstring(state, c"stopped for overrunning its budget".as_ptr());
            ffi::lua_concat(state, 2);
            ffi::lua_pushvalue(state, -1);
            ffi::lua_rawseti(state, -5, STUCK_AT.into());
        }
        ffi::lua_error(state);
    }
}

#[cfg(not(feature = "luau"))]
unsafe fn set_hook(state: *mut lua_State, on: bool) {
    unsafe extern "C-unwind" fn hook(state: *mut lua_State, _: *mut ffi::lua_Debug) {
        // SAFETY: this is the hook.
        unsafe { on_hook(state) }
    }
    let hook: ffi::lua_Hook = hook;
    // SAFETY: the callers keep `state` alive.
    unsafe { ffi::lua_sethook(state, on.then_some(hook), if on { ffi::LUA_MASKCOUNT } else { 0 }, 1) };
}

#[cfg(feature = "luau")]
unsafe fn set_hook(state: *mut lua_State, on: bool) {
    unsafe extern "C-unwind" fn interrupt(state: *mut lua_State, collector_phase: std::ffi::c_int) {
        // An error must not be raised from inside the collector.
        if collector_phase < 0 {
            // SAFETY: this is the hook.
            unsafe { on_hook(state) }
        }
    }
    // SAFETY: the callers keep `state` alive, and Luau lets any thread write this field.
    unsafe {
        (&raw mut (*ffi::lua_callbacks(state)).interrupt).write_volatile(if on {
            Some(interrupt)
        } else {
            None
        })
    };
}

#[cfg(all(unix, not(feature = "luau")))]
mod signal {
    use std::sync::OnceLock;

    /// `pthread_t` is a pointer on some systems, which could not be sent.
    pub type Thread = usize;

    #[inline]
    pub fn this_thread() -> Thread {
        // SAFETY: it has no preconditions.
        unsafe { libc::pthread_self() as Thread }
    }

    /// Has the thread set its own hook. `SIGURG` is ignored by default and by debuggers, and its
    /// handler is only installed once a call has run long.
    ///
    /// # Safety
    /// The thread must be alive.
    pub unsafe fn interrupt(thread: Thread) -> bool {
        static INSTALLED: OnceLock<bool> = OnceLock::new();
        // SAFETY: `CURRENT` is set only during a call, and setting a hook is safe in a signal handler.
        let arm_own = || unsafe {
            if let Some(watch) = super::CURRENT.get().as_ref() {
                watch.arm();
            }
        };
        // SAFETY: the handler neither locks nor allocates, and the caller keeps the thread alive.
        unsafe {
            *INSTALLED.get_or_init(|| signal_hook_registry::register(libc::SIGURG, arm_own).is_ok())
                && libc::pthread_kill(thread as libc::pthread_t, libc::SIGURG) == 0
        }
    }
}

#[cfg(not(all(unix, not(feature = "luau"))))]
mod signal {
    #[derive(Clone, Copy)]
    pub struct Thread;

    pub fn this_thread() -> Thread {
        Thread
    }

    pub unsafe fn interrupt(_: Thread) -> bool {
        false
    }
}
