//! Stands between Lua and its allocator. Luau does not allow this, and has no need of it.

#![allow(unsafe_code, reason = "mlua gives no access to a state's allocator")]

use std::ffi::c_void;
use std::ptr::null_mut;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use mlua::{Lua, ffi};

#[derive(Clone, Copy)]
struct Allocator {
    function: ffi::lua_Alloc,
    /// A pointer, which could not be sent with the runtime.
    data: usize,
}

impl Allocator {
    fn of(lua: &Lua) -> Self {
        let mut data = null_mut();
        // SAFETY: the state is alive.
        let function = unsafe { ffi::lua_getallocf(lua.state(), &mut data) };
        Self { function, data: data as usize }
    }

    /// # Safety
    /// It must be able to free what Lua holds, and `data` must last until it is replaced.
    unsafe fn install(self, lua: &Lua) {
        // SAFETY: the caller's promise.
        unsafe { ffi::lua_setallocf(lua.state(), self.function, self.data as *mut c_void) }
    }

    /// # Safety
    /// The arguments must be those that Lua gave to an allocator.
    unsafe fn call(self, block: *mut c_void, old_size: usize, new_size: usize) -> *mut c_void {
        // SAFETY: the caller's promise.
        unsafe { (self.function)(self.data as *mut c_void, block, old_size, new_size) }
    }
}

/// The start and size of an allocation.
type Block = (*mut u8, usize);

/// Runs `body`, and gives the blocks that Lua allocated meanwhile and still holds. All their bytes are initialized.
pub(super) fn record<T>(lua: &Lua, body: impl FnOnce() -> T) -> (T, Vec<Block>) {
    struct Recorder<'a>(&'a Lua, Allocator, Vec<Block>);
    impl Drop for Recorder<'_> {
        fn drop(&mut self) {
            // SAFETY: it is the one that Lua had.
            unsafe { self.1.install(self.0) }
        }
    }
    unsafe extern "C" fn allocate(
        data: *mut c_void,
        old: *mut c_void,
        old_size: usize,
        size: usize,
    ) -> *mut c_void {
        // SAFETY: `data` is the recorder, and a new block is ours until it is returned.
        unsafe {
            let Recorder(_, inner, blocks) = &mut *data.cast();
            let new = inner.call(old, old_size, size);
            blocks.retain(|&(start, _)| start != old.cast());
            if old.is_null() && !new.is_null() {
                new.cast::<u8>().write_bytes(0, size);
                blocks.push((new.cast(), size));
            }
            new
        }
    }

    let mut recorder = Recorder(lua, Allocator::of(lua), Vec::new());
    // SAFETY: it passes everything on, and removes itself when it is dropped.
    unsafe { Allocator { function: allocate, data: &raw mut recorder as usize }.install(lua) };
    (body(), std::mem::take(&mut recorder.2))
}

/// A memory limit for a state that mlua did not make, and so cannot limit.
pub(super) struct Limiter {
    lua: Lua,
    account: Arc<Account>,
}

struct Account {
    inner: Allocator,
    used: AtomicUsize,
    /// 0 for none.
    limit: AtomicUsize,
}

impl Limiter {
    pub fn install(lua: &Lua) -> Self {
        let account = Account { inner: Allocator::of(lua), used: lua.used_memory().into(), limit: 0.into() };
        let account = Arc::new(account);
        // SAFETY: it passes everything on, and Lua is given a share of the account.
        unsafe {
            Allocator { function: limited, data: Arc::into_raw(account.clone()) as usize }.install(lua)
        };
        Self { lua: lua.clone(), account }
    }

    pub fn set(&self, bytes: usize) {
        self.account.limit.store(bytes, Relaxed);
    }
}

impl Drop for Limiter {
    fn drop(&mut self) {
        // If the host has put an allocator on top, that one still needs the account.
        if Allocator::of(&self.lua).data == Arc::as_ptr(&self.account) as usize {
            // SAFETY: it is the one that Lua had, and Lua is then done with its share.
            unsafe {
                self.account.inner.install(&self.lua);
                Arc::decrement_strong_count(Arc::as_ptr(&self.account));
            }
        }
    }
}

unsafe extern "C" fn limited(
    data: *mut c_void,
    old: *mut c_void,
    old_size: usize,
    size: usize,
) -> *mut c_void {
    // SAFETY: `data` is Lua's share of the account.
    let account = unsafe { &*data.cast::<Account>() };
    // For a new block, `old_size` is the type of the object.
    let freed = if old.is_null() { 0 } else { old_size };
    let used = account.used.load(Relaxed).saturating_sub(freed).saturating_add(size);
    let limit = account.limit.load(Relaxed);
    if size > freed && limit != 0 && used > limit {
        return null_mut();
    }
    // SAFETY: the arguments are Lua's.
    let new = unsafe { account.inner.call(old, old_size, size) };
    if size == 0 || !new.is_null() {
        account.used.store(used, Relaxed);
    }
    new
}
