//! Telling the host what plays.

use smallvec::SmallVec;

use super::Run;
use crate::{Clip, Output, View};

impl Run<'_> {
    /// For an instance that has come to rest, so that a state which it only passed through shows no clip.
    #[inline]
    pub(super) fn announce_clips(&mut self) {
        if self.graph.has_clips || self.extras_say(|extras| extras.may_play_clips()) {
            self.announce_new_clips();
        }
    }

    #[inline(never)]
    fn announce_new_clips(&mut self) {
        let view = View { machine: self.machine, instance: self.instance() };
        let clips: SmallVec<[Clip; 2]> = view.clips().collect();
        let now = clips.iter().map(|clip| (clip.visit, clip.region.clone(), clip.name.clone())).collect();
        let before = std::mem::replace(&mut self.instance_mut().extras_mut().announced_clips, now);
        for Clip { state, visit, region, name, at, .. } in clips {
            if !before.iter().any(|it| (it.0, &it.1, &it.2) == (visit, &region, &name)) {
                self.machine.outbox.push(Output::Clip {
                    id: self.id,
                    time: self.seconds,
                    state,
                    visit,
                    region,
                    name,
                    at,
                });
            }
        }
    }
}
