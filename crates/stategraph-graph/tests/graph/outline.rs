//! A compiled graph as text: a line for each state, rule and timer, with all that is not a default.

use std::fmt::Display;

use stategraph_graph::time::to_seconds;
use stategraph_graph::{Action, Delay, FunctionIx, FunctionKind, Graph, History, Move, Shape, State, Weight};

pub fn outline(graph: &Graph) -> String {
    let mut lines = Vec::new();
    for state in &graph.states {
        let indent = "  ".repeat(state.parent.map_or(0, |parent| graph.lineage(parent).count()));
        let mut line = Line { graph, text: format!("{indent}{}", state.name) };
        line.state(state);
        if state.parent.is_none() {
            line.list("scripts", graph.scripts.iter().map(|script| &script.module));
            line.list("vars", graph.vars.iter().map(|(name, value)| format!("{name}:{value}")));
            let slots = graph.buffer.slots.iter().filter(|(_, time)| *time > 0);
            let key = |command: &Option<_>| command.as_ref().map_or(String::new(), |name| format!("{name}:"));
            line.list(
                "buffer",
                slots.map(|(command, time)| format!("{}{}", key(command), to_seconds(*time))),
            );
            line.list("fps", graph.fps);
            line.code("transition", &graph.transition);
            line.code("reload", &graph.reload);
        }
        lines.push(line.text);
        for (kind, rules) in [("rule", &state.rules), ("watch", &state.watches)] {
            for rule in rules {
                let mut line = Line { graph, text: format!("{indent}  - {kind}") };
                line.list("on", &rule.on);
                lines.push(line.action(&rule.action));
            }
        }
        for timer in &state.timers {
            let mut line = Line { graph, text: format!("{indent}  - timer") };
            line.delay("first", Some(timer.first));
            line.delay("every", timer.every);
            lines.push(line.action(&timer.action));
        }
        for span in &state.spans {
            let mut line = Line { graph, text: format!("{indent}  - span") };
            line.list("name", &span.name);
            line.delay("from", Some(span.ends[0]));
            line.delay("to", Some(span.ends[1]));
            line.code("when", &span.when);
            line.list("tags", &span.tags);
            line.list("defer", &span.defer);
            line.code("enter", &span.enter);
            line.code("exit", &span.exit);
            lines.push(line.text);
        }
    }
    lines.join("\n") + "\n"
}

struct Line<'a> {
    graph: &'a Graph,
    text: String,
}

impl Line<'_> {
    fn list(&mut self, label: &str, items: impl IntoIterator<Item = impl Display>) {
        let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
        if !items.is_empty() {
            self.text += &format!(" {label}={}", items.join(","));
        }
    }

    fn flag(&mut self, label: &str, is_set: bool) {
        if is_set {
            self.text += &format!(" {label}");
        }
    }

    fn code<'f>(&mut self, label: &str, functions: impl IntoIterator<Item = &'f FunctionIx>) {
        let graph = self.graph;
        let describe = |&ix: &FunctionIx| {
            let (module, text) = (graph[ix].module.as_deref().unwrap_or(""), &graph[ix].text);
            match graph[ix].kind {
                FunctionKind::Handler => format!("{module}:{text}"),
                FunctionKind::Expression { state } | FunctionKind::Inline { state, .. } => {
                    format!("{module}@{}{{{text}}}", graph[state].name)
                }
            }
        };
        self.list(label, functions.into_iter().map(describe));
    }

    fn delay(&mut self, label: &str, delay: Option<Delay>) {
        match delay {
            Some(Delay::Time(time)) => self.list(label, [to_seconds(time)]),
            Some(Delay::Random(low, high)) => self.list(label, [low, high].map(to_seconds)),
            Some(Delay::Ticks(count)) => self.list(label, [format!("{count}ticks")]),
            Some(Delay::Expression(function)) => self.code(label, &[function]),
            Some(Delay::Frames(function)) => self.code(&format!("{label}-frames"), &[function]),
            None => {}
        }
    }

    fn state(&mut self, state: &State) {
        self.flag("parallel", state.shape == Shape::Parallel);
        self.flag("final", state.is_final);
        self.flag("no-restart", !state.restart);
        self.list("initial", state.initial.map(|ix| &self.graph[ix].name));
        self.list("history", (state.history != History::Off).then(|| format!("{:?}", state.history)));
        self.list("tags", &state.tags);
        self.list("data", Some(&state.data).filter(|data| !data.is_nil()));
        self.list("was", &state.was);
        self.flag("scope", state.is_scope);
        self.list("defer", &state.defer);
        self.delay("cooldown", state.cooldown);
        self.code("can_enter", &state.can_enter);
        self.code("enter", &state.enter);
        self.code("exit", &state.exit);
        self.code("pause", &state.pause);
        self.code("resume", &state.resume);
        self.code("task", &state.task);
        for (label, handlers) in ["fixed", "update", "late"].into_iter().zip(&state.updates) {
            self.code(label, handlers);
        }
    }

    fn action(mut self, action: &Action) -> String {
        self.list("name", &action.name);
        self.code("when", &action.when);
        self.list("with", &action.with);
        self.list("without", &action.without);
        self.list("untag", &action.untag);
        self.list("tag", &action.tag);
        self.code("call", &action.call);
        self.list("emit", &action.emit);
        self.list("send", &action.send);
        match action.movement {
            Some(Move::Go(target)) => self.list("go", [&self.graph[target].name]),
            Some(Move::Push(target)) => self.list("push", [&self.graph[target].name]),
            other => self.flag("pop", other.is_some()),
        }
        for &(target, weight) in &action.pick {
            let label = format!("pick-{}", self.graph[target].name);
            match weight {
                Weight::Fixed(weight) => self.list(&label, [weight]),
                Weight::Expression(function) => self.code(&label, &[function]),
            }
        }
        self.list("args", &action.args);
        self.flag("force", action.force);
        self.flag("while_busy", action.while_busy);
        self.flag("reenter", action.reenter);
        self.list("history", action.history.map(|history| format!("{history:?}")));
        self.text
    }
}
