//! Reads rules and timers.

use super::fields::{Field, Fields};
use super::reader::{Reader, items};
use super::values::Entry;
use super::{ActionDef, MoveDef, RuleDef, Spanned, TimerDef, WeightDef, shadows, tags};
use crate::schema::Struct;
use crate::syntax::{Kind, Node};
use crate::{EventPattern, Name, Value};

impl Reader<'_> {
    /// The rules with `on`, and the watches.
    pub fn rules(&mut self, node: Option<&Node>) -> (Vec<RuleDef>, Vec<ActionDef>) {
        let (mut rules, mut watches) = (Vec::new(), Vec::new());
        for item in items(node) {
            let Some(fields) = self.count_part(item).and_then(|()| self.fields(item, Struct::Rule)) else {
                continue;
            };
            let action = self.action(item, &fields);
            match fields.get("on") {
                Some(on) => rules.push(RuleDef { on: self.events(on), action, shadowed_by: Vec::new() }),
                None => {
                    if let Some(pick) = fields.field("pick").filter(|_| !fields.has_strays) {
                        let help =
                            "add `on`, or move it to a timer; a watch is tried too often to draw fairly";
                        self.error(pick.key, "a watch cannot `pick`", help);
                    }
                    watches.push(action);
                }
            }
        }
        shadows::mark(&mut rules);
        rules.shrink_to_fit();
        watches.shrink_to_fit();
        (rules, watches)
    }

    fn events(&mut self, node: &Node) -> Vec<EventPattern> {
        if items(Some(node)).is_empty() {
            self.error(node, "`on` names no event", "name one, or remove `on` to make this rule a watch");
        }
        self.patterns(Some(node))
    }

    pub fn patterns(&mut self, node: Option<&Node>) -> Vec<EventPattern> {
        let pattern = |item| {
            let name = self.name(item, "an event's name")?;
            Some(if name.ends_with('*') { EventPattern::parse(&name) } else { EventPattern::Exact(name) })
        };
        items(node).iter().filter_map(pattern).collect()
    }

    pub fn timers(&mut self, node: Option<&Node>) -> Vec<TimerDef> {
        let mut timers: Vec<_> = items(node).iter().filter_map(|item| self.timer(item)).collect();
        timers.shrink_to_fit();
        timers
    }

    fn timer(&mut self, node: &Node) -> Option<TimerDef> {
        self.count_part(node)?;
        let fields = self.fields(node, Struct::Timer)?;
        match (fields.field("frames"), fields.field("after").or(fields.field("every"))) {
            (Some(frames), Some(other)) => {
                let message = format!("a timer cannot have both `frames` and `{}`", other.name);
                self.clash(
                    frames.key,
                    message,
                    "count in frames or in seconds",
                    other.key,
                    "the other is here",
                );
            }
            (None, None) if !fields.has_strays => {
                self.error(node, "this timer has no trigger", "add `after`, `every` or `frames`");
            }
            _ => {}
        }
        let after = fields.get("after").and_then(|node| self.delay(node));
        let frames = fields.get("frames").map(|node| self.frame_list(node)).unwrap_or_default();
        let every = fields.get("every").and_then(|node| self.period(node));
        Some(TimerDef {
            firsts: after.map_or(frames, |after| vec![after]),
            every,
            action: self.action(node, &fields),
        })
    }

    fn action(&mut self, node: &Node, fields: &Fields) -> ActionDef {
        let errors_before = self.errors;
        let (with, without) = (self.tags(fields.get("with")), self.tags(fields.get("without")));
        self.check_guard_tags(&with, &without);
        if let Some(node) = fields.get("with_any").filter(|node| items(Some(node)).is_empty()) {
            self.error(
                node,
                "`with_any` names no tag, so it can never hold",
                "name one, or remove the field",
            );
        }
        if let Some((args, pass)) = fields.written("args").zip(fields.field("pass")) {
            let help = "`args` is a constant, and `pass` is computed; keep one";
            self.clash(pass.key, "`args` and `pass` both give the args", help, args.key, "the other is here");
        }
        let mut event = |field| fields.get(field).and_then(|node| self.name(node, "an event's name"));
        let action = ActionDef {
            emit: event("emit"),
            send: event("send"),
            command: event("command"),
            name: fields.get("name").and_then(|node| self.name(node, "a name")),
            when: fields.get("when").and_then(|node| self.expression(node)),
            with: tags::names(with),
            without: tags::names(without),
            with_any: tags::names(self.tags(fields.get("with_any"))),
            untag: tags::names(self.tags(fields.get("untag"))),
            tag: self.compatible_tags(fields.get("tag")),
            call: self.own_handlers(fields.get("call")),
            movement: self.movement(fields),
            args: fields.written("args").map(|field| self.value(field.value)),
            pass: fields.get("pass").and_then(|node| self.expression(node)),
            force: self.is_true(fields.get("force")),
            while_busy: self.is_true(fields.get("while_busy")),
            reenter: self.is_true(fields.get("reenter")),
            history: self.history(fields.get("history")).map(|history| history.value),
            span: self.span(node),
            is_flawed: fields.has_strays || self.errors > errors_before,
        };
        if action.movement.is_none() && !action.is_flawed {
            let options =
                [("force", action.force), ("reenter", action.reenter), ("history", action.history.is_some())];
            for field in
                options.iter().filter(|(_, is_set)| *is_set).filter_map(|(name, _)| fields.field(name))
            {
                let help = "add `go`, `push` or `pop`; a move that a handler asks for takes its own options";
                self.error(field.key, format_args!("`{}` means nothing without a move", field.name), help);
            }
        }
        action
    }

    fn movement(&mut self, fields: &Fields) -> Option<MoveDef> {
        let pop = fields.field("pop").filter(|field| self.is_true(Some(field.value)));
        let mut moves: Vec<Field> =
            [fields.field("go"), fields.field("push"), fields.field("pick"), fields.field("best"), pop]
                .into_iter()
                .flatten()
                .collect();
        moves.sort_by_key(|field| field.key.bytes.start);
        let (first, others) = moves.split_first()?;
        for other in others {
            let message = format!("`{}` and `{}` are two moves", first.name, other.name);
            self.clash(
                other.key,
                message,
                "a rule or timer makes at most one move; keep one",
                first.key,
                "the first is here",
            );
        }
        match first.name {
            "go" => self.spanned_name(first.value, "a state's name").map(MoveDef::Go),
            "push" => self.spanned_name(first.value, "a state's name").map(MoveDef::Push),
            "pick" => self.weights(first).map(MoveDef::Pick),
            "best" => self.weights(first).map(MoveDef::Best),
            _ => Some(MoveDef::Pop),
        }
    }

    fn weights(
        &mut self,
        &Field { name: field, value: node, .. }: &Field,
    ) -> Option<Vec<(Spanned<Name>, WeightDef)>> {
        const EXAMPLE: &str = "{\"slam\": 3, \"bite\": 1}";
        let entries = self.unique_entries(node, "state", EXAMPLE)?;
        if entries.is_empty() {
            self.error(
                node,
                format_args!("`{field}` names no state"),
                format_args!("write states and weights, such as `{EXAMPLE}`"),
            );
        }
        let choice = |Entry { name, key, value }| {
            let target = self.key_name(key, name, "a state's name")?;
            Some((self.spanned(key, target), self.weight(value)?))
        };
        Some(entries.into_iter().filter_map(choice).collect())
    }

    fn weight(&mut self, node: &Node) -> Option<WeightDef> {
        const HELP: &str = "write a number from 0, or an expression in double quotes";
        if matches!(node.kind, Kind::Literal(Value::String(_))) {
            return self.expression(node).map(WeightDef::Expression);
        }
        let weight = self.number(node, "a weight", HELP)?;
        if !(weight.is_finite() && weight >= 0.0) {
            self.error(node, "a weight must be finite, and not negative", HELP);
        }
        Some(WeightDef::Fixed(weight))
    }
}
