//! The input lines that `stategraph run` and scenarios share.

mod literal;
mod words;
pub(crate) mod write;

use stategraph::journal::{Answer, Answers};
use stategraph::{Input, InstanceId, Name, NewInstance, Order, Value, VisitId};
pub(crate) use words::{Parsed, Words, brief, quote, unknown};

use crate::stand_in::Habit;

/// Two days of play at 60 Hz. More is a slip of the finger, and would hold the run for hours.
pub(crate) const MAX_TICKS: u64 = 10_000_000;

pub(crate) const VERBS: &[&str] = &[
    "tick",
    "send",
    "command",
    "reply",
    "answer",
    "returns",
    "ask",
    "go",
    "force",
    "push",
    "pop",
    "set",
    "scale",
    "stop",
    "start",
    "show",
    "reload",
    "save",
    "load",
    "spawn",
    "despawn",
    "respawn",
    "preload",
    "enable",
    "disable",
    "clock",
    "advance",
    "fixed_update",
    "update",
    "late_update",
    "help",
    "quit",
];

/// One input line.
#[derive(Debug, Clone)]
pub(crate) struct Line {
    /// `None` addresses every instance.
    pub to: Option<InstanceId>,
    pub verb: Verb,
}

#[derive(Debug, Clone)]
pub(crate) enum Verb {
    Tick {
        count: u64,
        dt: Option<f64>,
    },
    /// A call for each instance addressed.
    Order(Order),
    /// A call for the runtime as a whole.
    Call(Input),
    /// A reply to the visit of the latest emit, for each instance addressed.
    ReplyToLast(Name, Value),
    Answer(Habit),
    /// What a function of the game's is to give.
    Returns(Name, Answers),
    Show,
    Reload,
    Save(String),
    Load(String),
    Respawn(String),
    Help,
    Quit,
}

impl Line {
    /// `known` is every first word that the reader takes, to suggest from.
    pub fn parse(mut words: Words<'_>, known: &[&str]) -> Parsed<Self> {
        let to = words.address()?.map(InstanceId::from_number);
        let first = words.word();
        let verb = match order(first, &mut words)? {
            Some(order) => Verb::Order(order),
            None => verb(first, &mut words, known)?,
        };
        words.end()?;
        if to.is_some()
            && !matches!(
                verb,
                Verb::Order(_)
                    | Verb::ReplyToLast(..)
                    | Verb::Answer(_)
                    | Verb::Show
                    | Verb::Save(_)
                    | Verb::Load(_)
            )
        {
            return Err(format!("this `{first}` concerns the whole runtime, so it takes no `@`"));
        }
        Ok(Self { to, verb })
    }
}

fn order(first: &str, words: &mut Words<'_>) -> Parsed<Option<Order>> {
    Ok(Some(match first {
        "send" => Order::Send(words.name("the event")?, words.payload()?),
        "command" => Order::Command(words.name("the event")?, words.payload()?),
        "ask" => match words.word() {
            "send" => Order::WouldSend(words.name("the event")?, words.payload()?),
            "command" => Order::WouldCommand(words.name("the event")?, words.payload()?),
            other => return Err(unknown("something to ask about", other, &["send", "command"])),
        },
        "reply" if words.peek() != "last" => {
            let visit = VisitId::from_number(words.parse("the visit", "a whole number or `last`", |_| true)?);
            Order::Reply(visit, words.name("the event")?, words.payload()?)
        }
        "go" => Order::Go(words.name("the state")?, words.payload()?),
        "force" => Order::Force(words.name("the state")?, words.payload()?),
        "push" => Order::Push(words.name("the state")?, words.payload()?),
        "pop" => Order::Pop(words.payload()?),
        "set" => Order::Set(words.name("the var")?, words.value()?),
        "scale" => {
            Order::TimeScale(words.number("the factor")?, words.optional(|it| it.number("the duration"))?)
        }
        "stop" => Order::Stop,
        "start" => Order::Start(words.payload()?),
        "despawn" => Order::Despawn,
        "enable" | "disable" => Order::Enable(words.name("the state")?, first == "enable"),
        _ => return Ok(None),
    }))
}

