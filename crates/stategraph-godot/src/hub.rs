//! The one runtime.

use std::cell::{Cell, RefCell};

use anyhow::{Context, Result, anyhow};
use godot::prelude::*;
use rustc_hash::FxHashMap;
use stategraph::Runtime;
use stategraph_scenario::Recorder;

use crate::{console, files, link, settings};

pub struct Hub {
    pub runtime: Runtime,
    pub functions: Functions,
    pub recorder: Option<Recorder>,
}

/// The game's functions. This is the world that is lent to scripts.
#[derive(Default)]
pub struct Functions(pub FxHashMap<String, Callable>);

thread_local! {
    /// Opened by its first use.
    static HUB: RefCell<Option<Hub>> = const { RefCell::new(None) };
    static IS_CLOSED: Cell<bool> = const { Cell::new(false) };
}

impl Hub {
    fn open() -> Result<Self> {
        let mut runtime = settings::apply(files::builder()).build()?;
        link::add_clocks(&mut runtime)?;
        Ok(Self { runtime, functions: Functions::default(), recorder: None })
    }

    /// Brings the runtime up to date with the nodes, before and after `body`.
    pub fn play<T>(&mut self, body: impl FnOnce(&mut Runtime) -> Result<T>) -> Result<T> {
        self.runtime.lend(&mut self.functions, |runtime| {
            link::catch_up(runtime);
            let result = body(runtime);
            link::catch_up(runtime);
            result
        })
    }
}

pub fn try_with<T>(body: impl FnOnce(&mut Hub) -> Result<T>) -> Result<T> {
    HUB.with(|hub| {
        let mut hub = hub.try_borrow_mut().map_err(|_| {
            anyhow!("a function that a script has called cannot use a StateGraph: pass it what it needs, or use `call_deferred`")
        })?;
        if hub.is_none() && !IS_CLOSED.get() {
            *hub = Some(Hub::open()?);
        }
        body(hub.as_mut().context("the game is quitting")?)
    })
}

/// Prints an error, and gives `None`.
pub fn with<T>(body: impl FnOnce(&mut Hub) -> Result<T>) -> Option<T> {
    try_with(body)
        .inspect_err(|error| {
            if !IS_CLOSED.get() {
                console::error(error)
            }
        })
        .ok()
}

/// For a call that may run scripts, and so GDScript. No node may be bound meanwhile.
pub fn play<T>(body: impl FnOnce(&mut Runtime) -> Result<T>) -> Option<T> {
    with(|hub| hub.play(body))
}

/// Godot's way to say whether a call worked.
pub fn status(result: Option<()>) -> godot::global::Error {
    result.map_or(godot::global::Error::FAILED, |()| godot::global::Error::OK)
}

pub fn is_in_call() -> bool {
    HUB.with(|hub| hub.try_borrow_mut().is_err())
}

/// The game's functions must be dropped while GDScript is still there.
pub fn close() {
    IS_CLOSED.set(true);
    drop(HUB.take());
}
