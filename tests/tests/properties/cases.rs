//! Runs a property over seeds, and makes sure that the cases were worth running.
//!
//! `STATEGRAPH_CASES=5000` runs that many of each, and `STATEGRAPH_SEED=17` runs only that one.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use crate::generate::{Features, Generator};

thread_local! {
    static REACHED: RefCell<BTreeSet<String>> = RefCell::default();
}

/// Notes that a situation came up, if it did.
pub fn reach(situation: &str, did: bool) {
    reach_if(situation, || did);
}

/// The same, where it is slow to find out.
pub fn reach_if(situation: &str, did: impl FnOnce() -> bool) {
    REACHED.with_borrow_mut(|reached| {
        if !reached.contains(situation) && did() {
            reached.insert(situation.to_owned());
        }
    });
}

/// Fails unless the property holds in every case, and each of `situations` comes up in some. For
/// those that have not after `count` cases, up to four times as many more are tried.
pub fn for_cases(count: u64, features: Features, situations: &[&str], property: impl Fn(&mut Generator)) {
    let setting = |name| std::env::var(name).ok().map(|text| text.parse::<u64>().expect(name));
    let only = setting("STATEGRAPH_SEED");
    let count = count.max(setting("STATEGRAPH_CASES").unwrap_or(0));
    REACHED.take();
    let missed = || -> Vec<_> {
        REACHED.with_borrow(|reached| situations.iter().filter(|it| !reached.contains(**it)).collect())
    };
    for seed in only.map_or(0..count * 5, |seed| seed..seed + 1) {
        if only.is_none() && seed >= count && missed().is_empty() {
            break;
        }
        if let Err(panic) = catch_unwind(AssertUnwindSafe(|| property(&mut Generator::new(seed, features)))) {
            eprintln!("to run this case alone: STATEGRAPH_SEED={seed}");
            resume_unwind(panic);
        }
    }
    assert!(only.is_some() || missed().is_empty(), "no case reached {:?}", missed());
}
