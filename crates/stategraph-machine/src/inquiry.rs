//! A script asks what a move or an event would come to.
//!
//! The answer may hang on expressions, and the script's own call is still running. So the machine does
//! not call them: it names the first that it lacks, the script reads that, and the machine decides
//! again from the top with one more answer.

use stategraph_graph::time::Flicks;
use stategraph_graph::{FunctionIx, Graph, Move, StateIx, Value};

use crate::choose::{Argument, Chooser, Delivery, check_move, foresee};
use crate::instance::Instance;
use crate::plan::Plan;
use crate::scratch::OpenQuestion;
use crate::{Event, Machine, Outcome, Question, Slot, View};

/// How far a [`Question`] has got.
#[derive(Debug)]
pub enum Inquiry {
    /// It is answered.
    Done(Outcome),
    /// This expression has to be read first. It counts as the running code until then.
    Needs(FunctionIx, Purpose, EventSource),
}

/// What an expression is read for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// Whether it is true.
    Guard,
    /// Its number.
    Weight,
    /// Its value, for a `can_enter` that may follow. The answer is only whether it could be read.
    Pass,
}

/// What an expression's `event` is.
#[derive(Debug)]
pub enum EventSource {
    /// The payload or the args that the script gave.
    Given,
    /// A rule's `args`.
    Constant(Value),
    /// What the latest `pass` gave.
    Computed,
}

struct KnownAnswers<'a> {
    view: View<'a>,
    answers: std::slice::Iter<'a, f64>,
    /// The first expression without an answer, with its state.
    lacking: Option<(FunctionIx, StateIx, Purpose, EventSource)>,
}

impl Machine {
    /// Begins to answer a question about the instance at an index, which must be in use.
    pub fn inquire(&mut self, instance: u32, question: Question) -> Inquiry {
        let streams = (self.play.random, self.play.instances[instance as usize].random);
        let (state, expression) = (StateIx::ROOT, FunctionIx(0));
        self.decide(OpenQuestion {
            instance,
            state,
            expression,
            purpose: Purpose::Guard,
            question,
            answers: Vec::new(),
            streams,
        })
    }

    /// The expression that the latest question waits for, and why.
    pub fn awaited_expression(&self) -> Option<(FunctionIx, Purpose)> {
        self.scratch.questions.last().map(|open| (open.expression, open.purpose))
    }

    /// Goes on with the latest question, given its weight, or 1 for a guard that is true and else 0.
    pub fn answer(&mut self, value: f64) -> Inquiry {
        let Some(mut open) = self.scratch.questions.pop() else { return Inquiry::Done(Outcome::Ignored) };
        open.answers.push(value);
        self.decide(open)
    }

    /// Drops the questions of a call that was stopped.
    #[inline]
    pub fn drop_questions(&mut self) {
        while let Some(open) = self.scratch.questions.pop() {
            self.put_streams_back(&open);
        }
    }

    fn decide(&mut self, open: OpenQuestion) -> Inquiry {
        let view = View { machine: self, instance: &self.play.instances[open.instance as usize] };
        let mut oracle = KnownAnswers { view, answers: open.answers.iter(), lacking: None };
        let outcome = match &open.question {
            _ if !view.is_running() => Outcome::Ignored,
            &Question::Go { origin, target, options } => {
                let route = options.route(Move::Go(target), origin, origin);
                let plan = Plan::new(view.graph(), view.instance, route);
                check_move(&mut oracle, &plan, route, Argument::Payload(None))
                    .map_or_else(Outcome::Refused, |()| Outcome::Taken)
            }
            Question::Event(name) => {
                foresee(&mut oracle, &Event { name: name.clone(), payload: None }, Delivery::Plain)
            }
            Question::Command(name) => {
                foresee(&mut oracle, &Event { name: name.clone(), payload: None }, Delivery::Command)
            }
        };
        let Some((expression, state, purpose, event)) = oracle.lacking else {
            self.put_streams_back(&open);
            return Inquiry::Done(outcome);
        };
        self.scratch.questions.push(OpenQuestion { state, expression, purpose, ..open });
        Inquiry::Needs(expression, purpose, event)
    }

    /// Not for `can_go`: recordings hold what its `can_enter` has drawn.
    fn put_streams_back(&mut self, open: &OpenQuestion) {
        if !matches!(open.question, Question::Go { .. }) {
            (self.play.random, self.play.instances[open.instance as usize].random) = open.streams;
        }
    }
}

impl KnownAnswers<'_> {
    fn recall(
        &mut self,
        expression: FunctionIx,
        state: StateIx,
        purpose: Purpose,
        event: Argument<'_>,
    ) -> f64 {
        self.answers.next().copied().unwrap_or_else(|| {
            let source = match event {
                Argument::Payload(_) => EventSource::Given,
                Argument::Constant(value) => EventSource::Constant(value.clone()),
                Argument::Computed(_) => EventSource::Computed,
            };
            self.lacking.get_or_insert((expression, state, purpose, source));
            0.0
        })
    }
}

impl<'a> Chooser<'a> for KnownAnswers<'a> {
    fn graph(&self) -> &'a Graph {
        self.view.graph()
    }

    fn instance(&self) -> &Instance {
        self.view.instance
    }

    fn now(&self) -> Flicks {
        self.view.instance.now(self.view.clock()).time
    }

    fn test(&mut self, guard: FunctionIx, state: StateIx, event: Argument<'_>) -> bool {
        self.recall(guard, state, Purpose::Guard, event) != 0.0
    }

    fn weigh(&mut self, weight: FunctionIx, state: StateIx, event: Argument<'_>) -> f64 {
        self.recall(weight, state, Purpose::Weight, event)
    }

    fn compute(&mut self, pass: FunctionIx, state: StateIx, event: Argument<'_>) -> Option<Option<Slot>> {
        (self.recall(pass, state, Purpose::Pass, event) != 0.0).then_some(None)
    }

    /// Whichever target is drawn, the event is taken.
    fn draw(&mut self) -> f64 {
        0.0
    }

    fn is_explained(&self) -> bool {
        false
    }

    fn takes_short_cuts(&self) -> bool {
        self.view.machine.settings.short_cuts
    }
}
