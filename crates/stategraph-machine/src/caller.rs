//! What a script may do while the machine is lent to it.

use stategraph_graph::time::Flicks;
use stategraph_graph::{FunctionIx, Location, Move, Name, StateIx, Value};

use crate::choose::Delivery;
use crate::instance::{Alarm, Due, Instance, Pending, TimerStatus};
use crate::mail::Mail;
use crate::output::public_name;
use crate::scratch::{Intent, Job, MoveOrStop, Running, Scratch};
use crate::{
    Cause, Child, Duration, Event, Fate, Fault, InstanceId, Machine, MoveOptions, Output, Random, Scale,
    Slot, Undelivered, View,
};

/// The most timers that scripts may have pending in one instance. Their memory is outside the budget for Lua.
const MAX_TIMERS: usize = 10_000;
/// The most `send_to` messages between two ticks. Without a limit, replies to replies double for ever.
const MAX_MAIL: usize = 1_000_000;

/// The visit whose handler or expression is running.
pub struct Caller<'a> {
    machine: &'a mut Machine,
    index: u32,
    state: StateIx,
    origin: StateIx,
    is_handler: bool,
}

impl Machine {
    /// Whose code is running. In a batch, `seat` is where the scripts' loop has got to.
    #[inline]
    pub fn caller(&mut self, seat: usize) -> Option<Caller<'_>> {
        let (index, state, origin, is_handler) = match self.scratch.running {
            _ if let Some(open) = self.scratch.questions.last() => {
                (open.instance, open.state, open.state, false)
            }
            Running::Nothing => return None,
            Running::Single { instance, state, origin, is_handler } => (instance, state, origin, is_handler),
            Running::Batch { is_handler } => {
                let seat = self.scratch.batch.get(seat).filter(|seat| seat.is_taken)?;
                (seat.instance, seat.state, seat.state, is_handler)
            }
        };
        Some(Caller { machine: self, index, state, origin, is_handler })
    }

    /// The state whose code runs at a seat of the batch, or else in the single call, with the seat's update handler.
    pub fn running_at(&self, seat: usize) -> Option<(StateIx, Option<FunctionIx>)> {
        match self.scratch.running {
            Running::Nothing => None,
            Running::Single { state, .. } => Some((state, None)),
            Running::Batch { .. } => self.scratch.batch.get(seat).map(|seat| (seat.state, seat.handler)),
        }
    }

    /// Outputs a fault, with the running code's instance and state if there is any.
    pub fn report(&mut self, seat: usize, fault: Fault) {
        match self.caller(seat) {
            Some(Caller { index, state, .. }) => self.report_for(index, state, fault),
            None => self.outbox.report(Fault { time: self.play.clocks[0].seconds(), ..fault }),
        }
    }

    pub(crate) fn report_for(&mut self, index: u32, state: StateIx, fault: Fault) {
        let instance = &self.play.instances[index as usize];
        let graph = self.graph(instance.graph);
        let (id, time) = (Some(instance.id), self.play.clock_of(instance).seconds());
        self.outbox.report(Fault {
            id,
            time,
            graph: Some(graph.name.clone()),
            state: public_name(graph, state),
            ..fault
        });
    }

    /// Outputs what a script printed.
    pub fn log(&mut self, seat: usize, message: String) {
        let speaker = self.caller(seat).map(|caller| (caller.view().id(), caller.view().clock().seconds()));
        let time = speaker.map_or(self.play.clocks[0].seconds(), |(_, time)| time);
        self.outbox.push(Output::Log { id: speaker.map(|(id, _)| id), time, message });
    }

    /// Forgets what the failed handler of this instance asked for; `since` is where its intents may begin.
    pub(crate) fn drop_intents(&mut self, index: u32, since: usize) {
        let own = self.scratch.intents[since..].iter().rev().take_while(|(owner, _)| *owner == index).count();
        let (Scratch { intents, family, .. }, mut has_changed) = (&mut self.scratch, false);
        for (_, intent) in intents.drain(intents.len() - own..) {
            match intent {
                Intent::Changed => has_changed = true,
                Intent::Spawn(id, _) => family.jobs.push_back(Job::Discard(id)),
                Intent::MoveOrStop(_) | Intent::Send(..) | Intent::Mail(..) | Intent::Despawn(_) => {}
            }
        }
        self.scratch.intents.extend(has_changed.then_some((index, Intent::Changed)));
    }

    /// Gives a visit a slot for its `mem`, and gives the slot's index.
    pub fn add_mem(&mut self, index: u32, state: StateIx) -> u32 {
        let slot = self.slots.claim();
        let place = slot.index();
        if let Some(visit) = self.play.instances[index as usize].visit_mut(state) {
            visit.mem = Some(slot);
        }
        place
    }

    /// Whether [`Self::caller`] needs a seat.
    #[inline]
    pub fn is_in_batch(&self) -> bool {
        matches!(self.scratch.running, Running::Batch { .. })
    }

    #[inline]
    pub(crate) fn explains(&self, id: InstanceId) -> bool {
        self.explain.all || self.explain.only.contains(&id)
    }

    /// Tells the observers that ask.
    #[cold]
    pub(crate) fn explain_fate(&mut self, index: u32, event: &Name, fate: Fate) {
        let instance = &self.play.instances[index as usize];
        if self.explains(instance.id) {
            let (id, time, event) = (instance.id, self.play.clock_of(instance).seconds(), event.clone());
            self.outbox.explain(Output::Undelivered(Box::new(Undelivered { id, time, event, fate })));
        }
    }

    pub(crate) fn emit(&mut self, index: u32, state: StateIx, name: Name, data: Value) {
        let instance = &self.play.instances[index as usize];
        let Some(visit) = instance.visit(state) else { return };
        let time = self.play.clock_of(instance).seconds();
        self.outbox.push(Output::Emit { id: instance.id, time, name, data, visit: visit.id });
    }
}

