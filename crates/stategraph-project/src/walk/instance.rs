//! What code does with an instance: its vars and methods, and its `data`, `mem` and `shared`.

use std::rc::Rc;

use stategraph_graph::{Effect, Name, Span, is_method};

use super::meaning::{Held, Meaning, Text};
use super::{Flow, RunAs, Suspect, SuspectKind, Walk};
use crate::lua::Purpose;
use crate::outline::HeldPart;
use crate::{Mention, Method, Owner, Topic, Usage};

/// What the keys of a value are.
fn keys_of(table: &Meaning) -> Option<(Topic, Owner)> {
    match table {
        Meaning::Instance => Some((Topic::Var, Owner::Own)),
        Meaning::Stranger => Some((Topic::Var, Owner::Stranger)),
        Meaning::Keys(topic, owner) => Some((*topic, owner.clone())),
        _ => None,
    }
}

impl Walk<'_> {
    /// Notes that a value is used as a name.
    pub fn name(&mut self, value: &Meaning, topic: Topic, usage: Usage, owner: &Owner) {
        match value {
            Meaning::Nothing => return,
            Meaning::Text(texts) => {
                for text in &texts.written {
                    let mention = Mention::new(topic, usage, text.name.clone(), text.span.clone());
                    self.mention(Mention { owner: owner.clone(), is_sure: text.is_sure, ..mention });
                }
                return self
                    .walked
                    .computed
                    .extend(texts.prefixes.iter().map(|prefix| (topic, usage, prefix.clone())));
            }
            Meaning::Held(holder) => {
                self.flows.push(Flow {
                    group: self.activation.group,
                    holder: holder.clone(),
                    topic,
                    usage,
                    owner: owner.clone(),
                });
            }
            _ => {}
        }
        self.walked.computed.insert((topic, usage, Name::new("")));
    }

    pub fn get_of_instance(&mut self, table: &Meaning, key: &Meaning, purpose: Purpose) -> Meaning {
        let Some((topic, owner)) = keys_of(table) else { return Meaning::Unknown };
        let text = key.only_text();
        if let Some((text, method)) =
            text.filter(|_| topic == Topic::Var).and_then(|it| Some((it, Method::named(&it.name)?)))
        {
            let suspect =
                Suspect { kind: SuspectKind::Uncalled, name: text.name.clone(), span: text.span.clone() };
            self.uncalled.insert(text.span.identity(), suspect);
            return Meaning::Method(method, text.span.clone());
        }
        self.name(
            &if purpose == Purpose::Test { key.clone().doubted() } else { key.clone() },
            topic,
            Usage::Uses,
            &owner,
        );
        match text {
            Some(text) if matches!(topic, Topic::Var | Topic::DataKey | Topic::MemKey) => {
                Meaning::Held(Rc::new(Held {
                    topic,
                    owner,
                    key: Text { is_sure: true, ..text.clone() },
                    part: HeldPart::Values,
                }))
            }
            _ => Meaning::Unknown,
        }
    }

    pub fn set_of_instance(&mut self, table: &Meaning, key: &Meaning, value: &Meaning) {
        let Some((topic, owner)) = keys_of(table) else { return };
        key.only_text().into_iter().for_each(|key| self.note_alias(topic, &key.name, value));
        if let Some(text) = key.only_text().filter(|_| topic == Topic::Var) {
            if is_method(&text.name) {
                return self.suspect(SuspectKind::AssignedMethod, &text.name, &text.span);
            }
            if self.is_in_expression() {
                self.suspect(SuspectKind::ChangedVar, &text.name, &text.span);
            }
        }
        self.name(key, topic, Usage::Makes, &owner);
    }

    fn is_in_expression(&self) -> bool {
        matches!(self.activation.run_as, RunAs::Expression | RunAs::EventlessExpression(_))
            && !self.activation.is_in_callback
    }

    pub fn method_of_instance(
        &mut self,
        receiver: &Meaning,
        method: &Method,
        span: &Span,
        arguments: &[Meaning],
    ) -> Meaning {
        self.note_effect(method, span);
        let owner = match receiver {
            Meaning::Visit(state) => Owner::State(state.clone()),
            Meaning::Instance if !matches!(method.name, "send_to" | "send_command_to") => Owner::Own,
            _ => Owner::Stranger,
        };
        let named = method.argument.and_then(|(place, ..)| arguments.get(place));
        if let Some(((_, topic, usage), name)) = method.argument.zip(named) {
            // These ask about an event, and do not wait for it.
            let name = if matches!(method.name, "cancel" | "can_take" | "can_take_command") {
                name.clone().doubted()
            } else {
                name.clone()
            };
            self.name(&name, topic, usage, &owner);
        }
        let named_text = named.and_then(Meaning::only_text).map(|text| text.name.clone());
        if matches!(owner, Owner::Own) {
            self.note_move(method, span, named);
        }
        match method.name {
            "pop" => self.note_payload(arguments.first()),
            "go" | "push" | "send" | "send_command" => self.note_payload(arguments.get(1)),
            "send_to" | "send_command_to" | "after" | "after_frames" => self.note_payload(arguments.get(2)),
            _ => {}
        }
        match (method.name, &owner) {
            ("find_instance", _) => return Meaning::Stranger,
            (_, Owner::Stranger) => {}
            ("state" | "previous", _) => return Meaning::NameOf(Topic::State),
            ("args" | "wait_for", _) => return Meaning::PAYLOAD,
            ("mem", _) => return Meaning::Keys(Topic::MemKey, owner),
            ("data", _) if named.is_some() => return Meaning::Keys(Topic::DataKey, Owner::State(named_text)),
            ("data", _) => return Meaning::Keys(Topic::DataKey, owner),
            ("visit_of", _) => return Meaning::Visit(named_text),
            ("spawn_child", _) => self.child_settings(named_text, arguments),
            _ => {}
        }
        Meaning::Unknown
    }

    fn note_effect(&mut self, method: &Method, span: &Span) {
        let kind = match method.effect {
            Effect::Asks => return,
            _ if self.is_in_expression() => SuspectKind::Change,
            Effect::Waits if self.activation.run_as == RunAs::Task || !self.activation.is_in_callback => {
                SuspectKind::Wait {
                    in_task: self.activation.run_as == RunAs::Task,
                    is_direct: self.activation.depth == 1,
                }
            }
            Effect::Waits | Effect::Changes => return,
        };
        self.suspect(kind, &Name::new(method.name), span);
    }

    /// Notes the fields of a value that is sent.
    pub fn note_payload(&mut self, payload: Option<&Meaning>) {
        let Some(&Meaning::Table(table)) = payload else { return };
        let sent = |(name, (_, span)): (&Name, &(Meaning, Span))| {
            Mention::new(Topic::PayloadField, Usage::Makes, name.clone(), span.clone())
        };
        self.walked.groups[self.activation.group].mentions.extend(self.tables[table].fields.iter().map(sent));
    }

    /// The vars and the options of `spawn_child`.
    fn child_settings(&mut self, graph: Option<Name>, arguments: &[Meaning]) {
        if let (Some(graph), Some(&Meaning::Table(vars))) = (graph, arguments.get(1)) {
            let set = |(name, (_, span)): (&Name, &(Meaning, Span))| Mention {
                owner: Owner::Graph(graph.clone()),
                ..Mention::new(Topic::Var, Usage::Makes, name.clone(), span.clone())
            };
            self.walked.groups[self.activation.group]
                .mentions
                .extend(self.tables[vars].fields.iter().map(set));
        }
        let Some(&Meaning::Table(options)) = arguments.get(2) else { return };
        self.note_payload(self.field(options, &Name::new("args")).map(|(args, _)| args).as_ref());
        if let Some((state @ Meaning::Text(_), _)) = self.field(options, &Name::new("bound")) {
            self.name(&state, Topic::State, Usage::Uses, &Owner::Own);
        }
    }
}
