//! Decides which faults are new enough to output, and counts the rest.

use rustc_hash::FxHashMap;
use stategraph_graph::Name;

use super::{Fault, FaultCount, FaultKind};

/// How many faults are reported that differ only in their numbers, that come from one line, and that come
/// from one handler. The first is small so that a counter in a message cannot crowd out other messages.
const MAX_ALIKE: usize = 4;
const MAX_PER_LINE: usize = 16;
const MAX_PER_HANDLER: usize = 256;

#[derive(Debug, Default)]
pub(super) struct Tally {
    /// By graph, handler and kind; oldest first.
    reported: FxHashMap<(Option<Name>, Option<String>, FaultKind), Vec<Reported>>,
}

#[derive(Debug)]
struct Reported {
    count: FaultCount,
    /// The message without its addresses, which differ from run to run.
    text: String,
    /// The same without its digits.
    shape: String,
}

impl Tally {
    /// Counts a fault, and says whether to output it. Past a cap, it counts as the latest that is like it.
    pub fn add(&mut self, fault: &Fault) -> bool {
        let reported =
            self.reported.entry((fault.graph.clone(), fault.handler.clone(), fault.kind)).or_default();
        let text = without_addresses(&fault.message);
        let shape = text.replace(|c: char| c.is_ascii_digit() || c == '.' || c == '-', "");
        let on_line = |it: &Reported| it.count.first.line == fault.line && it.count.first.file == fault.file;
        let latest_past = |cap: usize, is_like: &dyn Fn(&Reported) -> bool| {
            (0..reported.len()).filter(|&place| is_like(&reported[place])).nth(cap - 1)
        };
        let repeated = latest_past(1, &|it| it.text == text)
            .or_else(|| latest_past(MAX_ALIKE, &|it| on_line(it) && it.shape == shape))
            .or_else(|| latest_past(MAX_PER_LINE, &on_line))
            .or_else(|| latest_past(MAX_PER_HANDLER, &|_| true));
        match repeated {
            Some(place) => reported[place].count.count += 1,
            None => {
                reported.push(Reported { count: FaultCount { first: fault.clone(), count: 1 }, text, shape })
            }
        }
        repeated.is_none()
    }

    pub fn counts(&self) -> Vec<FaultCount> {
        let mut counts: Vec<_> =
            self.reported.values().flatten().map(|reported| reported.count.clone()).collect();
        counts.sort_by_cached_key(|FaultCount { first, .. }| {
            (first.file.clone(), first.line, first.handler.clone(), first.graph.clone(), first.kind as u8)
        });
        counts
    }

    /// `is_outdated` may look at a fault's graph, handler and kind.
    pub fn forget(&mut self, is_outdated: impl Fn(&Fault) -> bool) {
        self.reported
            .retain(|_, reported| !reported.iter().any(|reported| is_outdated(&reported.count.first)));
    }
}

/// Lua prints `table: 0x55d0c8a3e2b0`, and on Windows `table: 000055D0C8A3E2B0`.
fn without_addresses(message: &str) -> String {
    let mut parts = message.split(": ");
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let rest = part.trim_start_matches("0x").trim_start_matches(|c: char| c.is_ascii_hexdigit());
        let follows_type =
            ["table", "function", "thread", "userdata"].iter().any(|name| text.ends_with(name));
        text += ": ";
        text += if follows_type && part.len() - rest.len() >= 8 { rest } else { part };
    }
    text
}
