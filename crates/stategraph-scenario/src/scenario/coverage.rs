//! Which of a project's states, rules, timers and spans the scenarios reach.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::fmt;
use std::sync::Arc;

use parking_lot::Mutex;
use stategraph::describe::{GraphInfo, RuleInfo, SpanInfo, Trigger};
use stategraph::{Cause, Error, InstanceId, Interest, Location, Name, Observer, Output, Runtime};

use super::Project;

/// What has run, over any number of [scenarios](super::Scenario::play_covering).
///
/// Only the project's own text counts, not a graph file that a scenario has replaced or edited.
#[derive(Debug, Default)]
pub struct Coverage {
    ran: HashSet<Part>,
    /// Kept from the scenarios, since a graph may load only with their host module.
    graphs: BTreeMap<Name, GraphInfo>,
}

/// A state, rule, timer or span that never ran. It displays as one line.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Gap {
    /// The graph.
    pub graph: Name,
    /// Where it is written, which may be a file that the graph includes.
    pub location: Location,
    /// What it is, such as ``rule on hit in `idle` ``.
    pub what: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
struct Part {
    graph: Name,
    /// `None` for the graph's own rules.
    state: Option<Name>,
    /// `None` for the state itself.
    rule: Option<Location>,
}

impl Coverage {
    /// What never ran, graph by graph, and how many states, rules, timers and spans there are in all. It fails
    /// if one of the project's graphs cannot load.
    ///
    /// # Errors
    /// If a runtime cannot be built for the project.
    pub fn gaps(&self, project: &Project) -> Result<(Vec<Gap>, usize), Error> {
        let mut runtime = project.builder().build()?;
        let (mut gaps, mut total) = (Vec::new(), 0);
        for name in runtime.graph_names() {
            let graph = match self.graphs.get(&name) {
                Some(graph) => Some(graph.clone()),
                None => runtime.load(&name).map(|_| runtime.describe(&name))?,
            };
            for (part, gap) in graph.iter().flat_map(parts) {
                total += 1;
                gaps.extend((!self.ran.contains(&part)).then_some(gap));
            }
        }
        Ok((gaps, total))
    }

    /// Takes what the probe has seen, but for what comes from the `touched` files.
    pub(super) fn collect(&mut self, probe: &Probe, runtime: &Runtime, touched: &BTreeSet<String>) {
        let is_own = |graph: &Name| !touched.contains(&format!("graphs/{graph}.ron"));
        let seen = std::mem::take(&mut probe.0.lock().parts);
        self.ran.extend(seen.into_iter().filter(|part| {
            is_own(&part.graph) && part.rule.as_ref().is_none_or(|rule| !touched.contains(&rule.file))
        }));
        if !touched.iter().any(|path| path.starts_with("graphs/")) {
            let new = runtime.loaded_graphs().filter(|name| !self.graphs.contains_key(*name));
            let new: Vec<_> = new.filter_map(|name| Some((name.clone(), runtime.describe(name)?))).collect();
            self.graphs.extend(new);
        }
    }
}

fn parts(graph: &GraphInfo) -> impl Iterator<Item = (Part, Gap)> {
    graph.states.iter().flat_map(move |state| {
        let name = state.parent.map(|_| state.name.clone());
        let place = name.as_ref().map_or("the graph".to_owned(), |name| format!("`{name}`"));
        let itself = name.is_some().then(|| (None, &state.location, format!("state {place}")));
        // A list of `frames` counts once.
        let rules: Vec<_> = (state.rules.chunk_by(|a, b| a.location == b.location).map(|same| &same[0]))
            .map(|rule| {
                (Some(rule.location.clone()), &rule.location, format!("{} in {place}", describe(rule)))
            })
            .collect();
        let of_span = |span: &SpanInfo| format!("span from {} to {}", span.from, span.to);
        let spans: Vec<_> = (state.spans.iter())
            .map(|span| {
                (Some(span.location.clone()), &span.location, format!("{} in {place}", of_span(span)))
            })
            .collect();
        itself.into_iter().chain(rules).chain(spans).map(move |(rule, location, what)| {
            let part = Part { graph: graph.name.clone(), state: name.clone(), rule };
            (part, Gap { graph: graph.name.clone(), location: location.clone(), what })
        })
    })
}

fn describe(rule: &RuleInfo) -> String {
    match (&rule.trigger, &rule.when) {
        (Trigger::On(events), _) => format!("rule on {}", events.join(", ")),
        (Trigger::Timer { every: Some(every), .. }, _) => format!("timer every {every}"),
        (Trigger::Timer { first, .. }, _) => format!("timer after {first}"),
        (_, Some(when)) => format!("watch `{when}`"),
        (_, None) => "watch".to_owned(),
    }
}

impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {} of `{}` never ran", self.location, self.what, self.graph)
    }
}

/// Watches one scenario's runtime.
#[derive(Clone, Default)]
pub(super) struct Probe(Arc<Mutex<Seen>>);

#[derive(Default)]
struct Seen {
    parts: HashSet<Part>,
    /// An entry does not name its graph, but the step that caused it does.
    graphs: HashMap<InstanceId, Name>,
}

impl Observer for Probe {
    fn interest(&self) -> Interest {
        let mut interest = Interest::default();
        (interest.outputs, interest.causes) = (true, true);
        interest
    }

    fn output(&mut self, output: &Output) {
        let Seen { parts, graphs } = &mut *self.0.lock();
        match output {
            Output::Step(step) => {
                graphs.insert(step.id, step.graph.clone());
                if matches!(
                    step.cause,
                    Cause::Event | Cause::Command | Cause::Watch | Cause::Timer | Cause::Span
                ) {
                    parts.extend(step.location.clone().map(|rule| Part {
                        graph: step.graph.clone(),
                        state: step.state.clone(),
                        rule: Some(rule),
                    }));
                }
            }
            Output::Enter { id, state, .. } => {
                let part =
                    |graph: &Name| Part { graph: graph.clone(), state: Some(state.clone()), rule: None };
                parts.extend(graphs.get(id).map(part));
            }
            _ => {}
        }
    }
}
