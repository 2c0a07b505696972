//! Checks that run on the watcher's thread, which cannot look at the Lua state.
//!
//! They guess that the host has every global that the scripts use, and none of their modules. The game's
//! thread tests each guess, and runs the checks again if one was wrong.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashSet;
use stategraph_graph::{Diagnostic, Name};
use stategraph_project::Host;

pub(crate) struct Forecast {
    pub(super) warnings: Vec<Diagnostic>,
    pub(super) guesses: Guesses,
}

#[derive(Default)]
pub(super) struct Guesses {
    /// Each with its library.
    present_names: RefCell<FxHashSet<(Option<Name>, Name)>>,
    absent_modules: RefCell<FxHashSet<Name>>,
    /// A list of names cannot be guessed.
    wants_list: Cell<bool>,
}

impl Guesses {
    pub fn hold_for(&self, host: &impl Host) -> bool {
        !self.wants_list.get()
            && self.present_names.borrow().iter().all(|(library, name)| host.has(library.as_deref(), name))
            && !self.absent_modules.borrow().iter().any(|module| host.has_module(module))
    }
}

impl Host for Guesses {
    fn has(&self, library: Option<&str>, name: &str) -> bool {
        self.present_names.borrow_mut().insert((library.map(Name::new), Name::new(name)));
        true
    }

    fn names(&self, _: Option<&str>) -> Vec<String> {
        self.wants_list.set(true);
        Vec::new()
    }

    fn has_module(&self, module: &str) -> bool {
        self.absent_modules.borrow_mut().insert(Name::new(module));
        false
    }
}
