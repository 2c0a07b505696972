//! Calls that concern many instances at once.

use serde::de::DeserializeOwned;
use stategraph_graph::{AsName, Value};
use stategraph_machine::{InstanceId, Outcome};

use super::Runtime;
use super::instances::check_var_name;
use crate::input::{Input, Order};
use crate::{Error, Instance, Payload};

impl Runtime {
    /// Reads some vars of many instances, several times faster than [`Instance::get`]. `values` gets all those of the
    /// first instance, then all those of the next.
    ///
    /// ```
    /// # let source = stategraph::Source::memory([("graphs/ant.ron", r#"(vars: (x: 0, y: 0), states: {"idle": ()})"#)]);
    /// # let mut runtime = stategraph::Runtime::builder(source).build()?;
    /// let ants = [runtime.spawn("ant")?, runtime.spawn("ant")?];
    /// runtime.write_vars(&ants, &["x", "y"], &[1.0, 2.0, 3.0, 4.0])?;
    /// let mut places = [[0.0_f32; 2]; 2];
    /// runtime.read_vars(&ants, &["x", "y"], places.as_flattened_mut())?;
    /// assert_eq!(places, [[1.0, 2.0], [3.0, 4.0]]);
    /// # Ok::<(), stategraph::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::StaleId`]; [`Error::Value`] if `values` has the wrong length, or a var is not a `T`. After that last
    /// one, some of `values` may have been written.
    pub fn read_vars<T: DeserializeOwned>(
        &self,
        ids: &[InstanceId],
        vars: &[impl AsName],
        values: &mut [T],
    ) -> Result<(), Error> {
        self.check_crowd(ids, vars.len(), values.len())?;
        self.engine.heap.read_vars(ids, vars, values)
    }

    /// Writes some vars of many instances, several times faster than [`set`](Self::set). `values` is laid out as
    /// for [`read_vars`](Self::read_vars).
    ///
    /// # Errors
    /// [`Error::StaleId`], [`Error::ReservedVar`], and [`Error::Value`] if `values` has the wrong length. After
    /// these, nothing has been written.
    pub fn write_vars<T: Copy + Into<Value>>(
        &mut self,
        ids: &[InstanceId],
        vars: &[impl AsName],
        values: &[T],
    ) -> Result<(), Error> {
        self.check_crowd(ids, vars.len(), values.len())?;
        vars.iter().try_for_each(|var| check_var_name(var.as_name()))?;
        if self.is_recorded() {
            let places = ids.iter().flat_map(|&id| vars.iter().map(move |var| (id, var)));
            for ((id, var), &value) in places.zip(values) {
                self.note(|| Some(Input::To(id, Order::Set(var.as_name().to_name(), value.into()))));
            }
        }
        self.engine.heap.write_vars(ids, vars, values)
    }

    fn check_crowd(&self, ids: &[InstanceId], vars: usize, values: usize) -> Result<(), Error> {
        if ids.len().checked_mul(vars) != Some(values) {
            return Err(Error::Value(format!(
                "{values} values are not {vars} each for {} instances",
                ids.len()
            )));
        }
        ids.iter().find(|&&id| self.machine.view(id).is_none()).map_or(Ok(()), |&id| Err(Error::StaleId(id)))
    }

    /// [Sends](Self::send) an event to every instance of a graph, and gives how many took it.
    ///
    /// Each gets its own copy of the payload. Those that are spawned meanwhile get nothing.
    ///
    /// # Errors
    /// [`Error::UnknownGraph`], and [`Error::Value`] if the payload does not convert.
    pub fn send_to_graph(
        &mut self,
        graph: impl AsName,
        event: impl AsName,
        payload: impl Payload,
    ) -> Result<usize, Error> {
        let name = self.names.get(graph.as_name());
        if !self.graphs.contains_key(&name) {
            self.require_file_of(&name)?;
        }
        self.send_to_all(|instance| *instance.graph() == name, event, payload)
    }

    /// The same for every instance that has a tag as the call begins.
    ///
    /// # Errors
    /// [`Error::Value`] if the payload does not convert.
    pub fn send_to_tagged(
        &mut self,
        tag: impl AsName,
        event: impl AsName,
        payload: impl Payload,
    ) -> Result<usize, Error> {
        let tag = self.names.get(tag.as_name());
        self.send_to_all(|instance| instance.has_tag(&tag), event, payload)
    }

    fn send_to_all(
        &mut self,
        is_meant: impl Fn(&Instance<'_>) -> bool,
        event: impl AsName,
        payload: impl Payload,
    ) -> Result<usize, Error> {
        let (event, payload, mut taken) = (self.names.get(event.as_name()), payload.into_host_value()?, 0);
        for id in Vec::from_iter(self.instances().filter(is_meant).map(|instance| instance.id())) {
            // A child may have gone with its parent.
            if self.machine.view(id).is_some() {
                taken += usize::from(self.send_value(id, event.as_name(), &payload)? == Outcome::Taken);
            }
        }
        Ok(taken)
    }
}
