//! What must hold of any run, checked from its outputs and the model alone.

mod children;
mod clips;
mod cooldowns;
mod kept;
mod spans;

use std::collections::{BTreeMap, BTreeSet};

use stategraph::{FaultKind, Instance, InstanceId, Outcome, Output, Remaining, Runtime, Value};

use crate::cases::{reach, reach_if};
use crate::model::State;

pub use kept::Numbered;

/// The graph's own visits have no `Enter` or `Exit` outputs.
#[derive(Default)]
pub struct Ledger {
    /// Each visit that has begun and not ended, and whether it is active.
    open: BTreeMap<(InstanceId, u64), bool>,
    /// The latest visit that each instance began.
    latest: BTreeMap<InstanceId, u64>,
    /// The graph's own visit, for each running instance.
    roots: BTreeMap<InstanceId, u64>,
    /// The state that the current input is addressed to. The moves that it causes come from there.
    addressee: Option<String>,
    /// Whether an event may be waiting for a visit that is suspended or defers it.
    has_waiting_event: bool,
    /// Whether such an event may have arrived in the current input, so that a move's origin is unknown.
    is_origin_unknown: bool,
    children: children::Children,
    clips: clips::Clips,
    cooldowns: cooldowns::Cooldowns,
    kept: kept::Kept,
    spans: spans::Spans,
}

impl Ledger {
    /// Notes that the current input was an event for this state's visit.
    pub fn address(&mut self, state: &str, outcome: &Outcome) {
        self.addressee = Some(state.to_owned());
        self.has_waiting_event |= *outcome == Outcome::Held;
    }

    /// Notes that the current input was a numbered event.
    pub fn number(&mut self, id: InstanceId, event: Numbered, outcome: &Outcome) {
        self.kept.send(id, event, outcome);
    }

    /// Notes that the current input takes the instances to this version.
    pub fn carry(&mut self, graph: &State, is_restore: bool) {
        // An old `exit` asks for moves in the old version's names.
        self.is_origin_unknown = true;
        self.spans.is_restoring = is_restore;
        self.cooldowns.carry(graph);
        if is_restore {
            self.clips = clips::Clips::default();
        }
    }

    /// Notes that the current input may have run into a cycle, which drops events.
    pub fn excuse_lost_events(&mut self) {
        self.kept.excuse();
    }

    /// The graph's states go by their full names, here and in `check`.
    pub fn read(&mut self, output: &Output, graph: &State) {
        self.children.read(output);
        self.clips.read(output);
        self.cooldowns.read(output, graph);
        self.kept.read(output);
        self.spans.read(output, graph);
        match *output {
            Output::Enter { id, visit, .. } => {
                let earlier = self.latest.insert(id, visit.number());
                assert!(earlier < Some(visit.number()), "a visit's id is used again: {output:?}");
                self.open.insert((id, visit.number()), true);
            }
            Output::Exit { id, visit, .. } => {
                let was_active = self.open.remove(&(id, visit.number()));
                assert!(was_active.is_some(), "an exit without an entry: {output:?}");
                reach("exit of a suspended state", was_active == Some(false));
            }
            Output::Pause { id, visit, .. } | Output::Resume { id, visit, .. } => {
                let resumes = matches!(output, Output::Resume { .. });
                assert_eq!(self.open.insert((id, visit.number()), resumes), Some(!resumes), "{output:?}");
                self.is_origin_unknown |= resumes && self.has_waiting_event;
                reach("resume", resumes);
            }
            Output::Stop { id, .. } => {
                assert!(self.roots.remove(&id).is_some(), "stopped twice: {output:?}");
                assert_eq!(self.visits_of(id), [], "states were never exited: {output:?}");
                reach("stop", true);
            }
            Output::Emit { id, ref name, ref data, visit, .. } => {
                // A start shows as the graph's `enter`, which reports before anything else happens.
                self.roots.entry(id).or_insert(visit.number());
                self.read_emit(id, name, data, visit.number(), graph);
            }
            Output::Refused { ref refusal, .. } => reach(refusal.reason.as_str(), true),
            Output::Error(ref fault) => {
                let is_planned = fault.message.contains("on purpose")
                    || fault.handler.as_ref().is_some_and(|text| text.contains("self.missing"))
                    // During a reload, an `exit` sees the old version's states but may name the new one's.
                    || fault.message.contains("unknown state");
                let is_runaway = matches!(fault.kind, FaultKind::Cycle | FaultKind::Deferred);
                assert!(is_planned || is_runaway, "{fault:?}");
                reach("failure", is_planned);
            }
            Output::Reload(ref reload) => assert!(reload.ok, "{:#?}", reload.diagnostics),
            Output::Spawn { .. } | Output::Despawn { .. } | Output::Clip { .. } => {}
            _ => panic!("unexpected: {output:?}"),
        }
    }

