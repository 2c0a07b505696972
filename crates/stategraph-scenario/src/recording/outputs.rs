//! Outputs in the stored form: as much of each as a replay must repeat.

use std::fmt;

use serde::{Deserialize, Serialize};
use stategraph::{FaultKind, Name, Output, VisitId};

use super::values::Data;
use crate::addresses::without_addresses;
use crate::input::quote;
use crate::json::fault_kind;
use crate::scenario::tolerance::{TOLERANCE, texts_agree, values_agree};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Told {
    kind: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    time: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    visit: Option<u64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    names: Vec<String>,
    #[serde(skip_serializing_if = "Data::is_nil")]
    data: Data,
    #[serde(skip_serializing_if = "String::is_empty")]
    text: String,
}

impl Told {
    /// `None` for what depends on the host's listening, not on its calls.
    pub fn of(output: &Output) -> Option<Self> {
        let id = output.id().map(|id| id.number());
        let told = |kind: &str, time: f64, names: &[&str]| {
            let names = names.iter().map(ToString::to_string).collect();
            Self { kind: kind.to_owned(), id, time: Some(time), names, ..Self::default() }
        };
        let of_visit = |kind, time: &f64, name: &Name, visit: &VisitId| Self {
            visit: Some(visit.number()),
            ..told(kind, *time, &[name])
        };
        Some(match output {
            Output::Enter { time, state, visit, .. } => of_visit("enter", time, state, visit),
            Output::Exit { time, state, visit, .. } => of_visit("exit", time, state, visit),
            Output::Pause { time, state, visit, .. } => of_visit("pause", time, state, visit),
            Output::Resume { time, state, visit, .. } => of_visit("resume", time, state, visit),
            Output::Stop { time, .. } => told("stop", *time, &[]),
            Output::Spawn { time, graph, parent, .. } => told("spawn", *time, &[graph, &parent.to_string()]),
            Output::Despawn { time, .. } => told("despawn", *time, &[]),
            Output::Emit { time, name, data, visit, .. } => {
                Self { data: Data(data.clone()), ..of_visit("emit", time, name, visit) }
            }
            Output::Refused { time, refusal, .. } => {
                told("refused", *time, &[refusal.reason.as_str(), &refusal.state])
            }
            Output::Log { time, message, .. } => {
                Self { text: without_addresses(message), ..told("log", *time, &[]) }
            }
            Output::Error(fault) => {
                let handler = fault.handler.as_deref().unwrap_or_default();
                let error = told("error", fault.time, &[fault_kind(fault.kind), handler]);
                match fault.kind {
                    // Where a script is stopped depends on the machine.
                    FaultKind::Time | FaultKind::Memory => Self { id: None, time: None, ..error },
                    _ => Self { text: without_addresses(&fault.message), ..error },
                }
            }
            Output::Reload(reload) => Self {
                time: None,
                ..told("reload", 0.0, &[&reload.graph, if reload.ok { "ok" } else { "failed" }])
            },
            _ => return None,
        })
    }

    pub fn is_reload(&self) -> bool {
        self.kind == "reload"
    }

    /// Between two Luas, numbers compare by value, and each words its errors in its own way.
    pub fn agrees(&self, other: &Self, same_lua: bool) -> bool {
        // A recording may hold an address in a form that its release did not know.
        let text = without_addresses(&self.text);
        let contents_agree = if same_lua {
            // As text, `3` is not `3.0`, and NaN is NaN.
            text == other.text && self.data.0.to_string() == other.data.0.to_string()
        } else {
            values_agree(&self.data.0, &other.data.0, TOLERANCE)
                && (self.kind == "error" || texts_agree(&text, &other.text))
        };
        contents_agree
            && (&self.kind, self.id, self.time, self.visit, &self.names)
                == (&other.kind, other.id, other.time, other.visit, &other.names)
    }
}

impl fmt::Display for Told {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut words = Vec::from_iter(self.time.map(|time| time.to_string()));
        words.extend(self.id.map(|id| format!("@{id}")));
        words.push(self.kind.clone());
        words.extend(self.names.iter().map(|name| quote(name)));
        words.extend((!self.data.is_nil()).then(|| self.data.0.to_string()));
        words.extend((!self.text.is_empty()).then(|| self.text.clone()));
        words.extend(self.visit.map(|visit| format!("(visit {visit})")));
        f.write_str(&words.join(" "))
    }
}
