//! Reads a state's `spans`.

use super::fields::Fields;
use super::reader::{Reader, items};
use super::{DelayDef, SpanDef};
use crate::Value;
use crate::schema::Struct;
use crate::syntax::{Kind, Node};
use crate::time::NEVER;

impl Reader<'_> {
    pub fn visit_spans(&mut self, node: Option<&Node>) -> Vec<SpanDef> {
        items(node).iter().filter_map(|item| self.visit_span(item)).collect()
    }

    fn visit_span(&mut self, node: &Node) -> Option<SpanDef> {
        self.count_part(node)?;
        let fields = self.fields(node, Struct::Span)?;
        Some(SpanDef {
            name: fields.get("name").and_then(|node| self.name(node, "a span's name")),
            ends: self.ends(node, &fields),
            when: fields.get("when").and_then(|node| self.expression(node)),
            tags: self.compatible_tags(fields.get("tags")),
            defer: self.patterns(fields.get("defer")),
            enter: self.own_handlers(fields.get("enter")),
            exit: self.own_handlers(fields.get("exit")),
            span: self.span(node),
        })
    }

    fn ends(&mut self, node: &Node, fields: &Fields) -> Option<[DelayDef; 2]> {
        const HELP: &str = "write where it opens and closes: `frames: (4, 7)` or `seconds: (0.1, 0.2)`";
        let field = match (fields.field("frames"), fields.field("seconds")) {
            (Some(frames), Some(seconds)) => {
                let message = "a span cannot have both `frames` and `seconds`";
                self.clash(
                    frames.key,
                    message,
                    "count in one or the other",
                    seconds.key,
                    "the other is here",
                );
                return None;
            }
            (None, None) if !fields.has_strays => {
                self.error(node, "this span has no ends", HELP);
                return None;
            }
            (frames, seconds) => frames.or(seconds)?,
        };
        let pair = match &field.value.kind {
            Kind::Tuple(pair) | Kind::List(pair) if pair.len() == 2 => pair,
            _ => return self.expected(field.value, "a pair of ends", HELP),
        };
        let [from, to] = [&pair[0], &pair[1]].map(|end| match &end.kind {
            _ if end.is_none() && std::ptr::eq(end, &pair[1]) => Some(DelayDef::Time(NEVER)),
            _ if field.name == "frames" => self.frames(end),
            Kind::Literal(Value::String(_)) => self.expression(end).map(DelayDef::Expression),
            _ => self.seconds(end).map(DelayDef::Time),
        });
        let ends = [from?, to?];
        let runs_backwards = match &ends {
            [DelayDef::Time(from), DelayDef::Time(to)] => from > to,
            [DelayDef::Frames(from), DelayDef::Frames(to)] => from.value > to.value,
            _ => false,
        };
        if runs_backwards {
            let help = "the second number is where it closes, not its length";
            self.error(field.value, "this span ends before it starts", help);
        }
        Some(ends)
    }
}
