//! What a driver must print.

use std::sync::Mutex;

use anyhow::Result;
use stategraph::mlua::Variadic;
use stategraph::{Outcome, Output, Plain, Runtime, Source, Value};

use crate::calls::Play;

#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    Full,
    /// As much as Godot's signals tell.
    Signals,
}

impl Detail {
    /// Godot's vectors are maps of 32-bit floats, in an order of their own.
    pub fn blur(self, value: Value) -> Value {
        let round =
            |value: Value| value.as_f64().map_or_else(|| self.blur(value), |it| f64::from(it as f32).into());
        match value {
            _ if self == Self::Full => value,
            Value::List(items) => Value::List(items.into_iter().map(|item| self.blur(item)).collect()),
            Value::Map(mut entries) => {
                entries.sort_by_key(|(key, _)| key.to_string());
                Value::Map(entries.into_iter().map(|(key, value)| (key, round(value))).collect())
            }
            _ => value,
        }
    }
}

pub fn in_rust(play: &Play, detail: Detail) -> Result<Vec<Value>> {
    let opening = &play.opening;
    let builder = Runtime::builder(Source::memory(opening.files.iter().map(|(path, bytes)| (path, bytes))));
    let mut runtime = builder
        .seed(opening.seed)
        .fixed_rate(opening.fixed_rate)
        .max_fixed_steps(opening.max_fixed_steps)
        .build()?;
    for (function, answers) in &play.answers {
        let answers = Mutex::new(answers.clone().into_iter());
        runtime.register_function(function, move |(): &mut (), _, ()| {
            let values =
                answers.lock().ok().and_then(|mut answers| answers.next()).ok_or("it has no answer left")?;
            Ok(Variadic::from_iter(values.into_iter().map(Plain)))
        })?;
    }
    let mut reports = Vec::new();
    for input in &play.inputs {
        match runtime.lend(&mut (), |runtime| runtime.apply(input.clone())) {
            Ok(applied) => reports.extend(applied.outcome.map(outcome)),
            Err(error) => reports.push(error.to_string().into()),
        }
        for it in runtime.outputs() {
            reports.extend(if detail == Detail::Full { Some(output(&it)?) } else { signal(&it)? });
        }
    }
    Ok(reports.into_iter().map(|report| detail.blur(report)).collect())
}

fn outcome(outcome: Outcome) -> Value {
    Value::Int(match outcome {
        Outcome::Taken => 0,
        Outcome::Held => 1,
        Outcome::Refused(_) => 2,
        _ => 3,
    })
}

/// The first of these fields that the map has.
fn field(map: &Value, keys: &[&str], otherwise: impl Into<Value>) -> Value {
    keys.iter().find_map(|key| map.get(key).filter(|it| !it.is_nil())).cloned().unwrap_or(otherwise.into())
}

/// A list of its type, id, time, visit, parent, name and data. The data of a log or an error is its message.
pub fn output(output: &Output) -> Result<Value> {
    let map = Value::of(output)?;
    let name = field(&map, &["state", "name", "graph"], "");
    let (name, data) = match output {
        Output::Log { .. } | Output::Error(_) => ("".into(), field(&map, &["message"], "")),
        Output::Clip { name, .. } => (name.as_str().into(), map.clone()),
        Output::Refused { .. } | Output::Reload(_) | Output::Lost { .. } => (name, map.clone()),
        _ => (name, field(&map, &["data"], Value::Nil)),
    };
    let number = |key| field(&map, &[key], 0);
    let (kind, time) = (field(&map, &["type"], ""), field(&map, &["time"], 0.0));
    Ok(Value::List(vec![kind, number("id"), time, number("visit"), number("parent"), name, data]))
}

/// A list of its type, its id and the signal's arguments.
fn signal(output: &Output) -> Result<Option<Value>> {
    let map = Value::of(output)?;
    let fields = |keys: &[&str]| Vec::from_iter(keys.iter().map(|key| field(&map, &[key], Value::Nil)));
    let arguments = match output {
        Output::Stop { .. } | Output::Despawn { .. } => Vec::new(),
        Output::Spawn { .. } => fields(&["graph", "parent"]),
        Output::Emit { .. } => fields(&["name", "data", "visit"]),
        Output::Clip { .. } => {
            [fields(&["name", "at", "visit"]), vec![field(&map, &["region"], "")]].concat()
        }
        Output::Refused { refusal, .. } => {
            vec![refusal.reason.as_str().into(), refusal.state.as_str().into()]
        }
        Output::Error(_) => fields(&["message"]),
        Output::Reload(_) => fields(&["graph", "ok"]),
        Output::Log { .. } => return Ok(None),
        _ => fields(&["state"]),
    };
    Ok(Some(Value::List([vec![field(&map, &["type"], ""), field(&map, &["id"], 0)], arguments].concat())))
}
