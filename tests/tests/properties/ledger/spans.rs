//! Each span's `enter` has exactly one `exit`, before its state's.

use std::collections::BTreeMap;

use stategraph::{Instance, InstanceId, Output};

use super::{flag, text};
use crate::cases::reach;
use crate::model::{Span, State};

#[derive(Default)]
pub struct Spans {
    visits: BTreeMap<(InstanceId, u64), Opened>,
    /// A save holds no code, so a restore skips the `exit` of a span or state that is gone.
    pub is_restoring: bool,
}

/// The spans that one visit has opened, by label, and whether each is still open.
#[derive(Default)]
struct Opened {
    labels: BTreeMap<String, bool>,
    is_suspended: bool,
}

impl Opened {
    fn open(&self) -> Vec<&String> {
        self.labels.iter().filter(|(_, is_open)| **is_open).map(|(label, _)| label).collect()
    }

    fn forget_those_missing_from(&mut self, state: &State) {
        self.labels.retain(|label, _| state.spans.iter().any(|span| span.label == *label));
    }
}

impl Spans {
    pub fn read(&mut self, output: &Output, graph: &State) {
        match *output {
            Output::Emit { id, ref name, ref data, visit, .. } => {
                let opened = self.visits.entry((id, visit.number())).or_default();
                match name.as_str() {
                    "opened" => {
                        let before = opened.labels.insert(text(data, "extra").to_owned(), true);
                        assert_eq!(before, None, "a span opened twice: {output:?}");
                        reach("overlapping spans", opened.open().len() > 1);
                    }
                    "closed" => {
                        let before = opened.labels.insert(text(data, "extra").to_owned(), false);
                        assert_eq!(before, Some(true), "a span closed that was not open: {output:?}");
                        reach("span closed while suspended", opened.is_suspended);
                    }
                    "leave" if !flag(data, "paused") => {
                        if self.is_restoring {
                            let states = graph.namesakes(text(data, "state"));
                            states.into_iter().for_each(|state| opened.forget_those_missing_from(state));
                        }
                        assert!(opened.open().is_empty(), "{:?} still open at {output:?}", opened.open());
                    }
                    _ => {}
                }
            }
            Output::Pause { id, visit, .. } | Output::Resume { id, visit, .. } => {
                let opened = self.visits.entry((id, visit.number())).or_default();
                opened.is_suspended = matches!(output, Output::Pause { .. });
            }
            Output::Exit { id, visit, .. } => {
                let opened = self.visits.remove(&(id, visit.number())).unwrap_or_default();
                assert!(self.is_restoring || opened.open().is_empty(), "a span outlived {output:?}");
            }
            Output::Stop { id, .. } => {
                let mut own = self.visits.extract_if((id, 0)..=(id, u64::MAX), |_, _| true);
                assert!(own.all(|(_, opened)| opened.open().is_empty()), "a span outlived {output:?}");
            }
            _ => {}
        }
    }

    /// The spans that have run `enter` and not `exit` are those that the runtime says are open.
    pub fn check(&mut self, instance: Instance<'_>, graph: &State) {
        let (id, mut count) = (instance.id(), 0);
        for (&(_, visit), opened) in self.visits.range_mut((id, 0)..=(id, u64::MAX)) {
            if self.is_restoring {
                let mut names = instance.active().chain(instance.suspended());
                let name = names.find(|name| instance.visit(*name).unwrap().number() == visit);
                opened.forget_those_missing_from(name.map_or(graph, |name| graph.find(name).unwrap()));
            }
            count += opened.open().len();
        }
        assert_eq!(instance.open_spans().len(), count, "open spans of {instance:?}");
    }

    /// The open spans of a state that the instance is in.
    pub fn open_in<'g>(&self, instance: Instance<'_>, state: &'g State) -> Vec<&'g Span> {
        let id = instance.id();
        // The graph's own visit has no name, and is the oldest.
        let opened = match instance.visit(state.name.as_str()) {
            Some(visit) => self.visits.get(&(id, visit.number())),
            None => self.visits.range((id, 0)..).next().map(|(_, opened)| opened),
        };
        let open = opened.map(Opened::open).unwrap_or_default();
        state.spans.iter().filter(|span| open.contains(&&span.label)).collect()
    }
}
