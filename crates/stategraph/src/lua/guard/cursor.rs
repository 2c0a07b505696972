//! The cursor: a short Lua list that says where the running call has got to.
//!
//! A batch writes each seat there as it goes. The watchdog follows that as [`Progress`], which costs
//! the batch nothing, by reading the list's memory. Lua moves that only when a key is added, so nothing but the
//! runtime's own code may ever get hold of the list: not a script, and not the host.

#![allow(unsafe_code, reason = "the hook and the watchdog cannot go through mlua")]

use std::ffi::c_void;
use std::sync::atomic::Ordering::Relaxed;

use mlua::{Lua, Table, ffi, lua_State};

/// Where the registry holds the cursor. It is an address, since the host's safe code can look up any name there.
fn key() -> *const c_void {
    static KEY: u8 = 0;
    (&raw const KEY).cast()
}

/// The seat that a batch has reached.
pub(in crate::lua) const SEAT: u8 = 1;
/// The coroutine that is running.
pub(super) const COROUTINE: u8 = 2;
/// The error of an overrun.
pub(super) const STUCK_AT: u8 = 3;
/// The value that a script last gave to `error` or `assert`, and the place where it did.
pub(super) const RAISED: u8 = 4;
pub(super) const RAISED_AT: u8 = 5;
/// Nothing is stored past this, so the list never moves.
const LENGTH: usize = 5;

pub(in crate::lua) struct Cursor {
    pub list: Table,
    pub(super) progress: Progress,
}

impl Cursor {
    pub fn new(lua: &Lua) -> mlua::Result<Self> {
        let (list, progress) = Progress::with_list(lua)?;
        list.raw_seti(SEAT.into(), 1)?;
        (2..=LENGTH).try_for_each(|place| list.raw_seti(place, false))?;
        // SAFETY: the list is on the stack, and an error ends in mlua's protected call.
        unsafe { lua.exec_raw::<()>(&list, |state| ffi::lua_rawsetp(state, ffi::LUA_REGISTRYINDEX, key())) }?;
        Ok(Self { list, progress })
    }
}

/// Pushes the cursor, or else nothing.
///
/// # Safety
/// This thread must be running the state, whose stack must have room for one more.
pub(super) unsafe fn push(state: *mut lua_State) -> bool {
    // SAFETY: the caller's promise.
    unsafe {
        let is_there = ffi::lua_rawgetp(state, ffi::LUA_REGISTRYINDEX, key()) == ffi::LUA_TTABLE;
        if !is_there {
            ffi::lua_pop(state, 1);
        }
        is_there
    }
}

/// A number that changes when the seat does: the bits of the seat itself, where Lua stores them.
///
/// Asking the game's thread would take a signal. So the watchdog reads these eight bytes while Lua
/// may be writing them. It only compares them, and the hook checks its finding on the game's thread.
#[cfg(not(feature = "luau"))]
pub(super) struct Progress(std::sync::atomic::AtomicPtr<[std::sync::atomic::AtomicU32; 2]>);

#[cfg(not(feature = "luau"))]
impl Progress {
    /// Finds the seat by storing a mark, and looking for it in the memory that the list was given.
    fn with_list(lua: &Lua) -> mlua::Result<(Table, Self)> {
        const MARK: f64 = 0.123_456_789_012_345_67;
        let (list, blocks) = super::allocator::record(lua, || lua.create_table_with_capacity(LENGTH, 0));
        let list = list?;
        list.raw_seti(SEAT.into(), MARK)?;
        let mut places = blocks.into_iter().flat_map(|(start, size)| {
            (0..size.saturating_sub(7)).step_by(4).map(move |offset| start.wrapping_add(offset))
        });
        // SAFETY: each place has eight initialized bytes in a block that is still allocated.
        let seat = places.find(|place| unsafe { place.cast::<u64>().read_unaligned() } == MARK.to_bits());
        let seat = seat.ok_or_else(|| mlua::Error::runtime("this Lua stores numbers in an unknown way"))?;
        Ok((list, Self(seat.cast::<[std::sync::atomic::AtomicU32; 2]>().into())))
    }

    pub fn read(&self) -> u64 {
        // SAFETY: it is aligned to four bytes, the list never grows, and `TimeLimit` keeps it while anything reads.
        let [low, high] = unsafe { &*self.0.load(Relaxed) };
        (u64::from(high.load(Relaxed)) << 32) | u64::from(low.load(Relaxed))
    }
}

/// A number that changes when the seat does. Luau's hook needs no signal, so it copies the seat here.
#[cfg(feature = "luau")]
#[derive(Default)]
pub(super) struct Progress(std::sync::atomic::AtomicU64);

#[cfg(feature = "luau")]
impl Progress {
    fn with_list(lua: &Lua) -> mlua::Result<(Table, Self)> {
        Ok((lua.create_table_with_capacity(LENGTH, 0)?, Self::default()))
    }

    pub fn read(&self) -> u64 {
        self.0.load(Relaxed)
    }

    /// # Safety
    /// This thread must be running the state, whose stack must have room for two more.
    pub unsafe fn publish(&self, state: *mut lua_State) {
        // SAFETY: the caller's promise.
        unsafe {
            if push(state) {
                ffi::lua_rawgeti(state, -1, SEAT.into());
                self.0.store(ffi::lua_tonumber(state, -1).to_bits(), Relaxed);
                ffi::lua_pop(state, 2);
            }
        }
    }
}
