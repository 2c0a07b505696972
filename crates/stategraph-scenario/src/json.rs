//! The JSON lines. Tools depend on them: objects may gain fields, and none is renamed or dropped.

use serde::{Serialize, Serializer};
use serde_json::json;
use stategraph::{
    Diagnostic, FaultKind, Instance, InstanceId, Location, Name, OpenSpan, Output, Reload, Value,
};

use crate::Report;

type Json = serde_json::Value;

impl Report<'_> {
    /// The line that `stategraph run --json` prints for it, if any, without a line break.
    pub fn to_json(&self) -> Option<String> {
        let object = match *self {
            Self::Output(it) => output(it)?,
            Self::Show(it) => show(it),
            Self::Answer(id, outcome) => {
                json!({"type": "answer", "id": id.number(), "outcome": outcome.as_str()})
            }
            Self::Diagnostic(it) => typed("diagnostic", diagnostic(it)),
            Self::Saved(file) => json!({"type": "save", "file": file}),
            Self::Loaded(file, graphs) => {
                json!({"type": "load", "file": file, "graphs": Json::from_iter(graphs.iter().map(reload))})
            }
            Self::Error(message) => json!({"type": "error", "message": message}),
            Self::Help(text) => json!({"type": "help", "text": text}),
            Self::Ticked(_) | Self::Hint(_) => return None,
        };
        Some(object.to_string())
    }
}

fn output(output: &Output) -> Option<Json> {
    let id = output.id().map(|id| id.number());
    let change = |kind: &str, time: f64, state: &str, visit: u64| {
        json!({
            "type": kind, "id": id, "time": time, "state": state, "visit": visit,
        })
    };
    Some(match output {
        Output::Enter { time, state, visit, .. } => change("enter", *time, state, visit.number()),
        Output::Exit { time, state, visit, .. } => change("exit", *time, state, visit.number()),
        Output::Pause { time, state, visit, .. } => change("pause", *time, state, visit.number()),
        Output::Resume { time, state, visit, .. } => change("resume", *time, state, visit.number()),
        Output::Stop { time, .. } => json!({"type": "stop", "id": id, "time": time}),
        Output::Spawn { time, graph, parent, .. } => {
            json!({"type": "spawn", "id": id, "time": time, "graph": graph.as_str(), "parent": parent.number()})
        }
        Output::Despawn { time, .. } => json!({"type": "despawn", "id": id, "time": time}),
        Output::Emit { time, name, data, visit, .. } => json!({
            "type": "emit", "id": id, "time": time, "name": name.as_str(), "data": Data(data),
            "visit": visit.number(),
        }),
        Output::Refused { time, refusal, target, event, .. } => json!({
            "type": "refused", "id": id, "time": time, "reason": refusal.reason.as_str(),
            "state": refusal.state.as_str(), "target": target.as_deref(), "event": event.as_deref(),
        }),
        Output::Log { time, message, .. } => {
            json!({"type": "log", "id": id, "time": time, "message": message})
        }
        Output::Error(fault) => json!({
            "type": "error", "id": id, "time": fault.time, "message": fault.message,
            "kind": fault_kind(fault.kind), "graph": fault.graph.as_deref(), "state": fault.state.as_deref(),
            "handler": fault.handler, "file": fault.file, "line": fault.line, "traceback": fault.traceback,
        }),
        Output::Reload(it) => typed("reload", reload(it)),
        Output::Lost { count, .. } => json!({"type": "lost", "count": count}),
        Output::Step(it) => json!({
            "type": "cause", "id": id, "time": it.time, "cause": it.cause.as_str(), "event": it.event.as_deref(),
            "state": it.state.as_deref(), "file": it.location.as_ref().map(|at| &at.file),
            "line": it.location.as_ref().map(|at| at.line),
        }),
        Output::Unhandled(it) => {
            let skipped = it.skipped.iter().map(|rule| json!({
                "state": rule.state.as_deref(), "why": rule.obstacle.to_string(), "file": rule.location.file,
                "line": rule.location.line,
            }));
            json!({
                "type": "unhandled", "id": id, "time": it.time, "event": it.event.as_str(),
                "skipped": Json::from_iter(skipped),
            })
        }
        Output::Undelivered(it) => json!({
            "type": "undelivered", "id": id, "time": it.time, "event": it.event.as_str(), "fate": it.fate.as_str(),
        }),
        _ => return None,
    })
}

