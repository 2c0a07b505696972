//! Reads times, counts of frames and the buffer.

use super::DelayDef;
use super::reader::Reader;
use super::values::Entry;
use crate::syntax::{Kind, Node};
use crate::time::{self, Flicks};
use crate::{Buffer, Code, Value};

impl Reader<'_> {
    pub fn delay(&mut self, node: &Node) -> Option<DelayDef> {
        match &node.kind {
            Kind::Literal(Value::Int(_) | Value::Float(_)) => self.seconds(node).map(DelayDef::Time),
            Kind::Literal(Value::String(_)) => self.expression(node).map(DelayDef::Expression),
            Kind::Tuple(ends) | Kind::List(ends) if ends.len() == 2 => {
                let (low, high) = self.seconds(&ends[0]).zip(self.seconds(&ends[1]))?;
                if low > high {
                    self.error(node, "this range ends before it starts", "put the shorter time first");
                    return None;
                }
                Some(DelayDef::Random(low, high))
            }
            _ => {
                let help = "write seconds (`0.5`), a random range (`(2.0, 4.0)`) or an expression (`\"self.delay\"`)";
                self.expected(node, "a time", help)
            }
        }
    }

    pub fn period(&mut self, node: &Node) -> Option<DelayDef> {
        let delay = self.delay(node)?;
        if matches!(delay, DelayDef::Time(0) | DelayDef::Random(_, 0)) {
            let help = "it would fire without end; write a longer time, or use `update` to run every tick";
            self.error(node, "`every` is zero, or rounds to zero", help);
            return None;
        }
        Some(delay)
    }

    /// A timer's: one count, or a list of them.
    pub fn frame_list(&mut self, node: &Node) -> Vec<DelayDef> {
        let Kind::List(counts) = &node.kind else { return Vec::from_iter(self.frames(node)) };
        if counts.is_empty() {
            self.error(node, "`frames` names no frame", "list some, such as `[3, 7]`");
        }
        counts.iter().filter_map(|count| self.count_part(count).and_then(|()| self.frames(count))).collect()
    }

    pub fn frames(&mut self, node: &Node) -> Option<DelayDef> {
        const HELP: &str = "write a count, such as `12`; for seconds, use `after`";
        if matches!(node.kind, Kind::Literal(Value::String(_))) {
            return self.expression(node).map(DelayDef::FramesExpression);
        }
        let count = self.number(node, "a number of frames", HELP)?;
        if count.fract() != 0.0 || !(0.0..=f64::from(u32::MAX)).contains(&count) {
            self.error(node, format_args!("`frames` must be a whole number from 0 to {}", u32::MAX), HELP);
            return None;
        }
        Some(DelayDef::Frames(self.spanned(node, count as u32)))
    }

    pub fn buffer(&mut self, node: &Node) -> Option<Buffer> {
        if !matches!(node.kind, Kind::Map(_) | Kind::Struct(_)) {
            return self.seconds(node).map(Buffer::shared);
        }
        let entries = self.unique_entries(node, "command", "{\"dash\": 0.3}")?;
        let slot = |Entry { name, key, value }| {
            if name.ends_with(".*") {
                let help = "name each command, or write `\"*\"` for all the others";
                let span = self.span(key);
                self.problems.warning(
                    Code::BufferPattern,
                    &span,
                    "the keys of `buffer` are exact names, not patterns",
                    help,
                );
            }
            let command = self.key_name(key, name, "a command's name")?;
            Some(((name != "*").then_some(command), self.seconds(value)?))
        };
        Some(Buffer { slots: entries.into_iter().filter_map(slot).collect() })
    }

    pub fn number(&mut self, node: &Node, what: &str, help: &str) -> Option<f64> {
        match &node.kind {
            Kind::Literal(value) => value.as_f64(),
            _ => None,
        }
        .or_else(|| self.expected(node, what, help))
    }

    pub fn seconds(&mut self, node: &Node) -> Option<Flicks> {
        let seconds = self.number(node, "a number of seconds", "write a number, such as `0.5`")?;
        let flicks = time::from_seconds(seconds);
        if flicks.is_none() {
            let message = match seconds {
                _ if !seconds.is_finite() => "a time must be a finite number",
                ..0.0 => "a time cannot be negative",
                _ => "a time cannot be longer than 100 years",
            };
            self.error(node, message, format_args!("write seconds, from 0 to {}", time::MAX_SECONDS));
        }
        flicks
    }

    pub fn fps(&mut self, node: &Node) -> Option<f64> {
        const HELP: &str = "write the animation's frames a second, such as `30`";
        let fps = self.number(node, "a number", HELP)?;
        if fps > 0.0 && fps.is_finite() {
            return Some(fps);
        }
        self.error(node, "`fps` must be a finite number above zero", HELP);
        None
    }
}
