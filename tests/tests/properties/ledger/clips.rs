//! A host that follows the outputs plays the clips that the instance says are playing.

use std::collections::BTreeMap;

use stategraph::{Instance, InstanceId, Name, Output, VisitId};

use crate::cases::reach;

/// What plays in each region.
#[derive(Default)]
pub struct Clips(BTreeMap<(InstanceId, Option<Name>), (VisitId, Name)>);

impl Clips {
    pub fn read(&mut self, output: &Output) {
        match *output {
            Output::Clip { id, visit, ref region, ref name, at, .. } => {
                self.0.insert((id, region.clone()), (visit, name.clone()));
                reach("clip", true);
                reach("clip joined late", at > 0.0);
                reach("clip in a region", region.is_some());
                reach("clip of a script", name == "nod");
            }
            Output::Exit { id, visit, .. } => {
                self.0.retain(|(owner, _), (own, _)| (*owner, *own) != (id, visit))
            }
            _ => {}
        }
    }

    pub fn check(&self, instance: Instance<'_>) {
        for clip in instance.clips() {
            let told = self.0.get(&(instance.id(), clip.region.clone()));
            assert_eq!(told, Some(&(clip.visit, clip.name.clone())), "{clip:?} of {instance:?}");
            let age = clip.state.as_ref().map(|state| instance.time_in(state).expect("its state is active"));
            assert!(clip.at >= 0.0 && age.is_none_or(|age| clip.at <= age), "{clip:?}");
        }
    }
}
