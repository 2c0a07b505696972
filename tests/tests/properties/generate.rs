//! Random trees of states.

use std::collections::BTreeMap;

use fastrand::Rng;

use crate::model::{Action, State};

/// A rule sends only events that come later here than its own, so that cycles stay rare.
pub const EVENTS: [&str; 4] = ["a", "b", "b.big", "c"];

/// Events that the host numbers, so that the ledger can follow each. What defers the first defers the second.
pub const NUMBERED_EVENTS: [&str; 2] = ["keep.x", "keep.y"];

/// What a property has to do without.
#[derive(Clone, Copy)]
pub struct Features {
    pub tasks: bool,
    /// All that depends on where ticks begin and end: updates, frames, mail, watches that restart,
    /// and the watches and held commands that wait out a cooldown.
    pub per_tick: bool,
    /// All that depends on the order among instances: several parents, children that update, `math.random`.
    pub in_order: bool,
    /// Whether handlers ask `can_take` all the time, and ignore the answer.
    pub idle_questions: bool,
}

impl Features {
    pub const ALL: Self = Self { tasks: true, per_tick: true, in_order: true, idle_questions: false };
    pub const NO_TASKS: Self = Self { tasks: false, ..Self::ALL };
}

pub trait Chance {
    fn percent(&mut self, chance: u32) -> bool;
    fn pick<T: Clone>(&mut self, choices: &[T]) -> T;
}

impl Chance for Rng {
    fn percent(&mut self, chance: u32) -> bool {
        self.u32(..100) < chance
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.u32(..choices.len() as u32) as usize].clone()
    }
}

pub struct Generator {
    pub rng: Rng,
    pub features: Features,
    /// Whether the graph's frames are times.
    pub has_fps: bool,
    counted: u32,
}

impl Generator {
    pub fn new(seed: u64, features: Features) -> Self {
        Self { rng: Rng::with_seed(seed), features, has_fps: false, counted: 0 }
    }

    pub fn graph(&mut self) -> State {
        let mut graph = self.tree(0);
        self.set_buffer_and_fps(&mut graph);
        let names = graph.names();
        graph.for_each(&mut |state| self.furnish(state, &names));
        for name in &names {
            let common = self.rng.pick(&["idle", "run"]);
            if self.rng.percent(30) {
                graph.try_change(|graph| graph.change(name, |state| state.own_name = common.to_owned()));
            }
        }
        let small_scope = |state: &&State| state.is_scope && state.all().len() < 8;
        if let Some(name) = graph.all().into_iter().find(small_scope).map(|state| state.name.clone()) {
            self.add_twin(&mut graph, &name);
        }
        graph.fields.retain(|field| !field.starts_with("can_enter"));
        (graph.tags, graph.defer, graph.cooldown) = (Vec::new(), Vec::new(), None);
        let reports = [
            r#"on: "later", emit: "later""#,
            r#"on: "keep.*", call: "receive""#,
            r#"on: "child.done", call: "self:emit('child done', event.id)""#,
        ];
        graph.rules.extend(reports.map(|rule| Action { trigger: rule.into(), ..Action::default() }));
        graph
    }

    /// A number that was never used.
    pub fn next_number(&mut self) -> u32 {
        self.counted += 1;
        self.counted
    }

    /// A leaf with a name that was never used.
    pub fn leaf(&mut self) -> State {
        let name = format!("s{}", self.next_number());
        State { own_name: name.clone(), name, ..State::default() }
    }

    fn tree(&mut self, depth: usize) -> State {
        let mut state = self.leaf();
        if self.rng.percent([100, 55, 40, 15, 0][depth]) {
            state.children = (0..self.rng.u32(2..=3)).map(|_| self.tree(depth + 1)).collect();
            state.parallel = self.rng.percent(if depth == 0 { 15 } else { 30 });
            state.is_scope = depth > 0 && self.rng.percent(40);
            state.history = self.rng.pick(&[None, None, Some("Shallow"), Some("Deep")]);
            state.initial = self.rng.percent(30).then(|| self.rng.pick(&state.names()));
        } else {
            state.is_final = self.rng.percent(if depth == 1 { 3 } else { 15 });
        }
        state
    }

    pub fn set_buffer_and_fps(&mut self, graph: &mut State) {
        let buffers = ["0.2", r#"{"c": 0.4, "a": 0.2, "b": 0}"#, r#"{"b.big": 0.1, "*": 0.3, "a": 0.5}"#];
        self.has_fps = self.rng.bool();
        graph.fields.retain(|field| !field.starts_with("buffer") && !field.starts_with("fps"));
        graph.fields.push(format!("buffer: {}", self.rng.pick(&buffers)));
        graph.fields.extend(self.has_fps.then(|| format!("fps: {}", self.rng.pick(&[24, 30, 60]))));
    }

    /// Makes a state a scope, and puts a copy beside it that uses the same template.
    pub fn add_twin(&mut self, graph: &mut State, name: &str) {
        graph.change(name, |state| (state.is_scope, state.uses_template) = (true, true));
        let mut twin = graph.find(name).unwrap().clone();
        let copies: BTreeMap<_, _> =
            twin.all().iter().map(|it| (it.name.clone(), self.leaf().name)).collect();
        twin.for_each(&mut |state| {
            let moves = state.rules.iter_mut().chain(&mut state.timers).filter_map(|it| it.movement.as_mut());
            let targets = moves.flat_map(|movement| &mut movement.targets).map(|(target, _)| target);
            for name in targets.chain(&mut state.initial).chain([&mut state.name]) {
                *name = copies.get(name).unwrap_or(name).clone();
            }
        });
        (twin.own_name, twin.was) = (twin.name.clone(), Vec::new());
        let parent = graph.parent_of(name).unwrap().name.clone();
        graph.change(&parent, |parent| parent.children.push(twin.clone()));
    }
}
