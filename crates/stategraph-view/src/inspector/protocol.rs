//! What the page and the game say to each other. `page/api.js` has the same shapes, and neither is public.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use stategraph::describe::GraphInfo;
use stategraph::{InstanceId, Name};

use super::census::{Filter, Tally};
use super::detail::Detail;
use super::excerpt::View;
use super::past::Moment;
use super::timeline::{Problem, TimelineEntry};
use super::tuning::Playing;

#[derive(Deserialize)]
pub(super) struct PageRequest {
    /// A number that each open page draws for itself.
    pub page: u32,
    pub ask: Ask,
    /// For a drawing.
    #[serde(default)]
    pub view: View,
}

/// Values come as JSON text, since JavaScript would turn `1.0` into `1` and round large integers.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Ask {
    Frame(Focus),
    Drawing(Name),
    Knobs(Name),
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
    Graph(GraphInfo, View),
    Files(Playing),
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
    pub timeline: Vec<TimelineEntry>,
    /// Likewise.
    pub moments: Vec<Moment>,
    /// The mean length of the chosen instance's ticks.
    pub tick_seconds: Option<f64>,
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
