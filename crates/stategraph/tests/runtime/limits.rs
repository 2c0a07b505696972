//! Hosts with limits of their own: on Lua's memory, on the stack, or a state that mlua did not make.

use stategraph::{FaultKind, Runtime};

use crate::budgets::{assert_stopped, runaway};
use crate::support::start;

/// Makes calls that need memory in Lua, any of which may be refused. Gives how many were.
fn ask_for_memory(runtime: &mut Runtime) -> usize {
    let id = runtime.instances().next().unwrap().id();
    let save = runtime.save().ok();
    let mut refused = 0;
    for n in 0..300 {
        let name = format!("{}{n}", "var".repeat(30));
        refused += usize::from(runtime.set(id, &*name, n).is_err());
        refused += usize::from(runtime.instance(id).unwrap().get::<Option<u32>>(&*name).is_err());
        refused += usize::from(runtime.set(id, "text", &name).is_err());
        refused += usize::from(runtime.spawn("g").is_err());
        runtime.tick(0.1).unwrap();
    }
    refused + save.map_or(0, |save| usize::from(runtime.restore(&save).is_err()))
}

#[test]
fn a_hosts_own_memory_limit_gives_errors_and_play_goes_on() {
    for room in [0, 2_000, 20_000] {
        let (mut runtime, id) = start(runaway("").memory_budget(None));
        runtime.lua().gc_collect().unwrap();
        let limit = runtime.lua().used_memory() + room;
        runtime.lua().set_memory_limit(limit).unwrap();
        assert!(ask_for_memory(&mut runtime) > 0);
        assert_eq!(runtime.lua().set_memory_limit(0).unwrap(), limit);
        runtime.reload();
        runtime.set(id, "ticks", 0).unwrap();
        runtime.tick(0.1).unwrap();
        assert_eq!(runtime.instance(id).unwrap().get::<u32>("ticks").unwrap(), 1);
    }
}

/// mlua cannot adopt a Luau state.
#[cfg(not(feature = "luau"))]
#[allow(unsafe_code, reason = "this is what a host in C does")]
mod made_by_c {
    use std::ffi::c_void;

    use stategraph::mlua::{Lua, ffi, lua_State};

    use super::*;

    fn with_state(body: impl FnOnce(*mut lua_State, Lua)) {
        // SAFETY: the state is closed only after `body` has dropped its handle.
        unsafe {
            let state = ffi::luaL_newstate();
            ffi::luaL_openlibs(state);
            body(state, Lua::get_or_init_from_ptr(state).clone());
            ffi::lua_close(state);
        }
    }

    #[test]
    fn the_memory_budget_holds() {
        // It ends by itself at about 100 MB, should the budget be off.
        let code = "local t = {} for n = 1, 1000 do t[n] = string.rep('x', 100000) .. n end";
        with_state(|_, lua| {
            let builder = runaway(code).lua(lua).time_budget(None).memory_budget(Some(8 << 20));
            assert_stopped(builder, FaultKind::Memory, code);
        });
    }

    #[test]
    fn an_allocator_that_refuses_makes_set_an_error() {
        struct Inner(ffi::lua_Alloc, *mut c_void);
        unsafe extern "C" fn refuse(
            data: *mut c_void,
            block: *mut c_void,
            old: usize,
            new: usize,
        ) -> *mut c_void {
            // SAFETY: `data` is the `Inner` below.
            unsafe {
                let Inner(function, data) = *data.cast();
                if new > 50 { std::ptr::null_mut() } else { function(data, block, old, new) }
            }
        }
        with_state(|state, lua| {
            let (mut runtime, id) = start(runaway("").lua(lua));
            let (name, mut data) = ("var".repeat(30), std::ptr::null_mut());
            // SAFETY: the allocator is put back while `inner` is alive.
            unsafe {
                let mut inner = Inner(ffi::lua_getallocf(state, &mut data), data);
                ffi::lua_setallocf(state, refuse, (&raw mut inner).cast());
                let result = runtime.set(id, &*name, 1);
                ffi::lua_setallocf(state, inner.0, inner.1);
                assert!(result.is_err());
            }
            runtime.set(id, &*name, 1).unwrap();
        });
    }
}

/// With Lua optimized, as it is in this workspace, a 256 KiB stack is as short of room as 1 MiB is in
/// a game's debug build. A release build borrows no stack, and is given the whole 1 MiB.
#[test]
fn endless_recursion_through_c_fits_a_small_stack() {
    let cases = [
        "local function f() return (string.gsub('a', 'a', f)) end f()",
        "local t = {} setmetatable(t, { __index = function() return (('a'):gsub('a', t)) end }) local _ = t.a",
        "local function f() table.sort({ 1, 2 }, f) end f()",
        "local _ = setmetatable({}, { __index = function(t, k) return t[k] + 1 end }).x",
        "local _ = tostring(setmetatable({}, { __tostring = function(t) return tostring(t) .. '' end }))",
        "local function f() pcall(f) end f()",
        "local function f() xpcall(f, f) end f()",
        "local function f() coroutine.wrap(f)() end f()",
        "local function f() coroutine.resume(coroutine.create(f)) end f()",
    ];
    let format = "tostring(setmetatable({}, { __tostring = function(t) return ('%s'):format(t) .. '' end }))";
    let play = move || {
        // Luau's `%s` takes only strings.
        for code in cases.into_iter().chain((!cfg!(feature = "luau")).then_some(format)) {
            assert_stopped(runaway(code).time_budget(None), FaultKind::Memory, code);
        }
    };
    let size = if cfg!(debug_assertions) { 256 << 10 } else { 1 << 20 };
    std::thread::Builder::new().stack_size(size).spawn(play).unwrap().join().unwrap();
}
