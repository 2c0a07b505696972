use stategraph::mlua::Table;
use stategraph::{InstanceId, Runtime};

use crate::roster::Roster;

/// Notices that the game has restored a save, after which an id may mean another instance or none.
///
/// A restore gives every instance a new `self` table, so it is enough to keep an eye on one. A false
/// alarm, as when only that instance was restored, costs one walk over the entities.
#[derive(Default)]
pub(crate) struct Witness(Option<(InstanceId, Table)>);

impl Witness {
    pub fn saw_restore(&mut self, runtime: &Runtime) -> bool {
        self.0.take_if(|(id, table)| table_of(runtime, *id).as_ref() != Some(table)).is_some()
    }

    /// Goes on to another instance if its own is gone or has no entity.
    pub fn keep_watch(&mut self, runtime: &Runtime, roster: &Roster) {
        if self
            .0
            .as_ref()
            .is_none_or(|(id, _)| roster.entity(*id).is_none() || runtime.instance(*id).is_err())
        {
            self.0 = roster.ids().find_map(|id| Some((id, table_of(runtime, id)?)));
        }
    }
}

fn table_of(runtime: &Runtime, id: InstanceId) -> Option<Table> {
    runtime.instance(id).ok()?.table().ok()
}
