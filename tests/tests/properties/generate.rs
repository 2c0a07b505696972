//! Random graphs.

use fastrand::Rng;

use crate::model::{Action, Movement, State};

/// A rule sends only events that come later here than its own, so that cycles stay rare.
pub const EVENTS: [&str; 4] = ["a", "b", "b.big", "c"];

/// What a property has to do without.
#[derive(Clone, Copy)]
pub struct Features {
    pub tasks: bool,
    /// All that depends on where ticks begin and end: updates, frames, mail, watches that restart.
    pub per_tick: bool,
}

impl Features {
    pub const ALL: Self = Self { tasks: true, per_tick: true };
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
    named: u32,
}

impl Generator {
    pub fn new(seed: u64, features: Features) -> Self {
        Self { rng: Rng::with_seed(seed), features, named: 0 }
    }

    pub fn graph(&mut self) -> State {
        let mut graph = self.tree(0);
        let names = graph.names();
        graph.for_each(&mut |state| self.furnish(state, &names));
        graph.fields.retain(|field| !field.starts_with("can_enter"));
        graph.tags.clear();
        graph.rules.push(Action { trigger: r#"on: "later", emit: "later""#.into(), ..Action::default() });
        graph
    }

    /// A leaf with a name that was never used.
    pub fn leaf(&mut self) -> State {
        self.named += 1;
        State { name: format!("s{}", self.named), ..State::default() }
    }

    fn tree(&mut self, depth: usize) -> State {
        let mut state = self.leaf();
        if self.rng.percent([100, 55, 40, 15, 0][depth]) {
            state.children = (0..self.rng.u32(2..=3)).map(|_| self.tree(depth + 1)).collect();
            state.parallel = self.rng.percent(if depth == 0 { 15 } else { 30 });
            state.history = self.rng.pick(&[None, None, Some("Shallow"), Some("Deep")]);
            state.initial = self.rng.percent(30).then(|| self.rng.pick(&state.names()));
        } else {
            state.is_final = self.rng.percent(if depth == 1 { 3 } else { 15 });
        }
        state
    }

    /// Gives a state its tags, handlers, rules and timers.
    pub fn furnish(&mut self, state: &mut State, names: &[String]) {
        state.tags = ["atomic", "busy", "red"].into_iter().filter(|_| self.rng.percent(15)).collect();
        let per_tick = u32::from(self.features.per_tick);
        let fields = [
            (r#"update: "update""#, 25 * per_tick),
            (r#"fixed_update: "update""#, 5 * per_tick),
            (r#"late_update: ["update", "update"]"#, 8 * per_tick),
            (r#"task: "task""#, 20 * u32::from(self.features.tasks)),
            (r#"can_enter: "self.n > 1""#, 10),
            ("restart: false", 5),
        ];
        state.fields.extend(fields.iter().filter(|it| self.rng.percent(it.1)).map(|it| it.0.to_owned()));
        state.rules = (0..self.rng.u32(..3)).map(|_| self.rule(names)).collect();
        while self.rng.percent(25) {
            state.rules.push(self.watch(&state.name, names));
        }
        while self.rng.percent(40) {
            state.timers.push(self.timer(names));
        }
    }

    fn rule(&mut self, names: &[String]) -> Action {
        let event = self.rng.u32(..4) as usize;
        let mut rule = self.action(names, 80);
        let on = if self.rng.percent(20) { self.rng.pick(&["b.*", "done.*", "*"]) } else { EVENTS[event] };
        rule.trigger = format!("on: {on:?}");
        if on == EVENTS[event] && event < 3 && self.rng.percent(20) {
            rule.fields.push(format!("send: {:?}", self.rng.pick(&EVENTS[event + 1..])));
        }
        if on.ends_with('*') {
            rule.fields.push(r#"when: "self.n < 4""#.into());
        } else if self.rng.percent(20) {
            rule.fields.push(r#"when: "self.n < 6""#.into());
        }
        rule.fields.extend(self.rng.percent(15).then(|| "while_busy: true".into()));
        rule
    }

    fn watch(&mut self, owner: &str, names: &[String]) -> Action {
        let mut watch = self.action(names, 70);
        let fails = if self.rng.percent(10) { " and self.missing.field" } else { "" };
        watch.fields.push(format!("when: \"self.n == {}{fails}\"", self.rng.u32(..10)));
        // With nothing suspended, a pop can restart its own state too.
        let may_restart = |movement: &mut Movement| movement.verb == "pop" || movement.target == owner;
        watch.movement.take_if(|movement| !self.features.per_tick && may_restart(movement));
        watch
    }

    pub fn timer(&mut self, names: &[String]) -> Action {
        let mut timer = self.action(names, 60);
        timer.trigger = self.time();
        timer.fields.extend(self.rng.percent(15).then(|| r#"when: "self.n < 6""#.into()));
        timer.fields.extend(self.rng.percent(15).then(|| format!("send: {:?}", self.rng.pick(&EVENTS))));
        timer
    }

    pub fn time(&mut self) -> String {
        let seconds = self.rng.pick(&[0.05, 0.1, 0.1, 0.13, 0.25, 0.5, 1.0]);
        match self.rng.u32(..8) {
            0 => format!("every: {seconds}"),
            1 => format!("after: 0, every: ({seconds}, 1.0)"),
            2 => format!("after: (0.01, {seconds})"),
            3 => r#"after: "0.02 + self.n / 20""#.into(),
            4 if self.features.per_tick => format!("frames: {}", self.rng.u32(1..5)),
            _ => format!("after: {seconds}"),
        }
    }

    fn action(&mut self, names: &[String], chance_of_move: u32) -> Action {
        let rng = &mut self.rng;
        let effect = rng.pick(&[
            r#"call: "note""#,
            r#"call: "note", tag: ["red"]"#,
            r#"call: "lift", untag: ["atomic", "busy"]"#,
            r#"call: "meddle""#,
            r#"emit: "fired""#,
        ]);
        let guard = rng.percent(15).then(|| rng.pick(&[r#"with: ["red"]"#, r#"without: ["red"]"#]));
        let movement = rng.percent(chance_of_move).then(|| Movement {
            verb: rng.pick(&["go", "go", "go", "push", "push", "pop"]),
            target: rng.pick(names),
            force: rng.percent(10),
            options: [("reenter: true", 15), (rng.pick(&["history: Off", "history: Deep"]), 10)]
                .into_iter()
                .filter_map(|(option, chance)| rng.percent(chance).then_some(option))
                .collect(),
        });
        let fields = std::iter::once(effect).chain(guard).map(str::to_owned).collect();
        Action { trigger: String::new(), fields, movement }
    }
}
