//! Children: instances that scripts spawn.
//!
//! One instance runs at a time, so starting or dropping a child is a job that waits until its parent
//! is at rest. It also waits while a tick walks a list of instances, which must not change places.

use stategraph_graph::{AsName, Name, StateIx, Value};

use crate::mail::Mail;
use crate::scratch::Job;
use crate::{Driver, Event, GraphIx, InstanceId, Machine, Output, Slot};

/// A child that a script asks for.
#[derive(Debug)]
pub struct Child {
    /// The version that it runs.
    pub graph: GraphIx,
    /// For its first `enter` handlers.
    pub args: Option<Slot>,
    /// In place of its parent's.
    pub clock: Option<Name>,
    /// The parent's state whose visit it ends with.
    pub bound: Option<StateIx>,
}

impl Machine {
    /// Adds a child that has yet to start.
    pub(crate) fn add_child(&mut self, parent: u32, child: &Child) -> Result<InstanceId, String> {
        let instance = &self.play.instances[parent as usize];
        let (parent_id, parents_clock) = (instance.id, instance.clock);
        let generation = self.scratch.family.admit(parent, self.play.clock_of(instance).now.time)?;
        let clock = child.clock.as_ref().map_or(parents_clock, |name| self.ensure_clock(name.as_name()));
        let id = self.add_instance(child.graph, clock);
        self.play.instances[id.index() as usize].extras_mut().parent = Some(parent_id);
        let born = self.clock_mut(clock).now.time;
        self.scratch.family.newborn.insert(id.index(), (generation, born));
        if let Some(state) = child.bound {
            let visit = self.play.instances[parent as usize].visit(state).map(|visit| visit.id);
            self.play.instances[id.index() as usize].extras_mut().bound_to = visit;
            let mut bound =
                std::mem::take(&mut self.play.instances[parent as usize].visit_data_mut(state).bound);
            if bound.len() == bound.capacity() {
                // Without this, a long visit that spawns and spawns would grow the list for ever.
                bound.retain(|&child| self.view(child).is_some());
                bound.reserve(bound.len());
            }
            bound.push(id);
            self.play.instances[parent as usize].visit_data_mut(state).bound = bound;
        }
        Ok(id)
    }

    /// After a restore: tells an instance's bound children which visits they are bound to.
    pub(crate) fn link_bound(&mut self, index: u32) {
        let parent = &self.play.instances[index as usize];
        let bound =
            parent.all_visit_data().iter().flat_map(|own| own.bound.iter().map(|&child| (child, own.state)));
        for (child, visit) in
            Vec::from_iter(bound.map(|(child, state)| (child, parent.visit(state).map(|it| it.id))))
        {
            if self.view(child).is_some() {
                self.play.instances[child.index() as usize].extras_mut().bound_to = visit;
            }
        }
    }

    /// For a visit that is about to end.
    #[inline(never)]
    pub(crate) fn dismiss_bound(&mut self, index: u32, state: StateIx) {
        if let Some(own) = self.play.instances[index as usize].visit_data(state) {
            self.scratch.family.jobs.extend(own.bound.iter().copied().map(Job::Dismiss));
        }
    }
}

impl Driver<'_> {
    /// Ends a call from the host.
    #[inline]
    pub fn finish(&mut self) {
        if !self.machine.scratch.family.is_empty() {
            self.tend_children();
            let family = &mut self.machine.scratch.family;
            family.newborn.clear();
            family.grandchildren = 0;
        }
    }

    /// Starts and drops the children that wait for it.
    #[inline]
    pub(crate) fn tend_children(&mut self) {
        while let Some(job) = self.machine.scratch.family.jobs.pop_front() {
            match job {
                Job::Dismiss(first) if !self.machine.play.mail.is_empty() => self.dismiss_with_mail(first),
                job => self.do_job(job),
            }
        }
    }

    /// Those that go together get what was sent to them first, in one pass over the mail.
    #[inline(never)]
    fn dismiss_with_mail(&mut self, first: InstanceId) {
        let (jobs, mut children) = (&mut self.machine.scratch.family.jobs, vec![first]);
        while let Some(&Job::Dismiss(next)) = jobs.front() {
            children.push(next);
            jobs.pop_front();
        }
        self.deliver_last_mail(&children);
        children.into_iter().for_each(|child| self.do_job(Job::Dismiss(child)));
    }

    #[inline(never)]
    fn do_job(&mut self, job: Job) {
        let (Job::Start(id, _) | Job::Discard(id) | Job::Dismiss(id) | Job::Finish(id)) = job;
        let Some((child, parent)) = self.machine.view(id).and_then(|it| Some((it, it.parent()?))) else {
            return;
        };
        let (time, graph) = (child.clock().seconds(), child.graph().name.clone());
        match job {
            Job::Start(_, args) => {
                self.machine.outbox.push(Output::Spawn { id, time, graph, parent });
                self.start(id.index(), args);
                return;
            }
            Job::Discard(_) => return self.drop_instance(id.index()),
            Job::Dismiss(_) => drop(self.stop(id.index())),
            Job::Finish(_) => self.tell_parent(parent, id, &graph),
        }
        self.drop_instance(id.index());
        self.machine.outbox.push(Output::Despawn { id, time });
    }

    fn tell_parent(&mut self, parent: InstanceId, child: InstanceId, graph: &Name) {
        if self.machine.view(parent).is_some() {
            let fields = vec![
                ("id".into(), Value::Int(child.number() as i64)),
                ("graph".into(), graph.as_str().into()),
            ];
            let payload = self.scripts.store(self.machine, &Value::Map(fields));
            let (event, visit) = (
                Event { name: Name::new("child.done"), payload },
                self.machine.play.instances[child.index() as usize].extras_mut().bound_to,
            );
            self.machine.play.mail.push_back(Mail { to: parent, event, is_command: false, visit });
        }
    }
}
