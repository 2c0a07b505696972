//! The model as graph files.

use std::fmt::Write;

use crate::cases::reach;
use crate::model::{Action, Movement, Span, State, Verb};
use crate::naming::Naming;

/// The handlers through which every state reports to the ledger.
pub const REPORTERS: &str = r#"enter: "enter", exit: "leave", pause: "leave(self, event, true)""#;

/// Stands for the state's own name in a trigger.
pub const OWN_NAME: &str = "<own name>";

/// What a layered state is `like`. The first would fail the ledger, if the state or the second let it act.
const LAYERS: &str = r#""decoy": (enter: "error('overridden')", timers: [(name: "decoy", after: 0, call: "error('dropped')")])"#;

const PREAMBLE: &str = r#"partial: true, script: "random", transition: "transition(self, event, to)",
 vars: {"n": 0, "visits": 0, "generation": 0, "children": []}"#;

impl State {
    /// The graph's file, and the one that it includes.
    pub fn to_files(&self) -> [(&'static str, String); 2] {
        let mut writer = Writer { naming: Naming::of(self), templates: Vec::new(), extensions: Vec::new() };
        let body = writer.state(self, 1);
        let template = |(number, states)| format!("\n \"t{number}\": (scope: true, states: {states}),");
        let templates: String = writer.templates.iter().enumerate().map(template).collect();
        // Their order must make no difference.
        let extensions: String = writer.extensions.into_iter().rev().collect();
        [
            (
                "graphs/random.ron",
                format!("(script: \"random\", include: \"base\", states: {{{extensions}}})"),
            ),
            (
                "graphs/base.ron",
                format!(
                    "({PREAMBLE},\n {body},\n templates: {{{LAYERS}, \"reporter\": ({REPORTERS}), {templates}}})"
                ),
            ),
        ]
    }

    /// Both files, to show.
    pub fn to_ron(&self) -> String {
        self.to_files().map(|(_, text)| text).join("\n")
    }
}

struct Writer {
    naming: Naming,
    /// The `states` of each.
    templates: Vec<String>,
    /// The entries of the higher file's `states`.
    extensions: Vec<String>,
}

impl Writer {
    fn state(&mut self, state: &State, depth: usize) -> String {
        let mut text = self.plain_fields(state).join(", ");
        let indent = "  ".repeat(depth);
        let list = |field: &str, items: Vec<String>| match items.is_empty() {
            true => String::new(),
            false => format!(",\n{indent}{field}: [{}]", items.join(&format!(",\n{indent}  "))),
        };
        let actions = |actions: &[Action]| actions.iter().map(|it| self.action(it, state)).collect();
        let actions = list("rules", actions(&state.rules)) + &list("timers", actions(&state.timers));
        if state.is_extended && self.naming.is_outside_scopes(&state.name) {
            reach("state extended from a higher file", depth > 2);
            self.extensions.push(format!("\n {:?}: (drop: []{actions}),", state.own_name));
        } else {
            text += &actions;
        }
        text += &list("spans", state.spans.iter().map(span).collect());
        let mut like =
            if state.is_layered { vec!["decoy".to_owned(), "reporter".to_owned()] } else { Vec::new() };
        reach("list of templates", state.is_layered);
        if !state.children.is_empty() && state.is_scope && state.uses_template {
            let states = self.children(state, 1);
            let known = self.templates.iter().position(|other| *other == states);
            reach("template used twice", known.is_some());
            self.templates.extend(known.is_none().then_some(states));
            like.push(format!("t{}", known.unwrap_or(self.templates.len() - 1)));
        } else if !state.children.is_empty() {
            let scope = if state.is_scope { "scope: true, " } else { "" };
            write!(text, ", {scope}states: {}", self.children(state, depth)).unwrap();
        }
        format!("{text}, like: {like:?}")
    }

    fn children(&mut self, state: &State, depth: usize) -> String {
        let indent = "  ".repeat(depth);
        let child = |it: &State| format!("\n{indent}{:?}: ({}),", it.own_name, self.state(it, depth + 1));
        format!("{{{}}}", state.children.iter().map(child).collect::<String>())
    }

    fn plain_fields(&self, state: &State) -> Vec<String> {
        let mut fields = vec![format!("data: (name: {:?}, lead: 2), tags: {:?}", state.own_name, state.tags)];
        fields.push(
            if state.is_layered { r#"exit: ["...", "nothing"], drop: "decoy""# } else { REPORTERS }
                .to_owned(),
        );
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
        Movement { verb, targets, force, is_computed, options }: &Movement,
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
            Verb::Pick | Verb::Best => {
                let weights: Vec<_> =
                    targets.iter().map(|(it, weight)| format!("{it:?}: {weight}")).collect();
                format!("{}: {{{}}}", if *verb == Verb::Best { "best" } else { "pick" }, weights.join(", "))
            }
            Verb::InlineGo => {
                return Some(format!(
                    r#"call: "self:go('{target}', {{ by = data.name, verb = '{verb:?}' }})""#
                ));
            }
        };
        let args = match is_computed {
            true => {
                format!(r#"force: {force}, pass: "{{ by = '{by}', force = {force}, verb = '{verb:?}' }}""#)
            }
            false => format!(r#"force: {force}, args: (by: {by:?}, force: {force}, verb: "{verb:?}")"#),
        };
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
