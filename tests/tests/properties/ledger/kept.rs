//! No deferred event is lost or doubled, and they come oldest first.

use std::collections::BTreeMap;

use stategraph::{Instance, InstanceId, Outcome, Output};

use super::number;
use super::spans::Spans;
use crate::cases::reach;
use crate::generate::NUMBERED_EVENTS;
use crate::model::State;

#[derive(Debug)]
pub struct Numbered {
    pub name: &'static str,
    pub number: u32,
    /// The visit that it is a reply to.
    pub visit: Option<u64>,
}

#[derive(Debug)]
struct Waiting {
    event: Numbered,
    /// False for one that was taken at once.
    was_deferred: bool,
    may_be_lost: bool,
}

#[derive(Default)]
pub struct Kept {
    /// Oldest first.
    waiting: BTreeMap<InstanceId, Vec<Waiting>>,
    /// The latest event to arrive and the visits that took it, since several regions may.
    latest: (u64, Vec<u64>),
}

impl Kept {
    pub fn send(&mut self, id: InstanceId, event: Numbered, outcome: &Outcome) {
        // The graph takes whatever reaches it, so one is ignored only for lack of room.
        if *outcome != Outcome::Ignored {
            let waiting = Waiting { event, was_deferred: *outcome == Outcome::Held, may_be_lost: false };
            self.waiting.entry(id).or_default().push(waiting);
        }
    }

    pub fn excuse(&mut self) {
        self.waiting.values_mut().flatten().for_each(|waiting| waiting.may_be_lost = true);
    }

    pub fn read(&mut self, output: &Output) {
        match *output {
            Output::Emit { id, ref name, ref data, visit, .. } if name == "received" => {
                let number = number(data, "extra").unwrap();
                if self.latest.0 != number {
                    self.latest = (number, Vec::new());
                    self.arrive(id, number);
                }
                assert!(!self.latest.1.contains(&visit.number()), "an event came twice: {output:?}");
                self.latest.1.push(visit.number());
            }
            Output::Enter { .. } | Output::Resume { .. } => self.latest.0 = 0,
            Output::Exit { id, visit, .. } => {
                let waiting = self.waiting.entry(id).or_default();
                let dead = waiting.extract_if(.., |it| it.event.visit == Some(visit.number())).count();
                reach("kept reply died", dead > 0);
            }
            Output::Stop { id, .. } => {
                reach(
                    "kept event dropped by a stop",
                    self.waiting.remove(&id).is_some_and(|it| !it.is_empty()),
                );
            }
            _ => {}
        }
    }

    fn arrive(&mut self, id: InstanceId, number: u64) {
        let waiting = self.waiting.entry(id).or_default();
        let place = waiting.iter().position(|it| u64::from(it.event.number) == number);
        let place =
            place.unwrap_or_else(|| panic!("event {number} of {id} came twice, or after it was dropped"));
        let Waiting { event, was_deferred, .. } = waiting.remove(place);
        if !was_deferred {
            return;
        }
        // Nothing defers these older ones that would not defer this one too.
        let is_as_free = |it: &&Waiting| {
            !it.may_be_lost
                && (it.event.visit == event.visit)
                && (it.event.name == event.name || it.event.name == NUMBERED_EVENTS[0])
        };
        let overtaken = waiting[..place].iter().find(is_as_free);
        assert!(overtaken.is_none(), "{event:?} of {id} came before {overtaken:?}");
        reach("kept event came", true);
        reach("kept reply came", event.visit.is_some());
        reach("kept events came in order", waiting[place..].iter().any(|it| is_as_free(&it)));
    }

    /// The runtime holds just the events that have yet to come, and some state still defers each.
    pub fn check(&mut self, instance: Instance<'_>, graph: &State, spans: &Spans) {
        let waiting = self.waiting.entry(instance.id()).or_default();
        let held = instance.deferred_events().map(|name| name.as_str());
        let held: Vec<_> = held.filter(|name| NUMBERED_EVENTS.contains(name)).collect();
        if held.is_empty() {
            waiting.retain(|it| !it.may_be_lost);
        }
        if waiting.iter().any(|it| it.may_be_lost) {
            return;
        }
        assert_eq!(
            held,
            waiting.iter().map(|it| it.event.name).collect::<Vec<_>>(),
            "{instance:?}: {waiting:?}"
        );
        let suspended: Vec<_> =
            instance.suspended().map(|name| instance.visit(name).unwrap().number()).collect();
        for Waiting { event, .. } in waiting {
            let covers = |patterns: &[&str]| patterns.iter().any(|it| *it == "keep.*" || *it == event.name);
            let active = || instance.active().map(|name| graph.find(name).unwrap()).chain([graph]);
            let by_state = active().any(|state| covers(&state.defer));
            let by_span =
                active().flat_map(|state| spans.open_in(instance, state)).any(|it| covers(&it.defer));
            let is_for_suspended = event.visit.is_some_and(|visit| suspended.contains(&visit));
            assert!(by_state || by_span || is_for_suspended, "nothing defers {event:?} of {instance:?}");
            reach("kept by a span", by_span && !by_state);
            reach("kept for a suspended visit", is_for_suspended);
        }
    }
}
