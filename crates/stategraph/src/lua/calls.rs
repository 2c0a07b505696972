//! Runs the machine's calls, each under the budgets and with the machine lent to the scripts.

use std::ops::Range;

use mlua::{Function, IntoLuaMulti, Lua};
use stategraph_graph::time::Flicks;
use stategraph_graph::{EventPattern, FunctionIx, Location, NameRef, Value};
use stategraph_machine::{
    Batch, Call, Duration, FaultKind, GraphIx, Machine, Quantity, RosterEdit, Scripts, Slot, TaskInput, Wait,
};

use super::budget::cursor;
use super::failure::full_name;
use super::methods::{duration, quantity};
use super::raw::{HandlerCall, Item, Passed};
use super::{Engine, Failure, convert, places, raw};
use crate::journal::Overrun;

impl Engine {
    /// Turns on again every function that overran.
    pub fn turn_all_on(&mut self) {
        self.turned_off.iter_mut().for_each(Vec::clear);
        run_own(&self.lua, &self.core.turn_all_on, ());
    }

    /// One call of play. `Err` has the seat that a batch had reached.
    #[inline]
    fn play<T>(
        &mut self,
        machine: &mut Box<Machine>,
        (graph, function): (GraphIx, Option<FunctionIx>),
        seats: Option<&Range<usize>>,
        body: impl Fn(&Self, Range<usize>) -> mlua::Result<T>,
    ) -> Result<T, (Failure, usize)> {
        self.calls += 1;
        // For a host that sends and sends, and never ticks.
        if let Some(collector) = self.collector.as_mut().filter(|_| self.calls.is_multiple_of(1024)) {
            collector.catch_up(&self.lua);
        }
        let replayed = self.overruns_to_replay.iter().find(|overrun| overrun.call == self.calls).copied();
        let end = seats.map_or(0, |seats| {
            replayed.map_or(seats.end, |it| (it.seat + 1).clamp(seats.start + 1, seats.end))
        });
        if self.is_timing {
            self.stage.lock().stopwatch.start(graph);
        }
        let start = seats.map_or(0, |seats| seats.start);
        let result = match self.leak_search {
            None => self.run_budgeted(machine, |engine| body(engine, start..end)),
            Some(_) => self.run_searching(machine, (graph, function), start..end, body),
        };
        if self.is_timing {
            self.stage.lock().stopwatch.lap(machine, start);
        }
        let (failure, reached) = match (result, replayed) {
            (Ok(value), None) => return Ok(value),
            // With more time, a replay can reach an error that the recorded call was stopped before.
            (Err(failure), Some(overrun)) if failure.kind != overrun.kind || failure.is_blameless => {
                (self.overrun_as_recorded(overrun.kind), end)
            }
            (Ok(_), Some(overrun)) => (self.overrun_as_recorded(overrun.kind), end),
            (Err(failure), _) => (failure, self.tables.cursor.raw_get(cursor::SEAT).unwrap_or(0)),
        };
        let seat = seats.map_or(0, |seats| reached.saturating_sub(1).clamp(seats.start, seats.end - 1));
        if failure.is_overrun() {
            self.overruns.push(Overrun { call: self.calls, seat, kind: failure.kind });
        }
        Err((failure, seat))
    }

    /// A single call, whose failure is reported.
    #[inline]
    fn play_one<T>(
        &mut self,
        machine: &mut Box<Machine>,
        call: Call<'_>,
        body: impl Fn(&Self) -> mlua::Result<T>,
    ) -> Option<T> {
        if self.is_off(call.graph, call.function) {
            return None;
        }
        let result = self.play(machine, (call.graph, Some(call.function)), None, |engine, _| body(engine));
        result.map_err(|(failure, _)| self.report(machine, call.graph, call.function, 0, failure)).ok()
    }

