//! What a recorder and the Bevy plugin need besides the public API.
//!
//! **Internal.** It changes without notice.

#![allow(missing_docs)]

use std::sync::mpsc::Receiver;
use std::time::Duration;

use stategraph_graph::{Diagnostic, Name, Value};
use stategraph_machine::FaultKind;

use crate::{Error, Input, Runtime};

/// What a recorder is told.
#[derive(Debug, Clone)]
pub enum Entry {
    /// Told before the call is made, whether or not it then succeeds.
    Call(Input),
    /// A call with a `Native` value in it, or in which a function returned more than plain data.
    Unrecordable,
    /// Told after the call in which it happened.
    Overrun(Overrun),
    /// What a host's function gave, told likewise. With no answers, the function has just been registered.
    Returned(Name, Answers),
}

/// How one call of a host's function ended.
#[derive(Debug, Clone, PartialEq)]
pub enum Answer {
    Values(Vec<Value>),
    Error(String),
    Panic(String),
}

/// In order, each with how often it came.
pub type Answers = Vec<(Answer, u64)>;

impl Answer {
    /// `==` takes 0.0 for -0.0.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        self == other && format!("{self:?}") == format!("{other:?}")
    }
}

/// A call into Lua that overran a budget.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Overrun {
    /// How many calls into Lua play had made, this one included. A batch is one call.
    ///
    /// Recordings store this and `seat`, so a change in how play is cut into calls has to keep this count.
    pub call: u64,
    /// The place in the batch, or 0.
    pub seat: usize,
    /// `Time` or `Memory`.
    pub kind: FaultKind,
}

/// What a runtime starts from.
#[derive(Debug, Clone)]
pub struct Opening {
    pub seed: u64,
    pub fixed_rate: f64,
    pub max_fixed_steps: u32,
    pub time_budget: Option<Duration>,
    pub memory_budget: Option<usize>,
    pub files: Vec<(String, Vec<u8>)>,
    pub host_module: Option<Name>,
    pub functions: Vec<Name>,
    /// The clocks, oldest first, with their scales and whether they are paused.
    pub clocks: Vec<(Name, f64, bool)>,
}

/// Makes a call into Lua overrun when it comes, as it did in the recorded play.
pub fn replay_overrun(runtime: &mut Runtime, overrun: Overrun) {
    runtime.engine.overruns_to_replay.push(overrun);
}

/// Makes a global function give these answers in turn, and then the last one again and again. With none, it only
/// makes sure that there is such a stand-in.
pub fn stand_in(runtime: &mut Runtime, function: &Name, answers: Answers) -> Result<(), Error> {
    runtime.engine.stand_in(function, answers)?;
    runtime.tell_observers();
    Ok(())
}

/// Changes whenever play has called into Lua.
pub fn calls(runtime: &Runtime) -> u64 {
    runtime.engine.calls
}

/// From now on, gives a warning for each line of a script that may keep a run from repeating.
pub fn watch_repeatability(runtime: &mut Runtime) -> Receiver<Diagnostic> {
    runtime.engine.watch_unordered_walks()
}

/// What a recording must begin with. `None` once a graph has been loaded or time has passed, since
/// what scripts hold by then cannot all be written down.
pub fn opening(runtime: &Runtime) -> Option<Opening> {
    let settings = runtime.machine.settings();
    (runtime.graphs.is_empty() && runtime.machine.ticks() == 0).then(|| Opening {
        seed: runtime.machine.seed(),
        fixed_rate: 1.0 / stategraph_graph::time::to_seconds(settings.fixed_step),
        max_fixed_steps: settings.max_fixed_steps,
        time_budget: runtime.engine.time_budget,
        memory_budget: runtime.engine.memory_budget,
        files: runtime
            .project
            .files()
            .iter()
            .map(|(path, file)| (path.clone(), file.bytes().to_vec()))
            .collect(),
        host_module: runtime.host_module.as_ref().map(|host| host.name.clone()),
        functions: runtime.engine.functions.names().cloned().collect(),
        clocks: runtime.clocks().map(|clock| (clock.name, clock.scale, clock.paused)).collect(),
    })
}
