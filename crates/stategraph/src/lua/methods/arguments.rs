//! Reads what scripts pass, with messages that say what was wrong.

use mlua::{IntoLua, Lua, Value};
use stategraph_graph::{History, Name, NameRef, StateIx, did_you_mean, time};
use stategraph_machine::{Duration, Event, InstanceId, MoveOptions, Quantity, Random, Slot};

use super::{Answer, Invocation, to_text};
use crate::lua::raw;

impl Invocation<'_> {
    pub(super) fn name(&mut self, place: usize, what: &str) -> Result<Name, String> {
        let argument = &self.arguments[place];
        match raw::bytes(self.lua, argument).and_then(|text| str::from_utf8(text).ok()) {
            Some(text) if !text.is_empty() => Ok(self.stage.names.get(NameRef::new(text))),
            _ => Err(format!("`{}` needs the name of {what}, not {}", self.method, show(argument))),
        }
    }

    pub(super) fn state(&mut self, place: usize) -> Result<StateIx, String> {
        let name = self.name(place, "a state")?;
        self.look_up(&name)
    }

    /// The state that a name means to the running code. Of another instance, only full names count.
    pub(super) fn look_up(&mut self, name: &Name) -> Result<StateIx, String> {
        let caller = self.stage.machine.caller(self.seat).filter(|caller| caller.index() == self.index);
        let from = caller.map_or(StateIx::ROOT, |caller| caller.state());
        let graph = self.view()?.graph();
        graph.look_up(from, name).ok_or_else(|| {
            let scoped = graph.states[1..].iter().find(|state| state.own_name == *name);
            let help = scoped.map(|state| format!("from here, write its full name `{}`", state.name));
            let help = help.or_else(|| did_you_mean(name, graph.names_seen_by(from)));
            format!(
                "unknown state `{name}` in graph `{}`{}",
                graph.name,
                help.map_or(String::new(), |it| format!(": {it}"))
            )
        })
    }

    /// The id of an instance, which may be gone.
    pub(super) fn id(&self, place: usize) -> Result<InstanceId, String> {
        let argument = &self.arguments[place];
        let id = whole_number(argument).and_then(|id| u64::try_from(id).ok());
        id.map(InstanceId::from_number)
            .ok_or_else(|| format!("`{}` needs an instance's `id()`, not {}", self.method, show(argument)))
    }

    /// A state if one is given.
    pub(super) fn optional_state(&mut self, place: usize) -> Result<Option<StateIx>, String> {
        if self.arguments[place].is_nil() { Ok(None) } else { self.state(place).map(Some) }
    }

    pub(super) fn payload(&mut self, place: usize) -> Result<Option<Slot>, String> {
        let value = std::mem::take(&mut self.arguments[place]);
        self.hold(&value)
    }

    /// Keeps a value for the machine, unless it is nil.
    pub(super) fn hold(&mut self, value: &Value) -> Result<Option<Slot>, String> {
        if value.is_nil() {
            return Ok(None);
        }
        let slot = self.stage.machine.slots.claim();
        self.tables.values.raw_seti(slot.index() as usize, value).map_err(to_text)?;
        Ok(Some(slot))
    }

    /// A name, and the payload after it.
    pub(super) fn event(&mut self, place: usize) -> Result<Event, String> {
        Ok(Event { name: self.name(place, "an event")?, payload: self.payload(place + 1)? })
    }

    pub(super) fn move_options(&self, place: usize) -> Result<MoveOptions, String> {
        let mut options = MoveOptions::default();
        let table = match &self.arguments[place] {
            Value::Nil => return Ok(options),
            Value::Table(table) => table,
            other => {
                return Err(format!("options are a table such as `{{ force = true }}`, not {}", show(other)));
            }
        };
        for (key, value) in table.pairs::<Value, Value>().flatten() {
            let text =
                |value: &Value| value.as_string().map(mlua::LuaString::to_string_lossy).unwrap_or_default();
            match (text(&key).as_str(), text(&value).to_lowercase().as_str()) {
                ("force", _) => options.force = value != Value::Boolean(false),
                ("history", "off") => options.history = Some(History::Off),
                ("history", "shallow") => options.history = Some(History::Shallow),
                ("history", "deep") => options.history = Some(History::Deep),
                ("history", _) => {
                    return Err(format!(r#"`history` is "Off", "Shallow" or "Deep", not {}"#, show(&value)));
                }
                _ => return Err(format!("unknown option {}: there are `force` and `history`", show(&key))),
            }
        }
        Ok(options)
    }
}

pub(super) fn number(value: &Value) -> Option<f64> {
    value.as_number().or_else(|| value.as_integer().map(|number| number as f64))
}

pub(super) fn whole_number(value: &Value) -> Option<i64> {
    value
        .as_i64()
        .or_else(|| value.as_number().filter(|it| it.fract() == 0.0 && it.abs() < 2e18).map(|it| it as i64))
}

/// A value as a message names it.
pub(super) fn show(value: &Value) -> String {
    match value {
        Value::String(text) => format!("{:?}", text.to_string_lossy().chars().take(60).collect::<String>()),
        Value::Nil | Value::Boolean(false) => "nil".to_owned(),
        _ => number(value).map_or_else(|| format!("a {}", value.type_name()), |number| number.to_string()),
    }
}

pub(in crate::lua) fn duration(value: &Value, in_frames: bool) -> Result<Duration, String> {
    if in_frames {
        let frames = whole_number(value).and_then(|frames| u32::try_from(frames).ok());
        return frames
            .map(Duration::Frames)
            .ok_or_else(|| format!("frames are a whole number from 0, not {}", show(value)));
    }
    let time = number(value).and_then(time::from_seconds);
    time.map(Duration::Time)
        .ok_or_else(|| format!("a time is a number of seconds from 0 to 100 years, not {}", show(value)))
}

/// What an expression gave, as a number of this sort. A weight that is false is 0.
pub(in crate::lua) fn quantity(value: &Value, quantity: Quantity) -> Result<f64, String> {
    let (range, what) = match quantity {
        Quantity::Weight if *value == Value::Boolean(false) => return Ok(0.0),
        Quantity::Weight => (f64::MIN..=f64::MAX, "a weight is a finite number"),
        Quantity::Frames => (0.0..=u32::MAX.into(), "frames are a number from 0"),
    };
    number(value)
        .filter(|number| range.contains(number))
        .ok_or_else(|| format!("{what}, not {}", show(value)))
}

/// As `math.random`.
pub(in crate::lua) fn draw(lua: &Lua, random: &mut Random, low: &Value, high: &Value) -> Answer {
    let bound = |value| {
        whole_number(value).ok_or_else(|| format!("`random` takes whole numbers, not {}", show(value)))
    };
    let (low, high) = match (low, high) {
        (Value::Nil, Value::Nil) => return Ok(Value::Number(random.fraction())),
        (only, Value::Nil) if cfg!(feature = "lua54") && whole_number(only) == Some(0) => {
            (i64::MIN, i64::MAX)
        }
        (only, Value::Nil) => (1, bound(only)?),
        _ => (bound(low)?, bound(high)?),
    };
    if low > high {
        return Err(format!("`random` has nothing to choose from {low} to {high}"));
    }
    random.between(low, high).into_lua(lua).map_err(to_text)
}
