use serde::Serialize;
use stategraph_graph::Value;

use crate::Error;

/// What a call takes as a payload, args or a var's value: anything that is `Serialize`, or a
/// [`Native`] Lua value. Pass `()` for none.
pub trait Payload {
    #[doc(hidden)]
    fn into_parcel(self) -> Result<Parcel, Error>;
}

/// A Lua value handed over as it is, such as the host's own userdata. Recordings cannot hold one.
#[derive(Debug, Clone)]
pub struct Native(mlua::Value);

impl Native {
    /// Wraps a value made with [`Runtime::lua`](crate::Runtime::lua). Any other runtime
    /// refuses it with an [`Error::Value`].
    pub fn new(value: mlua::Value) -> Self {
        Self(value)
    }
}

/// Not nameable outside, which seals [`Payload`].
#[derive(Debug, Clone)]
pub enum Parcel {
    Plain(Value),
    Native(mlua::Value),
}

impl Parcel {
    /// As a recording holds it; `None` if it cannot.
    pub(crate) fn plain(&self) -> Option<Value> {
        match self {
            Self::Plain(value) => Some(value.clone()),
            Self::Native(_) => None,
        }
    }
}

impl<T: Serialize> Payload for T {
    #[inline]
    fn into_parcel(self) -> Result<Parcel, Error> {
        Ok(Parcel::Plain(Value::of(&self)?))
    }
}

impl Payload for Native {
    fn into_parcel(self) -> Result<Parcel, Error> {
        Ok(Parcel::Native(self.0))
    }
}