    #[inline]
    fn invoke<T>(
        &mut self,
        machine: &mut Box<Machine>,
        call: Call<'_>,
        read: impl Fn(Item<'_>) -> T,
    ) -> Option<T> {
        match self.strings.places(call.names) {
            Ok(names) => self.pass(machine, call, Passed::Payload { slot: slot(call.payload), names }, read),
            Err(error) => self.play_one(machine, call, |_| Err(error.clone())),
        }
    }

    #[inline]
    fn pass<T>(
        &mut self,
        machine: &mut Box<Machine>,
        call @ Call { graph, function, instance, .. }: Call<'_>,
        passed: Passed,
        read: impl Fn(Item<'_>) -> T,
    ) -> Option<T> {
        let enters = self.entered != Some(graph);
        let raw = HandlerCall {
            graph: graph.0 + 1,
            function: function.0 + 1,
            instance: instance + 1,
            passed,
            enters,
        };
        let result = self.play_one(machine, call, |engine| raw.run(&engine.lua, &engine.anchors, &read))?;
        self.entered = Some(graph);
        Some(result)
    }

    /// Reads an expression, and reports a value that `convert` refuses.
    fn read_as<T>(
        &mut self,
        machine: &mut Box<Machine>,
        call: Call<'_>,
        convert: impl Fn(Item<'_>) -> Result<T, String>,
    ) -> Option<T> {
        let value =
            self.invoke(machine, call, convert)?.map_err(|cause| Failure::new(FaultKind::Script, cause));
        value.map_err(|failure| self.report(machine, call.graph, call.function, 0, failure)).ok()
    }

    /// `body` is given the seats to run.
    fn play_batch(
        &mut self,
        machine: &mut Box<Machine>,
        batch: &Batch,
        guard: Option<FunctionIx>,
        body: impl Fn(&Self, Range<usize>) -> mlua::Result<()>,
    ) -> Result<(), usize> {
        self.play(machine, (batch.graph, guard), Some(&batch.seats), body).map_err(|(failure, seat)| {
            let handler = machine.running_at(seat).and_then(|(_, handler)| handler);
            if let Some(function) = handler.or(guard.filter(|_| failure.is_overrun() || failure.is_blameless))
            {
                self.report(machine, batch.graph, function, seat, failure);
            }
            seat
        })
    }

    #[cold]
    fn report(
        &mut self,
        machine: &mut Machine,
        graph: GraphIx,
        function: FunctionIx,
        seat: usize,
        mut failure: Failure,
    ) {
        let code = &machine.graph(graph)[function];
        failure.place = failure.place.or_else(|| self.definition(graph, function));
        if failure.is_overrun() {
            self.turned_off[graph.0 as usize].push(function.0);
            run_own(&self.lua, &self.core.turn_off, (graph.0 + 1, function.0 + 1));
            failure.cause = format!("`{}` {}; it is off until a reload", full_name(code), failure.cause);
        }
        machine.report(seat, failure.into_fault(code));
    }

    fn read_wait(
        &self,
        (in_frames, amount, event): (Option<bool>, mlua::Value, mlua::Value),
    ) -> Option<Wait> {
        let in_frames = in_frames?;
        raw::with_arguments(&self.lua, &[amount, event], |arguments| {
            let event = arguments.get(1).as_str().map(|event| match event.ends_with('*') {
                true => EventPattern::parse(event),
                false => EventPattern::Exact(self.stage.lock().names.get(NameRef::new(event))),
            });
            let amount = Some(arguments.get(0)).filter(|amount| !amount.is_nil());
            Some(Wait { event, limit: amount.and_then(|amount| duration(amount, in_frames).ok()) })
        })
    }
}

/// Calls the runtime's own Lua. No script code runs and no budget applies, so it fails only if the
/// host's own allocator refuses.
pub(super) fn run_own(lua: &Lua, function: &Function, args: impl IntoLuaMulti) {
    let result = raw::unlimited(lua, || function.call::<()>(args));
    debug_assert!(matches!(result, Ok(()) | Err(mlua::Error::MemoryError(_))), "{result:?}");
}

fn slot(slot: Option<&Slot>) -> u32 {
    slot.map_or(0, Slot::index)
}

impl Scripts for Engine {
    fn call(&mut self, machine: &mut Box<Machine>, call: Call<'_>) -> bool {
        self.invoke(machine, call, |_| ()).is_some()
    }

    fn update(&mut self, machine: &mut Box<Machine>, call: Call<'_>, dt: f64) -> bool {
        self.pass(machine, call, Passed::Seconds(dt), |_| ()).is_some()
    }

    fn test(&mut self, machine: &mut Box<Machine>, call: Call<'_>) -> bool {
        self.invoke(machine, call, |item| item.is_true()).unwrap_or(false)
    }

    fn time(&mut self, machine: &mut Box<Machine>, call: Call<'_>) -> Option<Flicks> {
        match self.read_as(machine, call, |value| duration(value, false))? {
            Duration::Time(time) => Some(time),
            Duration::Frames(_) => None,
        }
    }

    fn number(&mut self, machine: &mut Box<Machine>, call: Call<'_>, sort: Quantity) -> Option<f64> {
        self.read_as(machine, call, |value| quantity(value, sort))
    }

    fn run_task(
        &mut self,
        machine: &mut Box<Machine>,
        call: Call<'_>,
        thread: &Slot,
        input: TaskInput<'_>,
    ) -> Result<Option<Wait>, ()> {
        let (graph, thread) = (call.graph.0 + 1, thread.index());
        let wait = self.play_one(machine, call, |engine| match input {
            TaskInput::Start => engine.core.start_task.call((
                graph,
                call.function.0 + 1,
                call.instance + 1,
                slot(call.payload),
                thread,
            )),
            TaskInput::Elapsed => engine.core.resume_task.call((graph, thread, mlua::Nil, 0)),
            TaskInput::Event(event) => engine.core.resume_task.call((
                graph,
                thread,
                event.name.as_str(),
                slot(event.payload.as_ref()),
            )),
            TaskInput::Cancel => engine.core.cancel_task.call((graph, thread)),
        });
        wait.map(|wait| self.read_wait(wait)).ok_or(())
    }

    fn update_all(&mut self, machine: &mut Box<Machine>, batch: Batch, dt: f64) -> Result<(), usize> {
        self.play_batch(machine, &batch, None, |engine, seats| {
            let run = if engine.is_timing { &engine.core.update_all_timed } else { &engine.core.update_all };
            run.call((batch.roster, seats.start + 1, seats.end, dt))
        })
    }

    fn test_all(&mut self, machine: &mut Box<Machine>, batch: Batch, guard: FunctionIx) -> Result<(), usize> {
        self.play_batch(machine, &batch, Some(guard), |engine, seats| {
            engine.core.test_all.call((
                batch.graph.0 + 1,
                guard.0 + 1,
                batch.roster,
                seats.start + 1,
                seats.end,
            ))
        })
    }

    #[inline]
    fn is_off(&self, graph: GraphIx, function: FunctionIx) -> bool {
        self.turned_off[graph.0 as usize].contains(&function.0)
    }

    fn edit_roster(&mut self, graph: GraphIx, roster: u32, edits: &[RosterEdit]) {
        self.edit_seats(graph, roster, edits);
    }

    fn release(&mut self, instance: u32) {
        let released = self.set_self(instance, None);
        debug_assert!(released.is_ok(), "it only clears entries");
    }

    fn store(&mut self, machine: &mut Machine, value: &Value) -> Option<Slot> {
        self.hold_plain(&mut machine.slots, value).ok()?
    }

    fn waiting_line(&self, thread: &Slot) -> Option<Location> {
        places::innermost(
            raw::waiting_lines(&self.tables.values.raw_get(thread.index()).ok()?),
            &self.files(),
        )
    }

    fn read(&mut self, slot: &Slot) -> Result<Value, String> {
        convert::from_lua(&self.lua, &self.tables.values.raw_get(slot.index()).unwrap_or_default(), "payload")
    }
}
