//! The part of [`lower`](super::lower) that resolves the names in rules and timers.

use super::lower::Lowering;
use crate::document::{ActionDef, DelayDef, MoveDef, RuleDef, Spanned, TimerDef};
use crate::{Action, Delay, Move, Rule, StateIx, Timer, time};

impl<'a> Lowering<'a, '_, '_, '_> {
    pub fn rule(&mut self, def: &'a RuleDef, state: StateIx) -> Rule {
        Rule { on: def.on.clone(), action: self.action(&def.action, state) }
    }

    pub fn watch(&mut self, def: &'a ActionDef, state: StateIx) -> Rule {
        Rule { on: Vec::new(), action: self.action(def, state) }
    }

    pub fn timer(&mut self, def: &'a TimerDef, state: StateIx) -> Timer {
        let first = def.first.as_ref().map(|delay| self.delay(delay, state));
        let every = def.every.as_ref().map(|delay| self.delay(delay, state));
        // One with neither has been reported, and is kept so that its handlers are checked.
        Timer {
            first: first.or(every).unwrap_or(Delay::Time(0)),
            every,
            action: self.action(&def.action, state),
        }
    }

    fn delay(&mut self, def: &DelayDef, state: StateIx) -> Delay {
        match def {
            DelayDef::Time(flicks) => Delay::Time(*flicks),
            DelayDef::Random(low, high) => Delay::Random(*low, *high),
            DelayDef::Expression(code) => Delay::Expression(self.functions.expression(code, state)),
            DelayDef::Frames(count) => self.frames(count),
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

    fn action(&mut self, def: &'a ActionDef, state: StateIx) -> Action {
        Action {
            when: def.when.as_ref().map(|code| self.functions.expression(code, state)),
            with: def.with.clone(),
            without: def.without.clone(),
            untag: def.untag.clone(),
            tag: def.tag.clone(),
            call: self.functions.handlers(Some(&def.call)),
            emit: def.emit.clone(),
            send: def.send.clone(),
            movement: def.movement.as_ref().and_then(|movement| match movement {
                MoveDef::Go(target) => self.tree.resolve(target, self.context).map(Move::Go),
                MoveDef::Push(target) => self.tree.resolve(target, self.context).map(Move::Push),
                MoveDef::Pop => Some(Move::Pop),
            }),
            args: def.args.clone(),
            force: def.force,
            while_busy: def.while_busy,
            reenter: def.reenter,
            history: def.history,
            span: def.span.clone(),
        }
    }
}
