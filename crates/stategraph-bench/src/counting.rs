//! A global allocator that counts what one thread holds, and only while asked to.
//!
//! Otherwise it costs one read of a thread-local flag, so threads share nothing and times are not distorted.

#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::backtrace::Backtrace;
use std::cell::Cell;

use anyhow::Result;
use stategraph::mlua::{Lua, ffi};

#[derive(Clone, Copy)]
enum Mode {
    Off,
    Bytes,
    RustAllocations,
}

thread_local! {
    static MODE: Cell<Mode> = const { Cell::new(Mode::Off) };
    static COUNT: Cell<isize> = const { Cell::new(0) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        note(layout, 0, layout.size());
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        note(layout, 0, layout.size());
        // SAFETY: the caller's promises are passed on.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        note(layout, layout.size(), size);
        // SAFETY: the caller's promises are passed on.
        unsafe { System.realloc(block, layout, size) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        note(layout, layout.size(), 0);
        // SAFETY: the caller's promises are passed on.
        unsafe { System.dealloc(block, layout) }
    }
}

#[inline]
fn note(layout: Layout, before: usize, after: usize) {
    match MODE.get() {
        Mode::Off => {}
        Mode::Bytes => COUNT.set(COUNT.get() + after.cast_signed() - before.cast_signed()),
        Mode::RustAllocations => COUNT.set(COUNT.get() + isize::from(after > 0 && !is_for_lua(layout))),
    }
}

/// Lua's heap comes through here too, and only the stack tells it from a hash map of like alignment.
/// In a binary without symbols, everything counts as Rust's.
#[cold]
fn is_for_lua(layout: Layout) -> bool {
    let mode = MODE.replace(Mode::Off);
    // With line tables, a frame is named without its path.
    let is_mluas =
        |frame: &str| frame.ends_with(" mlua::memory::allocator") || frame.ends_with(": allocator");
    let is_for_lua =
        layout.align() == ffi::SYS_MIN_ALIGN && Backtrace::force_capture().to_string().lines().any(is_mluas);
    MODE.set(mode);
    is_for_lua
}

fn counted<T>(mode: Mode, body: impl FnOnce() -> Result<T>) -> Result<(isize, T)> {
    COUNT.set(0);
    MODE.set(mode);
    let result = body();
    MODE.set(Mode::Off);
    Ok((COUNT.get(), result?))
}

/// How often `body` allocates or reallocates, apart from Lua's own heap.
pub fn rust_allocations(body: impl FnOnce() -> Result<()>) -> Result<isize> {
    Ok(counted(Mode::RustAllocations, body)?.0)
}

/// Bytes, as asked of the allocator: without its own overhead.
pub struct Growth {
    pub rust: isize,
    pub lua: isize,
}

/// How much more is held after `body` than before it, with Lua's garbage collected both times.
pub fn growth(lua: &Lua, body: impl FnOnce() -> Result<()>) -> Result<Growth> {
    let is_lua_counted = is_heap_counted(lua)?;
    let before = live_bytes(lua)?;
    let (all, after) = counted(Mode::Bytes, || body().and_then(|()| live_bytes(lua)))?;
    let lua = after - before;
    Ok(Growth { rust: if is_lua_counted { all - lua } else { all }, lua })
}

/// The size of Lua's heap without garbage. What has a finalizer goes in the second cycle.
pub fn live_bytes(lua: &Lua) -> Result<isize> {
    lua.gc_collect()?;
    lua.gc_collect()?;
    Ok(lua.used_memory().cast_signed())
}

/// On some targets LuaJIT insists on an allocator of its own.
fn is_heap_counted(lua: &Lua) -> Result<bool> {
    live_bytes(lua)?;
    let probe = vec![b'x'; 1 << 20];
    let (bytes, _) = counted(Mode::Bytes, || Ok(lua.create_string(&probe)?))?;
    Ok(bytes > probe.len().cast_signed() / 2)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::hint::black_box;

    use super::*;

    #[test]
    fn tells_rust_from_lua() -> Result<()> {
        let lua = Lua::new();
        let grow = lua.load("kept = {} for i = 1, 10000 do kept[i] = i end").into_function()?;
        grow.call::<()>(())?;
        let allocations = rust_allocations(|| {
            black_box((Box::new(1), HashSet::<u8>::with_capacity(8)));
            Ok(grow.call(())?)
        })?;
        assert_eq!(allocations, 2);

        lua.globals().set("kept", false)?;
        let mut kept = Vec::new();
        let grown = growth(&lua, || {
            kept = vec![0_u8; 1000];
            Ok(grow.call(())?)
        })?;
        assert_eq!(grown.rust, 1000);
        assert!(grown.lua >= 80_000, "{}", grown.lua);
        Ok(())
    }
}
