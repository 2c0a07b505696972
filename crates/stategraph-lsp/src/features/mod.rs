//! What an editor can ask for, a file each.

pub(crate) mod completion;
pub(crate) mod fixes;
pub(crate) mod hover;
mod lua_context;
pub(crate) mod navigation;
pub(crate) mod outline;
pub(crate) mod rename;