impl Caller<'_> {
    /// The instance's index.
    #[inline]
    pub fn index(&self) -> u32 {
        self.index
    }

    /// The state whose code it is.
    pub fn state(&self) -> StateIx {
        self.state
    }

    /// Where its moves count as coming from.
    pub fn origin(&self) -> StateIx {
        self.origin
    }

    /// False for an expression, which may change nothing.
    pub fn is_handler(&self) -> bool {
        self.is_handler
    }

    /// The instance, to ask about.
    #[inline]
    pub fn view(&self) -> View<'_> {
        View { machine: self.machine, instance: &self.machine.play.instances[self.index as usize] }
    }

    /// Whether a tool wants to know the line that a move comes from.
    pub fn is_explained(&self) -> bool {
        self.machine.explains(self.view().id())
    }

    fn instance(&mut self) -> &mut Instance {
        &mut self.machine.play.instances[self.index as usize]
    }

    fn intend(&mut self, intent: Intent) {
        self.machine.scratch.intents.push((self.index, intent));
    }

    /// Asks for a move.
    pub fn request(
        &mut self,
        movement: Move,
        args: Option<Slot>,
        options: MoveOptions,
        line: Option<Location>,
    ) {
        let route = options.route(movement, self.state, self.origin);
        self.intend(Intent::MoveOrStop(MoveOrStop::Move { route, args, line: line.map(Box::new) }));
    }

    /// Asks for the instance to stop.
    pub fn stop(&mut self) {
        self.intend(Intent::MoveOrStop(MoveOrStop::Stop(Cause::Script)));
    }

    /// Queues an event or a command for the instance itself.
    pub fn send(&mut self, event: Event, is_command: bool) {
        self.intend(Intent::Send(event, if is_command { Delivery::Command } else { Delivery::Plain }));
    }

    /// Posts an event for the next tick, and says whether there is such an instance.
    pub fn send_to(&mut self, id: InstanceId, event: Event, is_command: bool) -> Result<bool, String> {
        if self.machine.play.mail.len() + self.machine.scratch.intents.len() >= MAX_MAIL {
            return Err(format!("more than {MAX_MAIL} messages are waiting for the next tick"));
        }
        let exists = self.machine.view(id).is_some();
        if exists {
            self.intend(Intent::Mail(Mail { to: id, event, is_command, visit: None }));
        }
        Ok(exists)
    }

    /// Adds a child, which starts once this instance is at rest.
    pub fn spawn_child(&mut self, child: Child) -> Result<InstanceId, String> {
        let id = self.machine.add_child(self.index, &child)?;
        self.intend(Intent::Spawn(id, child.args));
        Ok(id)
    }

    /// Asks for one of its children to be dropped, and says whether that is still there.
    pub fn despawn_child(&mut self, id: InstanceId) -> Result<bool, String> {
        let Some(child) = self.machine.view(id) else { return Ok(false) };
        if child.parent() != Some(self.view().id()) {
            return Err(format!("instance {id} is not a child of this one; use `send_to` to ask it to stop"));
        }
        self.intend(Intent::Despawn(id));
        Ok(true)
    }

    /// Gives the host an output.
    pub fn emit(&mut self, name: Name, data: Value) {
        self.machine.emit(self.index, self.state, name, data);
    }

    /// Puts a tag on a state's visit, or takes it off.
    pub fn set_tag(&mut self, state: StateIx, tag: &Name, present: bool) {
        let Machine { play, graphs, .. } = &mut *self.machine;
        let instance = &mut play.instances[self.index as usize];
        instance.set_tag(&graphs[instance.graph].graph, state, tag, present);
        self.note_change();
    }

    /// Has the visit play a clip, from its start.
    pub fn play_clip(&mut self, name: Name) {
        let (view, state) = (self.view(), self.state);
        let Some(visit) = view.instance.visit(state) else { return };
        let (id, age) = (visit.id, visit.age(view.instance.now(view.clock())).time);
        self.instance().visit_data_mut(state).clip = Some((name, age));
        self.instance().extras_mut().announced_clips.retain(|(visit, ..)| *visit != id);
        self.note_change();
    }

    fn note_change(&mut self) {
        if !matches!(self.machine.scratch.intents.last(), Some((owner, Intent::Changed)) if *owner == self.index)
        {
            self.intend(Intent::Changed);
        }
    }

    /// Sets a timer that sends an event, and dies with the visit.
    pub fn after(&mut self, duration: Duration, event: Event) -> Result<(), String> {
        let (view, state) = (self.view(), self.state);
        if view.instance.timers.len() >= MAX_TIMERS {
            return Err(format!("this instance already has {MAX_TIMERS} timers pending"));
        }
        let Some(visit) = view.instance.visit(state) else { return Ok(()) };
        let due = Due::after(view.graph(), visit.age(view.instance.now(view.clock())), duration);
        self.instance().timers.add(Pending::new(state, TimerStatus::Counting, due, Alarm::Send(event)));
        self.machine.reschedule(self.index);
        Ok(())
    }

    /// Cancels the visit's timers that would send this event.
    pub fn cancel(&mut self, name: &Name) {
        let state = self.state;
        let sends_it = |timer: &Pending| matches!(&timer.alarm, Alarm::Send(event) if event.name == *name);
        self.instance().timers.retain_of(state, |timer| !sends_it(timer));
    }

    /// Sets the instance's time scale, for `duration` on its clock if that is given.
    pub fn set_time_scale(&mut self, scale: Scale, duration: Option<Flicks>) {
        self.machine.set_time_scale(self.index, scale, duration);
    }

    /// The instance's own random stream.
    pub fn random(&mut self) -> &mut Random {
        &mut self.instance().random
    }
}
