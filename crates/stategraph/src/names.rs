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
        if let Some(known) = name.owner().or_else(|| self.0.get(&name.hash()).filter(|known| name.is(known)))
        {
            return known.clone();
        }
        if self.0.len() >= Self::CAPACITY {
            self.0.clear();
        }
        let new = name.to_name();
        self.0.insert(name.hash(), new.clone());
        new
    }
}
