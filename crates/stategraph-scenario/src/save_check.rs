//! Holds play that is saved and restored after every line and tick to play that is not.

use std::collections::{HashSet, VecDeque};

use stategraph::{FaultKind, Output, Runtime, Save, journal};

use crate::scenario::TraceLine;

/// A session's first play notes its moments, and the second is compared with them.
#[derive(Debug, Default)]
pub(crate) struct SaveCheck {
    /// After each line and tick: the outputs since the last, and all play.
    moments: VecDeque<(Vec<String>, Save)>,
    is_second: bool,
    outputs: Vec<String>,
    /// A runtime outputs each only once, so a fresh one would repeat them.
    errors: HashSet<String>,
    /// What a cycle or an overrun turned off is on again after a restore, so the two plays may part there.
    is_over: bool,
    pub failure: Option<String>,
}

impl SaveCheck {
    pub fn into_second(self) -> Self {
        Self { moments: self.moments, is_second: true, ..Self::default() }
    }

    pub fn hear(&mut self, output: &Output) {
        let line = TraceLine::of(output).map(|line| line.as_pattern(true));
        if let Output::Error(fault) = output {
            self.is_over |= matches!(fault.kind, FaultKind::Time | FaultKind::Memory | FaultKind::Cycle);
            if !self.errors.insert(format!("{}:{}", fault.file, fault.line)) {
                return;
            }
        }
        self.outputs.extend(line);
    }

    pub fn pause(&mut self, runtime: &mut Runtime) {
        if self.failure.is_none() && !self.is_over {
            self.failure = self.note_or_compare(runtime).err();
        }
    }

    fn note_or_compare(&mut self, runtime: &mut Runtime) -> Result<(), String> {
        let save = |runtime: &Runtime| runtime.save().map_err(|error| error.to_string());
        let outputs = std::mem::take(&mut self.outputs);
        if !self.is_second {
            self.moments.push_back((outputs, save(runtime)?));
            return Ok(());
        }
        let Some((expected, play)) = self.moments.pop_front() else { return Ok(()) };
        let mut places = 0..expected.len().max(outputs.len());
        if let Some(place) = places.find(|&place| expected.get(place) != outputs.get(place)) {
            let [old, new] =
                [&expected, &outputs].map(|lines| lines.get(place).map_or("nothing", String::as_str));
            return Err(format!("an output differs (- without restores, + with them)\n- > {old}\n+ > {new}"));
        }
        let reloads = journal::restore_afresh(runtime, &save(runtime)?).map_err(|error| error.to_string())?;
        runtime.outputs().for_each(drop);
        let Some(path) = play.difference(&save(runtime)?) else { return Ok(()) };
        let lost = reloads.iter().flat_map(|reload| &reload.lost).map(|loss| format!("\nlost {loss}"));
        Err(format!("after a restore, {path} differs{}", String::from_iter(lost.take(3))))
    }
}
