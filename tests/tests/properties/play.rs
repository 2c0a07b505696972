//! A runtime playing a random graph, with every output checked on the way.

use std::collections::BTreeMap;

use stategraph::{Builder, FaultKind, InstanceId, Output, Reload, Runtime, Save, Source, Value};

use crate::generate::Features;
use crate::input::{Input, Order};
use crate::ledger::Ledger;
use crate::model::{REPORTERS, State};

const GRAPH: &str = "graphs/random.ron";
const SCRIPT: &str = "scripts/random.lua";

pub struct Play {
    pub runtime: Runtime,
    graph: State,
    features: Features,
    ledger: Ledger,
    trace: Vec<Output>,
    /// Every version of the graph and every input, to print on a failure.
    story: Vec<String>,
}

impl Play {
    /// Starts with an instance on each of two clocks.
    pub fn new(graph: &State, features: Features, batched: bool) -> Self {
        Self::on(build(graph, features, batched), graph, features)
    }

    pub fn without_short_cuts(graph: &State, features: Features) -> Self {
        Self::on(builder(graph.to_ron(), graph, features).short_cuts(false).build().unwrap(), graph, features)
    }

    fn on(runtime: Runtime, graph: &State, features: Features) -> Self {
        let mut play = Self {
            runtime,
            graph: graph.clone(),
            features,
            ledger: Ledger::default(),
            trace: Vec::new(),
            story: vec![graph.to_ron()],
        };
        play.run(&[Input::Spawn("game"), Input::Spawn("slow")]);
        play
    }

    pub fn run(&mut self, inputs: &[Input]) {
        for input in inputs {
            self.story.push(format!("{input:?}"));
            if let Input::To(_, Order::Reply(state, _)) = input {
                self.ledger.address(state, &self.runtime);
            }
            input.apply(&mut self.runtime).unwrap();
            self.check();
        }
    }

    fn check(&mut self) {
        for output in self.runtime.outputs() {
            self.ledger.read(&output, &self.graph);
            self.trace.push(output);
        }
        self.ledger.check(&self.runtime, &self.graph);
    }

    /// Reloads with this graph, and with `preface` in front of both files.
    pub fn reload(&mut self, graph: &State, preface: &str) -> Reload {
        self.adopt("reload", graph);
        self.runtime.set_file(GRAPH, format!("//{preface}\n{}", graph.to_ron())).unwrap();
        self.runtime.set_file(SCRIPT, format!("--{preface}\n{}", script(graph, self.features))).unwrap();
        self.runtime.reload();
        self.check();
        let Some(Output::Reload(reload)) = self.trace.pop() else { panic!("no reload was output") };
        *reload
    }

    /// Goes on in a fresh runtime that has this graph, from a save that has been through bytes.
    pub fn restore(&mut self, graph: &State) -> Vec<Reload> {
        self.adopt("restore", graph);
        let save = Save::from_bytes(self.runtime.save().unwrap().as_bytes()).unwrap();
        self.runtime = build(graph, self.features, true);
        self.runtime.load("random").unwrap();
        let reloads = self.runtime.restore(&save).unwrap();
        self.check();
        reloads
    }

    fn adopt(&mut self, how: &str, graph: &State) {
        self.story.push(format!("{how}: {}", graph.to_ron()));
        self.graph = graph.clone();
    }

    /// Despawns every instance, by when each entry must have had its exit.
    pub fn finish(&mut self) {
        self.run(&vec![Input::Despawn; self.runtime.instance_count()]);
    }

    /// Whether steps have gone round in a cycle, which turns rules off until a reload.
    pub fn has_cycled(&self) -> bool {
        self.runtime.fault_counts().iter().any(|seen| seen.first.kind == FaultKind::Cycle)
    }

    /// Takes the outputs so far. Errors are left out, since only the first of each is output.
    pub fn take_trace(&mut self) -> Vec<Output> {
        self.trace.drain(..).filter(|output| !matches!(output, Output::Error(_))).collect()
    }

    /// The same, one instance after another, since the order among them is unspecified.
    pub fn take_trace_by_instance(&mut self) -> Vec<Output> {
        let mut trace = self.take_trace();
        trace.sort_by_key(Output::id);
        trace
    }

    pub fn vars(&self) -> BTreeMap<InstanceId, Value> {
        self.runtime.instances().map(|instance| (instance.id(), instance.vars())).collect()
    }
}

impl Drop for Play {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("---\n{}", self.story.join("\n"));
        }
    }
}

fn script(graph: &State, features: Features) -> String {
    let states: Vec<_> = graph.names().iter().map(|name| format!("{name:?}")).collect();
    let handlers = include_str!("random.lua");
    format!("return (function(...) {handlers} end)({{ {} }}, {})", states.join(", "), features.per_tick)
}

/// The outputs of a play in which every state has these fields in place of its reporters.
pub fn unchecked_trace(
    graph: &State,
    features: Features,
    (fields, short_cuts): (&str, bool),
    inputs: &[Input],
) -> Vec<Output> {
    let text = graph.to_ron().replace(REPORTERS, fields);
    let mut runtime = builder(text, graph, features).short_cuts(short_cuts).build().unwrap();
    inputs.iter().for_each(|input| input.apply(&mut runtime).unwrap());
    runtime.outputs().collect()
}

fn build(graph: &State, features: Features, batched: bool) -> Runtime {
    builder(graph.to_ron(), graph, features).batched(batched).build().unwrap()
}

fn builder(text: String, graph: &State, features: Features) -> Builder {
    let source = Source::memory([(GRAPH, text), (SCRIPT, script(graph, features))]);
    // A busy machine must not make a handler overrun.
    Runtime::builder(source).time_budget(None)
}

/// Names the first output that differs, rather than printing both traces.
#[track_caller]
pub fn assert_same_trace(left: &[Output], right: &[Output]) {
    if let Some(place) = (0..left.len().max(right.len())).find(|&place| left.get(place) != right.get(place)) {
        left[place.saturating_sub(30)..place].iter().for_each(|output| eprintln!("{output:?}"));
        panic!("after the above,\n left: {:?}\nright: {:?}", left.get(place), right.get(place));
    }
}
