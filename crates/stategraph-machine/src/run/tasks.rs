//! Coroutines that live as long as a visit.

use stategraph_graph::StateIx;

use super::Run;
use super::cycle::StepKind;
use crate::instance::{Alarm, Due, Pending, Task, TimerStatus};
use crate::{Cause, Event, Slot, TaskInput, Wait};

impl Run<'_> {
    pub fn start_task(&mut self, state: StateIx) {
        let thread = self.machine.slots.claim();
        self.run_task(state, thread, TaskInput::Start);
    }

    pub(super) fn resume_task(&mut self, state: StateIx, input: TaskInput<'_>) {
        let Some(task) = self.take_task(state) else { return };
        self.begin_step(|| StepKind::Task(state));
        let event = if let TaskInput::Event(event) = input { Some(&event.name) } else { None };
        self.explain(Cause::Task, state, event, || None);
        match task.thread {
            Some(thread) => self.run_task(state, thread, input),
            None => self.start_task(state),
        }
    }

    #[inline]
    pub fn cancel_task(&mut self, state: StateIx) {
        if self.instance().extras.is_some() {
            self.cancel_any_task(state);
        }
    }

    #[inline(never)]
    fn cancel_any_task(&mut self, state: StateIx) {
        if let Some(Task { thread: Some(thread), .. }) = self.take_task(state) {
            self.run_task(state, thread, TaskInput::Cancel);
        }
    }

    /// Leaves a task waiting for nothing.
    pub(super) fn stall_task(&mut self, state: StateIx) {
        if let Some(task) = self.take_task(state) {
            self.put_task(Task { awaited: None, woken_by: None, ..task });
        }
    }

    fn put_task(&mut self, task: Task) {
        let tasks = &mut self.instance_mut().extras_mut().tasks;
        tasks.insert(tasks.partition_point(|other| other.state < task.state), task);
    }

    /// Takes a task out, with the timer that it waits on.
    fn take_task(&mut self, state: StateIx) -> Option<Task> {
        let instance = self.instance_mut();
        let tasks = &mut instance.extras.as_mut()?.tasks;
        let task = tasks.remove(tasks.iter().position(|task| task.state == state)?);
        instance.timers.retain(|timer| timer.state != state || !matches!(timer.alarm, Alarm::Task));
        Some(task)
    }

    fn run_task(&mut self, state: StateIx, thread: Slot, input: TaskInput<'_>) {
        let Some(function) = self.graph[state].task else { return };
        let args = self.instance().visit(state).and_then(|visit| visit.args.clone());
        let call = self.call_of(function, args.as_ref(), [None; 2]);
        let mut wait = Some(Wait { event: None, limit: None });
        self.handle(state.into(), |scripts, machine| {
            scripts.run_task(machine, call, &thread, input).map(|next| wait = next).is_ok()
        });
        let wait = wait.filter(|_| !matches!(input, TaskInput::Cancel));
        let (Some(Wait { event, limit }), Some(visit)) = (wait, self.instance().visit(state)) else { return };
        let due = limit.map(|limit| Due::after(self.graph, visit.age(self.now), limit));
        if let Some(due) = due {
            self.instance_mut().add_timer(Pending {
                state,
                status: TimerStatus::Counting,
                due,
                alarm: Alarm::Task,
            });
        }
        self.put_task(Task { state, thread: Some(thread), awaited: event, woken_by: None });
    }

    /// Marks the tasks that wait for this event, and says whether there are any. They run once the
    /// rules have acted, if their states are still there.
    #[inline(never)]
    pub(super) fn wake_tasks(&mut self, event: &Event, addressee: Option<StateIx>) -> bool {
        let (graph, instance) = (self.graph, self.instance_mut());
        let Some(mut extras) = instance.extras.take() else { return false };
        let mut woke = false;
        for task in &mut extras.tasks {
            let in_reach = instance.is_active(task.state)
                && addressee.is_none_or(|state| graph.contains(task.state, state));
            if in_reach && task.awaited.take_if(|pattern| pattern.matches(&event.name)).is_some() {
                task.woken_by = Some(event.clone());
                woke = true;
            }
        }
        instance.extras = Some(extras);
        woke
    }

    #[inline]
    pub(super) fn resume_woken_task(&mut self) -> bool {
        let instance = self.instance();
        let Some(extras) = &instance.extras else { return false };
        let is_ready = |task: &&Task| {
            (task.woken_by.is_some() || task.thread.is_none()) && instance.is_active(task.state)
        };
        let Some((state, event)) =
            extras.tasks.iter().find(is_ready).map(|task| (task.state, task.woken_by.clone()))
        else {
            return false;
        };
        self.resume_task(state, event.as_ref().map_or(TaskInput::Start, TaskInput::Event));
        true
    }
}
