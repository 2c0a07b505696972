//! Random handlers, rules, timers and spans for a state.

use crate::generate::{Chance, EVENTS, Generator, NUMBERED_EVENTS};
use crate::model::{Action, Cooldown, Movement, Span, State, Verb};
use crate::ron::OWN_NAME;

/// An end of a span that cannot always be read.
pub const FAILING_END: &str = "self.n < 5 and 3 or self.missing.field";

impl Generator {
    /// Gives a state all but its name and its children.
    pub fn furnish(&mut self, state: &mut State, names: &[String]) {
        state.tags = self.tags(15);
        let per_tick = u32::from(self.features.per_tick);
        let fields = [
            (r#"update: "update""#, 25 * per_tick),
            (r#"fixed_update: "update(self, dt)""#, 5 * per_tick),
            (r#"late_update: ["update", "update"]"#, 8 * per_tick),
            (r#"resume: "self.n = (self.n + 1) % 10; note(self)""#, 15),
            (
                self.rng.pick(&[r#"task: "task""#, r#"task: "self:wait(0.05); task(self)""#]),
                20 * u32::from(self.features.tasks),
            ),
            (r#"can_enter: "self.n > 1""#, 10),
            ("restart: false", 5),
            (self.rng.pick(&[r#"clip: "wave""#, r#"clip: "bow""#]), 30),
        ];
        state.fields.extend(fields.iter().filter(|it| self.rng.percent(it.1)).map(|it| it.0.to_owned()));
        state.rules = (0..self.rng.u32(..3)).map(|_| self.rule(names)).collect();
        while self.rng.percent(25) {
            state.rules.push(self.watch(&state.name, names));
        }
        while self.rng.percent(40) {
            state.timers.push(self.timer(names));
        }
        while self.rng.percent(35) {
            state.spans.push(self.span());
        }
        if self.rng.percent(8) {
            let trigger = format!(r#"on: {:?}, call: "receive""#, self.rng.pick(&NUMBERED_EVENTS));
            state.rules.push(Action { trigger, ..Action::default() });
        }
        state.defer = self.deferrals(25);
        state.cooldown = self.cooldown(25);
        (state.is_layered, state.is_extended) = (self.rng.percent(20), self.rng.percent(30));
    }

    pub fn tags(&mut self, chance: u32) -> Vec<&'static str> {
        ["atomic", "busy", "red"].into_iter().filter(|_| self.rng.percent(chance)).collect()
    }

    pub fn deferrals(&mut self, chance: u32) -> Vec<&'static str> {
        let lists = [&["keep.*"][..], &["keep.*", "a"], &["keep.*", "done.*"], &["keep.y", "b.*"], &["c"]];
        if self.rng.percent(chance) { self.rng.pick(&lists).to_vec() } else { Vec::new() }
    }

    pub fn cooldown(&mut self, chance: u32) -> Option<Cooldown> {
        let times = [("0.1", 0.1), ("1", 1.0), ("(0.2, 0.6)", 0.2), (r#""0.3 + self.n / 10""#, 0.3)];
        let (ron, least_seconds) = self.rng.pick(&times);
        (self.features.per_tick && self.rng.percent(chance)).then_some(Cooldown { ron, least_seconds })
    }

    pub fn span(&mut self) -> Span {
        Span {
            label: format!("span{}", self.next_number()),
            is_named: self.rng.bool(),
            ends: self.span_ends(),
            when: self.rng.percent(20).then_some("self.n < 6"),
            tags: self.tags(25),
            defer: self.deferrals(25),
        }
    }

    pub fn span_ends(&mut self) -> String {
        let (unit, from, to) = if self.may_count_frames() && self.rng.bool() {
            ("frames", ["0", "1", "2", r#""data.lead""#], ["3", "6", "30", r#""self.n""#])
        } else {
            ("seconds", ["0", "0", "0.05", r#""self.n / 50""#], ["0.051", "0.1", "1", r#""self.n / 20""#])
        };
        let to = match self.rng.u32(..100) {
            0..4 => &format!("{FAILING_END:?}"),
            4..14 => "None",
            _ => self.rng.pick(&to),
        };
        format!("{unit}: ({}, {to})", self.rng.pick(&from))
    }

    fn may_count_frames(&self) -> bool {
        self.features.per_tick || self.has_fps
    }

    fn rule(&mut self, names: &[String]) -> Action {
        let event = self.rng.u32(..4) as usize;
        let mut rule = self.action(names, 80);
        let own_end = format!("done.{OWN_NAME}");
        let patterns = ["b.*", "done.*", "*", "clip.*", &own_end];
        let on = if self.rng.percent(25) { self.rng.pick(&patterns) } else { EVENTS[event] };
        rule.trigger = format!("on: {on:?}");
        if on == EVENTS[event] && event < 3 && self.rng.percent(20) {
            rule.fields.push(self.sending(&EVENTS[event + 1..]));
        }
        if on != EVENTS[event] {
            rule.fields.push(r#"when: "self.n < 4 and not is_numbered(event)""#.into());
        } else if self.features.per_tick && self.rng.percent(15) {
            // A held command has this drawn again every tick.
            let stream =
                if self.features.in_order && self.rng.bool() { "math.random" } else { "self:random" };
            rule.fields.push(format!(r#"when: "{stream}(3) > 1""#));
        } else if self.rng.percent(20) {
            rule.fields.push(r#"when: "self.n < 6""#.into());
        }
        rule.fields.extend(self.rng.percent(15).then(|| "while_busy: true".into()));
        rule
    }

    fn sending(&mut self, events: &[&str]) -> String {
        format!("{}: {:?}", self.rng.pick(&["send", "command"]), self.rng.pick(events))
    }

    fn watch(&mut self, owner: &str, names: &[String]) -> Action {
        let mut watch = self.action(names, 70);
        let fails = if self.rng.percent(10) { " and self.missing.field" } else { "" };
        watch.fields.push(format!("when: \"self.n == {}{fails}\"", self.rng.u32(..10)));
        if let Some(pick) = watch.movement.as_mut().filter(|movement| movement.verb == Verb::Pick) {
            pick.verb = Verb::Go;
            pick.targets.truncate(1);
        }
        // A watch's scores are read as often as its guard.
        let scores = watch.movement.iter_mut().flat_map(|movement| &mut movement.targets);
        scores.filter(|(_, score)| score.contains("random")).for_each(|(_, score)| *score = "2");
        // With nothing suspended, a pop can restart its own state too.
        let may_restart =
            |movement: &mut Movement| movement.verb == Verb::Pop || movement.targets[0].0 == owner;
        watch.movement.take_if(|movement| !self.features.per_tick && may_restart(movement));
        watch
    }

    pub fn timer(&mut self, names: &[String]) -> Action {
        let mut timer = self.action(names, 60);
        timer.trigger = self.time();
        timer.fields.extend(self.rng.percent(20).then(|| format!(r#"name: "timer{}""#, self.next_number())));
        timer.fields.extend(self.rng.percent(15).then(|| r#"when: "self.n < 6""#.into()));
        timer.fields.extend(self.rng.percent(15).then(|| self.sending(&EVENTS)));
        timer
    }

    pub fn time(&mut self) -> String {
        let seconds = self.rng.pick(&[0.05, 0.1, 0.1, 0.13, 0.25, 0.5, 1.0]);
        match self.rng.u32(..8) {
            0 => format!("every: {seconds}"),
            1 => format!("after: 0, every: ({seconds}, 1.0)"),
            2 => format!("after: (0.01, {seconds})"),
            3 => r#"after: "0.02 + self.n / 20""#.into(),
            4 if self.may_count_frames() => {
                format!("frames: {}", self.rng.pick(&["1", "2", "4", "[1, 3, 3]", r#""data.lead + self.n""#]))
            }
            _ => format!("after: {seconds}"),
        }
    }

    fn action(&mut self, names: &[String], chance_of_move: u32) -> Action {
        let movement = self.rng.percent(chance_of_move).then(|| self.movement(names));
        let rng = &mut self.rng;
        let effect = match &movement {
            // The move is its `call`.
            Some(Movement { verb: Verb::InlineGo, .. }) => r#"emit: "fired""#,
            _ => rng.pick(&[
                r#"call: "note""#,
                r#"call: "note", tag: ["red"]"#,
                r#"call: "self:mem().lifted = true", untag: ["atomic", "busy"]"#,
                r#"call: "meddle""#,
                r#"call: "spawn""#,
                r#"call: "self:play_clip('nod')""#,
                r#"emit: "fired""#,
            ]),
        };
        let guard = rng
            .percent(15)
            .then(|| rng.pick(&[r#"with: ["red"]"#, r#"without: ["red"]"#, r#"with_any: ["red", "busy"]"#]));
        let fields = std::iter::once(effect).chain(guard).map(str::to_owned).collect();
        Action { trigger: String::new(), fields, movement }
    }

    fn movement(&mut self, names: &[String]) -> Movement {
        use Verb::{Best, Go, InlineGo, Pick, Pop, Push};
        let rng = &mut self.rng;
        let verb = rng.pick(&[Go, Go, Go, Push, Push, Pop, Pick, Pick, Best, InlineGo]);
        let weights = ["1", "2.5", r#""self.n % 3""#, r#""self:random(0, 1)""#];
        // A held command has its weights read again every tick.
        let weights = if self.features.per_tick { &weights[..] } else { &weights[..3] };
        let count = if matches!(verb, Pick | Best) { 3 } else { 1 };
        let mut targets: Vec<_> = (0..count).map(|_| (rng.pick(names), rng.pick(weights))).collect();
        targets.sort();
        targets.dedup_by(|a, b| a.0 == b.0);
        let options = [("reenter: true", 15), (rng.pick(&["history: Off", "history: Deep"]), 10)];
        let options =
            options.into_iter().filter_map(|(it, chance)| rng.percent(chance).then_some(it)).collect();
        Movement { verb, targets, force: rng.percent(10), is_computed: rng.percent(30), options }
    }
}
