//! Saving and restoring.

use std::sync::Arc;

use stategraph_graph::Name;
use stategraph_machine::saved::World;
use stategraph_machine::{ClockIx, GraphIx, InstanceId, Mapping, Reload};

use super::Runtime;
use crate::input::{Input, Order};
use crate::lua::{Address, Code, convert};
use crate::save::{Contents, DecodedHeap, HeapEncoder};
use crate::{Error, Save, SaveError};

/// A save that has been read and checked, with all that it needs loaded: nothing can fail from here on.
struct Ready {
    world: World,
    decoded: DecodedHeap,
    /// For each of the world's outlines: the graph that its instances go to, and how.
    destinations: Vec<(GraphIx, Mapping)>,
}

impl Runtime {
    /// Saves every instance, the clocks and `shared`.
    ///
    /// Vars, and fields of `shared`, whose names start with `_` are left out. An object is saved
    /// with the name of its class. Any other value that is not plain data is an error that gives its path.
    ///
    /// ```
    /// # let mut runtime = stategraph::Runtime::builder("examples/assets").build()?;
    /// # let knight = runtime.spawn("knight")?;
    /// let save = runtime.save()?;
    /// runtime.despawn(knight)?;
    /// runtime.restore(&save)?;
    /// assert!(runtime.instance(knight)?.is("idle"));
    /// # Ok::<(), stategraph::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Save`] if something is not plain data.
    pub fn save(&self) -> Result<Save, Error> {
        self.save_some(None)
    }

    /// Saves one instance, without `shared`.
    ///
    /// ```
    /// # let mut runtime = stategraph::Runtime::builder("examples/assets").build()?;
    /// # let knight = runtime.spawn("knight")?;
    /// let save = runtime.save_instance(knight)?;
    /// let (twin, _) = runtime.spawn_saved(&save)?;
    /// assert!(twin != knight && runtime.instance(twin)?.is("idle"));
    /// # Ok::<(), stategraph::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::StaleId`], and [`Error::Save`] if something is not plain data.
    pub fn save_instance(&self, id: InstanceId) -> Result<Save, Error> {
        self.save_some(Some(self.instance(id)?.id()))
    }

    /// Replaces every instance, the clocks and `shared` with those of a save. Ids are as they were
    /// when it was made. No handler of the replaced instances runs.
    ///
    /// The graphs may have been edited since: instances are carried over as by a reload, and the
    /// result says, for each graph, what had to move. Tasks start again.
    ///
    /// ```
    /// # let mut runtime = stategraph::Runtime::builder("examples/assets").build()?;
    /// # let knight = runtime.spawn("knight")?;
    /// # let save = runtime.save()?;
    /// let mut next_day = stategraph::Runtime::builder("examples/assets").build()?;
    /// next_day.restore(&save)?;
    /// assert!(next_day.instance(knight)?.is("idle"));
    /// # Ok::<(), stategraph::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Save`] if the save is damaged or holds one instance, or a graph or a class that it needs is
    /// missing.
    pub fn restore(&mut self, save: &Save) -> Result<Vec<Reload>, Error> {
        let mut ready = self.prepare(save, true, Input::Restore)?;
        let skeletons = self.add_skeletons(&ready)?;
        self.engine.heap.clear_selfs()?;
        self.restores += 1;
        self.engine.turn_all_on();
        self.machine.outbox.forget_overruns();
        ready.decoded.replace_shared(&self.engine.heap)?;
        let Ready { world, decoded, .. } = &mut ready;
        self.machine
            .restore(world, &skeletons, &mut |slots, datum| decoded.hold(&self.engine.heap, slots, datum));
        let ids: Vec<_> =
            world.instances.iter().map(|instance| InstanceId::from_number(instance.id)).collect();
        self.bring_in(ready, &skeletons, &ids)
    }

    /// How often [`restore`](Self::restore) has replaced the instances, after which an id that was kept
    /// may name another instance or none.
    pub fn restore_count(&self) -> u64 {
        self.restores
    }

    /// Replaces one instance with one from [`save_instance`](Self::save_instance). It keeps its id.
    ///
    /// # Errors
    /// [`Error::StaleId`], and those of [`spawn_saved`](Self::spawn_saved).
    pub fn restore_instance(&mut self, id: InstanceId, save: &Save) -> Result<Reload, Error> {
        self.instance(id)?;
        let ready = self.prepare(save, false, |save| Input::To(id, Order::Restore(save)))?;
        self.restore_one(ready, id)
    }

    /// Adds an instance from [`save_instance`](Self::save_instance), with a new id.
    ///
    /// # Errors
    /// [`Error::Save`] if the save is damaged or holds a whole runtime, or a graph or a class that it needs is
    /// missing.
    pub fn spawn_saved(&mut self, save: &Save) -> Result<(InstanceId, Reload), Error> {
        let ready = self.prepare(save, false, Input::SpawnSaved)?;
        let id = self.machine.add_instance(ready.destinations[0].0, ClockIx::DEFAULT);
        Ok((id, self.restore_one(ready, id)?))
    }

