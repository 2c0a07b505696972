//! Who has to be looked at, and when. An instance that is on none of these lists costs nothing.

mod agenda;
mod changes;
mod clock;
mod lanes;
mod roster;

pub(crate) use changes::Changes;
pub use clock::{Clock, Scale};
pub(crate) use clock::{MAX_TIME, Moment};
pub(crate) use lanes::assign_lanes;
pub use roster::RosterEdit;
pub(crate) use roster::{Duty, Membership, Roster, RosterKey, Seat};
