//! Runs the machine's calls, each under the budgets and with the machine lent to the scripts.

use std::ops::Range;

use stategraph_graph::time::Flicks;
use stategraph_graph::{EventPattern, FunctionIx, Location, NameRef, Value};
use stategraph_machine::{
    Batch, Call, CarriedTask, Duration, GraphIx, Machine, Quantity, RosterEdit, Scripts, Slot, TaskEdit,
    TaskInput, Wait,
};

use super::Engine;
use super::dispatch::{Dispatcher, RawWait};
use super::failure::{Failure, FailureKind, full_name, places};
use super::heap::convert;
use super::methods::{duration, quantity};
use super::raw::{self, HandlerArgs, Item};
use crate::journal::Overrun;

impl Engine {
    /// One call of play. `Err` has the seat that a batch had reached.
    #[inline]
    fn play<T>(
        &mut self,
        machine: &mut Box<Machine>,
        (graph, function): (GraphIx, Option<FunctionIx>),
        seats: Option<&Range<usize>>,
        body: impl Fn(&Dispatcher, Range<usize>) -> mlua::Result<T>,
    ) -> Result<T, (Failure, usize)> {
        self.calls += 1;
        // For a host that sends and sends, and never ticks.
        if self.calls.is_multiple_of(1024) {
            self.heap.collect_if_behind();
        }
        let replayed = self.overruns_to_replay.iter().find(|overrun| overrun.call == self.calls).copied();
        let end = seats.map_or(0, |seats| {
            replayed.map_or(seats.end, |it| (it.seat + 1).clamp(seats.start + 1, seats.end))
        });
        if self.is_timing {
            self.context.lock().stopwatch.start(graph);
        }
        let start = seats.map_or(0, |seats| seats.start);
        self.dispatcher.entered = None;
        let result = self
            .guard
            .run_for_play(machine, (graph, function), start..end, |seats| body(&self.dispatcher, seats));
        if self.is_timing {
            self.context.lock().stopwatch.lap(machine, start);
        }
        let (failure, reached) = match (result, replayed) {
            (Ok(value), None) => return Ok(value),
            (Err(failure), None) => (failure, self.guard.seat_reached()),
            (Err(failure), Some(it)) if failure.overrun() == Some(it.kind) => {
                (failure, self.guard.seat_reached())
            }
            // With more time, a replay can finish, or reach an error that the recorded call was stopped before.
            (_, Some(overrun)) => (self.guard.overrun_as_recorded(overrun.kind), end),
        };
        let seat = seats.map_or(0, |seats| reached.saturating_sub(1).clamp(seats.start, seats.end - 1));
        self.overruns.extend(failure.overrun().map(|kind| Overrun { call: self.calls, seat, kind }));
        Err((failure, seat))
    }

    /// A single call, whose failure is reported.
    #[inline]
    fn play_one<T>(
        &mut self,
        machine: &mut Box<Machine>,
        call: Call<'_>,
        body: impl Fn(&Dispatcher) -> mlua::Result<T>,
    ) -> Option<T> {
        if self.is_off(call.graph, call.function) {
            return None;
        }
        let result =
            self.play(machine, (call.graph, Some(call.function)), None, |dispatcher, _| body(dispatcher));
        result.map_err(|(failure, _)| self.report(machine, call.graph, call.function, 0, failure)).ok()
    }

