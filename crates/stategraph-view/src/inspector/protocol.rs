//! What the page and the game say to each other. `page/api.js` has the same shapes, and neither is public.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use stategraph::describe::{GraphInfo, Trigger};
use stategraph::{InstanceId, Name};

use super::census::{Filter, Tally};
use super::detail::Detail;
use super::timeline::{Entry, Problem};
use crate::chart::Chart;
use crate::svg::{Element, picture};
use crate::wording;

#[derive(Deserialize)]
pub(super) struct Request {
    /// A number that each open page draws for itself.
    pub page: u32,
    pub ask: Ask,
}

/// Values come as JSON text, since JavaScript would turn `1.0` into `1` and round large integers.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Ask {
    Frame(Focus),
    Drawing(Name),
    /// `verb` names an [`Order`](stategraph::Order) that takes a name and a value.
    Order {
        id: InstanceId,
        verb: String,
        name: String,
        value: String,
    },
    Pause,
    Resume,
    Step,
    Leave,
}

/// What a page is looking at.
#[derive(Deserialize, Default)]
#[serde(default)]
pub(super) struct Focus {
    pub filter: Filter,
    pub instance: Option<InstanceId>,
    /// The game pauses when the instance enters one of these.
    pub breakpoints: BTreeSet<Name>,
    pub timings: bool,
}

pub(super) enum Answer {
    Frame(Box<Frame>),
    Graph(GraphInfo),
    Done(String),
}

#[derive(Serialize)]
pub(super) struct Frame {
    /// Differs from the last frame's whenever a graph may have changed.
    pub revision: String,
    /// Why the inspector has paused the game.
    pub paused: Option<String>,
    pub graphs: Vec<Name>,
    /// A count that has finished since the last frame.
    pub tally: Option<Tally>,
    pub instance: Option<Detail>,
    /// Since the last frame.
    pub timeline: Vec<Entry>,
    pub problems: Vec<Problem>,
    pub timings: Vec<Timing>,
}

#[derive(Serialize)]
pub(super) struct Timing {
    pub graph: Name,
    pub state: Option<Name>,
    pub seconds: f64,
    pub ticks: u64,
}

#[derive(Serialize)]
pub(super) struct Drawing {
    picture: Element,
    states: Vec<StateOutline>,
    /// Those that some rule names, to offer in the page.
    events: BTreeSet<String>,
}

#[derive(Serialize)]
struct StateOutline {
    name: Name,
    parent: Option<usize>,
    /// What each timer does.
    timers: Vec<String>,
    /// The same for each span.
    spans: Vec<String>,
}

impl Drawing {
    pub fn new(graph: &GraphInfo) -> Self {
        let chart = Chart::new(graph);
        let states = graph.states.iter().enumerate().map(|(ix, state)| {
            let timers = state.rules.iter().filter(|rule| matches!(rule.trigger, Trigger::Timer { .. }));
            let timers = timers.map(|rule| chart.rule_row(ix, rule)).collect();
            let spans = state.spans.iter().map(wording::span).collect();
            StateOutline { name: state.name.clone(), parent: state.parent, timers, spans }
        });
        let events =
            graph.states.iter().flat_map(|state| &state.rules).flat_map(|rule| match &rule.trigger {
                Trigger::On(events) => &events[..],
                _ => &[],
            });
        let events =
            events.filter(|event| *event != "*").map(|event| event.trim_end_matches(".*").to_owned());
        Self { picture: picture(graph), states: states.collect(), events: events.collect() }
    }
}
