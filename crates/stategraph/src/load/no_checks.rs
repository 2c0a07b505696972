//! Stands in for the checks in a build without them.

use stategraph_graph::Diagnostic;

use super::Draft;
use crate::lua::Engine;

#[derive(Default)]
pub(crate) struct Checker {}

impl Checker {
    pub fn warnings(&mut self, _: &Draft, _: &Engine) -> Vec<Diagnostic> {
        Vec::new()
    }
}