fn verb(first: &str, words: &mut Words<'_>, known: &[&str]) -> Parsed<Verb> {
    Ok(match first {
        "tick" => {
            let kind = format!("a whole number up to {MAX_TICKS}");
            let count = words.optional(|it| it.parse("the count", &kind, |&count| count <= MAX_TICKS))?;
            Verb::Tick { count: count.unwrap_or(1), dt: words.optional(|it| it.number("dt"))? }
        }
        "advance" => Verb::Call(Input::Advance(words.number("dt")?)),
        "fixed_update" => Verb::Call(Input::FixedUpdate(words.number("dt")?)),
        "update" => Verb::Call(Input::Update),
        "late_update" => Verb::Call(Input::LateUpdate),
        "spawn" => Verb::Call(spawn(words)?),
        "preload" => Verb::Call(Input::Load(words.name("the graph")?)),
        "clock" => clock(words)?,
        "reply" if words.take("last") => Verb::ReplyToLast(words.name("the event")?, words.payload()?),
        "answer" => Verb::Answer(habit(words)?),
        "returns" => Verb::Returns(words.name("the function")?, answers(words)?),
        "show" => Verb::Show,
        "reload" => Verb::Reload,
        "save" => Verb::Save(words.text("the file")?),
        "load" => Verb::Load(words.text("the file")?),
        "respawn" => Verb::Respawn(words.text("the file")?),
        "help" => Verb::Help,
        "quit" => Verb::Quit,
        _ => return Err(unknown("an input line", first, known)),
    })
}

fn spawn(words: &mut Words<'_>) -> Parsed<Input> {
    let mut new = NewInstance::new(words.name("the graph")?);
    if !matches!(words.peek(), "" | "args" | "clock" | "stopped") {
        let complaint = || r#"the vars must be an object, such as {"hp": 5}"#.to_owned();
        let Value::Map(entries) = words.value()? else { return Err(complaint()) };
        for (name, value) in entries {
            new.vars.push((Name::new(name.as_str().ok_or_else(complaint)?), value));
        }
    }
    new.args = if words.take("args") { words.value()? } else { Value::Nil };
    new.clock = words.take("clock").then(|| words.name("the clock")).transpose()?;
    new.stopped = words.take("stopped");
    Ok(Input::Spawn(new))
}

fn habit(words: &mut Words<'_>) -> Parsed<Habit> {
    let expect = |words: &mut Words<'_>, word: &str| {
        let form = "answer EMIT [JSON] with EVENT after SECONDS";
        words.take(word).then_some(()).ok_or_else(|| format!("`{word}` is missing: write `{form}`"))
    };
    let emit = words.name("the emit")?;
    let payload = (!matches!(words.peek(), "with" | "after" | "")).then(|| words.value()).transpose()?;
    let event = expect(words, "with").and_then(|()| words.name("the event"))?;
    expect(words, "after")?;
    let seconds =
        words.parse("the delay", "a number of seconds from 0", |it: &f64| it.is_finite() && *it >= 0.0)?;
    Ok(Habit { emit, payload, event, seconds })
}

fn answers(words: &mut Words<'_>) -> Parsed<Answers> {
    let mut answers = Answers::new();
    while answers.is_empty() || words.take("then") {
        let answer = if words.take("error") {
            Answer::Error(words.text("the message")?)
        } else if words.take("panic") {
            Answer::Panic(words.text("the message")?)
        } else {
            let next = || (!matches!(words.peek(), "" | "then" | "times")).then(|| words.value());
            Answer::Values(std::iter::from_fn(next).collect::<Parsed<_>>()?)
        };
        let times =
            words.take("times").then(|| words.parse("the count", "a whole number from 1", |&it| it > 0));
        answers.push((answer, times.transpose()?.unwrap_or(1)));
    }
    Ok(answers)
}

fn clock(words: &mut Words<'_>) -> Parsed<Verb> {
    let clock = words.name("the clock")?;
    Ok(Verb::Call(match words.word() {
        "use" => return Ok(Verb::Order(Order::Clock(clock))),
        "add" => Input::AddClock(clock),
        "pause" => Input::ClockPaused(clock, true),
        "resume" => Input::ClockPaused(clock, false),
        "scale" => Input::ClockScale(clock, words.number("the factor")?),
        "step" => Input::StepClock(clock, words.number("dt")?),
        other => {
            let known = ["use", "add", "pause", "resume", "scale", "step"];
            return Err(unknown("something that a clock does", other, &known));
        }
    }))
}
