//! The save of one instance, which takes its bound children along.

use rustc_hash::FxHashMap;
use stategraph_graph::AsName;

use super::World;
use super::restore::{RestoreValue, restore_clock};
use crate::instance::Instance;
use crate::scratch::Job;
use crate::{ClockIx, GraphIx, InstanceId, Machine, Output};

impl Machine {
    /// All that are alive, or else the one at an index and then its bound children, and theirs.
    pub fn saved_instances(&self, only: Option<u32>) -> Vec<InstanceId> {
        let Some(index) = only else { return self.play.living().map(|instance| instance.id).collect() };
        let (mut family, mut done) = (vec![self.play.instances[index as usize].id], 0);
        while let Some(id) = family.get(done) {
            let bound =
                self.play.instances[id.index() as usize].all_visit_data().iter().flat_map(|own| &own.bound);
            family.extend(bound.filter(|&&child| self.view(child).is_some()));
            done += 1;
        }
        family
    }

    /// Puts the first instance of a checked world in the place of another, without running anything. It is a child if
    /// that one was. Gives its id and those of its children.
    pub fn restore_family(
        &mut self,
        world: &World,
        skeletons: &[GraphIx],
        index: u32,
        restore_value: RestoreValue<'_>,
    ) -> Vec<InstanceId> {
        let replaced = self.saved_instances(Some(index));
        let (root, roots_parent) = (replaced[0], self.play.instances[index as usize].parent());
        let is_same_root = world.instances[0].id == root.number();
        let (mut ids, mut newcomers) = (vec![root], Vec::new());
        for saved in &world.instances[1..] {
            // Scripts may hold a child's id, so it gets that back if it is still its own.
            let (id, graph) = (InstanceId::from_number(saved.id), skeletons[saved.graph as usize]);
            let is_there = replaced.contains(&id)
                && self.view(id).is_some_and(|it| it.graph().name == self.graph(graph).name);
            if is_same_root && is_there {
                ids.push(id);
            } else {
                ids.push(self.add_instance_as(is_same_root.then_some(id), graph));
                newcomers.push(ids.len() - 1);
            }
        }
        let stays = |id: &InstanceId| ids.contains(id);
        let parent_stays = |id: &InstanceId| {
            self.play.instances[id.index() as usize].parent().is_some_and(|parent| stays(&parent))
        };
        let leaving = Vec::from_iter(
            replaced.iter().filter(|id| !stays(id) && parent_stays(id)).copied().map(Job::Dismiss),
        );
        self.scratch.family.jobs.extend(leaving);
        if roots_parent.is_some() && world.instances[0].visits.is_empty() {
            self.scratch.family.jobs.push_back(Job::Finish(root));
        }

        let heirs: FxHashMap<u64, InstanceId> =
            world.instances.iter().map(|saved| saved.id).zip(ids.iter().copied()).collect();
        self.play.mail.retain(|mail| !stays(&mail.to));
        for (saved, &id) in world.instances.iter().zip(&ids) {
            self.schedule.remove(&self.play.instances[id.index() as usize], &self.graphs);
            let then = restore_clock(&world.clocks[saved.clock as usize]);
            let clock = self.ensure_clock(then.name.as_name());
            let mut instance = Instance {
                id,
                clock,
                ..self.restore_instance(saved, skeletons[saved.graph as usize], restore_value)
            };
            let now = &self.play.clocks[clock.0 as usize];
            instance.change_clock(&then, now);
            let extras = instance.extras_mut();
            extras.parent = if id == root {
                roots_parent
            } else {
                extras.parent.and_then(|it| heirs.get(&it.number()).copied())
            };
            for own in &mut extras.visit_data {
                own.bound =
                    own.bound.iter().filter_map(|child| heirs.get(&child.number()).copied()).collect();
            }
            self.schedule.add(&instance, now, &self.graphs);
            self.play.instances[id.index() as usize] = instance;
        }
        ids.iter().for_each(|id| self.link_bound(id.index()));
        roots_parent
            .filter(|&parent| self.view(parent).is_some())
            .inspect(|parent| self.link_bound(parent.index()));
        for (mail, &to) in world.mail.iter().filter_map(|mail| Some((mail, heirs.get(&mail.to)?))) {
            let mail = self.restore_mail(mail, to, restore_value);
            self.play.mail.push_back(mail);
        }
        for child in newcomers
            .into_iter()
            .filter_map(|place| self.view(ids[place]))
            .map(|it| (it.id(), it.clock().seconds(), it.graph().name.clone(), it.parent()))
            .collect::<Vec<_>>()
        {
            let (id, time, graph, parent) = child;
            self.outbox.push(Output::Spawn { id, time, graph, parent: parent.unwrap_or(root) });
        }
        ids
    }

    /// Adds a stopped instance, with the id of one that was despawned if no other has had its place since.
    fn add_instance_as(&mut self, wanted: Option<InstanceId>, graph: GraphIx) -> InstanceId {
        let is_wanted = |&index: &u32| Some(self.play.instances[index as usize].id) == wanted;
        let Some((place, wanted)) = self.play.vacancies.iter().position(is_wanted).zip(wanted) else {
            return self.add_instance(graph, ClockIx::DEFAULT);
        };
        self.play.vacancies[place..].rotate_left(1);
        let index = self.add_instance(graph, ClockIx::DEFAULT).index();
        self.play.instances[index as usize].id = wanted;
        wanted
    }
}
