//! Walks Lua's heap, and copies tables to images. `core/keeping/baselines.lua` says what an image is.

#![allow(
    unsafe_code,
    reason = "these visit every value of a module or of play, which is too slow through handles"
)]

use std::ffi::c_int;

use mlua::{ffi, lua_State};

use super::reflection::push_unit;

pub(super) const ALL: [(&str, ffi::lua_CFunction); 4] =
    [("trace", trace), ("tables_in", tables_in), ("changed_in", changed_in), ("holders", holders)];

/// The marks of `baselines.lua`: a value that is in play turns into a borrowed one when a module leads to it.
const IN_PLAY: f64 = 2.0;
const BORROWED: f64 = 3.0;

fn is_reference(sort: c_int) -> bool {
    matches!(sort, ffi::LUA_TTABLE | ffi::LUA_TFUNCTION | ffi::LUA_TUSERDATA | ffi::LUA_TTHREAD)
}

/// A list on the stack, with its length.
struct List(c_int, ffi::lua_Integer);

impl List {
    /// # Safety
    /// The list must be in its place. It pops the value.
    unsafe fn append(&mut self, state: *mut lua_State) {
        self.1 += 1;
        // SAFETY: the caller's promise.
        unsafe { ffi::lua_rawseti(state, self.0, self.1) }
    }
}

struct Walk {
    state: *mut lua_State,
    found: List,
    has_image: bool,
}

const SEEN: c_int = 3;
const MARK: c_int = 4;
const IMAGE: c_int = 5;
const HOLDER: c_int = 6;

impl Walk {
    /// Adds the value at a place, if it is a reference that has not been seen.
    ///
    /// # Safety
    /// The stack must be as `trace` has it, with room for three more.
    #[inline]
    unsafe fn reach(&mut self, place: c_int, is_field: bool) {
        let state = self.state;
        // SAFETY: the caller's promise. What is pushed is popped.
        unsafe {
            let sort = ffi::lua_type(state, place);
            if !is_reference(sort) {
                return;
            }
            // A module has many functions, and nearly all lead only to what has been seen. So those are not listed.
            if self.has_image && is_field && sort == ffi::LUA_TFUNCTION {
                return self.reach_upvalues(place);
            }
            ffi::lua_pushvalue(state, place);
            let is_new = ffi::lua_rawget(state, SEEN) == ffi::LUA_TNIL;
            let is_borrowed = self.has_image && !is_new && ffi::lua_tonumber(state, -1) == IN_PLAY;
            ffi::lua_pop(state, 1);
            if is_new || is_borrowed {
                ffi::lua_pushvalue(state, place);
                if is_new {
                    ffi::lua_pushvalue(state, MARK)
                } else {
                    ffi::lua_pushnumber(state, BORROWED)
                }
                ffi::lua_rawset(state, SEEN);
            }
            if is_new {
                ffi::lua_pushvalue(state, place);
                self.found.append(state);
            }
        }
    }

    /// Only those of a script's own functions, and not its markers.
    ///
    /// # Safety
    /// As for `reach`, with room for two more.
    unsafe fn reach_upvalues(&mut self, function: c_int) {
        let state = self.state;
        // SAFETY: the caller's promise. What is pushed is popped.
        unsafe {
            let top = ffi::lua_gettop(state);
            if push_unit(state, function).is_some() {
                for _ in (1..).take_while(|&number| !ffi::lua_getupvalue(state, function, number).is_null()) {
                    if ffi::lua_rawequal(state, -1, top + 1) == 0 {
                        self.reach(top + 2, false);
                    }
                    ffi::lua_pop(state, 1);
                }
            }
            ffi::lua_settop(state, top);
        }
    }
}

