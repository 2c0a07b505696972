//! What the module that stands in for the game offers. Its values are made up, so only its names count.

use std::collections::BTreeMap;
use std::sync::Arc;

use stategraph_graph::Name;

use super::meaning::{Meaning, Text};
use super::{MAX_STEPS, Reach, Subject, Walk};
use crate::lua::Purpose;
use crate::{Compiled, Files, HostNames};

/// Tables within tables, and results of functions.
const MAX_DEPTH: usize = 4;

/// The names in a value.
#[derive(Debug, Default)]
pub struct Shape {
    /// Those that it has, if it is a table.
    pub fields: BTreeMap<Name, Arc<Shape>>,
    /// What it returns, if it is a function.
    pub result: Option<Arc<Shape>>,
}

impl Shape {
    /// Of a module, as a graph's scripts would find it.
    pub fn of_module(module: &Name, compiled: &Compiled, files: &Files, host: &HostNames) -> Arc<Self> {
        Subject::new(compiled, files, host).map(|subject| of_module(subject, module)).unwrap_or_default()
    }
}

pub(super) fn of_module(subject: Subject<'_>, module: &Name) -> Arc<Shape> {
    let mut walk = Walk::new(subject, Reach::Handlers);
    let table = walk.require(module);
    walk.shape(&table, MAX_DEPTH)
}

impl Walk<'_> {
    fn shape(&mut self, value: &Meaning, depth: usize) -> Arc<Shape> {
        let mut shape = Shape::default();
        match *value {
            _ if depth == 0 || self.steps > MAX_STEPS => {}
            Meaning::Table(table) => {
                let fields = self.lineage(table).flat_map(|table| &table.fields);
                let fields = Vec::from_iter(fields.map(|(name, (value, _))| (name.clone(), value.clone())));
                self.steps += fields.len();
                shape.fields =
                    fields.into_iter().map(|(name, value)| (name, self.shape(&value, depth - 1))).collect();
            }
            Meaning::Function(_) => {
                let result = self.call(value, &[]);
                shape.result = Some(self.shape(&result, depth - 1));
            }
            _ => {}
        }
        Arc::new(shape)
    }

    pub fn get_of_shape(&mut self, shape: &Shape, key: &Text, purpose: Purpose) -> Meaning {
        if let Some(field) = shape.fields.get(&key.name) {
            return Meaning::Given(field.clone());
        }
        self.missing_field(shape.fields.keys().cloned().collect(), key, purpose, false);
        Meaning::Unknown
    }
}
