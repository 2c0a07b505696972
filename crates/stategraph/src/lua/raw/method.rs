//! Methods that Lua calls as plain C functions.
//!
//! A method's [`Body`] is safe Rust that only reads the stack. It describes its result, and that is pushed once
//! the body has ended, so that a Lua error skips no Rust frame that owns anything.

use std::ffi::c_int;
use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::panic::catch_unwind;

use mlua::{Function, Lua, Value, ffi, lua_State};
use stategraph_graph::Name;

use super::call::Reset;
use super::push::{push_integer, push_text};
use super::raise::raise_text;
use super::{Anchor, Anchored, Item, make_room};

/// The most arguments that a method reads, `self` included.
const MAX_ARGUMENTS: usize = 5;

/// The arguments of a running call, counted from 0.
#[derive(Clone, Copy)]
pub(in crate::lua) struct Arguments<'a> {
    state: *mut lua_State,
    /// They start above this place, and nothing stays above them.
    base: c_int,
    stack: PhantomData<&'a ()>,
}

pub(in crate::lua) trait Body {
    fn run(arguments: Arguments<'_>) -> Epilogue;
}

/// What is left to do in Lua once a body has ended.
pub(in crate::lua) struct Epilogue {
    /// `list[place] = argument`
    pub store: Option<(Anchor, u32, usize)>,
    pub reply: Reply,
}

pub(in crate::lua) enum Reply {
    Nothing,
    Nil,
    Bool(bool),
    Int(i64),
    Float(f64),
    Name(Name),
    /// What is at a place in a list.
    Item(Anchor, u32),
    /// The table at a place in a list. One is made if there is none, or if it must be new.
    Table {
        list: Anchor,
        place: u32,
        is_new: bool,
    },
    /// `programs[graph].data[state]`, or else what `core.make_data` gives.
    Data {
        programs: Anchor,
        core: Anchor,
        graph: u32,
        state: u32,
    },
    /// It is raised at the script's line.
    Problem(String),
}

/// A [`Body`] as a C function.
#[derive(Clone, Copy)]
pub(in crate::lua) struct Direct(ffi::lua_CFunction);

impl Direct {
    pub const fn of<B: Body>() -> Self {
        Self(enter::<B>)
    }

