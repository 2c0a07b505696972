//! One result, and how it is worded.

use serde::{Deserialize, Serialize};

use crate::plan::Backend;
use crate::race::Samples;

/// The name of our side.
pub const OURS: &str = "stategraph";

#[derive(Default, Serialize, Deserialize)]
pub struct Row {
    pub label: String,
    /// `None` if it was skipped.
    pub figure: Option<f64>,
    /// Written right after the figure.
    pub unit: String,
    pub target: Option<Target>,
    pub times: Vec<Time>,
    pub note: Option<String>,
    /// The version of the tool or peer that took part.
    pub peer: Option<String>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Target {
    AtMost(f64),
    AtLeast(f64),
}

/// In seconds.
#[derive(Serialize, Deserialize)]
pub struct Time {
    pub side: String,
    pub best: f64,
    pub median: f64,
}

impl Row {
    pub fn new(label: impl Into<String>, figure: f64, unit: &str) -> Self {
        Self { label: label.into(), figure: Some(figure), unit: unit.into(), ..Self::default() }
    }

    pub fn skipped(label: impl Into<String>, why: &str) -> Self {
        Self { label: label.into(), note: Some(why.into()), ..Self::default() }
    }

    /// The first side's time over the second's, with times divided among `count` instances.
    pub fn ratio(label: impl Into<String>, count: usize, sides: [(&str, &Samples); 2]) -> Self {
        let row = Self::new(label, sides[0].1.over(sides[1].1), "×");
        sides.into_iter().fold(row, |row, (side, samples)| row.time(side, samples, count))
    }

    pub fn time(mut self, side: &str, samples: &Samples, count: usize) -> Self {
        let (best, median) = (samples.best() / count as f64, samples.median() / count as f64);
        self.times.push(Time { side: side.into(), best, median });
        self
    }

    pub fn unit(self, unit: &str) -> Self {
        Self { unit: unit.into(), ..self }
    }

    pub fn note(self, note: String) -> Self {
        Self { note: Some(note), ..self }
    }

    pub fn peer(self, version: &str) -> Self {
        Self { peer: Some(version.into()), ..self }
    }

    /// A target on Lua 5.4. The other backends only report their figure.
    pub fn at_most(self, limit: f64) -> Self {
        self.target_on(Backend::Lua54, Target::AtMost(limit))
    }

    pub fn at_least(self, limit: f64) -> Self {
        self.target_on(Backend::Lua54, Target::AtLeast(limit))
    }

    pub fn target_on(self, backend: Backend, target: Target) -> Self {
        if backend == Backend::BUILT { Self { target: Some(target), ..self } } else { self }
    }

    pub fn figure_text(&self) -> String {
        self.figure.map_or("skipped".into(), |figure| format!("{}{}", three_digits(figure), self.unit))
    }

    /// Such as `met (≤ 1.15)`.
    pub fn verdict(&self) -> Option<String> {
        let figure = self.figure?;
        let (is_met, sign, limit) = match self.target? {
            Target::AtMost(limit) => (figure <= limit, '≤', limit),
            Target::AtLeast(limit) => (figure >= limit, '≥', limit),
        };
        Some(format!(
            "{} ({sign} {})",
            if is_met { "met" } else { "MISSED" },
            (limit * 100.0).round() / 100.0
        ))
    }

    /// The times and the note.
    pub fn details(&self) -> String {
        let times = self
            .times
            .iter()
            .map(|it| format!("{} {} / {}", it.side, duration(it.best), duration(it.median)));
        times.chain(self.note.clone()).collect::<Vec<_>>().join("; ")
    }
}

fn three_digits(number: f64) -> String {
    let decimals = match number.abs() {
        0.0 | 100.0.. => 0,
        10.0.. => 1,
        _ => 2,
    };
    format!("{number:.decimals$}")
}

pub fn duration(seconds: f64) -> String {
    let (scale, unit) = match seconds.abs() {
        1.0.. => (1.0, "s"),
        1e-3.. => (1e3, "ms"),
        1e-6.. => (1e6, "µs"),
        _ => (1e9, "ns"),
    };
    format!("{} {unit}", three_digits(seconds * scale))
}

/// With commas between the thousands.
pub fn grouped(count: usize) -> String {
    if count < 1000 { count.to_string() } else { format!("{},{:03}", grouped(count / 1000), count % 1000) }
}