    #[inline]
    fn invoke<T>(
        &mut self,
        machine: &mut Box<Machine>,
        call: Call<'_>,
        read: impl Fn(Item<'_>) -> T,
    ) -> Option<T> {
        match self.dispatcher.payload_of(call) {
            Ok(passed) => self.pass(machine, call, passed, read),
            Err(error) => self.play_one(machine, call, |_| Err(error.clone())),
        }
    }

    #[inline]
    fn pass<T>(
        &mut self,
        machine: &mut Box<Machine>,
        call: Call<'_>,
        passed: HandlerArgs,
        read: impl Fn(Item<'_>) -> T,
    ) -> Option<T> {
        let prepared = self.dispatcher.prepare(call, passed);
        let result = self.play_one(machine, call, |dispatcher| dispatcher.run_handler(prepared, &read))?;
        self.dispatcher.entered = Some(call.graph);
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
            self.invoke(machine, call, convert)?.map_err(|cause| Failure::new(FailureKind::Script, cause));
        value.map_err(|failure| self.report(machine, call.graph, call.function, 0, failure)).ok()
    }

    /// `body` is given the seats to run.
    fn play_batch(
        &mut self,
        machine: &mut Box<Machine>,
        batch: &Batch,
        guard: Option<FunctionIx>,
        body: impl Fn(&Dispatcher, Range<usize>) -> mlua::Result<()>,
    ) -> Result<(), usize> {
        self.play(machine, (batch.graph, guard), Some(&batch.seats), body).map_err(|(failure, seat)| {
            let handler = machine.running_at(seat).and_then(|(_, handler)| handler);
            let lacked_budget = failure.overrun().is_some() || failure.kind == FailureKind::MemoryFull;
            if let Some(function) = handler.or(guard.filter(|_| lacked_budget)) {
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
        failure.place = failure.place.or_else(|| self.programs.definition(graph, function));
        if failure.overrun().is_some() {
            self.dispatcher.turn_off(graph, function);
            failure.cause = format!("`{}` {}; it is off until a reload", full_name(code), failure.cause);
        }
        machine.report(seat, failure.into_fault(code));
    }

    fn read_wait(&self, (in_frames, amount, event): RawWait) -> Option<Wait> {
        let in_frames = in_frames?;
        raw::with_arguments(self.lua(), &[amount, event], |arguments| {
            let event = arguments.get(1).as_str().map(|event| match event.ends_with('*') {
                true => EventPattern::parse(event),
                false => EventPattern::Exact(self.context.lock().names.get(NameRef::new(event))),
            });
            let amount = Some(arguments.get(0)).filter(|amount| !amount.is_nil());
            Some(Wait { event, limit: amount.and_then(|amount| duration(amount, in_frames).ok()) })
        })
    }
}

impl Scripts for Engine {
    fn call(&mut self, machine: &mut Box<Machine>, call: Call<'_>) -> bool {
        self.invoke(machine, call, |_| ()).is_some()
    }

    fn update(&mut self, machine: &mut Box<Machine>, call: Call<'_>, dt: f64) -> bool {
        self.pass(machine, call, HandlerArgs::Seconds(dt), |_| ()).is_some()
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

    fn compute(&mut self, machine: &mut Box<Machine>, call: Call<'_>) -> Option<Option<Slot>> {
        let slot = machine.slots.claim();
        self.play_one(machine, call, |dispatcher| dispatcher.compute(call, &slot))
            .map(|is_some| is_some.then_some(slot))
    }

    fn run_task(
        &mut self,
        machine: &mut Box<Machine>,
        call: Call<'_>,
        thread: &Slot,
        input: TaskInput<'_>,
    ) -> Result<Option<Wait>, ()> {
        let wait = self.play_one(machine, call, |dispatcher| dispatcher.run_task(call, thread, input));
        if wait.is_none() && !self.is_off(call.graph, call.function) {
            let _ = self
                .heap
                .call_core::<()>("note_failed_task", (call.graph.0 + 1, call.function.0 + 1, thread.index()));
        }
        wait.map(|wait| self.read_wait(wait)).ok_or(())
    }

    fn carry_task(
        &mut self,
        machine: &mut Box<Machine>,
        call: Call<'_>,
        thread: &Slot,
        edit: TaskEdit,
    ) -> CarriedTask {
        let Some((goes_on, losses)) =
            self.play_one(machine, call, |dispatcher| dispatcher.carry_task(call, thread, edit))
        else {
            return CarriedTask {
                goes_on: false,
                losses: vec![(None, "it starts over, since it failed to go on".to_owned())],
            };
        };
        let read = |loss: mlua::Table| {
            let place = loss.raw_get::<String>("chunk").ok().zip(loss.raw_get("line").ok());
            let why =
                loss.raw_get::<mlua::LuaString>("why").map(|why| why.to_string_lossy()).unwrap_or_default();
            (place.and_then(|(chunk, line)| places::location(&chunk, line, &self.files())), why)
        };
        CarriedTask { goes_on, losses: losses.sequence_values().flatten().map(read).collect() }
    }

    fn update_all(&mut self, machine: &mut Box<Machine>, batch: Batch, dt: f64) -> Result<(), usize> {
        let is_timed = self.is_timing;
        self.play_batch(machine, &batch, None, |dispatcher, seats| {
            dispatcher.update_all(&batch, seats, dt, is_timed)
        })
    }

    fn test_all(&mut self, machine: &mut Box<Machine>, batch: Batch, guard: FunctionIx) -> Result<(), usize> {
        self.play_batch(machine, &batch, Some(guard), |dispatcher, seats| {
            dispatcher.test_all(&batch, seats, guard)
        })
    }

    #[inline]
    fn is_off(&self, graph: GraphIx, function: FunctionIx) -> bool {
        self.dispatcher.is_off(graph, function)
    }

    fn edit_roster(&mut self, graph: GraphIx, roster: u32, edits: &[RosterEdit]) {
        self.dispatcher.edit_roster(graph, roster, edits);
    }

    fn release(&mut self, instance: u32) {
        let released = self.heap.set_self(instance, None);
        debug_assert!(released.is_ok(), "it only clears entries");
    }

    fn store(&mut self, machine: &mut Machine, value: &Value) -> Option<Slot> {
        self.heap.hold_plain(&mut machine.slots, value).ok()?
    }

    fn waiting_line(&self, graph: GraphIx, task: FunctionIx, thread: &Slot) -> Option<Location> {
        match self.heap.call_core("waiting_place", (graph.0 + 1, task.0 + 1, thread.index())).ok()? {
            (mlua::Value::Thread(thread), None) => {
                places::innermost(raw::waiting_lines(&thread), &self.files())
            }
            (chunk, line) => places::location(&chunk.as_string()?.to_string_lossy(), line?, &self.files()),
        }
    }

    fn read(&mut self, slot: &Slot) -> Result<Value, String> {
        convert::from_lua(self.lua(), &self.heap.held(slot), "payload")
    }
}
