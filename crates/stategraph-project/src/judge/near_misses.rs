//! Names that have no partner, but could get one from the host or from a computed name. Such a name is a
//! warning only if it looks like a slip for another, and nothing else in the project knows it.

use stategraph_graph::{Name, Quoted, edit_distance, near_builtin};

use super::{Judge, Place, is_left_to_loader};
use crate::spelling::{Evidence, SlipIndex, first_few, is_plain_english, slips_among};
use crate::{Mention, Owner, Topic, Usage};

/// Names compared for one graph. Past it, the rest get no warning.
const MAX_COMPARISONS: usize = 2_000_000;

/// A project with more words than this is not searched, since each graph would search them all.
const MAX_VOCABULARY: usize = 20_000;

impl Judge<'_> {
    pub fn judge_near_misses(&mut self) {
        let mut comparisons = 0;
        let mut verdicts = rustc_hash::FxHashMap::default();
        // Numbered keys are alike on purpose.
        let read_keys = self.table(Topic::DataKey).used.exact.iter();
        let read_keys = Vec::from_iter(
            read_keys.filter(|key| key.len() > 2 && !key.ends_with(char::is_numeric)).cloned(),
        );
        for place in self.places {
            let mention = place.mention;
            let key = (mention.topic, &mention.name, mention.usage.provides(), mention.is_local());
            let meant = verdicts.entry(key).or_insert_with(|| {
                let is_doubtful = comparisons < MAX_COMPARISONS && self.is_doubtful(mention);
                if !is_doubtful {
                    return Vec::new();
                }
                let table = self.table(mention.topic);
                comparisons +=
                    table.made.index().cost(&mention.name).max(table.used.index().cost(&mention.name));
                self.meant_by(mention)
            });
            if let Owner::Graph(child) = &mention.owner {
                self.judge_var_of_child(mention, child);
            } else if !meant.is_empty() {
                self.report(mention, lack_of(mention), String::new(), meant);
            } else if let Some(meant) = self.key_that_is_lacking(place, &read_keys) {
                self.report(mention, lack_of(mention), String::new(), &[meant.to_string()]);
            }
        }
    }

    fn is_doubtful(&self, mention: &Mention) -> bool {
        if is_left_to_loader(mention) || self.reported.contains(&(mention.topic, mention.name.clone())) {
            return false;
        }
        let table = self.table(mention.topic);
        match (mention.topic, &mention.owner) {
            (_, Owner::Graph(_)) => false,
            (Topic::State, _) => {
                let own_name = Name::new(mention.name.rsplit('/').next().unwrap_or_default());
                (!mention.is_sure || !mention.is_local()) && !table.made.meet(&own_name)
            }
            (Topic::Tag, _) if near_builtin(&mention.name).is_some() => false,
            // A slip may be both written and read, as in `self.cuont = self.cuont + 1`.
            (Topic::Var, _) if mention.usage != Usage::Declares => {
                !table.declared.exact.contains(&mention.name)
            }
            _ => !table.may_have_partner(mention),
        }
    }

    /// The names that it is likely a slip for.
    fn meant_by(&self, mention: &Mention) -> Vec<String> {
        let (table, name) = (self.table(mention.topic), &mention.name);
        let is_alone = !table.may_have_partner(mention);
        let lacks_this = |other: &&Name| {
            let mut others = table.mentions(other);
            others.any(|it| it.usage.provides() != mention.usage.provides() && !table.may_have_partner(it))
        };
        let is_likelier = |other: &&Name| self.is_likelier(other, mention);
        let partners = (is_alone && mention.is_local()).then(|| table.partners(mention.usage).index());
        let strong = partners.into_iter().flat_map(|index| index.meant_by(name, Evidence::Strong));
        let strong = first_few(strong.filter(lacks_this).filter(is_likelier).map(Name::as_str));
        if !strong.is_empty() {
            let is_excused = self.has_unexplained(name) || self.serves_another_graph(mention);
            return if is_excused { Vec::new() } else { strong };
        }
        let known = if is_alone { [&table.made, &table.used] } else { [&table.declared; 2] };
        let local = known.into_iter().flat_map(|names| names.index().meant_by(name, Evidence::Local));
        let local = first_few(local.filter(is_likelier).map(Name::as_str));
        let is_hopeless = local.is_empty() && (!is_alone || is_plain_english(name));
        if is_hopeless
            || self.has_unexplained(name)
            || (mention.is_sure && self.is_in_values(name))
            || self.vocabulary().is_outside(name, mention.span.source())
        {
            return Vec::new();
        }
        if local.is_empty() { self.meant_elsewhere(mention) } else { local }
    }

    /// The host and other graphs speak of events, tags, payloads and `shared` too, and often by the names of states or vars.
    fn meant_elsewhere(&self, mention: &Mention) -> Vec<String> {
        let (vocabulary, name) = (self.vocabulary(), &mention.name);
        if vocabulary.size() > MAX_VOCABULARY {
            return Vec::new();
        }
        let is_likelier =
            |other: &&Name| is_plain_english(other) || vocabulary.is_outside(other, mention.span.source());
        let meant_in = |index: &SlipIndex| {
            first_few(index.meant_by(name, Evidence::Remote).filter(is_likelier).map(Name::as_str))
        };
        let meant = vocabulary.of_topic(mention.topic).map(meant_in).unwrap_or_default();
        if meant.is_empty()
            && matches!(mention.topic, Topic::Event | Topic::Tag | Topic::SharedKey | Topic::PayloadField)
        {
            return meant_in(vocabulary.all());
        }
        meant
    }

    /// Of two names that are alike, whether the other is more likely the right one. So only one gets a warning.
    fn is_likelier(&self, other: &Name, mention: &Mention) -> bool {
        let table = self.table(mention.topic);
        let rank = |name: &Name| {
            let places = table.places(name);
            let Some(Place { mention: Mention { span, .. }, .. }) = places.first() else {
                return (true, true, usize::MAX, true, None);
            };
            let is_matched = table.mentions(name).all(|it| table.may_have_partner(it));
            // An event that is taken may come from the host, but one that is sent has to be taken.
            let is_trusted = |it: &Mention| {
                it.usage == Usage::Declares || (it.topic == Topic::Event && it.usage == Usage::Uses)
            };
            let first = std::cmp::Reverse((span.source().path(), span.bytes().start));
            let is_anchored =
                is_matched && (mention.topic != Topic::Var || table.declared.exact.contains(name));
            (
                is_anchored,
                is_plain_english(name),
                places.len(),
                table.mentions(name).any(is_trusted),
                Some(first),
            )
        };
        rank(other) > rank(&mention.name)
    }

    /// For a key of `data` that nothing reads: a like one that the state's code reads in vain.
    fn key_that_is_lacking<'k>(&self, place: &Place<'_>, read_keys: &'k [Name]) -> Option<&'k Name> {
        let (graph, mention) = (self.subject.graph, place.mention);
        if (mention.topic, mention.usage) != (Topic::DataKey, Usage::Declares) || !self.is_doubtful(mention) {
            return None;
        }
        let is_like = |name: &&Name| edit_distance(name, &mention.name, 1).is_some();
        let is_read_in_vain = |name: &&Name| {
            let reads = self.table(Topic::DataKey).places(name).iter().copied();
            let mut readers = reads
                .filter(|it| {
                    it.mention.usage == Usage::Uses
                        && it.mention.is_sure
                        && matches!(it.mention.owner, Owner::Own)
                })
                .flat_map(Place::states);
            readers.any(|reader| {
                graph[reader].data.get(name).is_none()
                    && graph[reader].data.get(&mention.name).is_some()
                    && place.states().any(|own| graph.contains(own, reader))
            })
        };
        read_keys.iter().filter(is_like).filter(is_read_in_vain).min()
    }

    fn judge_var_of_child(&mut self, mention: &Mention, child: &Name) {
        let (files, name) = (self.files_of(child), &mention.name);
        let declared = || {
            files
                .outlines
                .iter()
                .flat_map(|it| it.mentions())
                .filter(|it| it.topic == Topic::Var)
                .map(|it| &it.name)
        };
        let is_strict = files.outlines.iter().find_map(|outline| outline.strict).unwrap_or(false);
        let is_used = || {
            let is_here = |source| std::sync::Arc::ptr_eq(source, mention.span.source());
            files.outlines.iter().any(|it| !is_here(&it.source) && it.words.contains(name))
                || files.scripts.iter().any(|it| {
                    it.code
                        .places
                        .get(name)
                        .is_some_and(|places| places.len() > usize::from(is_here(&it.source)))
                })
        };
        if declared().any(|var| var == name) || (!is_strict && is_used()) {
            return;
        }
        let meant = slips_among(name, declared().map(Name::as_str));
        if is_strict || !meant.is_empty() {
            let message = format!("the graph {} has no var {}", Quoted(child), Quoted(name));
            self.report(
                mention,
                message,
                "that graph is `strict`, so add it to its `vars`".to_owned(),
                &meant,
            );
        }
    }
}

fn lack_of(mention: &Mention) -> String {
    let (noun, name) = (mention.topic.noun(), Quoted(&mention.name));
    match (mention.topic, mention.usage) {
        (Topic::State, _) => format!("unknown state {name}"),
        (Topic::Event, Usage::Uses) => format!("nothing sends the event {name}"),
        (Topic::Event, _) => format!("nothing takes the event {name}"),
        (Topic::Emit, _) => format!("the output {name} is nearly another's name"),
        (Topic::Tag, Usage::Makes) => format!("nothing tests the tag {name}"),
        (Topic::Tag, _) => format!("no state has the tag {name}"),
        (Topic::Var, Usage::Makes | Usage::Uses) => format!("the var {name} is not in `vars`"),
        (_, Usage::Declares | Usage::Makes) => format!("nothing reads the {noun} {name}"),
        (Topic::PayloadField, _) => format!("nothing sends the {noun} {name}"),
        _ => format!("nothing sets the {noun} {name}"),
    }
}
