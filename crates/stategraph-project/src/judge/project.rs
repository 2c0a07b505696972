//! What speaks for a name, outside what the walk of this graph has found.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use stategraph_graph::{EventPattern, Name, Span};

use super::Judge;
use crate::files::{GraphFiles, Vocabulary};
use crate::{Mention, Outline, Topic, Usage};

impl<'a> Judge<'a> {
    pub fn vocabulary(&self) -> &'a Vocabulary {
        self.has_asked_project.set(true);
        self.subject.files.survey.vocabulary(self.subject.files)
    }

    pub fn files_of(&self, graph: &str) -> GraphFiles {
        self.has_asked_project.set(true);
        GraphFiles::of(self.subject.files, graph)
    }

    /// The other graphs that have the file of this place.
    fn sharers(&self, span: &Span) -> impl Iterator<Item = &'a Arc<GraphFiles>> {
        self.has_asked_project.set(true);
        let readers = self.subject.files.survey.readers(self.subject.files, span.source());
        // Those that this one includes are only parts of it.
        readers.iter().filter(|files| !self.is_own(&files.outlines[0]))
    }

    fn is_own(&self, outline: &Arc<Outline>) -> bool {
        self.own_outlines.contains(&Arc::as_ptr(outline))
    }

    /// Whether the mention is in a shared file, and another graph that has the file gives it a partner.
    pub fn serves_another_graph(&self, mention: &Mention) -> bool {
        let own_name = mention.name.rsplit('/').next().unwrap_or_default();
        let is_partner = |other: &Mention| {
            other.topic == mention.topic
                && other.usage.provides() != mention.usage.provides()
                && match mention.topic {
                    Topic::State => other.name == own_name || other.name == mention.name,
                    Topic::Event => [(other, mention), (mention, other)]
                        .iter()
                        .any(|(pattern, event)| EventPattern::parse(&pattern.name).matches(&event.name)),
                    _ => other.name == mention.name,
                }
        };
        // Only these can be made or taken in Lua alone.
        let may_be_in_lua = matches!(mention.topic, Topic::Tag | Topic::Event);
        let is_new = |script: &&Arc<crate::Script>| {
            !self.walked.units.iter().any(|unit| Arc::ptr_eq(&unit.code, &script.code))
        };
        self.sharers(&mention.span).any(|files| {
            let mut outlines = files.outlines.iter().filter(|outline| !self.is_own(outline));
            outlines.any(|it| {
                it.mentions().any(is_partner) || (may_be_in_lua && it.words.contains(&mention.name))
            }) || (may_be_in_lua
                && files.scripts.iter().filter(is_new).any(|it| it.code.places.contains_key(&mention.name)))
        })
    }

    /// The same, for a name that is not a mention: whether another graph with this file has it as a var.
    pub fn is_var_of_another_graph(&self, name: &Name, span: &Span) -> bool {
        self.serves_another_graph(&Mention::new(Topic::Var, Usage::Uses, name.clone(), span.clone()))
    }

    /// Whether the graph's files have this text in a place that the walk could make nothing of.
    pub fn has_unexplained(&self, name: &Name) -> bool {
        let find = || {
            let mentions =
                self.walked.groups.iter().flat_map(|group| &group.mentions).map(|mention| &mention.span);
            let suspects = self.walked.suspects.iter().map(|suspect| &suspect.span);
            let understood: FxHashSet<_> = mentions.chain(suspects).map(Span::identity).collect();
            let mut unexplained = FxHashSet::default();
            for unit in &self.walked.units {
                let is_understood = |&word: &_| understood.contains(&unit.span(word).identity());
                let places = unit.code.places.iter().filter(|(_, words)| !words.iter().all(is_understood));
                unexplained.extend(places.map(|(name, _)| name));
            }
            unexplained
        };
        self.unexplained.get_or_init(find).contains(name)
    }

    /// Whether a value in the graph's files has this string or key.
    pub fn is_in_values(&self, name: &Name) -> bool {
        let find = || self.walked.outlines.iter().flat_map(|outline| &outline.values).collect();
        self.values.get_or_init(find).contains(name)
    }
}
