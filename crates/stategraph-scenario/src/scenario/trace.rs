//! What happened, and the `>` lines that say what should.

use std::fmt::Write;

use stategraph::{FaultKind, InstanceId, Name, Outcome, Output, Reload, Value};

use super::tolerance::{TOLERANCE, numbers_agree, seconds, texts_agree, values_agree};
use crate::addresses::{BLANK, without_addresses};
use crate::input::{Parsed, Words, quote, unknown};

const KINDS: &[&str] = &[
    "enter", "exit", "pause", "resume", "stop", "spawn", "despawn", "answer", "emit", "refused", "log",
    "error", "reload", "nothing",
];

/// One line of a trace. In a [`Pattern`], a time or id that is left out matches any.
#[derive(Debug, Clone)]
pub(crate) struct Entry {
    time: Option<f64>,
    id: Option<u64>,
    what: What,
}

#[derive(Debug, Clone)]
enum What {
    /// A word and its names, which must be equal.
    Plain(&'static str, Vec<Name>),
    /// In a pattern, `None` is `*`: any payload.
    Emit(Name, Option<Value>),
    Log(String),
    /// `lasting` is the part of the message that is the same in every run.
    Error {
        message: String,
        lasting: String,
    },
    Reload {
        graph: Name,
        ok: bool,
        details: String,
    },
}

/// A `>` line.
#[derive(Debug, Clone)]
pub(super) struct Pattern {
    pub text: String,
    entry: Entry,
}

impl Entry {
    pub fn of(output: &Output) -> Option<Self> {
        let plain = |word, state: &Name| What::Plain(word, vec![state.clone()]);
        let (time, what) = match output {
            Output::Enter { time, state, .. } => (Some(*time), plain("enter", state)),
            Output::Exit { time, state, .. } => (Some(*time), plain("exit", state)),
            Output::Pause { time, state, .. } => (Some(*time), plain("pause", state)),
            Output::Resume { time, state, .. } => (Some(*time), plain("resume", state)),
            Output::Stop { time, .. } => (Some(*time), What::Plain("stop", Vec::new())),
            Output::Spawn { time, graph, .. } => (Some(*time), plain("spawn", graph)),
            Output::Despawn { time, .. } => (Some(*time), What::Plain("despawn", Vec::new())),
            Output::Emit { time, name, data, .. } => {
                (Some(*time), What::Emit(name.clone(), Some(data.clone())))
            }
            Output::Refused { time, refusal, .. } => {
                let names = vec![Name::new(refusal.reason.as_str()), refusal.state.clone()];
                (Some(*time), What::Plain("refused", names))
            }
            Output::Log { time, message, .. } => (Some(*time), What::Log(message.clone())),
            Output::Error(fault) => {
                let lasting = match fault.kind {
                    // Which budget runs out first, and at what line, depends on the machine.
                    FaultKind::Time | FaultKind::Memory => fault.handler.clone().unwrap_or_default(),
                    _ => lasting_part(&fault.message),
                };
                (Some(fault.time), What::Error { message: fault.message.clone(), lasting })
            }
            Output::Reload(reload) => {
                (None, What::Reload { graph: reload.graph.clone(), ok: reload.ok, details: details(reload) })
            }
            _ => return None,
        };
        Some(Self { time, id: output.id().map(|id| id.number()), what })
    }

    pub fn answer(id: InstanceId, outcome: &Outcome) -> Self {
        Self { time: None, id: Some(id.number()), what: What::Plain("answer", vec![outcome.as_str().into()]) }
    }

    /// A line that could not be carried out.
    pub fn error(message: &str) -> Self {
        let what = What::Error { message: message.to_owned(), lasting: lasting_part(message) };
        Self { time: None, id: None, what }
    }

    pub fn is_about_a_child(&self) -> bool {
        matches!(self.what, What::Plain("spawn" | "despawn", _))
    }

    /// Whether it fails a scenario that does not expect it.
    pub fn is_trouble(&self) -> bool {
        matches!(self.what, What::Error { .. } | What::Reload { ok: false, .. })
    }

    /// All there is to say, for a failure's report.
    pub fn in_full(&self, with_id: bool) -> String {
        match &self.what {
            What::Error { message, .. } => format!("{}error {message}", self.prefix(with_id)),
            What::Reload { ok: false, details, .. } => format!("{} {details}", self.as_pattern(with_id)),
            _ => self.as_pattern(with_id),
        }
    }

