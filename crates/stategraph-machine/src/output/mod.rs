//! What the runtime tells the host.
//!
//! [`Output`] is the one list of outputs. Tools show a kind by its [`OutputFields`], its text or its serde form, unless
//! they have a better way. A binding matches every kind, with no wildcard, so the compiler names it when one is added.

mod explain;
mod fault;
mod fields;
mod outbox;
mod outcome;
mod reload;
mod tally;

pub use explain::{Cause, Fate, Obstacle, Skipped, Step, Undelivered, Unhandled};
pub use fault::{Fault, FaultCount, FaultKind};
pub use fields::OutputFields;
pub use outbox::Outbox;
pub use outcome::{Outcome, Reason, Refusal};
pub use reload::{Change, Loss, Moved, Reload};
use serde::Serialize;
use stategraph_graph::{Graph, Name, StateIx, Value};
use strum::{EnumDiscriminants, EnumString, IntoStaticStr, VariantArray};

use crate::{InstanceId, VisitId};

/// Something that happened. `time` is in seconds on the instance's clock.
///
/// It displays as a phrase that follows the word of its [kind](Self::kind), such as a state's name. A release may add
/// kinds: match them all to hear of that from the compiler, or end with `_` to skip them.
#[derive(Debug, Clone, PartialEq, Serialize, EnumDiscriminants)]
#[serde(tag = "type", rename_all = "snake_case")]
#[strum_discriminants(
    name(OutputKind),
    derive(EnumString, IntoStaticStr, VariantArray),
    strum(serialize_all = "snake_case"),
    doc = "Which [`Output`] one is."
)]
pub enum Output {
    /// A state was entered; its `enter` runs next.
    #[non_exhaustive]
    Enter {
        /// The instance.
        id: InstanceId,
        /// When.
        time: f64,
        /// The state.
        state: Name,
        /// The visit that begins.
        visit: VisitId,
    },
    /// A state was exited; its `exit` has run.
    #[non_exhaustive]
    Exit {
        /// The instance.
        id: InstanceId,
        /// When.
        time: f64,
        /// The state.
        state: Name,
        /// The visit that ends.
        visit: VisitId,
    },
    /// A push suspended a state.
    #[non_exhaustive]
    Pause {
        /// The instance.
        id: InstanceId,
        /// When.
        time: f64,
        /// The state.
        state: Name,
        /// The visit that waits.
        visit: VisitId,
    },
    /// A pop resumed a state.
    #[non_exhaustive]
    Resume {
        /// The instance.
        id: InstanceId,
        /// When.
        time: f64,
        /// The state.
        state: Name,
        /// The visit that goes on.
        visit: VisitId,
    },
    /// The instance stopped. It keeps its vars, and can start again unless it was despawned.
    #[non_exhaustive]
    Stop {
        /// The instance.
        id: InstanceId,
        /// When.
        time: f64,
    },
    /// A script has spawned a child, whose first `enter` comes next.
    #[non_exhaustive]
    Spawn {
        /// The child.
        id: InstanceId,
        /// When.
        time: f64,
        /// Its graph.
        graph: Name,
        /// The instance that spawned it, which may be gone by now.
        parent: InstanceId,
    },
    /// A child is gone. This is its last output.
    #[non_exhaustive]
    Despawn {
        /// The child.
        id: InstanceId,
        /// When.
        time: f64,
    },
    /// A rule, timer or handler has something for the game: an animation, a sound, a hit.
    #[non_exhaustive]
    Emit {
        /// The instance.
        id: InstanceId,
        /// When.
        time: f64,
        /// What it is.
        name: Name,
        /// Its payload.
        data: Value,
        /// The visit that emitted it, to which the host can reply.
        visit: VisitId,
    },
    /// A region's clip has changed or starts over. It plays until the region's next, or until its visit is exited or paused.
    #[non_exhaustive]
    Clip {
        /// The instance.
        id: InstanceId,
        /// When.
        time: f64,
        /// The state that asks for it; `None` for the graph itself.
        state: Option<Name>,
        /// That state's visit, to which the host replies `clip.done`.
        visit: VisitId,
        /// `None` outside all regions.
        region: Option<Name>,
        /// The clip.
        name: Name,
        /// The seconds into it.
        at: f64,
    },
    /// A requested move was refused, or an event went untaken because of a refusal or `busy`.
    #[non_exhaustive]
    Refused {
        /// The instance.
        id: InstanceId,
        /// When.
        time: f64,
        /// What stood in the way.
        refusal: Refusal,
        /// Where the move would have led.
        target: Option<Name>,
        /// The event, unless the move was requested.
        event: Option<Name>,
    },
    /// A script called `print`.
    #[non_exhaustive]
    Log {
        /// The instance, unless a module printed while it loaded.
        id: Option<InstanceId>,
        /// When.
        time: f64,
        /// The arguments, with tabs between them.
        message: String,
    },
    /// Something failed, and play goes on.
    Error(Box<Fault>),
    /// A graph was reloaded, or could not be.
    Reload(Box<Reload>),
    /// Outputs were dropped, because more were waiting than the limit allows.
    #[non_exhaustive]
    Lost {
        /// How many.
        count: u64,
    },
    /// Why the outputs that follow happen. Only observers that ask for causes get it.
    #[serde(rename = "cause")]
    #[strum_discriminants(strum(serialize = "cause"))]
    Step(Box<Step>),
    /// Why nothing took an event. Only observers that ask for causes get it.
    Unhandled(Box<Unhandled>),
    /// Why an event was put aside or dropped. Only observers that ask for causes get it.
    Undelivered(Box<Undelivered>),
}

impl OutputKind {
    /// The word in JSON lines, traces and recordings, and serde's `type`.
    pub fn as_str(self) -> &'static str {
        self.into()
    }

    /// Whether it depends on who listens, and how often, and not only on play. Traces and recordings leave those out.
    pub fn depends_on_listener(self) -> bool {
        matches!(self, Self::Lost | Self::Step | Self::Unhandled | Self::Undelivered)
    }
}

/// A state's name as outputs give it: the root has none.
pub(crate) fn public_name(graph: &Graph, state: StateIx) -> Option<Name> {
    (state != StateIx::ROOT).then(|| graph[state].name.clone())
}
