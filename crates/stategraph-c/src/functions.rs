//! The host's functions, which scripts call.

use std::cell::{Cell, RefCell};
use std::ffi::{c_char, c_void};

use stategraph::mlua::Variadic;
use stategraph::{InstanceId, Plain, Value};

use crate::arguments::{null, text};
use crate::handle::{Host, call, sgr_runtime};
use crate::results::Arena;
use crate::status::{Result, report, sgr_status};
use crate::values::{sgr_id, sgr_value};

/// A script's call to one of your functions. It lasts until that function returns.
#[repr(C)]
pub struct sgr_call {
    /// The instance whose code is running; 0 at the top level of a script.
    pub caller: sgr_id,
    /// Its parent, or 0. A child's first handlers run before you have read its `SGR_SPAWN`.
    pub parent: sgr_id,
    /// The arguments.
    pub args: *const sgr_value,
    /// How many there are.
    pub arg_count: usize,
}

/// A function of yours. It must return: let no C++ exception or `longjmp` leave it. It runs in the C locale.
pub type sgr_function = Option<unsafe extern "C" fn(call: *const sgr_call, user: *mut c_void)>;

type Values = Variadic<Plain<Value>>;

struct Frame {
    call: sgr_call,
    answer: RefCell<std::result::Result<Values, String>>,
}

thread_local! {
    /// The frame of the function that is running on this thread.
    static RUNNING: Cell<*const Frame> = const { Cell::new(std::ptr::null()) };
}

/// The result is good until the host's function returns.
unsafe fn frame_of<'a>(call: *const sgr_call) -> Result<&'a Frame> {
    let frame = RUNNING.get().as_ref().filter(|frame| std::ptr::eq(&frame.call, call));
    frame.ok_or_else(|| {
        sgr_status::SGR_BAD_ARGUMENT.because("`call` is not the one that is running on this thread")
    })
}

/// Gives scripts a global function. With a dot in its name, as in `world.cast_ray`, it goes in a global table.
/// Register it before the graphs that use it load. `user` is passed to it, and stays yours.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sgr_register_function(
    runtime: *mut sgr_runtime,
    name: *const c_char,
    function: sgr_function,
    user: *mut c_void,
) -> sgr_status {
    call(runtime, |runtime, _| {
        // As a number, so that this builds with mlua's `send` feature too.
        let (function, user) = (function.ok_or_else(|| null("function"))?, user.expose_provenance());
        Ok(runtime.register_function(text(name, "name")?, move |_: &mut Host, caller, args: Values| {
            let arena = Arena::default();
            let call = sgr_call {
                caller: caller.id().map_or(0, InstanceId::number),
                parent: caller.parent().map_or(0, InstanceId::number),
                args: arena.values(args.iter().map(|Plain(value)| value)),
                arg_count: args.len(),
            };
            let frame = Frame { call, answer: RefCell::new(Ok(Values::new())) };
            let outer = RUNNING.replace(&frame);
            function(&frame.call, std::ptr::with_exposed_provenance_mut(user));
            RUNNING.set(outer);
            Ok(frame.answer.into_inner()?)
        })?)
    })
}

/// Adds a result to those that the script gets. A bad value makes the script's call fail.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sgr_return(call: *const sgr_call, value: sgr_value) -> sgr_status {
    report(|| {
        let mut answer = frame_of(call)?.answer.borrow_mut();
        let value = value.read().inspect_err(|failure| *answer = Err(failure.message.clone()))?;
        if let Ok(values) = &mut *answer {
            values.push(Plain(value));
        }
        Ok(())
    })
}

/// Raises an error at the script's line, once your function has returned.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sgr_fail(call: *const sgr_call, message: *const c_char) -> sgr_status {
    report(|| {
        let (frame, message) = (frame_of(call)?, text(message, "message"));
        let shown = message.as_deref().unwrap_or_else(|failure| &failure.message);
        *frame.answer.borrow_mut() = Err(shown.to_owned());
        message.map(drop)
    })
}
