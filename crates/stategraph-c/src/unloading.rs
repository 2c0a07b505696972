//! Some of the library's code can still run after the last runtime has closed: the watcher's and the inspector's threads
//! end a moment later, and on Unix Rust cleans up after each of the host's threads as it ends. So the code stays in memory.
//!
//! `build.rs` sees to that on Linux and Android. macOS never unloads a library with thread-local data.

#[cfg(windows)]
pub fn stay_in_memory() {
    use windows_sys::Win32::System::LibraryLoader::{
        GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, GET_MODULE_HANDLE_EX_FLAG_PIN, GetModuleHandleExW,
    };
    let flags = GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN;
    // SAFETY: with these flags the name is an address within the module, and is not read.
    unsafe { GetModuleHandleExW(flags, stay_in_memory as *const u16, &mut std::ptr::null_mut()) };
}

#[cfg(not(windows))]
pub fn stay_in_memory() {}