    pub fn create(self, lua: &Lua) -> mlua::Result<Function> {
        // SAFETY: `enter` keeps to the stack room that every C function has, and owns nothing when it raises.
        unsafe { lua.create_c_function(self.0) }
    }
}

unsafe extern "C-unwind" fn enter<B: Body>(state: *mut lua_State) -> c_int {
    let arguments = Arguments { state, base: 0, stack: PhantomData };
    let bug =
        |_| Epilogue { store: None, reply: Reply::Problem("stategraph has a bug in this method".to_owned()) };
    let epilogue = catch_unwind(|| B::run(arguments)).unwrap_or_else(bug);
    // SAFETY: Lua is calling it.
    unsafe { finish(state, ManuallyDrop::new(epilogue)) }
}

/// If Lua has no memory for a text, the text is leaked.
///
/// # Safety
/// It must be called from a C function that Lua called, and that owns nothing.
#[inline(always)]
unsafe fn finish(state: *mut lua_State, mut epilogue: ManuallyDrop<Epilogue>) -> c_int {
    // SAFETY: the caller's promise. Each list is checked, and a text is dropped once.
    unsafe {
        let open = |list: Anchor| {
            list.push(state);
            ffi::luaL_checktype(state, -1, ffi::LUA_TTABLE);
        };
        if let Some((list, place, argument)) = epilogue.store {
            ffi::lua_settop(state, MAX_ARGUMENTS as c_int);
            open(list);
            ffi::lua_pushvalue(state, argument.min(MAX_ARGUMENTS - 1) as c_int + 1);
            ffi::lua_rawseti(state, -2, place as _);
        }
        match &epilogue.reply {
            Reply::Nothing => return 0,
            Reply::Nil => ffi::lua_pushnil(state),
            &Reply::Bool(flag) => ffi::lua_pushboolean(state, flag.into()),
            &Reply::Int(number) => push_integer(state, number),
            &Reply::Float(number) => ffi::lua_pushnumber(state, number),
            Reply::Name(name) => {
                push_text(state, name.as_bytes());
                ManuallyDrop::drop(&mut epilogue);
            }
            &Reply::Item(list, place) => {
                open(list);
                ffi::lua_rawgeti(state, -1, place as _);
            }
            &Reply::Table { list, place, is_new } => {
                open(list);
                if is_new {
                    // First, so that running out of memory cannot leave an old table there.
                    ffi::lua_pushboolean(state, 0);
                    ffi::lua_rawseti(state, -2, place as _);
                }
                if ffi::lua_rawgeti(state, -1, place as _) != ffi::LUA_TTABLE {
                    // With room for the field that is about to be set.
                    ffi::lua_createtable(state, 0, 1);
                    ffi::lua_pushvalue(state, -1);
                    ffi::lua_rawseti(state, -4, place as _);
                }
            }
            &Reply::Data { programs, core, graph, state: place } => {
                open(programs);
                ffi::lua_rawgeti(state, -1, graph as _);
                let is_made = ffi::lua_getfield(state, -1, c"data".as_ptr()) == ffi::LUA_TTABLE
                    && ffi::lua_rawgeti(state, -1, place as _) != ffi::LUA_TNIL;
                if !is_made {
                    open(core);
                    ffi::lua_getfield(state, -1, c"make_data".as_ptr());
                    push_integer(state, graph.into());
                    push_integer(state, place.into());
                    ffi::lua_call(state, 2, 1);
                }
            }
            Reply::Problem(problem) => {
                ffi::lua_settop(state, 0);
                push_text(state, problem.as_bytes());
                ManuallyDrop::drop(&mut epilogue);
                raise_text(state)
            }
        }
        1
    }
}

/// Reads values that mlua holds as the arguments of a call. With no room on the stack, they are all nil.
pub(in crate::lua) fn with_arguments<T>(
    lua: &Lua,
    values: &[Value],
    read: impl FnOnce(Arguments<'_>) -> T,
) -> T {
    // SAFETY: the state is locked, room is made, and the values stay until they have been read.
    lua.exec_raw_lua(|raw| unsafe {
        let state = raw.state();
        let Some(base) = make_room(state, 2 * MAX_ARGUMENTS as c_int) else {
            return read(Arguments { state, base: NO_ROOM, stack: PhantomData });
        };
        let _reset = Reset(state, base);
        for value in values.iter().take(MAX_ARGUMENTS) {
            raw.push_value(value).unwrap_or_else(|_| ffi::lua_pushnil(state));
        }
        read(Arguments { state, base, stack: PhantomData })
    })
}

const NO_ROOM: c_int = -1;

impl<'a> Arguments<'a> {
    #[inline(always)]
    fn place(self, argument: usize) -> Option<c_int> {
        (argument < MAX_ARGUMENTS && self.base != NO_ROOM).then(|| self.base + argument as c_int + 1)
    }

    #[inline(always)]
    pub fn get(self, argument: usize) -> Item<'a> {
        // SAFETY: the place is within the room, and arguments stay for the whole call.
        self.place(argument).map_or(Item::Nil, |place| unsafe { Item::at(self.state, place) })
    }

    /// Tells one table from all others that are alive. 0 for most other values.
    #[inline(always)]
    pub fn address(self, argument: usize) -> usize {
        // SAFETY: the place is within the room.
        self.place(argument).map_or(0, |place| unsafe { ffi::lua_topointer(self.state, place).addr() })
    }

    pub fn registry_address(self) -> usize {
        // SAFETY: every state has a registry.
        unsafe { ffi::lua_topointer(self.state, ffi::LUA_REGISTRYINDEX).addr() }
    }

    /// Runs `read` with a table on top of the stack, and room for two more.
    #[inline(always)]
    fn with_table<T>(self, table: &Anchored, read: impl FnOnce() -> Option<T>) -> Option<T> {
        // SAFETY: room is made, and given back.
        unsafe {
            let _reset = Reset(self.state, make_room(self.state, 3)?);
            (table.anchor().push(self.state) == ffi::LUA_TTABLE).then(read)?
        }
    }

    /// The number that a table has under an argument that is a table; else 0.
    #[inline]
    pub fn look_up(self, argument: usize, table: &Anchored) -> u32 {
        let Some(place) = self.place(argument).filter(|_| matches!(self.get(argument), Item::Table(_)))
        else {
            return 0;
        };
        // SAFETY: the key is there, and so are the table and the room.
        let found = self.with_table(table, || unsafe {
            ffi::lua_pushvalue(self.state, place);
            ffi::lua_rawget(self.state, -2);
            Some(ffi::lua_tointeger(self.state, -1) as u32)
        });
        found.unwrap_or(0)
    }

    /// The number at a place in a list; else 0.
    #[inline]
    pub fn number_in(self, list: &Anchored, place: u8) -> usize {
        // SAFETY: the list is there, and so is the room.
        let found = self.with_table(list, || unsafe {
            ffi::lua_rawgeti(self.state, -1, place.into());
            Some(ffi::lua_tointeger(self.state, -1) as usize)
        });
        found.unwrap_or(0)
    }

    /// Whether an argument is the table at a place in a list.
    #[inline]
    pub fn is_item(self, argument: usize, list: &Anchored, place: u32) -> bool {
        // SAFETY: the list is there, and so is the room.
        let address = self.with_table(list, || unsafe {
            let is_table = ffi::lua_rawgeti(self.state, -1, place as _) == ffi::LUA_TTABLE;
            is_table.then(|| ffi::lua_topointer(self.state, -1).addr())
        });
        address == Some(self.address(argument))
    }

    pub fn has_metatable(self, argument: usize, meta: &Anchored) -> bool {
        let Some(place) = self.place(argument).filter(|_| matches!(self.get(argument), Item::Table(_)))
        else {
            return false;
        };
        // SAFETY: both tables are there, and so is the room.
        let is_same = self.with_table(meta, || unsafe {
            Some(ffi::lua_getmetatable(self.state, place) != 0 && ffi::lua_rawequal(self.state, -1, -2) != 0)
        });
        is_same.unwrap_or(false)
    }

    /// The lines of Lua that have led to this call.
    pub fn calling_lines(self) -> Vec<(String, u32)> {
        // SAFETY: the thread is running this call.
        unsafe { super::lines::of(self.state) }
    }
}