    fn save_some(&self, only: Option<InstanceId>) -> Result<Save, Error> {
        self.assign_all_addresses(false, Code::Classes);
        // Few saves need the host's classes or any function, and finding those takes time.
        self.encode(only).or_else(|_| {
            self.assign_all_addresses(true, Code::Classes);
            self.assign_all_addresses(true, Code::Functions);
            self.encode(only)
        })
    }

    fn encode(&self, only: Option<InstanceId>) -> Result<Save, Error> {
        let ids = only.map_or_else(|| self.machine.views().map(|view| view.id()).collect(), |id| vec![id]);
        let mut encoder = HeapEncoder::new(&self.engine.heap, only.is_none(), &ids)?;
        let world =
            self.machine.save(only.map(InstanceId::index), &mut encoder).map_err(SaveError::NotPlainData)?;
        Ok(Save::encode(&Contents { world, heap: encoder.finish()? })?)
    }

    fn prepare(
        &mut self,
        save: &Save,
        whole: bool,
        input: impl FnOnce(Save) -> Input,
    ) -> Result<Ready, Error> {
        let contents = save.decode()?;
        let (world, addresses) = (&contents.world, contents.addresses());
        if world.whole.is_some() != whole {
            return Err(if whole { SaveError::OneInstance } else { SaveError::WholeRuntime }.into());
        }
        world.graphs.iter().for_each(|outline| self.catch_up_for(&outline.name));
        addresses.values().filter_map(Address::graph).for_each(|graph| self.catch_up_for(&Name::new(&graph)));
        self.note(|| Some(input(save.clone())));
        let mut destinations = Vec::new();
        for outline in &world.graphs {
            let version =
                self.version_of(&outline.name).map_err(|cause| SaveError::Graph(Box::new(cause)))?;
            destinations.push((version.ix, Mapping::for_restore(outline, &version.graph, &version.outline)));
        }
        let code = self.engine.lua().create_table()?;
        for (&number, address) in &addresses {
            let Some(found) = self.look_up(address)? else {
                return Err(contents.missing_class(number, address).into());
            };
            code.raw_set(u64::from(number) + 1, found)?;
        }
        let Contents { world, heap } = contents;
        Ok(Ready {
            decoded: DecodedHeap::new(&self.engine.heap, heap, code, world.instances.len())?,
            world,
            destinations,
        })
    }

    fn add_skeletons(&mut self, ready: &Ready) -> Result<Vec<GraphIx>, Error> {
        let skeletons =
            ready.world.graphs.iter().zip(&ready.destinations).map(|(outline, (graph, mapping))| {
                let skeleton = outline.skeleton(self.machine.graph(*graph), mapping);
                Ok(self.add_version(Arc::new(skeleton), &self.engine.programs.new_program()?))
            });
        skeletons.collect()
    }

    fn restore_one(&mut self, mut ready: Ready, id: InstanceId) -> Result<Reload, Error> {
        let skeletons = self.add_skeletons(&ready)?;
        let Ready { world, decoded, .. } = &mut ready;
        self.machine.restore_one(world, skeletons[0], id.index(), &mut |slots, datum| {
            decoded.hold(&self.engine.heap, slots, datum)
        });
        Ok(self.bring_in(ready, &skeletons, &[id])?.swap_remove(0))
    }

    /// Gives the restored instances their vars, and carries them out of their skeletons.
    fn bring_in(
        &mut self,
        ready: Ready,
        skeletons: &[GraphIx],
        ids: &[InstanceId],
    ) -> Result<Vec<Reload>, Error> {
        let Ready { world, decoded, destinations } = ready;
        let is_unsaved = |(name, _): &&(Name, _)| name.starts_with('_');
        let unsaved = destinations
            .iter()
            .map(|(graph, _)| self.machine.graph(*graph).vars.iter().filter(is_unsaved).collect());
        let unsaved: Vec<Vec<_>> = unsaved.collect();
        for (place, (saved, id)) in world.instances.iter().zip(ids).enumerate() {
            let table = decoded.instance(place)?;
            for (name, default) in &unsaved[saved.graph as usize] {
                table.raw_set(name.as_str(), convert::to_lua(self.engine.lua(), default)?)?;
            }
            self.engine.heap.set_self(id.index(), Some(&table))?;
        }
        let mut reloads = Vec::new();
        for ((outline, &skeleton), (graph, mapping)) in world.graphs.iter().zip(skeletons).zip(destinations) {
            let mut reload = Reload::new(outline.name.clone(), true, Vec::new());
            self.carry_over(skeleton, outline, graph, mapping, &mut reload);
            reloads.push(reload);
        }
        self.finish_call();
        Ok(reloads)
    }
}
