//! Names that have no partner, where nothing outside the files could give them one.

use std::sync::Arc;

use stategraph_graph::{Code, Name, Quoted, State, StateIx, near_builtin, nearest};

use super::{Judge, Place, code_of};
use crate::{Mention, Owner, Topic, Usage};

/// What is wrong with a mention.
struct Unmatched<'a> {
    message: String,
    /// For when no candidate is near.
    help: String,
    candidates: Vec<&'a str>,
}

fn unmatched<'a>(
    message: String,
    help: impl Into<String>,
    candidates: impl Iterator<Item = &'a str>,
) -> Option<Unmatched<'a>> {
    Some(Unmatched { message, help: help.into(), candidates: candidates.collect() })
}

impl Judge<'_> {
    pub fn judge_certain_names(&mut self) {
        for place in self.places {
            if self.problems.is_full() {
                return;
            }
            let mention = place.mention;
            let found = match (mention.topic, &mention.owner) {
                (Topic::Var, Owner::Graph(_) | Owner::Own) => self.strict_var(mention),
                _ if !mention.is_sure || !mention.is_local() => None,
                (Topic::State, _) => self.state(place),
                (Topic::Event, _) => self.event(mention),
                (Topic::Tag, _) => self.tag(mention),
                (Topic::DataKey, _) => self.data_key(place),
                _ => None,
            };
            let Some(Unmatched { message, help, candidates }) = found else {
                self.judge_untag(place);
                continue;
            };
            let meant: Vec<String> =
                nearest(&mention.name, candidates).into_iter().map(str::to_owned).collect();
            self.report(mention, message, help, &meant);
        }
    }

    /// Points at the first suggestion too if that lacks a partner, since the slip may as well be there.
    pub fn report(&mut self, mention: &Mention, message: String, help: String, meant: &[String]) {
        let table = &self.tables[&mention.topic];
        let first = meant.first().map(|first| Name::new(first));
        let other =
            first.and_then(|first| table.mentions(&first).find(|other| !table.may_have_partner(other)));
        let meant: Vec<&str> = meant.iter().map(String::as_str).collect();
        let reported = self.problems.warning(code_of(mention.topic), &mention.span, message, help);
        let reported = reported.amend(|warning| warning.suggest(&mention.span, &mention.name, &meant));
        self.reported.insert((mention.topic, mention.name.clone()));
        if let Some(other) = other.filter(|other| other.topic != Topic::State) {
            reported.note(&other.span, format_args!("{} is written here", Quoted(&other.name)));
            self.reported.insert((other.topic, other.name.clone()));
        }
    }

    fn is_in_script(mention: &Mention) -> bool {
        mention.span.source().path().ends_with(".lua")
    }

    fn state(&self, place: &Place<'_>) -> Option<Unmatched<'_>> {
        let (graph, Mention { name, usage, span, .. }) = (self.subject.graph, place.mention);
        // The loader resolves the names that are not in Lua.
        let is_resolved = || {
            self.walked.outlines.iter().any(|outline| {
                Arc::ptr_eq(&outline.source, span.source())
                    && outline.mentions().any(|it| it.span.identity() == span.identity())
            })
        };
        if *usage == Usage::Declares || place.states().any(|from| graph.look_up(from, name).is_some()) {
            return None;
        }
        let from =
            place.states().next().filter(|_| !is_resolved() && !self.serves_another_graph(place.mention))?;
        let help = match graph.states[1..].iter().find(|state| state.own_name == *name) {
            Some(scoped) => {
                format!("it is in a scope; from here, write its full name {}", Quoted(&scoped.name))
            }
            None => "add it to `states`, or include the file that has it".to_owned(),
        };
        unmatched(format!("unknown state {}", Quoted(name)), help, graph.names_seen_by(from))
    }

    /// Whether it has no partner, and can get none from a computed name or from code that was not read.
    fn is_alone(&self, mention: &Mention) -> bool {
        let table = self.table(mention.topic);
        !table.may_have_partner(mention) && !table.partners(mention.usage).is_open && !self.walked.has_gaps
    }

    fn event(&self, mention: &Mention) -> Option<Unmatched<'_>> {
        let (table, name) = (self.table(Topic::Event), Quoted(&mention.name));
        let is_listed_here = self.subject.graph.events.is_some();
        let (message, help) = match (mention.usage, mention.name.strip_prefix("done.")) {
            _ if !self.is_alone(mention) => return None,
            (Usage::Makes, _) => {
                (format!("nothing takes the event {name}"), "add a rule with that `on`, or do not send it")
            }
            (Usage::Uses, Some(_)) => (
                format!("nothing sends the event {name}"),
                "`done.` goes before the name of a state that has a `final` child",
            ),
            (Usage::Uses, None) if is_listed_here => (
                format!("nothing sends the event {name}"),
                "if it comes from outside the graph, list it in `events`",
            ),
            _ => return None,
        };
        // `events` answers for all the rules of its graph, in whatever file.
        let is_excused = !(is_listed_here && mention.usage == Usage::Uses) || Self::is_in_script(mention);
        if is_excused && (self.serves_another_graph(mention) || self.is_done_in_another_graph(mention)) {
            return None;
        }
        unmatched(message, help, table.partners(mention.usage).texts())
    }

    fn is_done_in_another_graph(&self, mention: &Mention) -> bool {
        let state = mention.name.strip_prefix("done.").map(Name::new);
        state.is_some_and(|name| {
            self.serves_another_graph(&Mention { topic: Topic::State, name, ..mention.clone() })
        })
    }

    fn tag(&self, mention: &Mention) -> Option<Unmatched<'_>> {
        let (table, name) = (self.table(Topic::Tag), Quoted(&mention.name));
        if let Some(builtin) = near_builtin(&mention.name) {
            // Reading a graph file warns of those in its lists.
            let is_listed = self
                .walked
                .outlines
                .iter()
                .flat_map(|it| it.mentions())
                .any(|it| it.name == mention.name && it.topic == Topic::Tag);
            let help = format!("did you mean `{builtin}`? Only that spelling and letter case has an effect");
            return unmatched(
                format!("the tag {name} is not the built-in `{builtin}`"),
                help,
                [builtin].into_iter(),
            )
            .filter(|_| !is_listed);
        }
        if mention.usage.provides() || !self.is_alone(mention) || self.serves_another_graph(mention) {
            return None;
        }
        unmatched(
            format!("no state ever has the tag {name}"),
            "give it to a state, or remove it here",
            table.made.texts(),
        )
    }

    fn strict_var(&self, mention: &Mention) -> Option<Unmatched<'_>> {
        let (declared, name) = (&self.table(Topic::Var).declared, Quoted(&mention.name));
        let is_at_fault = mention.is_local()
            && self.subject.graph.is_strict
            && !self.subject.has_errors
            && !declared.exact.contains(&mention.name);
        if !is_at_fault || self.is_var_of_another_graph(&mention.name, &mention.span) {
            return None;
        }
        unmatched(
            format!("the var {name} is not in `vars`"),
            "the graph is `strict`, so add it there",
            declared.texts(),
        )
    }

    fn data_key(&self, place: &Place<'_>) -> Option<Unmatched<'_>> {
        let (graph, mention) = (self.subject.graph, place.mention);
        let owners = place.states().filter_map(|from| match &mention.owner {
            Owner::State(name) => graph.look_up(from, name.as_ref()?),
            _ => Some(from),
        });
        let has_it = |state: &State| state.data.get(&mention.name).is_some();
        let first = owners.clone().next().filter(|_| mention.usage == Usage::Uses)?;
        let table = self.table(Topic::DataKey);
        let is_written = || {
            self.subject.has_errors
                || table.made.is_open
                || table.mentions(&mention.name).any(|it| it.usage == Usage::Makes)
        };
        let holder = || graph.states.iter().find(|state| has_it(state));
        // A handler that serves many sorts of state may read what only some have.
        let is_optional = || Self::is_in_script(mention) && (table.maybe_made.meet(&mention.name));
        if owners.clone().any(|state| has_it(&graph[state]))
            || is_written()
            || is_optional()
            || self.serves_another_graph(mention)
        {
            return None;
        }
        let help = match holder() {
            Some(holder) => format!(
                "{0} has it, and a state sees only its own `data` and its scopes'",
                Quoted(&holder.name)
            ),
            None => "add it to that `data`, or give the read a default with `or`".to_owned(),
        };
        let keys = owners.flat_map(|state| match &graph[state].data {
            stategraph_graph::Value::Map(entries) => entries.as_slice(),
            _ => &[],
        });
        let message =
            format!("the `data` of {} has no key {}", Quoted(&graph[first].name), Quoted(&mention.name));
        unmatched(message, help, keys.filter_map(|(key, _)| key.as_str()))
    }

    fn judge_untag(&mut self, place: &Place<'_>) {
        let (graph, mention) = (self.subject.graph, place.mention);
        if mention.usage != Usage::Removes || !mention.is_sure || !matches!(mention.owner, Owner::Own) {
            return;
        }
        let table = self.table(Topic::Tag);
        let givers = || table.places(&mention.name).iter().copied().filter(|it| it.mention.usage.provides());
        let is_here = |state: StateIx| place.states().any(|own| own == state);
        let may_give =
            |giver: &Place<'_>| !matches!(giver.mention.owner, Owner::Own) || giver.states().any(is_here);
        let is_unknown = givers().next().is_none()
            && !stategraph_graph::BuiltinTags::NAMES.contains(&mention.name.as_str());
        if table.made.is_open
            || self.walked.has_gaps
            || is_unknown
            || table.maybe_made.meet(&mention.name)
            || givers().any(may_give)
        {
            return;
        }
        let Some(own) = place.states().next().filter(|_| !self.serves_another_graph(mention)) else { return };
        let help = match givers().flat_map(Place::states).next() {
            Some(giver) => format!(
                "only its own state's tags change; to reach that of {}, call `remove_tag` on `self:visit_of(..)`",
                Quoted(&graph[giver].name)
            ),
            None => "give the state that tag, or remove this".to_owned(),
        };
        let message = format!(
            "{} never has the tag {}, so it cannot lose it",
            Quoted(&graph[own].name),
            Quoted(&mention.name)
        );
        self.problems.warning(Code::UselessUntag, &mention.span, message, help);
    }
}
