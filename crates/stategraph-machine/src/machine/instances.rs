//! Adding, finding and dropping instances.

use stategraph_graph::StateIx;

use super::Machine;
use crate::instance::{Instance, Visit};
use crate::schedule::Changes;
use crate::{ClockIx, GraphIx, InstanceId, Random, Reason, Refusal, View};

impl Machine {
    /// Adds a stopped instance.
    pub fn add_instance(&mut self, graph: GraphIx, clock: ClockIx) -> InstanceId {
        let id = match self.vacancies.pop() {
            Some(index) => InstanceId::new(index, self.instances[index as usize].id.generation() + 1),
            None => InstanceId::new(self.instances.len() as u32, 0),
        };
        let random = Random::new(self.seed, id.number());
        let instance = Instance { visits: self.room_for_visits(), ..Instance::new(id, graph, clock, random) };
        if let Some(place) = self.instances.get_mut(id.index() as usize) {
            *place = instance;
        } else {
            if self.instances.len() == self.instances.capacity() {
                // Doubling would waste as much as the instances' vars take.
                self.instances.reserve_exact(self.instances.len() / 4 + 8);
            }
            self.instances.push(instance);
        }
        self.population += 1;
        id
    }

    /// Allocated many at a time, so that they do not come between the instances' Lua tables, which
    /// updates walk a few percent faster when they lie side by side.
    fn room_for_visits(&mut self) -> Vec<Visit> {
        if self.spare_visits.is_empty() {
            self.spare_visits.resize_with(128, || Vec::with_capacity(Instance::USUAL_VISITS));
            self.spare_visits.reverse();
        }
        self.spare_visits.pop().unwrap_or_default()
    }

    /// Drops a stopped instance.
    pub fn remove_instance(&mut self, index: u32) {
        let Instance { id, clock, .. } = self.instances[index as usize];
        self.clock_mut(clock).forget(index);
        self.instances[index as usize] = Instance::despawned(id);
        self.population -= 1;
        if id.generation() < InstanceId::MAX_GENERATION {
            self.vacancies.push(index);
        }
    }

    /// How many instances there are.
    pub fn population(&self) -> usize {
        self.population
    }

    /// The instance, unless the id is stale.
    #[inline]
    pub fn view(&self, id: InstanceId) -> Option<View<'_>> {
        self.view_at(id.index()).filter(|view| view.id() == id)
    }

    /// The instance at an index.
    #[inline]
    pub fn view_at(&self, index: u32) -> Option<View<'_>> {
        let instance = self.instances.get(index as usize).filter(|instance| instance.alive)?;
        Some(View { machine: self, instance })
    }

    /// Every instance, by index.
    pub fn views(&self) -> impl Iterator<Item = View<'_>> {
        (0..self.instances.len() as u32).filter_map(|index| self.view_at(index))
    }

    /// The instances that have run or been carried over since the last call; the first call gives all.
    pub fn drain_changed(&mut self) -> impl Iterator<Item = InstanceId> {
        let changes = self.changes.get_or_insert_with(|| {
            let mut all = Changes::default();
            (0..self.instances.len() as u32).for_each(|index| all.note(index));
            all
        });
        let instances = changes.drain().filter_map(|index| self.instances.get(index as usize));
        instances.filter(|instance| instance.alive).map(|instance| instance.id)
    }

    #[inline]
    pub(crate) fn note_change(&mut self, index: u32) {
        if let Some(changes) = &mut self.changes {
            changes.note(index);
        }
    }

    /// Turns a state off or on for one instance.
    pub fn set_enabled(&mut self, index: u32, state: StateIx, enabled: bool) -> Result<(), Refusal> {
        let instance = &self.instances[index as usize];
        if !enabled && instance.visit(state).is_some() {
            return Err(Refusal {
                reason: Reason::Active,
                state: self.graph(instance.graph)[state].name.clone(),
            });
        }
        let disabled = &mut self.instances[index as usize].extras_mut().disabled;
        disabled.retain(|&other| other != state);
        disabled.extend((!enabled).then_some(state));
        Ok(())
    }
}
