//! The part of [`lower`](super::lower) that resolves the names in rules, timers and spans.

use super::lower::Lowering;
use crate::document::{ActionDef, DelayDef, MoveDef, RuleDef, SpanDef, Spanned, TimerDef, WeightDef};
use crate::{
    Action, BuiltinTags, Delay, EventPattern, Move, Name, Role, Rule, StateIx, Timer, VisitSpan, Weight, time,
};

impl<'a> Lowering<'a, '_, '_, '_> {
    pub fn rule(&mut self, def: &'a RuleDef, state: StateIx) -> Rule {
        Rule { on: self.patterns(&def.on, state), action: self.action(&def.action, state) }
    }

    pub fn watch(&mut self, def: &'a ActionDef, state: StateIx) -> Rule {
        Rule { on: Vec::new(), action: self.action(def, state) }
    }

    pub fn timers(&mut self, def: &'a TimerDef, state: StateIx) -> Vec<Timer> {
        let mut firsts = Vec::from_iter(def.firsts.iter().map(|delay| self.delay(delay, state)));
        let every = def.every.as_ref().map(|delay| self.delay(delay, state));
        // One with neither has been reported, and is kept so that its handlers are checked.
        firsts.extend(firsts.is_empty().then(|| every.unwrap_or(Delay::Time(0))));
        let is_in_frames = def.firsts.iter().any(DelayDef::is_in_frames);
        let actions = std::iter::repeat_n(self.action(&def.action, state), firsts.len());
        firsts
            .into_iter()
            .zip(actions)
            .map(|(first, action)| Timer { first, every, is_in_frames, action })
            .collect()
    }

    pub fn visit_span(&mut self, def: &'a SpanDef, state: StateIx) -> VisitSpan {
        VisitSpan {
            name: def.name.clone(),
            ends: def
                .ends
                .as_ref()
                .map_or([Delay::Time(0); 2], |ends| ends.each_ref().map(|end| self.delay(end, state))),
            is_in_frames: def.ends.iter().flatten().any(DelayDef::is_in_frames),
            when: def.when.as_ref().map(|code| self.functions.expression(code, state)),
            tags: def.tags.clone(),
            builtin_tags: BuiltinTags::among(&def.tags),
            defer: self.patterns(&def.defer, state),
            enter: self.functions.handlers(&def.enter, state, Role::Plain),
            exit: self.functions.handlers(&def.exit, state, Role::Plain),
            span: def.span.clone(),
        }
    }

    /// With the full name in each `done.<name>`, since that is the event that is sent.
    pub fn patterns(&self, written: &[EventPattern], state: StateIx) -> Vec<EventPattern> {
        let tree = self.tree;
        let full_name =
            |name: &_| tree.look_up(state, name).map(|found| &tree.states[found.index()].full_name);
        written.iter().map(|pattern| pattern.with_full_name(full_name)).collect()
    }

    pub fn delay(&mut self, def: &DelayDef, state: StateIx) -> Delay {
        match def {
            DelayDef::Time(flicks) => Delay::Time(*flicks),
            DelayDef::Random(low, high) => Delay::Random(*low, *high),
            DelayDef::Expression(code) => Delay::Expression(self.functions.expression(code, state)),
            DelayDef::Frames(count) => self.frames(count),
            DelayDef::FramesExpression(code) => Delay::Frames(self.functions.expression(code, state)),
        }
    }

    fn frames(&mut self, count: &Spanned<u32>) -> Delay {
        match self.fps {
            _ if count.value == 0 => Delay::Time(0),
            None => Delay::Ticks(count.value),
            Some(fps) => Delay::Time(time::from_seconds(f64::from(count.value) / fps).unwrap_or_else(|| {
                let message = "at the graph's `fps`, this is longer than 100 years";
                self.context.problems.error(&count.span, message, "write fewer frames, or raise `fps`");
                0
            })),
        }
    }

    fn pick(&mut self, choices: &[(Spanned<Name>, WeightDef)], state: StateIx) -> Vec<(StateIx, Weight)> {
        let choice = |(target, weight): &(Spanned<Name>, WeightDef)| {
            let weight = match weight {
                WeightDef::Fixed(weight) => Weight::Fixed(*weight),
                WeightDef::Expression(code) => Weight::Expression(self.functions.expression(code, state)),
            };
            Some((self.tree.resolve(state, target, self.context)?, weight))
        };
        choices.iter().filter_map(choice).collect()
    }

    fn action(&mut self, def: &'a ActionDef, state: StateIx) -> Action {
        let pick = match &def.movement {
            Some(MoveDef::Pick(choices) | MoveDef::Best(choices)) => self.pick(choices, state),
            _ => Vec::new(),
        };
        Action {
            name: def.name.clone(),
            when: def.when.as_ref().map(|code| self.functions.expression(code, state)),
            with: def.with.clone(),
            without: def.without.clone(),
            with_any: def.with_any.clone(),
            untag: def.untag.clone(),
            tag: def.tag.clone(),
            call: self.functions.handlers(&def.call, state, Role::Reaction),
            emit: def.emit.clone(),
            send: def.send.clone(),
            command: def.command.clone(),
            movement: def.movement.as_ref().and_then(|movement| match movement {
                MoveDef::Go(target) => self.tree.resolve(state, target, self.context).map(Move::Go),
                MoveDef::Push(target) => self.tree.resolve(state, target, self.context).map(Move::Push),
                MoveDef::Pop => Some(Move::Pop),
                MoveDef::Pick(_) | MoveDef::Best(_) => pick.first().map(|&(target, _)| Move::Go(target)),
            }),
            pick,
            picks_best: matches!(def.movement, Some(MoveDef::Best(_))),
            args: def.args.clone(),
            pass: def.pass.as_ref().map(|code| self.functions.expression(code, state)),
            force: def.force,
            while_busy: def.while_busy,
            reenter: def.reenter,
            history: def.history,
            span: def.span.clone(),
        }
    }
}
