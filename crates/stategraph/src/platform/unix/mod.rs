//! What Linux, Android and macOS have in common.

mod signal;

use std::ptr::null_mut;
use std::sync::LazyLock;
use std::time::Duration;

use super::CpuClock;

/// Even with `SA_RESTART`, a signal ends `poll`, `select` and a socket read that has a timeout.
pub(crate) const INTERRUPT_BREAKS_WAITS: bool = true;

pub(crate) struct Thread {
    /// A `pthread_t`, which on some systems is a pointer and could not be sent.
    id: usize,
    clock: Option<CpuClock>,
}

impl Thread {
    pub fn current() -> Self {
        Self { id: this_thread(), clock: CpuClock::of_this_thread() }
    }

    /// Whether [`interrupt`](Self::interrupt) would work now. Only the thread itself can tell.
    pub fn can_be_interrupted(&self) -> bool {
        signal::can_reach_this_thread()
    }

    pub fn cpu_time(&self) -> Option<Duration> {
        self.clock.as_ref()?.read()
    }

    /// Tries to run `action` while the thread stands still. False if the system refuses.
    ///
    /// # Safety
    /// The thread must be alive, and `action` must not lock, allocate or unwind.
    pub unsafe fn interrupt(&self, action: &(dyn Fn() + Sync)) -> bool {
        // SAFETY: the caller's promise.
        unsafe { signal::run_on(self.id, action) }
    }
}

fn this_thread() -> usize {
    // SAFETY: it has no preconditions.
    unsafe { libc::pthread_self() as usize }
}

/// Takes one more handle to the library, and never closes it.
pub(crate) fn pin_own_library() {
    // SAFETY: zeroes are a valid `Dl_info`, the name is the loader's own, and `RTLD_NOLOAD` loads nothing new.
    unsafe {
        let mut library: libc::Dl_info = std::mem::zeroed();
        if libc::dladdr(pin_own_library as *const libc::c_void, &mut library) != 0 {
            libc::dlopen(library.dli_fname, libc::RTLD_LAZY | libc::RTLD_NOLOAD);
        }
    }
}

/// Holds the locale to go back to.
pub(crate) struct CLocale(libc::locale_t);

impl CLocale {
    #[inline]
    pub fn enter() -> Self {
        // SAFETY: the name is a C string, and no base is needed.
        static C: LazyLock<usize> =
            LazyLock::new(|| unsafe { libc::newlocale(libc::LC_ALL_MASK, c"C".as_ptr(), null_mut()) } as usize);
        // SAFETY: the locale is never freed. If it could not be made it is null, which changes nothing.
        Self(unsafe { libc::uselocale(*C as libc::locale_t) })
    }
}

impl Drop for CLocale {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: this thread was using that locale.
        unsafe { libc::uselocale(self.0) };
    }
}
