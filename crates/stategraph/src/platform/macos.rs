//! What macOS and iOS add to [`unix`](super::unix).

use std::mem::MaybeUninit;
use std::time::Duration;

pub(super) struct CpuClock(libc::mach_port_t);

impl CpuClock {
    pub fn of_this_thread() -> Option<Self> {
        // SAFETY: this thread is alive. The port is borrowed, so it needs no release.
        Some(Self(unsafe { libc::pthread_mach_thread_np(libc::pthread_self()) }))
    }

    pub fn read(&self) -> Option<Duration> {
        let mut info = MaybeUninit::<libc::thread_basic_info>::zeroed();
        let (flavor, mut count) = (libc::THREAD_BASIC_INFO as _, libc::THREAD_BASIC_INFO_COUNT);
        // SAFETY: `count` is the size of `info`, and the port of a thread that has ended only gives an error.
        let info = unsafe {
            let status = libc::thread_info(self.0, flavor, info.as_mut_ptr().cast(), &mut count);
            (status == libc::KERN_SUCCESS).then(|| info.assume_init())
        }?;
        let times = [info.user_time, info.system_time];
        Some(times.iter().map(|time| Duration::new(time.seconds as u64, time.microseconds as u32 * 1_000)).sum())
    }
}
