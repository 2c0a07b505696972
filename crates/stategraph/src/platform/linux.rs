//! What Linux and Android add to [`unix`](super::unix).

use std::mem::MaybeUninit;
use std::time::Duration;

pub(super) struct CpuClock(libc::clockid_t);

impl CpuClock {
    pub fn of_this_thread() -> Option<Self> {
        let mut id = 0;
        // SAFETY: this thread is alive.
        (unsafe { libc::pthread_getcpuclockid(libc::pthread_self(), &mut id) } == 0).then_some(Self(id))
    }

    pub fn read(&self) -> Option<Duration> {
        let mut time = MaybeUninit::zeroed();
        // SAFETY: zeroes are a valid time, and the clock of a thread that has ended only gives an error.
        let time = unsafe { (libc::clock_gettime(self.0, time.as_mut_ptr()) == 0).then(|| time.assume_init()) }?;
        Some(Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
    }
}