/// `trace(found, first, seen, mark, image)` adds to `found` all that its values from `first` on lead to, but for the keys
/// of `seen`, and marks them there. With an image, it copies each table to that, and goes through functions too.
unsafe extern "C-unwind" fn trace(state: *mut lua_State) -> c_int {
    // SAFETY: Lua is calling it, the tables are checked, and each turn cuts the stack back. Nothing owns memory.
    unsafe {
        ffi::luaL_checktype(state, 1, ffi::LUA_TTABLE);
        ffi::luaL_checktype(state, SEEN, ffi::LUA_TTABLE);
        ffi::lua_settop(state, IMAGE);
        let (mut next, has_image) =
            (ffi::luaL_checkinteger(state, 2), ffi::lua_type(state, IMAGE) == ffi::LUA_TTABLE);
        let mut walk = Walk { state, found: List(1, ffi::lua_rawlen(state, 1) as _), has_image };
        let mut image = List(IMAGE, if has_image { size_of_image(state, IMAGE) } else { 0 });
        while next <= walk.found.1 {
            ffi::lua_settop(state, IMAGE);
            let sort = ffi::lua_rawgeti(state, 1, next);
            next += 1;
            if sort == ffi::LUA_TFUNCTION && has_image {
                walk.reach_upvalues(HOLDER);
            }
            if sort != ffi::LUA_TTABLE {
                continue;
            }
            if ffi::lua_getmetatable(state, HOLDER) == 0 {
                ffi::lua_pushboolean(state, 0);
            }
            walk.reach(HOLDER + 1, false);
            let start = image.1;
            if has_image {
                for place in [HOLDER, HOLDER + 1, HOLDER + 1] {
                    ffi::lua_pushvalue(state, place);
                    image.append(state);
                }
            }
            ffi::lua_pushnil(state);
            while ffi::lua_next(state, HOLDER) != 0 {
                walk.reach(HOLDER + 2, true);
                walk.reach(HOLDER + 3, true);
                if has_image {
                    ffi::lua_pushvalue(state, HOLDER + 2);
                    image.append(state);
                    image.append(state);
                } else {
                    ffi::lua_pop(state, 1);
                }
            }
            if has_image {
                ffi::lua_pushinteger(state, (image.1 - start - 3) / 2);
                ffi::lua_rawseti(state, IMAGE, start + 3);
            }
        }
        if has_image {
            ffi::lua_pushinteger(state, image.1);
            ffi::lua_setfield(state, IMAGE, c"n".as_ptr());
        }
        0
    }
}

/// # Safety
/// The stack must have a table at that place, and room for one more.
unsafe fn size_of_image(state: *mut lua_State, image: c_int) -> ffi::lua_Integer {
    // SAFETY: the caller's promise.
    unsafe {
        ffi::lua_getfield(state, image, c"n".as_ptr());
        let size = ffi::lua_tointeger(state, -1);
        ffi::lua_pop(state, 1);
        size
    }
}

/// Lists the places of those tables of an image that `is_chosen`. It is given the place and the count of entries, with
/// the table at 3.
///
/// # Safety
/// It must be called from a C function that Lua called. `is_chosen` may leave up to ten values.
unsafe fn choose_tables(
    state: *mut lua_State,
    is_chosen: impl Fn(ffi::lua_Integer, ffi::lua_Integer) -> bool,
) -> c_int {
    // SAFETY: the caller's promise, and each table is checked.
    unsafe {
        ffi::luaL_checktype(state, 1, ffi::LUA_TTABLE);
        ffi::lua_settop(state, 1);
        ffi::lua_createtable(state, 0, 0);
        let (mut chosen, mut at, size) = (List(2, 0), 1, size_of_image(state, 1));
        while at <= size && ffi::lua_rawgeti(state, 1, at) == ffi::LUA_TTABLE {
            ffi::lua_rawgeti(state, 1, at + 2);
            let count = ffi::lua_tointeger(state, -1);
            if is_chosen(at, count) {
                ffi::lua_pushinteger(state, at);
                chosen.append(state);
            }
            ffi::lua_settop(state, 2);
            at += 3 + 2 * count;
        }
        ffi::lua_settop(state, 2);
        1
    }
}

