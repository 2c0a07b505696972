//! What the time budget does to a Unix host's signals.

#![allow(unsafe_code, reason = "these tests play a host that has its own signals")]

use std::io::{Read, Write};
use std::os::unix::net::UnixStream;
use std::ptr::{null, null_mut};
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use stategraph::FaultKind;

use crate::budgets::{assert_stopped, fault_kinds, runaway};
use crate::support::{alone, start};

const SHORT: Option<Duration> = Some(Duration::from_millis(30));

static SIGNALS: AtomicU32 = AtomicU32::new(0);

extern "C" fn count(_: libc::c_int) {
    SIGNALS.fetch_add(1, SeqCst);
}

fn set_handler(handler: libc::sighandler_t) {
    // SAFETY: the handlers here only count.
    unsafe { libc::signal(libc::SIGURG, handler) };
}

fn counter() -> libc::sighandler_t {
    count as extern "C" fn(_) as libc::sighandler_t
}

fn handler() -> libc::sighandler_t {
    // SAFETY: it only reads.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGURG, null(), &mut action);
        action.sa_sigaction
    }
}

fn cpu_time() -> Duration {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: it only writes `time`.
    unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut time) };
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

#[test]
fn handlers_within_their_budget_get_no_signal_however_long_the_batch() {
    alone(|| {
        set_handler(counter());
        let budget = Duration::from_millis(100);
        for (instances, each) in [(2, budget / 2), (150, budget / 50)] {
            let mut runtime = runaway("work()").time_budget(Some(budget)).build().unwrap();
            let work = runtime.lua().create_function(move |_, ()| {
                let start = cpu_time();
                while cpu_time() - start < each {}
                Ok(())
            });
            runtime.lua().globals().set("work", work.unwrap()).unwrap();
            (0..instances).for_each(|_| drop(runtime.spawn("g")));
            runtime.tick(0.1).unwrap();
            assert_eq!((fault_kinds(&mut runtime), SIGNALS.load(SeqCst)), (vec![], 0));
        }
    });
}

#[test]
fn a_socket_read_is_not_broken_even_past_the_backstop() {
    let (reader, mut writer) = UnixStream::pair().unwrap();
    reader.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    let (mut runtime, _) = start(runaway("receive()").time_budget(Some(Duration::from_millis(10))));
    let (results, result) = std::sync::mpsc::channel();
    let receive =
        runtime.lua().create_function(move |_, ()| Ok(results.send((&reader).read(&mut [0])).is_ok()));
    runtime.lua().globals().set("receive", receive.unwrap()).unwrap();
    std::thread::scope(|scope| {
        scope.spawn(|| {
            std::thread::sleep(Duration::from_secs(1));
            writer.write_all(b"x").unwrap();
        });
        runtime.tick(0.1).unwrap();
    });
    assert_eq!(result.try_recv().unwrap().unwrap(), 1);
}

#[test]
fn the_hosts_handler_still_runs_and_is_put_back() {
    alone(|| {
        for hosts in [libc::SIG_DFL, counter()] {
            set_handler(hosts);
            assert_stopped(runaway("while true do end").time_budget(SHORT), FaultKind::Time, "");
            assert_eq!(handler(), hosts);
        }
        assert_eq!(SIGNALS.load(SeqCst) > 0, !cfg!(feature = "luau"));
    });
}

#[cfg(not(feature = "luau"))]
#[test]
fn the_handler_runs_on_the_signal_stack() {
    extern "C" fn note_stack(_: libc::c_int) {
        // SAFETY: it only reads.
        let stack = unsafe {
            let mut stack: libc::stack_t = std::mem::zeroed();
            libc::sigaltstack(null(), &mut stack);
            stack
        };
        SIGNALS.fetch_add(u32::from(stack.ss_flags & libc::SS_ONSTACK != 0), SeqCst);
    }
    alone(|| {
        // Rust gives each of its threads a signal stack.
        set_handler(note_stack as extern "C" fn(_) as libc::sighandler_t);
        assert_stopped(runaway("while true do end").time_budget(SHORT), FaultKind::Time, "");
        assert!(SIGNALS.load(SeqCst) > 0);
    });
}

#[test]
fn a_thread_that_blocks_signals_gets_a_standing_hook() {
    let block_all = || {
        // SAFETY: it changes only this thread's mask.
        unsafe {
            let mut all = std::mem::zeroed();
            libc::sigfillset(&mut all);
            libc::pthread_sigmask(libc::SIG_BLOCK, &all, null_mut());
        }
    };
    let play = move || {
        let (mut runtime, _) = start(runaway("while true do end").time_budget(SHORT));
        block_all();
        runtime.tick(0.1).unwrap();
        assert_eq!(fault_kinds(&mut runtime), [FaultKind::Time]);
        for code in [
            "while true do pcall(function() while true do end end) end",
            "coroutine.wrap(function() while true do end end)()",
            "while true do coroutine.wrap(function() end)() end",
            "local co = coroutine.wrap(function() while true do coroutine.yield() end end) while true do co() end",
        ] {
            assert_stopped(runaway(code).time_budget(SHORT), FaultKind::Time, code);
        }
    };
    std::thread::spawn(play).join().unwrap();
}
