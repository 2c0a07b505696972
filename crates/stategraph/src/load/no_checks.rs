//! Stands in for the checks in a build without them.

use stategraph_graph::Diagnostic;

use super::Draft;
use crate::lua::Engine;
use crate::project::Files;

pub(crate) enum Forecast {}

#[derive(Default)]
pub(crate) struct Checker {}

impl Checker {
    pub fn warnings(&mut self, _: Draft, _: &Engine) -> Vec<Diagnostic> {
        Vec::new()
    }

    pub fn forecast(&mut self, _: &Draft, _: &Files) -> Option<Forecast> {
        None
    }
}