    /// A `>` line that matches it in every run, without the `>`.
    pub fn as_pattern(&self, with_id: bool) -> String {
        let what = match &self.what {
            What::Plain(word, names) => {
                names.iter().fold((*word).to_owned(), |line, name| line + " " + &quote(name))
            }
            What::Emit(name, Some(data)) if !data.is_nil() => format!("emit {} {data}", quote(name)),
            What::Emit(name, _) => format!("emit {}", quote(name)),
            What::Log(message) => format!("log {}", on_one_line(&message.replace('\t', " "))),
            What::Error { lasting, .. } => format!("error {}", on_one_line(lasting)),
            What::Reload { graph, ok, .. } => {
                format!("reload {} {}", quote(graph), if *ok { "ok" } else { "failed" })
            }
        };
        self.prefix(with_id) + what.trim_end()
    }

    fn prefix(&self, with_id: bool) -> String {
        let time = self.time.map(|time| seconds(time) + " ").unwrap_or_default();
        time + &self.id.filter(|_| with_id).map(|id| format!("@{id} ")).unwrap_or_default()
    }
}

impl Pattern {
    pub fn parse(text: &str) -> Parsed<Self> {
        let mut words = Words::of_scenario(text);
        let is_timed = words.peek().starts_with(|first: char| first.is_ascii_digit() || first == '.');
        let time = is_timed.then(|| words.number("the time")).transpose()?;
        let id = words.address()?;
        let word = words.word();
        let what = match KINDS.iter().copied().find(|kind| *kind == word) {
            Some(word @ ("enter" | "exit" | "pause" | "resume")) => {
                What::Plain(word, vec![words.name("the state")?])
            }
            Some(word @ ("stop" | "despawn")) => What::Plain(word, Vec::new()),
            Some(word @ "spawn") => What::Plain(word, vec![words.name("the graph")?]),
            Some(word @ "answer") => What::Plain(word, vec![words.name("the outcome")?]),
            Some(word @ "refused") => {
                What::Plain(word, vec![words.name("the reason")?, words.name("the state")?])
            }
            Some("emit") => What::Emit(
                words.name("the output's name")?,
                (!words.take("*")).then(|| words.payload()).transpose()?,
            ),
            Some("log") => What::Log(words.rest().to_owned()),
            Some("error") => What::Error { message: words.rest().to_owned(), lasting: String::new() },
            Some("reload") => {
                let graph = words.name("the graph")?;
                let ok = match words.word() {
                    word @ ("ok" | "failed") => word == "ok",
                    other => return Err(unknown("a reload's result", other, &["ok", "failed"])),
                };
                What::Reload { graph, ok, details: words.rest().to_owned() }
            }
            Some(_) => return Err("`> nothing` stands alone".to_owned()),
            None => return Err(unknown("a trace line", word, KINDS)),
        };
        words.end()?;
        Ok(Self { text: text.to_owned(), entry: Entry { time, id, what } })
    }

    pub fn matches(&self, actual: &Entry) -> bool {
        let Entry { time, id, what } = &self.entry;
        let contains = |whole: &str, part: &str| readings(part).any(|part| whole.contains(&part));
        let is_same = match (what, &actual.what) {
            (What::Plain(word, names), What::Plain(own_word, own_names)) => {
                word == own_word && names == own_names
            }
            (What::Emit(name, data), What::Emit(own_name, Some(own_data))) => {
                name == own_name && data.as_ref().is_none_or(|data| values_agree(data, own_data, TOLERANCE))
            }
            (What::Log(text), What::Log(message)) => readings(text).any(|text| texts_agree(&text, message)),
            (What::Error { message: part, .. }, What::Error { message, .. }) => contains(message, part),
            (What::Reload { graph, ok, details: part }, What::Reload { graph: own, ok: own_ok, details }) => {
                graph == own && ok == own_ok && contains(details, part)
            }
            _ => false,
        };
        is_same
            && id.is_none_or(|id| actual.id == Some(id))
            && time.is_none_or(|time| actual.time.is_some_and(|own| numbers_agree(time, own, TOLERANCE)))
    }
}

/// A text as it stands and, if it is in double quotes, what they hold.
fn readings(text: &str) -> impl Iterator<Item = String> {
    std::iter::once(text.to_owned()).chain(serde_json::from_str(text).ok())
}

fn on_one_line(text: &str) -> String {
    if text.contains(char::is_control) { Value::from(text).to_string() } else { text.trim().to_owned() }
}

/// Up to the first line break, or the address of a table.
fn lasting_part(message: &str) -> String {
    let line = without_addresses(message.lines().next().unwrap_or_default());
    line.split(BLANK).next().unwrap_or_default().to_owned()
}

fn details(reload: &Reload) -> String {
    let mut details = String::new();
    for diagnostic in &reload.diagnostics {
        let _ = write!(details, "{}: {}; ", diagnostic.location, diagnostic.message);
    }
    for change in &reload.changes {
        let _ = write!(details, "{change}; ");
    }
    if reload.ok {
        format!("{details}{} moved", reload.moved.len())
    } else {
        details.trim_end_matches("; ").to_owned()
    }
}
