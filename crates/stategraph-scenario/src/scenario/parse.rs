//! Scenario text to steps.

use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::value::{Error as SerdeError, StrDeserializer};
use stategraph::{InstanceId, Save, Value};

use super::{Action, Expectation, Failure, Pattern, Scenario, Setting, Step};
use crate::input::{Line, Parsed, VERBS, Words, brief};

const OWN_WORDS: &[&str] = &[
    "scenario",
    "expect",
    "file",
    "edit",
    "delete",
    "saved",
    "seed",
    "hz",
    "host",
    "fixed_rate",
    "max_fixed_steps",
];

#[derive(Default)]
struct Parser {
    preamble: Vec<Step>,
    /// Each with its name and the line that it starts on.
    sections: Vec<(String, usize, Vec<Step>)>,
}

pub(super) fn scenarios(file: &str, text: &str) -> Result<Vec<Scenario>, Failure> {
    let failure = |line, message| Failure { file: file.to_owned(), line, message };
    let mut parser = Parser::default();
    for (line, text) in (1..).zip(text.trim_start_matches('\u{feff}').lines()) {
        parser.line(line, text.trim_start()).map_err(|message| failure(line, message))?;
    }
    let Parser { preamble, mut sections } = parser;
    if sections.is_empty() {
        let stem = Path::new(file).file_stem().unwrap_or_default();
        sections.push((stem.to_string_lossy().into_owned(), 1, Vec::new()));
    }
    let preamble: Arc<[Step]> = preamble.into();
    let scenarios = sections.into_iter().map(|(name, line, steps)| {
        if !preamble.iter().chain(&steps).any(|step| matches!(step.action, Action::Input(..))) {
            return Err(failure(line, format!("scenario `{name}` plays nothing: start with `spawn GRAPH`")));
        }
        Ok(Scenario { file: file.to_owned(), name, preamble: preamble.clone(), steps })
    });
    scenarios.collect()
}

/// The steps of some lines that belong to no file.
pub(super) fn steps(text: &str) -> Parsed<Vec<Step>> {
    let mut parser = Parser::default();
    text.lines().try_for_each(|line| parser.line(0, line))?;
    Ok(parser.preamble)
}

impl Parser {
    fn line(&mut self, line: usize, text: &str) -> Parsed<()> {
        let mut words = Words::of_scenario(text);
        if words.is_empty() || text.starts_with('#') {
            return Ok(());
        }
        if words.take("scenario") {
            if words.is_empty() {
                return Err("the scenario's name is missing".to_owned());
            }
            self.sections.push((words.rest().to_owned(), line, Vec::new()));
            return Ok(());
        }
        let steps = self.sections.last_mut().map_or(&mut self.preamble, |(_, _, steps)| steps);
        let above = steps.last_mut().map(|step| &mut step.action);
        if let Some(text) = text.strip_prefix('|') {
            let Some(Action::File { contents, .. }) = above else {
                return Err("a `|` line must follow `file PATH`".to_owned());
            };
            contents.extend(text.strip_prefix(' ').unwrap_or(text).bytes().chain(*b"\n"));
        } else if let Some(text) = text.strip_prefix('>') {
            let Some(Action::Input(_, trace)) = above else {
                return Err("a `>` line must follow the input line whose trace it gives".to_owned());
            };
            add_to_trace(trace, text.trim())?;
        } else {
            steps.push(Step { line, text: brief(text.trim_end()), action: action(words)? });
        }
        Ok(())
    }
}

fn add_to_trace(trace: &mut Option<Vec<Pattern>>, text: &str) -> Parsed<()> {
    match (trace.as_deref(), text) {
        (None, "nothing") => *trace = Some(Vec::new()),
        (Some([]), _) | (_, "nothing") => return Err("`> nothing` must be the whole trace".to_owned()),
        _ => trace.get_or_insert_default().push(Pattern::parse(text)?),
    }
    Ok(())
}

fn action(whole: Words<'_>) -> Parsed<Action> {
    let mut words = whole;
    let address = words.address()?;
    let action = match (address, words.word()) {
        (_, "expect") => {
            let to = if address.is_some() { address } else { words.address()? };
            Action::Expect(to.map(InstanceId::from_number), Expectation::parse(&mut words)?)
        }
        (None, "file") => Action::File { path: words.text("the path")?, contents: contents(&mut words)? },
        (None, "edit") => Action::Edit {
            path: words.text("the path")?,
            old: words.text("the old text")?,
            new: words.text("the new text")?,
        },
        (None, "delete") => Action::Delete(words.text("the path")?),
        (None, "saved") => {
            let name = words.text("the save's name")?;
            let save = Save::deserialize(StrDeserializer::<SerdeError>::new(words.word()));
            Action::Saved(name, save.map_err(|error| error.to_string())?)
        }
        (None, "seed") => Action::Set(Setting::Seed(words.parse("the seed", "a whole number", |_| true)?)),
        (None, "hz") => Action::Set(Setting::Hz(rate(&mut words)?)),
        (None, "host") => Action::Set(Setting::Host(words.text("the module")?)),
        (None, "fixed_rate") => Action::Set(Setting::FixedRate(rate(&mut words)?)),
        (None, "max_fixed_steps") => {
            Action::Set(Setting::MaxFixedSteps(words.parse("the count", "a whole number", |_| true)?))
        }
        (Some(_), word) if OWN_WORDS.contains(&word) => return Err(format!("`{word}` takes no `@`")),
        _ => return Ok(Action::Input(Line::parse(whole, &[VERBS, OWN_WORDS].concat())?, None)),
    };
    words.end()?;
    Ok(action)
}

fn rate(words: &mut Words<'_>) -> Parsed<f64> {
    words.parse("the rate", "a number above 0", |rate: &f64| rate.is_finite() && *rate > 0.0)
}

/// What a `file` line itself holds, for bytes that `|` lines cannot.
fn contents(words: &mut Words<'_>) -> Parsed<Vec<u8>> {
    match words.payload()? {
        Value::Nil => Ok(Vec::new()),
        Value::String(text) => Ok(text.into_bytes()),
        Value::Bytes(bytes) => Ok(bytes),
        _ => Err("a file's contents are a string, or the `|` lines below".to_owned()),
    }
}