unsafe extern "C-unwind" fn tables_in(state: *mut lua_State) -> c_int {
    // SAFETY: Lua is calling it.
    unsafe { choose_tables(state, |_, _| true) }
}

unsafe extern "C-unwind" fn changed_in(state: *mut lua_State) -> c_int {
    const TABLE: c_int = 3;
    // SAFETY: Lua is calling it, and each turn of a loop pops what it pushed, unless it is the last.
    unsafe {
        let are_same = || {
            let is_nan = |place| {
                ffi::lua_type(state, place) == ffi::LUA_TNUMBER && ffi::lua_tonumber(state, place).is_nan()
            };
            let is_integer = |place| cfg!(feature = "lua54") && ffi::lua_isinteger(state, place) != 0;
            let are_same = if ffi::lua_rawequal(state, -1, -2) != 0 {
                is_integer(-1) == is_integer(-2)
            } else {
                is_nan(-1) && is_nan(-2)
            };
            ffi::lua_pop(state, 2);
            are_same
        };
        choose_tables(state, |at, count| {
            ffi::lua_rawgeti(state, 1, at + 1);
            if ffi::lua_getmetatable(state, TABLE) == 0 {
                ffi::lua_pushboolean(state, 0);
            }
            let keeps = |entry| {
                ffi::lua_rawgeti(state, 1, at + 3 + 2 * entry);
                ffi::lua_rawget(state, TABLE);
                ffi::lua_rawgeti(state, 1, at + 4 + 2 * entry);
                are_same()
            };
            if !are_same() || !(0..count).all(keeps) {
                return true;
            }
            let mut now = 0;
            ffi::lua_pushnil(state);
            while ffi::lua_next(state, TABLE) != 0 {
                ffi::lua_pop(state, 1);
                now += 1;
            }
            now != count
        })
    }
}

/// `holders(values, set, is_inverse)` lists those that have one of the set's keys as a key, a value, a metatable or an
/// upvalue. With `is_inverse`, it lists those that have any other reference there.
unsafe extern "C-unwind" fn holders(state: *mut lua_State) -> c_int {
    const VALUE: c_int = 5;
    // SAFETY: Lua is calling it, the tables are checked, and each turn cuts the stack back.
    unsafe {
        ffi::luaL_checktype(state, 1, ffi::LUA_TTABLE);
        ffi::luaL_checktype(state, 2, ffi::LUA_TTABLE);
        let is_inverse = ffi::lua_toboolean(state, 3) != 0;
        ffi::lua_settop(state, 2);
        ffi::lua_createtable(state, 0, 0);
        let pop_and_test = || {
            let counts = is_reference(ffi::lua_type(state, -1))
                && (ffi::lua_rawget(state, 2) == ffi::LUA_TNIL) == is_inverse;
            ffi::lua_pop(state, 1);
            counts
        };
        let mut chosen = List(3, 0);
        ffi::lua_pushnil(state);
        while ffi::lua_next(state, 1) != 0 {
            let holds = match ffi::lua_type(state, VALUE) {
                ffi::LUA_TFUNCTION => (1..)
                    .take_while(|&number| !ffi::lua_getupvalue(state, VALUE, number).is_null())
                    .any(|_| pop_and_test()),
                ffi::LUA_TTABLE => {
                    let mut holds = ffi::lua_getmetatable(state, VALUE) != 0 && pop_and_test();
                    ffi::lua_pushnil(state);
                    while !holds && ffi::lua_next(state, VALUE) != 0 {
                        holds = pop_and_test();
                        ffi::lua_pushvalue(state, -1);
                        holds |= pop_and_test();
                    }
                    holds
                }
                _ => false,
            };
            ffi::lua_settop(state, VALUE);
            if holds { chosen.append(state) } else { ffi::lua_pop(state, 1) }
        }
        1
    }
}
