//! A runtime's outputs with their causes among them, which only an observer gets.

use std::sync::Arc;

use parking_lot::Mutex;
use stategraph::{Interest, Observer, Output};

#[derive(Debug, Clone, Default)]
pub(crate) struct Explainer(Arc<Mutex<Vec<Output>>>);

impl Explainer {
    pub fn take(&self) -> Vec<Output> {
        std::mem::take(&mut self.0.lock())
    }
}

impl Observer for Explainer {
    fn interest(&self) -> Interest {
        let mut interest = Interest::default();
        (interest.outputs, interest.causes) = (true, true);
        interest
    }

    fn output(&mut self, output: &Output) {
        self.0.lock().push(output.clone());
    }
}
