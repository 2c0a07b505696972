//! Hints for input lines that name an event or a var which the graph never mentions.

use std::collections::{BTreeSet, HashSet};

use stategraph::describe::Trigger;
use stategraph::{InstanceId, Name, Order, Runtime};
use stategraph_graph::did_you_mean;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    Event,
    Var,
}

/// The names that have been looked up since the last reload, each with the graphs that it went to.
#[derive(Debug, Default)]
pub(crate) struct Hints(HashSet<(Kind, Name, BTreeSet<Name>)>);

impl Hints {
    pub fn forget(&mut self) {
        self.0.clear();
    }

    /// For an order that is about to go to these instances. A name gets its hint once.
    pub fn about(&mut self, runtime: &Runtime, ids: &[InstanceId], order: &Order) -> Option<String> {
        match order {
            Order::Send(event, _)
            | Order::Command(event, _)
            | Order::Reply(_, event, _)
            | Order::WouldSend(event, _)
            | Order::WouldCommand(event, _) => self.about_event(runtime, ids, event),
            Order::Set(var, _) => self.look_up(runtime, ids, Kind::Var, var),
            _ => None,
        }
    }

    pub fn about_event(&mut self, runtime: &Runtime, ids: &[InstanceId], event: &Name) -> Option<String> {
        self.look_up(runtime, ids, Kind::Event, event)
    }

    fn look_up(&mut self, runtime: &Runtime, ids: &[InstanceId], kind: Kind, name: &Name) -> Option<String> {
        let instances = ids.iter().filter_map(|&id| runtime.instance(id).ok());
        let graphs: BTreeSet<Name> = instances.map(|instance| instance.graph().clone()).collect();
        if graphs.is_empty() || !self.0.insert((kind, name.clone(), graphs.clone())) {
            return None;
        }
        let paths: BTreeSet<String> = graphs.iter().flat_map(|graph| runtime.files_of(graph)).collect();
        let mut texts = paths.iter().filter_map(|path| runtime.file_text(path));
        if texts.any(|text| mentions(text, kind, name)) {
            return None;
        }
        let known: BTreeSet<String> =
            graphs.iter().flat_map(|graph| names_in(runtime, graph, kind)).collect();
        let what = if kind == Kind::Event { "event" } else { "var" };
        let graphs: Vec<String> = graphs.iter().map(|graph| format!("`{graph}`")).collect();
        let near = did_you_mean(name, known.iter().map(String::as_str)).map(|help| format!("; {help}"));
        Some(format!(
            "nothing in {} mentions the {what} `{name}`{}",
            graphs.join(" or "),
            near.unwrap_or_default()
        ))
    }
}

/// Any word in a graph's files counts, since a script may use a name in ways that only running it would show.
fn mentions(text: &str, kind: Kind, name: &str) -> bool {
    let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let has_word = |word: &str| {
        let is_whole =
            |at: usize| !text[..at].ends_with(is_in_word) && !text[at + word.len()..].starts_with(is_in_word);
        text.match_indices(word).any(|(at, _)| is_whole(at))
    };
    let mut families = name.match_indices('.').map(|(at, _)| format!("{}.*", &name[..at]));
    has_word(name) || (kind == Kind::Event && families.any(|pattern| has_word(&pattern)))
}

fn names_in(runtime: &Runtime, graph: &Name, kind: Kind) -> Vec<String> {
    let Some(graph) = runtime.describe(graph) else { return Vec::new() };
    if kind == Kind::Var {
        return graph.vars.iter().map(|(var, _)| var.to_string()).collect();
    }
    let rules = graph.states.iter().flat_map(|state| &state.rules);
    let events =
        rules.flat_map(|rule| if let Trigger::On(events) = &rule.trigger { &events[..] } else { &[] });
    events.map(|event| event.trim_end_matches(".*").to_owned()).collect()
}
