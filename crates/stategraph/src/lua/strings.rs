//! Names as Lua strings that are made once, so that passing one to a handler allocates nothing.

use mlua::Table;
use rustc_hash::FxHashMap;
use stategraph_graph::Name;

pub(super) struct Strings {
    list: Table,
    places: FxHashMap<Name, u32>,
}

impl Strings {
    /// Scripts and hosts can make up names without end, so the list starts over at this size.
    const CAPACITY: usize = 1 << 13;

    pub fn new(list: Table) -> Self {
        Self { list, places: FxHashMap::default() }
    }

    /// Their places in the list, which hold until the next call; 0 for none.
    #[inline]
    pub fn places(&mut self, names: [Option<&Name>; 2]) -> mlua::Result<[u32; 2]> {
        if self.places.len() >= Self::CAPACITY {
            self.places.clear();
        }
        let mut place = |name: Option<&Name>| match name {
            Some(name) => self.places.get(name).copied().map_or_else(|| self.add(name), Ok),
            None => Ok(0),
        };
        Ok([place(names[0])?, place(names[1])?])
    }

    #[cold]
    fn add(&mut self, name: &Name) -> mlua::Result<u32> {
        let place = self.places.len() as u32 + 1;
        self.list.raw_seti(place as usize, name.as_str())?;
        self.places.insert(name.clone(), place);
        Ok(place)
    }
}
