//! Outputs and problems, in words and with their source lines.

use std::fmt::{Display, Write};

use rustc_hash::FxHashMap;
use serde::Serialize;
use stategraph::{Cause, FaultCount, Location, Name, Output, Reload, Runtime, Step, Unhandled};

const MAX_TEXT_BYTES: usize = 2_000;
const MAX_NOTES: usize = 20;

#[derive(Serialize, Default)]
pub(super) struct Entry {
    kind: &'static str,
    time: Option<f64>,
    /// The state that changed, or whose rule acted.
    state: Option<Name>,
    text: String,
    source: Option<SourceLine>,
    notes: Vec<Note>,
}

#[derive(Serialize)]
struct Note {
    text: String,
    source: Option<SourceLine>,
}

#[derive(Serialize)]
struct SourceLine {
    file: String,
    line: u32,
    text: String,
}

#[derive(Serialize, Clone, PartialEq)]
pub(super) struct Problem {
    pub is_error: bool,
    /// Over several lines, with the source.
    pub text: String,
}

/// Finds source lines, and keeps them so that a busy timeline does not search files every tick.
#[derive(Default)]
pub(super) struct Narrator(FxHashMap<(String, u32), String>);

impl Narrator {
    pub fn entry(&mut self, runtime: &Runtime, output: &Output) -> Option<Entry> {
        let plain = |kind, time: &f64, text| Entry { kind, time: Some(*time), text, ..Entry::default() };
        let change = |kind, time, state: &Name| Entry {
            state: Some(state.clone()),
            ..plain(kind, time, String::new())
        };
        Some(match output {
            Output::Enter { time, state, .. } => change("enter", time, state),
            Output::Exit { time, state, .. } => change("exit", time, state),
            Output::Pause { time, state, .. } => change("pause", time, state),
            Output::Resume { time, state, .. } => change("resume", time, state),
            Output::Stop { time, .. } => plain("stop", time, "the instance stopped".to_owned()),
            Output::Despawn { time, .. } => plain("stop", time, "the child was despawned".to_owned()),
            Output::Emit { time, name, data, .. } if data.is_nil() => plain("emit", time, clip(name)),
            Output::Emit { time, name, data, .. } => plain("emit", time, clip(format_args!("{name} {data}"))),
            Output::Log { time, message, .. } => plain("log", time, clip(message)),
            // With an event, an `Unhandled` has just said the same and more.
            Output::Refused { time, refusal, target, event: None, .. } => {
                let what = target.as_ref().map_or("pop".to_owned(), |target| format!("move to {target}"));
                plain("refused", time, format!("{what}: {refusal}"))
            }
            Output::Error(fault) => Entry {
                source: self.source(runtime, &fault.file, fault.line),
                ..plain("error", &fault.time, clip(&fault.message))
            },
            Output::Step(step) => Entry {
                state: step.state.clone(),
                source: step.location.as_ref().and_then(|location| self.source_at(runtime, location)),
                ..plain("step", &step.time, cause(step))
            },
            Output::Unhandled(unhandled) => self.unhandled(runtime, unhandled),
            Output::Undelivered(it) => {
                plain("untaken", &it.time, clip(format_args!("{}: {}", it.event, it.fate)))
            }
            Output::Reload(reload) => self.reload(runtime, reload),
            Output::Lost { count, .. } => Entry::lost(*count),
            _ => return None,
        })
    }

    pub fn fault(&mut self, runtime: &Runtime, FaultCount { first, count, .. }: &FaultCount) -> Problem {
        let times = if *count > 1 { format!(" ({count} times)") } else { String::new() };
        let source = self.source(runtime, &first.file, first.line);
        let source = source.map_or(String::new(), |source| format!("{} | {}\n", source.line, source.text));
        let text = format!("{}{times}\n{source}{}", clip(&first.message), clip(&first.traceback));
        Problem { is_error: true, text }
    }

    fn unhandled(&mut self, runtime: &Runtime, unhandled: &Unhandled) -> Entry {
        let notes = unhandled.skipped.iter().take(MAX_NOTES);
        let notes = notes.map(|it| Note { text: clip(it), source: self.source_at(runtime, &it.location) });
        Entry {
            kind: "untaken",
            time: Some(unhandled.time),
            text: clip(unhandled),
            notes: notes.collect(),
            ..Entry::default()
        }
    }

    fn reload(&mut self, runtime: &Runtime, reload: &Reload) -> Entry {
        let changes = reload.changes.iter().map(|change| Note { text: change.to_string(), source: None });
        let errors = reload.diagnostics.iter().filter(|it| it.is_error());
        let errors =
            errors.map(|it| Note { text: clip(&it.message), source: self.source_at(runtime, &it.location) });
        let (kind, result) = if reload.ok {
            ("reload", "reloaded")
        } else {
            ("error", "did not reload; the last good version plays on")
        };
        let notes = changes.chain(errors).take(MAX_NOTES).collect();
        Entry { kind, text: format!("{} {result}", reload.graph), notes, ..Entry::default() }
    }

    fn source_at(&mut self, runtime: &Runtime, location: &Location) -> Option<SourceLine> {
        self.source(runtime, &location.file, location.line)
    }

    fn source(&mut self, runtime: &Runtime, file: &str, line: u32) -> Option<SourceLine> {
        let (text, above) = (runtime.file_text(file)?, line.checked_sub(1)?);
        let find = || clip(text.lines().nth(above as usize).unwrap_or_default().trim());
        let text = self.0.entry((file.to_owned(), line)).or_insert_with(find).clone();
        Some(SourceLine { file: file.to_owned(), line, text })
    }
}

impl Entry {
    pub fn lost(count: u64) -> Self {
        Self { kind: "lost", text: format!("{count} entries came too fast to show"), ..Self::default() }
    }
}

fn cause(step: &Step) -> String {
    let word = match step.cause {
        Cause::Span => "span opens",
        Cause::Final => "final state",
        cause => cause.as_str(),
    };
    step.event.as_ref().map_or(word.to_owned(), |event| format!("{word} {}", clip(event)))
}

/// The start of a text that may be huge; the rest is never formatted.
pub(super) fn clip(text: impl Display) -> String {
    struct Clipped(String);
    impl Write for Clipped {
        fn write_str(&mut self, part: &str) -> std::fmt::Result {
            let fits = part.floor_char_boundary(MAX_TEXT_BYTES - self.0.len());
            self.0.push_str(&part[..fits]);
            if fits == part.len() { Ok(()) } else { Err(std::fmt::Error) }
        }
    }
    let mut clipped = Clipped(String::new());
    if write!(clipped, "{text}").is_err() {
        clipped.0.push('…');
    }
    clipped.0
}
