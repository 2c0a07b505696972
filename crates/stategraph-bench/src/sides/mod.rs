//! Those who do the work: stategraph, bare Lua and the peers.

mod bare;
#[cfg(feature = "bevy")]
pub mod bevy;
mod ours;
mod peer;
#[cfg(feature = "statig")]
pub mod statig;

pub use bare::{Bare, plain_lua};
pub use ours::Ours;
pub use peer::{Peer, XSTATE};
