use rustc_hash::FxHashMap;
use stategraph_graph::{Name, NameRef};

/// Turns text into names without allocating for those seen lately.
#[derive(Debug, Default)]
pub(crate) struct Names(FxHashMap<u64, Name>);

impl Names {
    /// Scripts can make up names without end, so the cache starts over at this size.
    const CAPACITY: usize = 1 << 14;

    #[inline]
    pub fn get(&mut self, name: NameRef<'_>) -> Name {
        name.owner().unwrap_or_else(|| self.borrow(name)).clone()
    }

    #[inline]
    pub fn borrow(&mut self, name: NameRef<'_>) -> &Name {
        if self.0.len() >= Self::CAPACITY {
            self.0.clear();
        }
        let known = self.0.entry(name.hash()).or_insert_with(|| name.to_name());
        if !name.is(known) {
            *known = name.to_name();
        }
        known
    }
}
