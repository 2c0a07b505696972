//! Deciding which rules take an event and which moves are refused, before anything changes.
//!
//! A step decides this way, and so does a question about what a step would do.

mod moves;
mod rules;

pub(crate) use moves::{Decision, check_move, decide};
pub(crate) use rules::{
    Choice, Choices, Chosen, Delivery, PassedOver, choose, foresee, guard_allows, tags_allow,
};
use stategraph_graph::time::Flicks;
use stategraph_graph::{FunctionIx, Graph, StateIx, Value};

use crate::instance::Instance;
use crate::{Reason, Refusal, Slot};

/// One instance, with a way to read its expressions.
pub(crate) trait Chooser<'g> {
    fn graph(&self) -> &'g Graph;
    fn instance(&self) -> &Instance;
    /// The instance's own time.
    fn now(&self) -> Flicks;
    /// Reads a guard. A failing one is false.
    fn test(&mut self, guard: FunctionIx, state: StateIx, event: Argument<'_>) -> bool;
    /// Reads a weight. A failing one is 0.
    fn weigh(&mut self, weight: FunctionIx, state: StateIx, event: Argument<'_>) -> f64;
    /// Reads a `pass`. `None` if it fails.
    fn compute(&mut self, pass: FunctionIx, state: StateIx, event: Argument<'_>) -> Option<Option<Slot>>;
    /// From 0 up to 1.
    fn draw(&mut self) -> f64;
    /// Whether an observer wants to know why rules are passed over.
    fn is_explained(&self) -> bool;
    fn takes_short_cuts(&self) -> bool;
}

/// What an expression sees as `event`.
#[derive(Clone, Copy)]
pub(crate) enum Argument<'a> {
    Payload(Option<&'a Slot>),
    /// A rule's `args`.
    Constant(&'a Value),
    /// What its `pass` has just given.
    Computed(Option<&'a Slot>),
}

/// Whose code a call runs.
#[derive(Clone, Copy)]
pub(crate) struct Context {
    pub state: StateIx,
    /// Where its moves count as coming from.
    pub origin: StateIx,
}

impl From<StateIx> for Context {
    fn from(state: StateIx) -> Self {
        Self { state, origin: state }
    }
}

fn refusal(graph: &Graph, reason: Reason, state: StateIx) -> Refusal {
    Refusal { reason, state: graph[state].name.clone(), is_weightless: false }
}
