//! Windows, where one thread can suspend another.

use std::ffi::{CStr, CString, c_int};
use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
use std::ptr::{null, null_mut};
use std::time::Duration;

use windows_sys::Win32::Foundation::FILETIME;
use windows_sys::Win32::System::Diagnostics::Debug::{CONTEXT, GetThreadContext};
use windows_sys::Win32::System::LibraryLoader::{
    GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, GET_MODULE_HANDLE_EX_FLAG_PIN, GetModuleHandleExW,
};
use windows_sys::Win32::System::Threading::{
    GetCurrentThreadId, GetThreadTimes, OpenThread, ResumeThread, SuspendThread, THREAD_GET_CONTEXT,
    THREAD_QUERY_INFORMATION, THREAD_SUSPEND_RESUME,
};

pub(crate) const INTERRUPT_BREAKS_WAITS: bool = false;

pub(crate) struct Thread(Option<OwnedHandle>);

impl Thread {
    pub fn current() -> Self {
        let access = THREAD_GET_CONTEXT | THREAD_QUERY_INFORMATION | THREAD_SUSPEND_RESUME;
        // SAFETY: the handle is new, and so ours to close, or else null.
        let handle = unsafe { HandleOrNull::from_raw_handle(OpenThread(access, 0, GetCurrentThreadId())) };
        Self(handle.try_into().ok())
    }

    pub fn can_be_interrupted(&self) -> bool {
        self.0.is_some()
    }

    pub fn cpu_time(&self) -> Option<Duration> {
        let handle = self.0.as_ref()?.as_raw_handle();
        let [mut created, mut ended, mut kernel, mut user] = [FILETIME::default(); 4];
        // SAFETY: the handle is open.
        let was_read = unsafe { GetThreadTimes(handle, &mut created, &mut ended, &mut kernel, &mut user) } != 0;
        let ticks = |time: FILETIME| (u64::from(time.dwHighDateTime) << 32) | u64::from(time.dwLowDateTime);
        was_read.then(|| Duration::from_nanos((ticks(kernel) + ticks(user)) * 100))
    }

    /// Tries to run `action` while the thread stands still. False if the system refuses.
    ///
    /// # Safety
    /// `action` must not lock, allocate or unwind, since the thread may hold any lock.
    pub unsafe fn interrupt(&self, action: &(dyn Fn() + Sync)) -> bool {
        #[repr(align(16))]
        struct Aligned(CONTEXT);
        /// `CONTEXT_CONTROL`
        const CONTROL_REGISTERS: u32 = cfg_select! {
            target_arch = "x86" => { 0x0001_0001 }
            target_arch = "aarch64" => { 0x0040_0001 }
            _ => { 0x0010_0001 }
        };

        let Some(handle) = self.0.as_ref().map(AsRawHandle::as_raw_handle) else { return false };
        let mut context = Aligned(CONTEXT { ContextFlags: CONTROL_REGISTERS, ..CONTEXT::default() });
        // SAFETY: the handle is open, and the thread is always resumed.
        unsafe {
            if SuspendThread(handle) == u32::MAX {
                return false;
            }
            // `SuspendThread` only asks. Reading the registers waits until the thread has stopped.
            let has_stopped = GetThreadContext(handle, &mut context.0) != 0;
            if has_stopped {
                action();
            }
            ResumeThread(handle);
            has_stopped
        }
    }
}

pub(crate) fn pin_own_library() {
    let flags = GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN;
    // SAFETY: with these flags the name is an address within the module, and is not read.
    unsafe { GetModuleHandleExW(flags, pin_own_library as *const u16, &mut null_mut()) };
}

unsafe extern "C" {
    fn _configthreadlocale(mode: c_int) -> c_int;
}

const PER_THREAD_LOCALE: c_int = 1;

/// Holds the mode and the locale to go back to, unless that was the C locale.
pub(crate) struct CLocale(Option<(c_int, CString)>);

impl CLocale {
    pub fn enter() -> Self {
        // SAFETY: the name is copied before the locale changes, and only this thread's changes.
        unsafe {
            let name = libc::setlocale(libc::LC_ALL, null());
            if name.is_null() || CStr::from_ptr(name) == c"C" {
                return Self(None);
            }
            let name = CStr::from_ptr(name).to_owned();
            let mode = _configthreadlocale(PER_THREAD_LOCALE);
            // The old msvcrt.dll has no locale for each thread, and the host's must not change.
            if mode == -1 {
                return Self(None);
            }
            libc::setlocale(libc::LC_ALL, c"C".as_ptr());
            Self(Some((mode, name)))
        }
    }
}

impl Drop for CLocale {
    fn drop(&mut self) {
        if let Some((mode, name)) = &self.0 {
            // SAFETY: both are what this thread had before.
            unsafe {
                libc::setlocale(libc::LC_ALL, name.as_ptr());
                _configthreadlocale(*mode);
            }
        }
    }
}
