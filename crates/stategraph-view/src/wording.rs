//! The parts of a graph, each as a line of a drawing.

use stategraph::Name;
use stategraph::describe::{GraphInfo, Movement, RuleInfo, SpanInfo, StateInfo, Trigger, Weight};

/// Longer inline code is truncated to this many letters.
const MAX_CODE: usize = 36;

pub(crate) fn graph_facts(graph: &GraphInfo) -> impl Iterator<Item = String> {
    let slots = graph.buffer.iter().map(|(command, seconds)| {
        format!("{} {}s", command.as_deref().unwrap_or("*"), (seconds * 1e4).round() / 1e4)
    });
    let children = graph.child_graphs.iter().map(ToString::to_string);
    [list("buffer ", slots, ""), list("spawns ", children, "")].into_iter().filter(|line| !line.is_empty())
}

pub(crate) fn state_facts(state: &StateInfo) -> impl Iterator<Item = String> {
    let facts = [
        state.clip.as_ref().map(|clip| format!("clip {clip}")),
        state.can_enter.as_ref().map(|guard| format!("can enter [{guard}]")),
        state.cooldown.as_ref().map(|time| format!("cooldown {time}")),
        (!state.defer.is_empty()).then(|| format!("defer {}", state.defer.join(" | "))),
    ];
    facts.into_iter().flatten().chain(state.spans.iter().map(span))
}

/// `from A to B [guard] #tags / handlers`
pub(crate) fn span(span: &SpanInfo) -> String {
    let guard = list(" [", span.when.iter().map(ToString::to_string), "]");
    let tags: String = span.tags.iter().map(|tag| format!(" #{tag}")).collect();
    let effects = ((!span.defer.is_empty()).then(|| format!("defer {}", span.defer.join(" | "))).into_iter())
        .chain(span.enter.iter().map(|code| format!("enter {}", handler(code))))
        .chain(span.exit.iter().map(|code| format!("exit {}", handler(code))));
    format!("from {} to {}{guard}{tags}{}", span.from, span.to, list(" / ", effects, ""))
}

/// `name()`, or inline code in braces.
pub(crate) fn handler(text: &Name) -> String {
    if !text.contains(['(', '=']) {
        return format!("{text}()");
    }
    let code = text.split_whitespace().collect::<Vec<_>>().join(" ");
    match code.char_indices().nth(MAX_CODE) {
        Some((end, _)) => format!("{{{}…}}", &code[..end]),
        None => format!("{{{code}}}"),
    }
}

fn trigger(trigger: &Trigger) -> String {
    match trigger {
        Trigger::On(events) => events.join(" | "),
        Trigger::Timer { first, every: None, .. } => format!("after {first}"),
        Trigger::Timer { first, every: Some(every), .. } if first == every => format!("every {every}"),
        Trigger::Timer { first, every: Some(every), .. } => format!("after {first}, every {every}"),
        _ => "when".to_owned(),
    }
}

/// `trigger [guard] / effects (options)`
pub(crate) fn rule(rule: &RuleInfo, weight: Option<&Weight>) -> String {
    let any_tag =
        rule.with_any.iter().map(|tag| format!("#{tag}")).reduce(|others, tag| format!("{others} or {tag}"));
    let guards = (rule.when.iter().map(ToString::to_string))
        .chain(rule.with.iter().map(|tag| format!("#{tag}")))
        .chain(any_tag)
        .chain(rule.without.iter().map(|tag| format!("not #{tag}")));
    let effects = (rule.pass.iter().map(|code| format!("pass {code}")))
        .chain(rule.untag.iter().map(|tag| format!("-{tag}")))
        .chain(rule.tag.iter().map(|tag| format!("+{tag}")))
        .chain(rule.call.iter().map(handler))
        .chain(rule.emit.iter().map(|name| format!("emit {name}")))
        .chain(rule.send.iter().map(|name| format!("send {name}")))
        .chain(rule.command.iter().map(|name| format!("command {name}")));
    let options = [(rule.force, "force"), (rule.while_busy, "while busy")];
    let options = options.into_iter().filter(|(is_on, _)| *is_on).map(|(_, word)| word.to_owned());
    let measure = if rule.movement == Some(Movement::Best) { "score" } else { "weight" };
    let options = weight.map(|weight| format!("{measure} {weight}")).into_iter().chain(options);
    [trigger(&rule.trigger), list(" [", guards, "]"), list(" / ", effects, ""), list(" (", options, ")")]
        .concat()
}

pub(crate) fn list(open: &str, items: impl Iterator<Item = String>, close: &str) -> String {
    let items: Vec<String> = items.collect();
    if items.is_empty() { String::new() } else { [open, &items.join(", "), close].concat() }
}
