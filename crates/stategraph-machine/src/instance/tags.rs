use stategraph_graph::{BuiltinTags, Graph, Name, NameRef, StateIx};

use super::Instance;

/// A tag put on or taken off for one visit. It outlives edits to the state's own tags.
#[derive(Debug, Clone)]
pub(crate) struct TagChange {
    pub state: StateIx,
    pub tag: Name,
    pub present: bool,
}

impl Instance {
    #[inline]
    fn tag_changes(&self) -> &[TagChange] {
        self.extras.as_ref().map_or(&[], |extras| &extras.tag_changes)
    }

    /// The tags of one visit.
    pub fn tags_of<'a>(&'a self, graph: &'a Graph, state: StateIx) -> impl Iterator<Item = &'a Name> {
        let changes = move || self.tag_changes().iter().filter(move |change| change.state == state);
        let unchanged =
            graph[state].tags.iter().filter(move |tag| changes().all(|change| change.tag != **tag));
        unchanged.chain(changes().filter(|change| change.present).map(|change| &change.tag))
    }

    #[inline]
    pub fn has_tag(&self, graph: &Graph, tag: NameRef<'_>) -> bool {
        if self.tag_changes().is_empty() {
            return self.active().any(|visit| graph[visit.state].tags.iter().any(|own| tag.is(own)));
        }
        self.active().any(|visit| self.tags_of(graph, visit.state).any(|own| tag.is(own)))
    }

    pub fn set_tag(&mut self, graph: &Graph, state: StateIx, tag: &Name, present: bool) {
        let changes = &mut self.extras_mut().tag_changes;
        changes.retain(|change| change.state != state || change.tag != *tag);
        if present || graph[state].tags.contains(tag) {
            changes.push(TagChange { state, tag: tag.clone(), present });
        }
        self.refresh_builtin_tags(graph, state);
    }

    pub fn refresh_builtin_tags(&mut self, graph: &Graph, state: StateIx) {
        let tags = match self.tag_changes() {
            [] => graph[state].builtin_tags,
            _ => BuiltinTags::among(self.tags_of(graph, state)),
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

    /// Whether, from every leaf outwards, `allow` comes before any `forbid`.
    #[inline]
    pub fn permits(&self, graph: &Graph, forbid: BuiltinTags, allow: BuiltinTags) -> bool {
        if !self.active().any(|visit| visit.tags.has(forbid)) {
            return true;
        }
        self.innermost(graph, StateIx::ROOT).all(|leaf| {
            let mut outwards =
                graph.lineage(leaf).filter_map(|state| self.visit(state)).map(|visit| visit.tags);
            outwards.find(|tags| tags.has(forbid) || tags.has(allow)).is_none_or(|tags| !tags.has(forbid))
        })
    }
}
