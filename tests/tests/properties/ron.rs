//! The model as a graph file.

use std::fmt::Write;

use crate::cases::reach;
use crate::model::{Action, Movement, Span, State, Verb};
use crate::naming::Naming;

/// The handlers through which every state reports to the ledger.
pub const REPORTERS: &str = r#"enter: "enter", exit: "leave", pause: "leave(self, event, true)""#;

/// Stands for the state's own name in a trigger.
pub const OWN_NAME: &str = "<own name>";

const PREAMBLE: &str = r#"script: "random", transition: "transition(self, event, to)",
 vars: {"n": 0, "visits": 0, "generation": 0, "children": []}"#;

impl State {
    /// The graph's file.
    pub fn to_ron(&self) -> String {
        let mut writer = Writer { naming: Naming::of(self), templates: Vec::new() };
        let body = writer.state(self, 1);
        let template = |(number, states)| format!("\n \"t{number}\": (scope: true, states: {states}),");
        let templates: String = writer.templates.iter().enumerate().map(template).collect();
        format!("({PREAMBLE},\n {body},\n templates: {{{templates}}})")
    }
}

struct Writer {
    naming: Naming,
    /// The `states` of each.
    templates: Vec<String>,
}

impl Writer {
    fn state(&mut self, state: &State, depth: usize) -> String {
        let mut text = self.plain_fields(state).join(", ");
        let actions = |actions: &[Action]| actions.iter().map(|it| self.action(it, state)).collect();
        let lists: [(&str, Vec<String>); 3] = [
            ("rules", actions(&state.rules)),
            ("timers", actions(&state.timers)),
            ("spans", state.spans.iter().map(span).collect()),
        ];
        let indent = "  ".repeat(depth);
        for (field, items) in lists.iter().filter(|(_, items)| !items.is_empty()) {
            write!(text, ",\n{indent}{field}: [{}]", items.join(&format!(",\n{indent}  "))).unwrap();
        }
        if state.children.is_empty() {
            text
        } else if state.is_scope && state.uses_template {
            let states = self.children(state, 1);
            let known = self.templates.iter().position(|other| *other == states);
            reach("template used twice", known.is_some());
            self.templates.extend(known.is_none().then_some(states));
            format!("{text}, like: \"t{}\"", known.unwrap_or(self.templates.len() - 1))
        } else {
            let scope = if state.is_scope { "scope: true, " } else { "" };
            format!("{text}, {scope}states: {}", self.children(state, depth))
        }
    }

    fn children(&mut self, state: &State, depth: usize) -> String {
        let indent = "  ".repeat(depth);
        let child = |it: &State| format!("\n{indent}{:?}: ({}),", it.own_name, self.state(it, depth + 1));
        format!("{{{}}}", state.children.iter().map(child).collect::<String>())
    }

    fn plain_fields(&self, state: &State) -> Vec<String> {
        let mut fields = vec![format!("data: (name: {:?}, lead: 2), tags: {:?}", state.own_name, state.tags)];
        fields.push(REPORTERS.to_owned());
        fields.extend(state.fields.iter().cloned());
        fields.extend((!state.was.is_empty()).then(|| format!("was: {:?}", state.was)));
        fields.extend((!state.defer.is_empty()).then(|| format!("defer: {:?}", state.defer)));
        fields.extend(state.cooldown.map(|cooldown| format!("cooldown: {}", cooldown.ron)));
        if state.children.is_empty() {
            fields.push(format!("final: {}", state.is_final));
        } else {
            let can_start_in = |name: &&String| state.parent_of(name).is_some_and(|parent| !parent.parallel);
            let initial = state.initial.as_ref().filter(can_start_in);
            let initial = initial.and_then(|name| self.naming.written(&state.name, name));
            fields.push(format!("parallel: {}", state.parallel));
            fields.extend(state.history.map(|history| format!("history: {history}")));
            fields.extend(initial.map(|name| format!("initial: {name:?}")));
        }
        fields
    }

    fn action(&self, action: &Action, owner: &State) -> String {
        let mut fields: Vec<String> = action.fields.clone();
        fields
            .extend((!action.trigger.is_empty()).then(|| action.trigger.replace(OWN_NAME, &owner.own_name)));
        fields.extend(action.movement.as_ref().and_then(|movement| self.movement(movement, owner)));
        format!("({})", fields.join(", "))
    }

    /// A move's args say where it comes from, so that the states it leaves can tell.
    fn movement(
        &self,
        Movement { verb, targets, force, options }: &Movement,
        owner: &State,
    ) -> Option<String> {
        let written =
            targets.iter().filter_map(|(it, weight)| Some((self.naming.written(&owner.name, it)?, weight)));
        let targets: Vec<_> = written.collect();
        let (target, by) = (targets.first()?.0, &owner.own_name);
        let field = match verb {
            Verb::Go => format!("go: {target:?}"),
            Verb::Push => format!("push: {target:?}"),
            Verb::Pop => "pop: true".to_owned(),
            Verb::Pick => {
                let weights: Vec<_> =
                    targets.iter().map(|(it, weight)| format!("{it:?}: {weight}")).collect();
                format!("pick: {{{}}}", weights.join(", "))
            }
            Verb::InlineGo => {
                return Some(format!(
                    r#"call: "self:go('{target}', {{ by = data.name, verb = '{verb:?}' }})""#
                ));
            }
        };
        let args = format!(r#"force: {force}, args: (by: {by:?}, force: {force}, verb: "{verb:?}")"#);
        Some([&[field.as_str(), &args], &options[..]].concat().join(", "))
    }
}

fn span(Span { label, is_named, ends, when, tags, defer }: &Span) -> String {
    let handlers =
        format!(r#"enter: "span(self, 'opened', '{label}')", exit: "span(self, 'closed', '{label}')""#);
    let mut fields = vec![ends.clone(), handlers, format!("tags: {tags:?}")];
    fields.extend(is_named.then(|| format!("name: {label:?}")));
    fields.extend(when.map(|when| format!("when: {when:?}")));
    fields.extend((!defer.is_empty()).then(|| format!("defer: {defer:?}")));
    format!("({})", fields.join(", "))
}
