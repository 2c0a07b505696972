//! The methods of `self`.

mod arguments;
mod children;
mod commands;
mod inquiries;
mod questions;
mod visits;

use std::sync::Arc;

pub(super) use arguments::{draw, duration, quantity};
use mlua::{Lua, Table, Value};
use parking_lot::Mutex;
use stategraph_machine::{Caller, View};

use super::{Stage, Tables};

/// `Err` is raised at the script's line.
type Answer = Result<Value, String>;

type Method = fn(&mut Invocation<'_>) -> Answer;

/// One call of a method.
struct Invocation<'a> {
    lua: &'a Lua,
    tables: &'a Tables,
    stage: &'a mut Stage,
    method: &'static str,
    /// The instance that `self` is.
    index: u32,
    seat: usize,
    arguments: [Value; 3],
}

pub(super) fn register(
    lua: &Lua,
    native: &Table,
    stage: &Arc<Mutex<Stage>>,
    tables: &Tables,
) -> mlua::Result<()> {
    let create = |method: &'static str, body: Method| {
        let (stage, tables) = (stage.clone(), tables.clone());
        lua.create_function(move |lua, (index, seat, a, b, c): (Option<u32>, usize, Value, Value, Value)| {
            // `core/methods.lua` says why not.
            let Some(index) = index else { return Ok(reply(Err("no live instance".to_owned()))) };
            let (stage, index, seat) = (&mut *stage.lock(), index - 1, seat.wrapping_sub(1));
            Ok(reply(body(&mut Invocation {
                lua,
                tables: &tables,
                stage,
                method,
                index,
                seat,
                arguments: [a, b, c],
            })))
        })
    };
    for (group, methods) in [
        ("commands", commands::ALL),
        ("questions", questions::ALL),
        ("inquiries", inquiries::ALL),
        ("children", children::ALL),
        ("visits", visits::ALL),
    ] {
        let table = lua.create_table()?;
        for &(name, body) in methods {
            table.raw_set(name, create(name, body)?)?;
        }
        native.raw_set(group, table)?;
    }
    let has_metatable = |_: &Lua, (value, meta): (Value, Table)| {
        Ok(value.as_table().and_then(Table::metatable) == Some(meta))
    };
    native.raw_set("has_metatable", lua.create_function(has_metatable)?)?;
    native.raw_set("check_wait", create("wait", commands::check_wait)?)
}

pub(super) fn reply(answer: Answer) -> (Value, Option<String>) {
    answer.map_or_else(|problem| (Value::Nil, Some(problem)), |value| (value, None))
}

impl Invocation<'_> {
    fn view(&self) -> Result<View<'_>, String> {
        let view = self.stage.machine.view_at(self.index);
        view.ok_or_else(|| format!("`{}` works only while the runtime is running a script", self.method))
    }

    /// The running handler or expression, if it is this instance's.
    fn caller(&mut self) -> Result<Caller<'_>, String> {
        let (index, method) = (self.index, self.method);
        let caller = self.stage.machine.caller(self.seat).filter(|caller| caller.index() == index);
        caller.ok_or_else(|| {
            format!("`{method}` works only from the instance's own handlers; use `send_to` to reach another")
        })
    }

    /// The running handler, if it is this instance's.
    fn handler(&mut self) -> Result<Caller<'_>, String> {
        let method = self.method;
        let caller = self.caller()?;
        caller
            .is_handler()
            .then_some(caller)
            .ok_or_else(|| format!("an expression cannot call `{method}`, which changes things"))
    }
}

fn to_text(error: mlua::Error) -> String {
    super::failure::flatten(&error)
}