pub(crate) fn fault_kind(kind: FaultKind) -> &'static str {
    match kind {
        FaultKind::Script => "script",
        FaultKind::Panic => "panic",
        FaultKind::Time => "time",
        FaultKind::Memory => "memory",
        FaultKind::Cycle => "cycle",
        FaultKind::Firings => "firings",
        FaultKind::Deferred => "deferred",
        _ => "other",
    }
}

fn show(instance: Instance<'_>) -> Json {
    let mut object = json!({
        "type": "show", "id": instance.id().number(), "time": instance.now(),
        "state": instance.state().map(Name::as_str), "previous": instance.previous().map(Name::as_str),
        "active": names(instance.leaves()), "time_in_state": instance.time_in_state(),
        "tags": names(&instance.tags()), "can_move": instance.can_move(), "can_rotate": instance.can_rotate(),
        "vars": Data(&instance.vars()), "graph": instance.graph().as_str(), "running": instance.is_running(),
        "suspended": names(instance.suspended()),
    });
    let span =
        |it: &OpenSpan| json!({"state": it.state.as_deref(), "index": it.index, "name": it.name.as_deref()});
    let if_any = [
        ("held", names(instance.held_commands())),
        ("deferred", names(instance.deferred_events())),
        ("spans", instance.open_spans().iter().map(span).collect()),
        (
            "cooldowns",
            Json::Object(
                instance.cooldowns().map(|(state, left)| (state.to_string(), left.into())).collect(),
            ),
        ),
        ("parent", json!(instance.parent().map(InstanceId::number))),
    ];
    let is_empty = |value: &Json| value.is_null() || *value == json!([]) || *value == json!({});
    if_any.into_iter().filter(|(_, value)| !is_empty(value)).for_each(|(key, value)| object[key] = value);
    object
}

fn reload(reload: &Reload) -> Json {
    let moved = reload
        .moved
        .iter()
        .map(|it| json!({"id": it.id.number(), "left": names(&it.left), "entered": names(&it.entered)}));
    json!({
        "graph": reload.graph.as_str(), "ok": reload.ok,
        "diagnostics": Json::from_iter(reload.diagnostics.iter().map(diagnostic)),
        "changes": Json::from_iter(reload.changes.iter().map(ToString::to_string)),
        "instances": reload.instances, "moved": Json::from_iter(moved),
    })
}

fn diagnostic(it: &Diagnostic) -> Json {
    let place = |message: &str, at: &Location, source_line: &str| {
        json!({
            "message": message, "file": at.file, "line": at.line, "column": at.column,
            "source_line": source_line,
        })
    };
    let mut object = place(&it.message, &it.location, &it.source_line);
    object["severity"] = json!(if it.is_error() { "error" } else { "warning" });
    object["help"] = json!(it.help);
    object["notes"] =
        it.notes.iter().map(|note| place(&note.message, &note.location, &note.source_line)).collect();
    if let Some(code) = it.code {
        object["code"] = json!(code);
        object["end_line"] = json!(it.end.line);
        object["end_column"] = json!(it.end.column);
        object["suggestions"] = json!(it.suggestions);
    }
    object
}

fn typed(kind: &str, mut object: Json) -> Json {
    if let Some(fields) = object.as_object_mut() {
        fields.shift_insert(0, "type".to_owned(), kind.into());
    }
    object
}

fn names<'a>(names: impl IntoIterator<Item = &'a Name>) -> Json {
    names.into_iter().map(Name::as_str).collect()
}

/// A value as near as JSON comes: NaN and the infinities are null, and every key and string is text.
struct Data<'a>(&'a Value);

impl Serialize for Data<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let key = |key: &Value| key.as_str().map_or_else(|| key.to_string(), str::to_owned);
        match self.0 {
            Value::Bytes(bytes) => serializer.serialize_str(&String::from_utf8_lossy(bytes)),
            Value::List(items) => serializer.collect_seq(items.iter().map(Data)),
            Value::Map(entries) => {
                serializer.collect_map(entries.iter().map(|(k, value)| (key(k), Data(value))))
            }
            scalar => scalar.serialize(serializer),
        }
    }
}
