//! Carrying out input lines.

use std::collections::HashMap;
use std::ops::ControlFlow;

use stategraph::{
    Diagnostic, Error, Input, Instance, InstanceId, NewInstance, Output, Reload, Runtime, Save,
};

use crate::input::{Line, VERBS, Verb, Words};

/// A runtime that takes the input lines of `stategraph run`.
///
/// ```
/// use std::ops::ControlFlow;
/// use stategraph::{Runtime, Source};
/// use stategraph_scenario::{Report, Session};
///
/// let lamp = Source::memory([("graphs/lamp.ron", r#"(states: {"off": (), "on": ()})"#)]);
/// let mut session = Session::new(Runtime::builder(lamp).build()?, 60.0);
/// let mut outputs = 0;
/// for line in ["spawn lamp", "go on"] {
///     let _ = session.line(line, &mut |report| {
///         outputs += usize::from(matches!(report, Report::Output(_)));
///         ControlFlow::Continue(())
///     });
/// }
/// assert_eq!(outputs, 3);
/// # Ok::<(), stategraph::Error>(())
/// ```
#[derive(Debug)]
pub struct Session {
    runtime: Runtime,
    dt: f64,
    /// Saves by name; `None` while they go to files.
    pub(crate) saves: Option<HashMap<String, Save>>,
}

