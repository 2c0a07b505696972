//! The tags of visits.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use stategraph_graph::{AsName, BuiltinTags, Graph, Name, NameRef, StateIx};

use super::Instance;

/// The tags that were put on (true) or taken off for one visit. They outlive edits to the state's own tags.
#[derive(Debug, Clone)]
pub(crate) enum TagChanges {
    /// The usual case, which allocates nothing.
    Few(SmallVec<[(Name, bool); 2]>),
    Many(FxHashMap<Name, bool>),
}

impl Default for TagChanges {
    fn default() -> Self {
        Self::Few(SmallVec::new())
    }
}

impl TagChanges {
    /// Up to here a search is quicker than a hash table.
    const FEW: usize = 16;

    #[inline]
    fn get(&self, tag: NameRef<'_>) -> Option<bool> {
        match self {
            Self::Few(list) => list.iter().find(|(own, _)| tag.is(own)).map(|&(_, present)| present),
            Self::Many(map) => map.get(&tag.to_name()).copied(),
        }
    }

    /// `None` forgets the change.
    pub fn set(&mut self, tag: &Name, change: Option<bool>) {
        match (&mut *self, change) {
            (Self::Many(map), Some(present)) => drop(map.insert(tag.clone(), present)),
            (Self::Many(map), None) => drop(map.remove(tag)),
            (Self::Few(list), _) => {
                list.retain(|(own, _)| own != tag);
                list.extend(change.map(|present| (tag.clone(), present)));
                if list.len() > Self::FEW {
                    *self = Self::Many(list.drain(..).collect());
                }
            }
        }
    }

    /// In no fixed order.
    pub fn iter(&self) -> impl Iterator<Item = (&Name, bool)> {
        let (few, many) = match self {
            Self::Few(list) => (&list[..], None),
            Self::Many(map) => (&[][..], Some(map)),
        };
        let few = few.iter().map(|(tag, present)| (tag, present));
        few.chain(many.into_iter().flatten()).map(|(tag, &present)| (tag, present))
    }
}

impl Instance {
    /// The tags of one visit. One that a span gives too may come twice.
    pub fn tags_of<'a>(&'a self, graph: &'a Graph, state: StateIx) -> impl Iterator<Item = &'a Name> {
        let changes = self.visit_data(state).map(|own| &own.tag_changes);
        let is_unchanged = move |tag: &&Name| changes.and_then(|it| it.get(tag.as_name())).is_none();
        let added = changes.into_iter().flat_map(TagChanges::iter).filter(|&(_, present)| present);
        graph[state]
            .tags
            .iter()
            .filter(is_unchanged)
            .chain(added.map(|(tag, _)| tag))
            .chain(self.span_tags(graph, state))
    }

    fn span_tags<'a>(&'a self, graph: &'a Graph, state: StateIx) -> impl Iterator<Item = &'a Name> {
        let is_lifted = move |tag: &Name| self.visit_data(state).is_some_and(|own| own.lifted.contains(tag));
        self.open_spans(graph, state).flat_map(|(_, span)| &span.tags).filter(move |tag| !is_lifted(tag))
    }

    #[inline]
    pub fn has_tag(&self, graph: &Graph, tag: NameRef<'_>) -> bool {
        if self.all_visit_data().is_empty() {
            return self.active().any(|visit| graph[visit.state].tags.iter().any(|own| tag.is(own)));
        }
        self.active().any(|visit| self.visit_has_tag(graph, visit.state, tag))
    }

    fn visit_has_tag(&self, graph: &Graph, state: StateIx, tag: NameRef<'_>) -> bool {
        let change = self.visit_data(state).and_then(|own| own.tag_changes.get(tag));
        change.unwrap_or_else(|| graph[state].tags.iter().any(|own| tag.is(own)))
            || (!graph[state].spans.is_empty() && self.span_tags(graph, state).any(|own| tag.is(own)))
    }

    pub fn set_tag(&mut self, graph: &Graph, state: StateIx, tag: &Name, present: bool) {
        let Some(visit) = self.visit_mut(state) else { return };
        visit.tags = visit.tags.with(BuiltinTags::among([tag]), present);
        let change = (present || graph[state].tags.contains(tag)).then_some(present);
        let lifts = !present && self.span_tags(graph, state).any(|own| own == tag);
        let own = self.visit_data_mut(state);
        own.tag_changes.set(tag, change);
        own.lifted.extend(lifts.then(|| tag.clone()));
    }

    pub fn refresh_builtin_tags(&mut self, graph: &Graph, state: StateIx) {
        let tags = match self.visit_data(state) {
            None => graph[state].builtin_tags,
            Some(_) => BuiltinTags::among(self.tags_of(graph, state)),
        };
        if let Some(visit) = self.visit_mut(state) {
            visit.tags = tags;
        }
    }

    /// The innermost state that makes the instance busy.
    #[inline]
    pub fn busy_state(&self) -> Option<StateIx> {
        self.active().rfind(|visit| visit.tags.has(BuiltinTags::BUSY)).map(|visit| visit.state)
    }

    /// Whether, from every leaf outwards, `allow` comes before any `forbid`. A span is further in than its state.
    #[inline]
    pub fn permits(&self, graph: &Graph, forbid: BuiltinTags, allow: BuiltinTags) -> bool {
        if !self.active().any(|visit| visit.tags.has(forbid)) {
            return true;
        }
        self.innermost(graph, StateIx::ROOT).all(|leaf| {
            let mut outwards = graph.lineage(leaf).filter_map(|state| self.visit(state));
            outwards.find(|visit| visit.tags.has(forbid) || visit.tags.has(allow)).is_none_or(|visit| {
                let is_allowed_by_a_span = || {
                    let of_spans = BuiltinTags::among(self.span_tags(graph, visit.state));
                    of_spans.has(allow) && !of_spans.has(forbid)
                };
                !visit.tags.has(forbid) || (visit.tags.has(allow) && is_allowed_by_a_span())
            })
        })
    }
}
