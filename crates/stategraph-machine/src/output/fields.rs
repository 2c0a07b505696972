//! Any output, whatever its kind: as fields, and as text.

use std::fmt;

use stategraph_graph::{Name, Value};

use super::{Output, OutputKind};
use crate::{InstanceId, VisitId};

/// What many kinds of [`Output`] have. A field is `None` if the kind has no such thing.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct OutputFields<'a> {
    /// The instance that it concerns.
    pub id: Option<InstanceId>,
    /// Seconds on that instance's clock.
    pub time: Option<f64>,
    /// The state that changed, the emit, the clip, the graph that was spawned or reloaded, or the event that is explained.
    pub name: Option<&'a Name>,
    /// The visit that changed or emitted.
    pub visit: Option<VisitId>,
    /// The parent of a child that was spawned.
    pub parent: Option<InstanceId>,
    /// The payload.
    pub data: Option<&'a Value>,
}

impl Output {
    /// Which output it is.
    #[inline]
    pub fn kind(&self) -> OutputKind {
        self.into()
    }

    /// The instance that it concerns, if it concerns one.
    #[inline]
    pub fn id(&self) -> Option<InstanceId> {
        self.fields().id
    }

    /// Its fields, for code that treats all kinds alike.
    #[inline(always)]
    pub fn fields(&self) -> OutputFields<'_> {
        let none = OutputFields::default();
        let at = |id: &InstanceId, time: &f64| OutputFields { id: Some(*id), time: Some(*time), ..none };
        let named = |id, time, name| OutputFields { name: Some(name), ..at(id, time) };
        match self {
            Self::Enter { id, time, state, visit }
            | Self::Exit { id, time, state, visit }
            | Self::Pause { id, time, state, visit }
            | Self::Resume { id, time, state, visit } => {
                OutputFields { visit: Some(*visit), ..named(id, time, state) }
            }
            Self::Stop { id, time } | Self::Despawn { id, time } | Self::Refused { id, time, .. } => {
                at(id, time)
            }
            Self::Spawn { id, time, graph, parent } => {
                OutputFields { parent: Some(*parent), ..named(id, time, graph) }
            }
            Self::Emit { id, time, name, data, visit } => {
                OutputFields { visit: Some(*visit), data: Some(data), ..named(id, time, name) }
            }
            Self::Clip { id, time, name, visit, .. } => {
                OutputFields { visit: Some(*visit), ..named(id, time, name) }
            }
            Self::Log { id, time, .. } => OutputFields { id: *id, time: Some(*time), ..none },
            Self::Error(fault) => OutputFields { id: fault.id, time: Some(fault.time), ..none },
            Self::Reload(reload) => OutputFields { name: Some(&reload.graph), ..none },
            Self::Lost { .. } => none,
            Self::Step(it) => OutputFields { name: it.event.as_ref(), ..at(&it.id, &it.time) },
            Self::Unhandled(it) => named(&it.id, &it.time, &it.event),
            Self::Undelivered(it) => named(&it.id, &it.time, &it.event),
        }
    }
}

impl fmt::Display for Output {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Spawn { graph, parent, .. } => write!(f, "{graph}, a child of @{parent}"),
            Self::Refused { refusal, target, event, .. } => {
                write!(f, "{}: {refusal}", event.as_deref().or(target.as_deref()).unwrap_or("pop"))
            }
            Self::Clip { name, region, at, .. } => {
                f.write_str(name)?;
                region.iter().try_for_each(|region| write!(f, " in {region}"))?;
                if *at > 0.0 { write!(f, ", from {at:.3} s") } else { Ok(()) }
            }
            Self::Log { message, .. } => f.write_str(message),
            Self::Error(fault) => fault.fmt(f),
            Self::Lost { count } => write!(f, "{count} outputs were dropped"),
            Self::Step(step) => step.fmt(f),
            Self::Unhandled(unhandled) => unhandled.fmt(f),
            Self::Undelivered(it) => write!(f, "{}: {}", it.event, it.fate),
            _ => {
                let OutputFields { name, data, .. } = self.fields();
                f.write_str(name.map_or("", Name::as_str))?;
                data.filter(|data| !data.is_nil()).map_or(Ok(()), |data| write!(f, " {data}"))
            }
        }
    }
}
