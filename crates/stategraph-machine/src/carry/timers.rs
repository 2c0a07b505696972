//! Fits a visit's pending timers to an edited list.

use stategraph_graph::StateIx;

use super::mapping::StateFate;
use super::pairing::TimerFate;
use crate::clock::Moment;
use crate::instance::{Alarm, Due, Pending, TimerStatus};
use crate::run::Run;

impl Run<'_> {
    /// The state's declared timers still have their old indices.
    pub(super) fn retime(&mut self, state: StateIx, fate: &StateFate, revives: bool) {
        let Some(age) = self.instance().visit(state).map(|visit| visit.age(self.now)) else { return };
        let declared = &self.graph[state].timers;
        let pair = |index: u32| match &fate.timers {
            Some(fates) => fates.paired[index as usize],
            None => Some(TimerFate { index, same_first: true, same_every: true, repeated_before: true }),
        };
        let mut before: Vec<Pending> = self.instance().timers.of(state).cloned().collect();
        before.sort_by_key(|timer| timer.alarm.start_order());
        self.instance_mut().timers.retain_of(state, |_| false);
        let mut is_pending = vec![false; declared.len()];
        for mut timer in before {
            let Alarm::Declared { index, last_fired } = timer.alarm else {
                self.instance_mut().timers.add(timer);
                continue;
            };
            let Some(TimerFate { index, same_first, same_every, .. }) = pair(index) else { continue };
            is_pending[index as usize] = true;
            let same_time = if last_fired.is_some() { same_every } else { same_first };
            if last_fired.is_some() && declared[index as usize].every.is_none() {
                continue;
            }
            let is_revived = timer.status == TimerStatus::Overran || (revives && timer.status.is_off());
            if same_time && !is_revived {
                timer.alarm = Alarm::Declared { index, last_fired };
                self.instance_mut().timers.add(timer);
            } else {
                self.start_timer(state, index, last_fired);
            }
        }
        let Some(fates) = &fate.timers else { return };
        for fired in fates.paired.iter().flatten().filter(|fate| !is_pending[fate.index as usize]) {
            if !fired.repeated_before && declared[fired.index as usize].every.is_some() {
                let first = self.make_timer(state, fired.index, None);
                self.start_repeating(first, fired.index, age);
            }
        }
        for &index in &fates.added {
            let first = self.make_timer(state, index, None);
            let is_ahead = first.due.is_ahead_of(age) || age == Moment::default();
            if is_ahead || first.status.is_off() || declared[index as usize].action.movement.is_some() {
                self.instance_mut().timers.add(first);
            } else {
                self.start_repeating(first, index, age);
            }
        }
    }

    /// If a timer whose `first` firing is behind it repeats, starts it at its next beat.
    fn start_repeating(&mut self, first: Pending, index: u32, age: Moment) {
        let (Due::Time(start), Some(_)) = (first.due, self.graph[first.state].timers[index as usize].every)
        else {
            return;
        };
        let start = start.min(age.time);
        let mut timer = self.make_timer(first.state, index, Some(start));
        if let Due::Time(due) = &mut timer.due
            && timer.status == TimerStatus::Counting
        {
            let period = due.saturating_sub(start).max(1);
            let last_beat = age.time - age.time.saturating_sub(start) % period;
            *due = last_beat.saturating_add(period);
            timer.alarm = Alarm::Declared { index, last_fired: Some(last_beat) };
        }
        self.instance_mut().timers.add(timer);
    }
}
