//! A child's outputs lie between one `spawn` and one `despawn`, and a bound one ends with its visit.

use std::collections::BTreeMap;

use stategraph::{InstanceId, Output, Runtime};

use super::{flag, number};
use crate::cases::reach;

#[derive(Default)]
pub struct Children(BTreeMap<InstanceId, Child>);

#[derive(Debug)]
struct Child {
    parent: InstanceId,
    /// The parent's visit that it ends with.
    bound: Option<u64>,
    stage: Stage,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Stage {
    /// The handler that asked for it failed.
    Discarded,
    Asked,
    Spawned,
    Stopped,
    Despawned,
    /// Its parent has had `child.done`.
    Mourned,
}

impl Children {
    pub fn read(&mut self, output: &Output) {
        let Some(id) = output.id() else { return };
        if let Some(child) = self.0.get_mut(&id) {
            child.stage = match (child.stage, output) {
                (Stage::Asked, Output::Spawn { parent, .. }) if *parent == child.parent => Stage::Spawned,
                (Stage::Stopped, Output::Despawn { .. }) => Stage::Despawned,
                (Stage::Spawned, Output::Stop { .. }) => Stage::Stopped,
                (Stage::Spawned, _) if !is_birth_or_death(output) => Stage::Spawned,
                _ => panic!("{child:?} gave {output:?}"),
            };
        } else {
            assert!(!is_birth_or_death(output), "nobody asked for {output:?}");
        }
        match output {
            Output::Emit { name, data, .. } if name == "spawned" => {
                let stage = if flag(data, "fails") { Stage::Discarded } else { Stage::Asked };
                let child = Child { parent: id, bound: number(data, "bound"), stage };
                let earlier = self.0.insert(InstanceId::from_number(number(data, "child").unwrap()), child);
                assert!(earlier.is_none(), "an id is used again: {output:?}");
                reach("discarded child", stage == Stage::Discarded);
                reach("grandchild", self.0.contains_key(&id));
            }
            Output::Emit { name, data, .. } if name == "child done" => {
                let child = self.0.get_mut(&InstanceId::from_number(data.as_i64().unwrap() as u64)).unwrap();
                assert_eq!((child.parent, child.stage), (id, Stage::Despawned), "{output:?}");
                child.stage = Stage::Mourned;
            }
            Output::Exit { visit, .. } => {
                let ends = |it: &Child| {
                    (it.parent, it.bound, it.stage) == (id, Some(visit.number()), Stage::Spawned)
                };
                reach("visit of a bound child ended", self.0.values().any(ends));
            }
            _ => {}
        }
    }

    /// `is_active` says whether an instance's visit is active or suspended, unless it is over.
    pub fn check(&self, runtime: &Runtime, is_active: impl Fn(InstanceId, u64) -> Option<bool>) {
        for (&id, child) in &self.0 {
            assert!(!matches!(child.stage, Stage::Asked | Stage::Stopped), "{id} is left as {child:?}");
            let parent = runtime.instance(id).ok().map(|instance| instance.parent());
            assert_eq!(
                parent,
                (child.stage == Stage::Spawned).then_some(Some(child.parent)),
                "{id}: {child:?}"
            );
            if child.stage == Stage::Spawned {
                let visit = child.bound.map(|visit| is_active(child.parent, visit));
                assert_ne!(visit, Some(None), "{id} outlives its visit: {child:?}");
                reach("child bound to a suspended visit", visit == Some(Some(false)));
                reach("orphan", runtime.instance(child.parent).is_err());
            }
        }
    }
}

fn is_birth_or_death(output: &Output) -> bool {
    matches!(output, Output::Spawn { .. } | Output::Despawn { .. })
}
