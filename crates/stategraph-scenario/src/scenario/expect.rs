//! The `expect` lines.

use stategraph::{Instance, Name, Value};
use strum::{EnumString, VariantNames};

use crate::input::{Parsed, Role, Words, quote};
use crate::tolerance::{TOLERANCE, numbers_agree, seconds, values_agree};

/// The word after `expect`.
#[derive(Clone, Copy, PartialEq, EnumString, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub(super) enum Subject {
    State,
    Previous,
    Active,
    Suspended,
    Tags,
    Var,
    Time,
    Now,
    CanMove,
    CanRotate,
    Stopped,
    Held,
    Deferred,
    Cooldown,
}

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
        Ok(match words.keyword("something to expect", &[])? {
            Subject::State => Self::Names(|it| owned(it.state()), vec![words.mention(Role::State)?]),
            Subject::Previous => Self::Names(
                |it| owned(it.previous()),
                Vec::from_iter(words.optional(|it| it.mention(Role::State))?),
            ),
            Subject::Active => Self::Names(|it| owned(it.leaves()), words.mentions(Role::State)?),
            Subject::Suspended => Self::Names(|it| owned(it.suspended()), words.mentions(Role::State)?),
            Subject::Tags => {
                let mut tags = words.mentions(Role::Tag)?;
                tags.sort();
                Self::Names(|it| it.tags(), tags)
            }
            Subject::Var => Self::Var {
                path: words.mention(Role::VarPath)?.to_string(),
                value: words.value()?,
                within: within(words)?,
            },
            Subject::Time => {
                Self::Seconds(|it| it.time_in_state(), words.number("the time")?, within(words)?)
            }
            Subject::Now => Self::Seconds(|it| it.now(), words.number("the time")?, within(words)?),
            Subject::CanMove => Self::Truth(|it| it.can_move(), truth(words)?),
            Subject::CanRotate => Self::Truth(|it| it.can_rotate(), truth(words)?),
            Subject::Stopped => Self::Truth(|it| !it.is_running(), true),
            Subject::Held => Self::Names(|it| owned(it.held_commands()), words.mentions(Role::Event)?),
            Subject::Deferred => Self::Names(|it| owned(it.deferred_events()), words.mentions(Role::Event)?),
            Subject::Cooldown => Self::Cooldown {
                state: words.mention(Role::State)?,
                left: words.number("the time left")?,
                within: within(words)?,
            },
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