/// Something that a [`Session`] has to say.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Report<'a> {
    /// One of the runtime's outputs.
    Output(&'a Output),
    /// The answer to `show`, for each instance addressed.
    Show(Instance<'a>),
    /// A problem in a file, such as a warning about a graph that `spawn` has loaded.
    Diagnostic(&'a Diagnostic),
    /// A tick of so many seconds is over: none, if an observer has paused the game.
    Ticked(f64),
    /// `save` wrote this file.
    Saved(&'a str),
    /// `load` or `respawn` read this file, and carried its instances over in this way.
    Loaded(&'a str, &'a [Reload]),
    /// The line could not be read or carried out, for this reason.
    Error(&'a str),
    /// The answer to `help`.
    Help(&'a str),
}

/// Takes each report, and may break off the line.
type Listener<'a> = &'a mut dyn FnMut(Report<'_>) -> ControlFlow<()>;

impl Session {
    /// A session in which a plain `tick` lasts `1 / hz` seconds.
    pub fn new(runtime: Runtime, hz: f64) -> Self {
        Self { runtime, dt: 1.0 / hz, saves: None }
    }

    /// Keeps saves in memory by their names, so that no line can read or write a file of its choosing.
    #[must_use]
    pub fn saving_in_memory(self) -> Self {
        Self { saves: Some(HashMap::new()), ..self }
    }

    /// The runtime. What is done to it directly is reported with the next line.
    pub fn runtime(&mut self) -> &mut Runtime {
        &mut self.runtime
    }

    /// Carries out one line, which may be any bytes. It breaks on `quit`, and when `listener` does.
    pub fn line(
        &mut self,
        line: impl AsRef<[u8]>,
        listener: &mut dyn FnMut(Report<'_>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        self.drain(listener)?;
        let Ok(text) = str::from_utf8(line.as_ref()) else {
            return listener(Report::Error("the line is not UTF-8 text"));
        };
        let words = Words::of_input(text.trim_start_matches('\u{feff}'));
        if words.is_empty() || words.peek().starts_with('#') {
            return ControlFlow::Continue(());
        }
        match Line::parse(words, VERBS) {
            Ok(line) => self.perform(&line, listener),
            Err(message) => listener(Report::Error(&message)),
        }
    }

    pub(crate) fn perform(&mut self, line: &Line, listener: Listener<'_>) -> ControlFlow<()> {
        let result = match &line.verb {
            Verb::Tick { count, dt } => self.tick(*count, dt.unwrap_or(self.dt), listener)?,
            Verb::Order(order) => {
                return self.for_each(line.to, listener, |runtime, id, _| {
                    ControlFlow::Continue(runtime.apply(Input::To(id, order.clone())).map(drop))
                });
            }
            Verb::Show => {
                return self.for_each(line.to, listener, |runtime, id, listener| {
                    match runtime.instance(id) {
                        Ok(instance) => listener(Report::Show(instance)).map_continue(Ok),
                        Err(error) => ControlFlow::Continue(Err(error)),
                    }
                });
            }
            Verb::Call(input @ Input::Spawn(NewInstance { graph, .. }))
                if !self.runtime.loaded_graphs().any(|loaded| loaded == graph) =>
            {
                self.preload(graph, listener)?.and_then(|()| self.runtime.apply(input.clone()).map(drop))
            }
            Verb::Call(Input::Load(graph)) => self.preload(graph, listener)?,
            Verb::Call(input) => self.runtime.apply(input.clone()).map(drop),
            Verb::Reload => {
                self.runtime.reload();
                Ok(())
            }
            Verb::Save(name) => match self.save(line.to, name) {
                Ok(()) => return listener(Report::Saved(name)),
                Err(error) => Err(error),
            },
            Verb::Load(name) | Verb::Respawn(name) => match self.load(line, name) {
                Ok(reloads) => {
                    self.drain(listener)?;
                    return listener(Report::Loaded(name, &reloads));
                }
                Err(error) => Err(error),
            },
            Verb::Help => return listener(Report::Help(include_str!("input/help.txt"))),
            Verb::Quit => return ControlFlow::Break(()),
        };
        self.drain(listener)?;
        result.map_or_else(|error| listener(Report::Error(&error.to_string())), ControlFlow::Continue)
    }

    fn preload(&mut self, graph: &str, listener: Listener<'_>) -> ControlFlow<(), Result<(), Error>> {
        let warnings = self.runtime.load(graph);
        warnings.iter().flatten().try_for_each(|warning| listener(Report::Diagnostic(warning)))?;
        ControlFlow::Continue(warnings.map(drop))
    }

    fn tick(&mut self, count: u64, dt: f64, listener: Listener<'_>) -> ControlFlow<(), Result<(), Error>> {
        for _ in 0..count {
            if let Err(error) = self.runtime.tick(dt) {
                return ControlFlow::Continue(Err(error));
            }
            self.drain(listener)?;
            listener(Report::Ticked(if self.runtime.is_held() { 0.0 } else { dt }))?;
        }
        ControlFlow::Continue(Ok(()))
    }

    /// One instance's error does not keep the line from the others, and is not repeated for them.
    fn for_each(
        &mut self,
        to: Option<InstanceId>,
        listener: Listener<'_>,
        act: impl Fn(&mut Runtime, InstanceId, Listener<'_>) -> ControlFlow<(), Result<(), Error>>,
    ) -> ControlFlow<()> {
        let ids = self.addressed(to);
        if ids.is_empty() {
            return listener(Report::Error("there is no instance: `spawn GRAPH` makes one"));
        }
        let mut reported = Vec::new();
        for id in ids {
            let error = act(&mut self.runtime, id, listener)?.err().map(|error| error.to_string());
            self.drain(listener)?;
            if let Some(message) = error.filter(|message| !reported.contains(message)) {
                listener(Report::Error(&message))?;
                reported.push(message);
            }
        }
        ControlFlow::Continue(())
    }

    pub(crate) fn addressed(&self, to: Option<InstanceId>) -> Vec<InstanceId> {
        to.map_or_else(|| self.runtime.instances().map(Instance::id).collect(), |id| vec![id])
    }

    fn save(&mut self, only: Option<InstanceId>, name: &str) -> Result<(), Error> {
        let save = only.map_or_else(|| self.runtime.save(), |id| self.runtime.save_instance(id))?;
        let Some(saves) = &mut self.saves else { return save.write(name) };
        saves.insert(name.to_owned(), save);
        Ok(())
    }

    fn load(&mut self, line: &Line, name: &str) -> Result<Vec<Reload>, Error> {
        let missing = || Error::Value(format!("nothing was saved as `{name}`"));
        let save = match &self.saves {
            Some(saves) => saves.get(name).cloned().ok_or_else(missing)?,
            None => Save::read(name)?,
        };
        match (&line.verb, line.to) {
            (Verb::Respawn(_), _) => Ok(vec![self.runtime.spawn_saved(&save)?.1]),
            (_, Some(id)) => Ok(vec![self.runtime.restore_instance(id, &save)?]),
            (_, None) => self.runtime.restore(&save),
        }
    }

    fn drain(&mut self, listener: Listener<'_>) -> ControlFlow<()> {
        self.runtime.outputs().try_for_each(|output| listener(Report::Output(&output)))
    }
}
