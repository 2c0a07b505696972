use mlua::{FromLua, IntoLua, Lua};
use serde::Serialize;
use serde::de::DeserializeOwned;
use stategraph_graph::Value;

use crate::Error;
use crate::lua::{HostValue, convert};

/// What a call takes as a payload, args or a var's value: anything that is `Serialize`, or a
/// [`Native`] Lua value. Pass `()` for none.
pub trait Payload {
    #[doc(hidden)]
    fn into_host_value(self) -> Result<HostValue, Error>;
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

impl<T: Serialize> Payload for T {
    #[inline]
    fn into_host_value(self) -> Result<HostValue, Error> {
        Ok(HostValue::Plain(Value::of(&self)?))
    }
}

impl Payload for Native {
    fn into_host_value(self) -> Result<HostValue, Error> {
        Ok(HostValue::Native(self.0))
    }
}

/// Any serde type, as an argument or a result of a [registered function](crate::Runtime::register_function).
/// In Lua it is what a payload of that type would be.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Plain<T>(pub T);

impl<T: Serialize> IntoLua for Plain<T> {
    fn into_lua(self, lua: &Lua) -> mlua::Result<mlua::Value> {
        convert::to_lua(lua, &Value::of(&self.0).map_err(mlua::Error::external)?)
    }
}

impl<T: DeserializeOwned> FromLua for Plain<T> {
    fn from_lua(value: mlua::Value, lua: &Lua) -> mlua::Result<Self> {
        let value = convert::from_lua(lua, &value, "it").map_err(mlua::Error::external)?;
        T::deserialize(value).map(Self).map_err(mlua::Error::external)
    }
}
