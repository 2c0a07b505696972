use crate::GraphIx;
use crate::play::Play;

/// Each graph's instances, in order, so that reloading many graphs walks the instances only once.
///
/// A spawn or despawn only marks its graph's list as unknown, which costs it no time and no memory.
#[derive(Debug, Default)]
pub(crate) struct Members(Vec<Option<Vec<u32>>>);

impl Members {
    pub fn add_graph(&mut self, graph: GraphIx) {
        *self.list(graph) = Some(Vec::new());
    }

    #[inline]
    pub fn forget(&mut self, graph: GraphIx) {
        *self.list(graph) = None;
    }

    pub fn insert(&mut self, graph: GraphIx, instance: u32) {
        match self.list(graph) {
            Some(list) if list.last().is_none_or(|&last| last < instance) => list.push(instance),
            list => *list = None,
        }
    }

    pub fn of(&mut self, graph: GraphIx, play: &Play) -> &[u32] {
        if self.list(graph).is_none() {
            self.0.fill(Some(Vec::new()));
            play.living().for_each(|instance| self.insert(instance.graph, instance.id.index()));
        }
        self.list(graph).get_or_insert_default()
    }

    #[inline]
    fn list(&mut self, graph: GraphIx) -> &mut Option<Vec<u32>> {
        if self.0.len() <= graph.0 as usize {
            self.0.resize(graph.0 as usize + 1, None);
        }
        &mut self.0[graph.0 as usize]
    }
}