    fn read_emit(&self, id: InstanceId, name: &str, data: &Value, visit: u64, graph: &State) {
        // What a rule emits is its payload, which may have been passed on from anywhere.
        let claimed = number(data, "visit").filter(|_| name != "fired");
        let source = claimed.unwrap_or(visit);
        assert!(source == visit || name == "later", "`{name}` of visit {source} ran in visit {visit}");
        let is_root = self.roots[&id] == source;
        let is_active = if is_root { Some(true) } else { self.open.get(&(id, source)).copied() };
        reach(name, true);
        if name == "leave" {
            assert!(is_active.is_some(), "visit {source} of {id} was left twice");
            if is_active == Some(true) && !self.is_origin_unknown {
                check_atomic(data, graph, self.addressee.as_deref());
            }
        } else if ["closed", "spawned", "dismissed", "lifted", "asked"].contains(&name) {
            // A span's `exit` runs in a suspended state too.
            assert!(is_active.is_some(), "`{name}` came from visit {source} of {id}");
        } else {
            assert_eq!(is_active, Some(true), "`{name}` came from visit {source} of {id}");
        }
    }

    fn visits_of(&self, id: InstanceId) -> Vec<(u64, bool)> {
        self.open.range((id, 0)..=(id, u64::MAX)).map(|(&(_, visit), &active)| (visit, active)).collect()
    }

    /// Ends an input. Each instance is in a legal configuration, and in the one that its outputs tell of.
    pub fn check(&mut self, runtime: &Runtime, graph: &State) {
        let any_deferred = runtime.instances().any(|instance| instance.deferred_events().next().is_some());
        (self.addressee, self.is_origin_unknown) = (None, self.has_waiting_event && any_deferred);
        for instance in runtime.instances() {
            let visit = |state| instance.visit(state).unwrap().number();
            let active = instance.active().map(|state| (visit(state), true));
            let mut visits: Vec<_> =
                active.chain(instance.suspended().map(|state| (visit(state), false))).collect();
            visits.sort_unstable();
            assert_eq!(visits, self.visits_of(instance.id()), "{instance:?}");
            assert_eq!(instance.is_running(), self.roots.contains_key(&instance.id()), "{instance:?}");
            if instance.is_running() && instance.graph() == "random" {
                check_configuration(instance, graph);
                self.spans.check(instance, graph);
                self.kept.check(instance, graph, &self.spans);
                self.cooldowns.check(instance);
                self.clips.check(instance);
            }
        }
        self.spans.is_restoring = false;
        self.children.check(runtime, |id, visit| {
            if self.roots.get(&id) == Some(&visit) {
                Some(true)
            } else {
                self.open.get(&(id, visit)).copied()
            }
        });
        assert!(self.roots.keys().all(|&id| runtime.instance(id).is_ok()), "despawned without a stop");
    }
}

fn number(report: &Value, key: &str) -> Option<u64> {
    report.get(key).and_then(Value::as_i64).map(|number| number as u64)
}

fn text<'a>(report: &'a Value, key: &str) -> &'a str {
    report.get(key).and_then(Value::as_str).unwrap_or_else(|| panic!("no `{key}` in {report}"))
}

fn flag(report: &Value, key: &str) -> bool {
    report.get(key) == Some(&Value::Bool(true))
}

/// An active state was exited or suspended, and `report` is what its handler saw.
fn check_atomic(report: &Value, graph: &State, addressee: Option<&str>) {
    // Stops and reloads have no args.
    let Some(movement) = report.get("move") else { return };
    // A template's handlers cannot tell its uses apart.
    let states = graph.namesakes(text(report, "state"));
    if states.iter().all(|state| state.tags.contains(&"atomic")) && report.get("lifted").is_none() {
        let forced = flag(movement, "force");
        let from_inside = states.iter().any(|state| {
            !state.namesakes(text(movement, "by")).is_empty()
                || addressee.is_some_and(|it| state.find(it).is_some())
        });
        assert!(forced || from_inside, "atomic was broken: {report}");
        reach("atomic left by force", !from_inside);
        reach("atomic left from inside", !forced);
    }
}

fn check_configuration(instance: Instance<'_>, graph: &State) {
    let active: BTreeSet<&str> = instance.active().map(|name| name.as_str()).collect();
    let is_active = |state: &State| state.name == graph.name || active.contains(state.name.as_str());
    for state in graph.all() {
        let due = match (is_active(state), state.parallel) {
            (false, _) => 0,
            (true, true) => state.children.len(),
            (true, false) => state.children.len().min(1),
        };
        let found = state.children.iter().filter(|child| is_active(child)).count();
        assert_eq!(found, due, "active children of {} in {instance:?}: {active:?}", state.name);
    }
    let leaves = graph.all().into_iter().filter(|state| state.children.is_empty() && is_active(state));
    let leaves: Vec<_> = leaves.map(|state| state.name.as_str()).collect();
    assert_eq!(instance.leaves().map(|name| name.as_str()).collect::<Vec<_>>(), leaves);
    for name in instance.suspended() {
        let inner = graph.find(name).unwrap().all();
        assert!(!inner.into_iter().any(is_active), "{name} is suspended around an active state");
    }
    reach("regions", leaves.len() > 1);
    reach("suspended", instance.suspended().next().is_some());
    reach("held command", instance.held_commands().next().is_some());
    reach("several held commands", instance.held_commands().count() > 1);
    reach("scoped state", leaves.iter().any(|leaf| leaf.contains('/')));
    reach_if("blocked timer", || instance.timers().iter().any(|it| it.remaining == Remaining::Blocked));
}
