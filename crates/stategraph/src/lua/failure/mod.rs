//! Turns whatever Lua raised into a cause, a place and a traceback.

pub(super) mod places;

use std::any::Any;

use places::locate;
use stategraph_graph::{Function, FunctionKind};
use stategraph_machine::{Fault, FaultKind};

use super::raw::OWN_CHUNK;
use stategraph_project::Files;

/// The chunk name of expressions, which is no place to send an author to.
pub(super) const EXPRESSION_CHUNK: &str = "expression";

pub(super) const TRACEBACK: &str = "stack traceback:";
/// A script can raise a string of any size.
const MAX_CAUSE_CHARS: usize = 2_000;

#[derive(Debug)]
pub(crate) struct Failure {
    pub kind: FailureKind,
    pub cause: String,
    /// The script and line to blame, if Lua names one.
    pub place: Option<(String, u32)>,
    pub traceback: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum FailureKind {
    /// An ordinary error.
    Script,
    /// A top level requires this module, which has no file.
    UnknownModule(String),
    /// Top levels require each other.
    RequireCycle,
    /// A host's function panicked.
    Panic,
    /// The call overran the time budget.
    Time,
    /// The call overran the memory budget, or the stack.
    Memory,
    /// The call only happened to need memory when others had filled it.
    MemoryFull,
}

impl Failure {
    pub fn new(kind: FailureKind, cause: impl Into<String>) -> Self {
        Self { kind, cause: cause.into(), place: None, traceback: String::new() }
    }

    pub fn from_panic(panic: &(dyn Any + Send)) -> Self {
        Self::new(FailureKind::Panic, format!("a host function panicked: {}", panic_text(panic)))
    }

    pub fn from_error(error: &mlua::Error, files: &Files) -> Self {
        Self::from_message(&flatten(error), files)
    }

    /// An ordinary error, from its text and traceback.
    pub fn from_message(text: &str, files: &Files) -> Self {
        let (mut cause, frames) = text.split_once(TRACEBACK).unwrap_or((text, ""));
        let mut place = None;
        // An error that was raised again has several prefixes, and the last is where it began.
        while let Some((chunk, line, rest)) = split_place(cause).filter(|(chunk, ..)| is_known(chunk, files))
        {
            place = locate(chunk, line, files).or(place);
            cause = rest;
        }
        // Below an expression is only the handler that asked `can_go`, which is not to blame.
        let frames = frames.lines().map(str::trim).take_while(|frame| !frame.starts_with(EXPRESSION_CHUNK));
        let frames = frames.filter(|frame| {
            !frame.is_empty()
                && *frame != TRACEBACK
                && !frame.starts_with(OWN_CHUNK)
                && !frame.starts_with(['[', '('])
        });
        let frames: Vec<&str> = frames.collect();
        let in_frames =
            || frames.iter().filter_map(|it| split_place(it)).find_map(|it| locate(it.0, it.1, files));
        Self {
            kind: FailureKind::Script,
            cause: cause.trim().chars().take(MAX_CAUSE_CHARS).collect(),
            place: place.or_else(in_frames),
            traceback: frames.iter().map(|frame| tidy_frame(frame, files)).collect::<Vec<_>>().join("\n"),
        }
    }

    /// The budget that the code overran, for which it is to be turned off.
    pub fn overrun(&self) -> Option<FaultKind> {
        match self.kind {
            FailureKind::Time => Some(FaultKind::Time),
            FailureKind::Memory => Some(FaultKind::Memory),
            _ => None,
        }
    }

    /// As a fault of this handler or expression. With no place in a script, it points into the graph.
    pub fn into_fault(self, code: &Function) -> Fault {
        let kind = match self.kind {
            FailureKind::MemoryFull => return Fault::new(FaultKind::Memory, "", 0, &self.cause),
            FailureKind::Panic => FaultKind::Panic,
            _ => self.overrun().unwrap_or(FaultKind::Script),
        };
        let in_graph = || (code.spans[0].source().path().to_owned(), code.spans[0].line());
        let (file, line) = self.place.unwrap_or_else(in_graph);
        let mut fault = Fault::new(kind, &file, line, &self.cause);
        (fault.handler, fault.traceback) = (Some(full_name(code)), self.traceback);
        fault
    }
}

pub(super) fn panic_text(panic: &(dyn Any + Send)) -> &str {
    let text = panic.downcast_ref::<&str>().copied();
    text.or_else(|| panic.downcast_ref::<String>().map(String::as_str)).unwrap_or("no message")
}

/// A handler's name with its module, or else its text.
pub(super) fn full_name(code: &Function) -> String {
    match (code.kind, &code.module) {
        (FunctionKind::Handler, Some(module)) => format!("{module}.{}", code.text),
        (FunctionKind::Inline { .. }, _) => code.text.split_whitespace().collect::<Vec<_>>().join(" "),
        _ => code.text.to_string(),
    }
}

pub(super) fn flatten(error: &mlua::Error) -> String {
    match error {
        mlua::Error::RuntimeError(text) | mlua::Error::SyntaxError { message: text, .. } => text.clone(),
        mlua::Error::MemoryError(_) => "not enough memory".to_owned(),
        mlua::Error::CallbackError { traceback, cause } => format!("{}\n{traceback}", flatten(cause)),
        other => other.to_string(),
    }
}

/// `chunk:line: rest`
fn split_place(text: &str) -> Option<(&str, u32, &str)> {
    let (head, rest) = text.split_once(": ")?;
    let (chunk, line) = head.rsplit_once(':')?;
    Some((chunk, line.parse().ok()?, rest))
}

fn is_known(chunk: &str, files: &Files) -> bool {
    chunk == EXPRESSION_CHUNK || chunk.starts_with(OWN_CHUNK) || locate(chunk, 1, files).is_some()
}

/// Lua names a handler after the variable that the runtime held it in, which would only mislead.
fn tidy_frame(frame: &str, files: &Files) -> String {
    if let Some((chunk, line, _)) = split_place(frame).filter(|(chunk, ..)| !chunk.ends_with(".lua"))
        && let Some((path, line)) = locate(chunk, line, files)
    {
        return format!("{path}:{line}: in inline code");
    }
    let ours = ["local 'handler'", "local 'guard'", "field '?'", "function 'handler'", "function 'guard'"];
    match ours.iter().find_map(|name| frame.strip_suffix(name)) {
        Some(start) => format!("{start}the handler"),
        None => frame.to_owned(),
    }
}
