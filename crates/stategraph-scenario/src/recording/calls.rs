//! Calls in the stored form. They mirror [`Input`], but keep the floats and bytes that JSON would lose.

use serde::{Deserialize, Serialize};
use stategraph::journal::{Answer, Entry, Overrun};
use stategraph::{FaultKind, Input, InstanceId, Name, NewInstance, Order, Save, VisitId};

use super::values::{Blob, Data, Real};

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Call {
    Reload { files: Vec<(String, Option<Blob>)>, all: bool },
    Load(String),
    HostModule(String),
    Spawn { graph: String, vars: Vec<(String, Data)>, args: Data, clock: Option<String>, start: bool },
    To(u64, Request),
    AddClock(String),
    ClockScale(String, Real),
    ClockPaused(String, bool),
    StepClock(String, Real),
    Tick(Real),
    Advance(Real),
    FixedUpdate(Real),
    Update,
    LateUpdate,
    Restore(Save),
    SpawnSaved(Save),
    Overrun { call: u64, seat: usize, memory: bool },
    Unrecordable,
    Returned(String, Vec<(Ending, u64)>),
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Ending {
    Values(Vec<Data>),
    Error(String),
    Panic(String),
}

impl From<Answer> for Ending {
    fn from(answer: Answer) -> Self {
        match answer {
            Answer::Values(values) => Self::Values(values.into_iter().map(Data).collect()),
            Answer::Error(text) => Self::Error(text),
            Answer::Panic(text) => Self::Panic(text),
        }
    }
}

impl From<Ending> for Answer {
    fn from(ending: Ending) -> Self {
        match ending {
            Ending::Values(values) => Self::Values(values.into_iter().map(|value| value.0).collect()),
            Ending::Error(text) => Self::Error(text),
            Ending::Panic(text) => Self::Panic(text),
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Request {
    Despawn,
    Start(Data),
    Stop,
    Send(String, Data),
    Command(String, Data),
    Reply(u64, String, Data),
    Go(String, Data),
    Force(String, Data),
    Push(String, Data),
    Pop(Data),
    Set(String, Data),
    TimeScale(Real, Option<Real>),
    Clock(String),
    Enable(String, bool),
    Restore(Save),
    WouldSend(String, Data),
    WouldCommand(String, Data),
}

impl From<Entry> for Call {
    fn from(entry: Entry) -> Self {
        match entry {
            Entry::Call(input) => input.into(),
            Entry::Unrecordable => Self::Unrecordable,
            Entry::Returned(function, answers) => Self::Returned(
                text(function),
                answers.into_iter().map(|(it, times)| (it.into(), times)).collect(),
            ),
            Entry::Overrun(Overrun { call, seat, kind }) => {
                Self::Overrun { call, seat, memory: kind == FaultKind::Memory }
            }
        }
    }
}

impl From<Input> for Call {
    fn from(input: Input) -> Self {
        match input {
            Input::Reload { files, all } => Self::Reload {
                files: files.into_iter().map(|(path, it)| (path, it.map(Blob))).collect(),
                all,
            },
            Input::Load(graph) => Self::Load(text(graph)),
            Input::HostModule(module) => Self::HostModule(text(module)),
            Input::Spawn(NewInstance { graph, vars, args, clock, stopped, .. }) => Self::Spawn {
                graph: text(graph),
                vars: vars.into_iter().map(|(var, value)| (text(var), Data(value))).collect(),
                args: Data(args),
                clock: clock.map(text),
                start: !stopped,
            },
            Input::To(id, order) => {
                Request::of(order).map_or(Self::Unrecordable, |it| Self::To(id.number(), it))
            }
            Input::AddClock(clock) => Self::AddClock(text(clock)),
            Input::ClockScale(clock, scale) => Self::ClockScale(text(clock), Real(scale)),
            Input::ClockPaused(clock, paused) => Self::ClockPaused(text(clock), paused),
            Input::StepClock(clock, dt) => Self::StepClock(text(clock), Real(dt)),
            Input::Tick(dt) => Self::Tick(Real(dt)),
            Input::Advance(dt) => Self::Advance(Real(dt)),
            Input::FixedUpdate(dt) => Self::FixedUpdate(Real(dt)),
            Input::Update => Self::Update,
            Input::LateUpdate => Self::LateUpdate,
            Input::Restore(save) => Self::Restore(save),
            Input::SpawnSaved(save) => Self::SpawnSaved(save),
            _ => Self::Unrecordable,
        }
    }
}

impl From<Call> for Entry {
    fn from(call: Call) -> Self {
        Self::Call(match call {
            Call::Reload { files, all } => Input::Reload {
                files: files.into_iter().map(|(path, it)| (path, it.map(|it| it.0))).collect(),
                all,
            },
            Call::Load(graph) => Input::Load(name(graph)),
            Call::HostModule(module) => Input::HostModule(name(module)),
            Call::Spawn { graph, vars, args, clock, start } => {
                let mut new = NewInstance::new(graph);
                new.vars = vars.into_iter().map(|(var, value)| (name(var), value.0)).collect();
                (new.args, new.clock, new.stopped) = (args.0, clock.map(name), !start);
                Input::Spawn(new)
            }
            Call::To(id, request) => Input::To(InstanceId::from_number(id), request.into()),
            Call::AddClock(clock) => Input::AddClock(name(clock)),
            Call::ClockScale(clock, scale) => Input::ClockScale(name(clock), scale.0),
            Call::ClockPaused(clock, paused) => Input::ClockPaused(name(clock), paused),
            Call::StepClock(clock, dt) => Input::StepClock(name(clock), dt.0),
            Call::Tick(dt) => Input::Tick(dt.0),
            Call::Advance(dt) => Input::Advance(dt.0),
            Call::FixedUpdate(dt) => Input::FixedUpdate(dt.0),
            Call::Update => Input::Update,
            Call::LateUpdate => Input::LateUpdate,
            Call::Restore(save) => Input::Restore(save),
            Call::SpawnSaved(save) => Input::SpawnSaved(save),
            Call::Overrun { call, seat, memory } => {
                let kind = if memory { FaultKind::Memory } else { FaultKind::Time };
                return Self::Overrun(Overrun { call, seat, kind });
            }
            Call::Unrecordable => return Self::Unrecordable,
            Call::Returned(function, endings) => {
                let answers = endings.into_iter().map(|(it, times)| (it.into(), times));
                return Self::Returned(name(function), answers.collect());
            }
        })
    }
}

impl Request {
    fn of(order: Order) -> Option<Self> {
        Some(match order {
            Order::Despawn => Self::Despawn,
            Order::Start(args) => Self::Start(Data(args)),
            Order::Stop => Self::Stop,
            Order::Send(event, payload) => Self::Send(text(event), Data(payload)),
            Order::Command(event, payload) => Self::Command(text(event), Data(payload)),
            Order::Reply(visit, event, payload) => Self::Reply(visit.number(), text(event), Data(payload)),
            Order::Go(state, args) => Self::Go(text(state), Data(args)),
            Order::Force(state, args) => Self::Force(text(state), Data(args)),
            Order::Push(state, args) => Self::Push(text(state), Data(args)),
            Order::Pop(args) => Self::Pop(Data(args)),
            Order::Set(var, value) => Self::Set(text(var), Data(value)),
            Order::TimeScale(scale, seconds) => Self::TimeScale(Real(scale), seconds.map(Real)),
            Order::Clock(clock) => Self::Clock(text(clock)),
            Order::Enable(state, enabled) => Self::Enable(text(state), enabled),
            Order::Restore(save) => Self::Restore(save),
            Order::WouldSend(event, payload) => Self::WouldSend(text(event), Data(payload)),
            Order::WouldCommand(event, payload) => Self::WouldCommand(text(event), Data(payload)),
            _ => return None,
        })
    }
}

impl From<Request> for Order {
    fn from(request: Request) -> Self {
        match request {
            Request::Despawn => Self::Despawn,
            Request::Start(args) => Self::Start(args.0),
            Request::Stop => Self::Stop,
            Request::Send(event, payload) => Self::Send(name(event), payload.0),
            Request::Command(event, payload) => Self::Command(name(event), payload.0),
            Request::Reply(visit, event, payload) => {
                Self::Reply(VisitId::from_number(visit), name(event), payload.0)
            }
            Request::Go(state, args) => Self::Go(name(state), args.0),
            Request::Force(state, args) => Self::Force(name(state), args.0),
            Request::Push(state, args) => Self::Push(name(state), args.0),
            Request::Pop(args) => Self::Pop(args.0),
            Request::Set(var, value) => Self::Set(name(var), value.0),
            Request::TimeScale(scale, seconds) => Self::TimeScale(scale.0, seconds.map(|it| it.0)),
            Request::Clock(clock) => Self::Clock(name(clock)),
            Request::Enable(state, enabled) => Self::Enable(name(state), enabled),
            Request::Restore(save) => Self::Restore(save),
            Request::WouldSend(event, payload) => Self::WouldSend(name(event), payload.0),
            Request::WouldCommand(event, payload) => Self::WouldCommand(name(event), payload.0),
        }
    }
}

fn text(name: Name) -> String {
    name.to_string()
}

fn name(text: String) -> Name {
    Name::new(&text)
}
