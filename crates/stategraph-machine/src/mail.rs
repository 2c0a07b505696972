//! What instances send each other. It arrives as the next tick begins.

use rustc_hash::FxHashSet;

use crate::{Driver, Event, InstanceId, VisitId};

#[derive(Debug, Clone)]
pub(crate) struct Mail {
    pub to: InstanceId,
    pub event: Event,
    pub is_command: bool,
    /// It is dropped if this visit is over.
    pub visit: Option<VisitId>,
}

impl Driver<'_> {
    /// What is posted meanwhile waits for the next tick.
    #[inline]
    pub(crate) fn deliver_all_mail(&mut self) {
        self.machine.scratch.mail_due = self.machine.play.mail.len();
        while self.machine.scratch.mail_due > 0
            && let Some(mail) = self.machine.play.mail.pop_front()
        {
            self.machine.scratch.mail_due -= 1;
            self.deliver_mail(mail);
            self.tend_children();
        }
    }

    /// For children that are about to go.
    pub(crate) fn deliver_last_mail(&mut self, children: &[InstanceId]) {
        let (children, machine) = (FxHashSet::from_iter(children), &mut **self.machine);
        let due = machine.play.mail.iter().take(machine.scratch.mail_due);
        machine.scratch.mail_due -= due.filter(|mail| children.contains(&mail.to)).count();
        let mut last = Vec::new();
        machine.play.mail.retain(|mail| {
            let is_theirs = children.contains(&mail.to);
            last.extend(is_theirs.then(|| mail.clone()));
            !is_theirs
        });
        last.into_iter().for_each(|mail| self.deliver_mail(mail));
    }

    fn deliver_mail(&mut self, Mail { to, event, is_command, visit }: Mail) {
        let Some(addressee) = self.machine.view(to) else { return };
        if visit.is_some_and(|visit| addressee.state_of(visit).is_none()) {
            self.machine.explain_fate(to.index(), &event.name, crate::Fate::Late);
        } else if is_command {
            self.command(to.index(), event);
        } else {
            self.send(to.index(), &event);
        }
    }
}
