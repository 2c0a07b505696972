//! Outputs in the stored form: as much of each as a replay must repeat.

use std::fmt;

use serde::{Deserialize, Serialize};
use stategraph::{FaultKind, InstanceId, Name, Output, OutputFields, VisitId};

use super::values::Data;
use crate::addresses::without_addresses;
use crate::input::quote;
use crate::tolerance::{TOLERANCE, texts_agree, values_agree};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct RecordedOutput {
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

impl RecordedOutput {
    /// `None` for what depends on the host's listening, not on its calls.
    pub fn of(output: &Output) -> Option<Self> {
        let kind = Some(output.kind()).filter(|kind| !kind.depends_on_listener())?;
        let OutputFields { id, time, name, visit, parent, data, .. } = output.fields();
        let mut it = Self {
            kind: kind.as_str().to_owned(),
            id: id.map(InstanceId::number),
            time,
            visit: visit.map(VisitId::number),
            names: name.map(Name::to_string).into_iter().chain(parent.map(|id| id.to_string())).collect(),
            data: Data(data.cloned().unwrap_or_default()),
            text: String::new(),
        };
        match output {
            Output::Refused { refusal, .. } => {
                it.names = vec![refusal.reason.as_str().to_owned(), refusal.state.to_string()]
            }
            Output::Clip { region, at, .. } => {
                it.names.extend(region.iter().map(Name::to_string));
                it.data = Data((*at).into());
            }
            Output::Log { message, .. } => it.text = without_addresses(message),
            Output::Error(fault) => {
                it.names = vec![fault.kind.as_str().to_owned(), fault.handler.clone().unwrap_or_default()];
                match fault.kind {
                    // Where a script is stopped depends on the machine.
                    FaultKind::Time | FaultKind::Memory => (it.id, it.time) = (None, None),
                    _ => it.text = without_addresses(&fault.message),
                }
            }
            Output::Reload(reload) => it.names.push(if reload.ok { "ok" } else { "failed" }.to_owned()),
            _ => {}
        }
        Some(it)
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

impl fmt::Display for RecordedOutput {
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
