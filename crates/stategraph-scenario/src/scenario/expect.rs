//! The `expect` lines.

use stategraph::{Instance, Name, Value};

use super::tolerance::{TOLERANCE, numbers_agree, seconds, values_agree};
use crate::input::{Parsed, Words, quote, unknown};

const SUBJECTS: &[&str] = &[
    "state",
    "previous",
    "active",
    "suspended",
    "tags",
    "var",
    "time",
    "now",
    "can_move",
    "can_rotate",
    "stopped",
    "held",
    "deferred",
    "cooldown",
];

#[derive(Debug, Clone)]
pub(super) enum Expectation {
    Names(fn(Instance<'_>) -> Vec<Name>, Vec<Name>),
    Truth(fn(Instance<'_>) -> bool, bool),
    Seconds(fn(Instance<'_>) -> f64, f64, f64),
    Cooldown { state: Name, left: f64, within: f64 },
    Var { path: String, value: Value, within: f64 },
}

impl Expectation {
    pub fn parse(words: &mut Words<'_>) -> Parsed<Self> {
        let truth = |words: &mut Words<'_>| words.parse("the answer", "true or false", |_| true);
        Ok(match words.word() {
            "state" => Self::Names(|it| owned(it.state()), vec![words.name("the state")?]),
            "previous" => Self::Names(
                |it| owned(it.previous()),
                Vec::from_iter(words.optional(|it| it.name("the state"))?),
            ),
            "active" => Self::Names(|it| owned(it.leaves()), words.names("a state")?),
            "suspended" => Self::Names(|it| owned(it.suspended()), words.names("a state")?),
            "tags" => {
                let mut tags = words.names("a tag")?;
                tags.sort();
                Self::Names(|it| it.tags(), tags)
            }
            "var" => {
                Self::Var { path: words.text("the var")?, value: words.value()?, within: within(words)? }
            }
            "time" => Self::Seconds(|it| it.time_in_state(), words.number("the time")?, within(words)?),
            "now" => Self::Seconds(|it| it.now(), words.number("the time")?, within(words)?),
            "can_move" => Self::Truth(|it| it.can_move(), truth(words)?),
            "can_rotate" => Self::Truth(|it| it.can_rotate(), truth(words)?),
            "stopped" => Self::Truth(|it| !it.is_running(), true),
            "held" => Self::Names(|it| owned(it.held_commands()), words.names("a command")?),
            "deferred" => Self::Names(|it| owned(it.deferred_events()), words.names("an event")?),
            "cooldown" => Self::Cooldown {
                state: words.name("the state")?,
                left: words.number("the time left")?,
                within: within(words)?,
            },
            other => return Err(unknown("something to expect", other, SUBJECTS)),
        })
    }

    /// What the instance has instead, unless it is as expected.
    pub fn mismatch(&self, instance: Instance<'_>) -> Option<String> {
        match self {
            Self::Names(ask, expected) => {
                Some(ask(instance)).filter(|names| names != expected).map(|names| {
                    let names: Vec<_> = names.iter().map(|name| quote(name)).collect();
                    if names.is_empty() { "none".to_owned() } else { names.join(" ") }
                })
            }
            Self::Truth(ask, expected) => (ask(instance) != *expected).then(|| (!expected).to_string()),
            Self::Seconds(ask, expected, within) => {
                (!numbers_agree(ask(instance), *expected, *within)).then(|| seconds(ask(instance)))
            }
            Self::Cooldown { state, .. } if instance.data(state).is_none() => {
                Some("no such state".to_owned())
            }
            Self::Cooldown { state, left, within } => Some(instance.cooldown_of(state))
                .filter(|&found| !numbers_agree(found, *left, *within))
                .map(seconds),
            Self::Var { path, value, within } => {
                let vars = instance.vars();
                let found = follow(&vars, path).unwrap_or(&Value::Nil);
                (!values_agree(value, found, *within)).then(|| found.to_string())
            }
        }
    }
}

fn owned<'a>(names: impl IntoIterator<Item = &'a Name>) -> Vec<Name> {
    names.into_iter().cloned().collect()
}

fn within(words: &mut Words<'_>) -> Parsed<f64> {
    if !words.take("within") {
        return Ok(TOLERANCE);
    }
    words.parse("the tolerance", "a number from 0", |within: &f64| within.is_finite() && *within >= 0.0)
}

/// Follows a path such as `home.x`, `path.2.x` or `path[2].x`. Lists count from 1, as in Lua.
fn follow<'a>(vars: &'a Value, path: &str) -> Option<&'a Value> {
    let step = |value: &'a Value, key: &str| {
        let index = || key.parse::<i64>().ok();
        value.get(key).or_else(|| match value {
            Value::List(items) => items.get(usize::try_from(index()?).ok()?.checked_sub(1)?),
            Value::Map(entries) => {
                let index = index()?;
                entries.iter().find(|(key, _)| key.as_i64() == Some(index)).map(|(_, value)| value)
            }
            _ => None,
        })
    };
    vars.get(path).or_else(|| path.split(['.', '[', ']']).filter(|key| !key.is_empty()).try_fold(vars, step))
}
