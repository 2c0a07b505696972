//! How much memory scripts may have: the budget, and a loan while what they keep fills it.

use std::ops::Range;

/// All in bytes.
pub(super) struct Allowance {
    pub budget: usize,
    /// At most the budget again.
    lent: usize,
    /// A call that begins with Lua's size outside this has garbage collected first.
    calm: Range<usize>,
}

/// Who is to blame when a call has run out of memory.
pub(super) enum Verdict {
    Runaway,
    /// The call had too little room to be blamed, though some is left.
    Crowded,
    /// What scripts keep fills the budget.
    Full,
}

impl Allowance {
    pub fn new(budget: Option<usize>) -> Self {
        let mut allowance = Self { budget: budget.unwrap_or(usize::MAX), lent: 0, calm: 0..0 };
        allowance.after_collection(0);
        allowance
    }

    /// Never 0, which Lua would take for no limit.
    #[inline]
    pub fn limit(&self) -> usize {
        self.budget.saturating_add(self.lent).max(1)
    }

    /// Whether garbage is about to crowd a call out, or the loan can be taken back.
    #[inline]
    pub fn needs_collection(&self, used: usize) -> bool {
        !self.calm.contains(&used)
    }

    pub fn after_collection(&mut self, kept: usize) {
        if kept < self.budget / 2 {
            self.lent = 0;
        }
        let limit = self.limit();
        let near_limit = (limit - limit / 8).max(kept.midpoint(limit));
        // Once collecting frees next to nothing, it waits until a call has failed.
        let is_futile = kept > limit - limit / 64;
        self.calm =
            if self.lent > 0 { self.budget / 2 } else { 0 }..if is_futile { usize::MAX } else { near_limit };
    }

    /// Judges a call that began with `used` taken and ran out, and lends the others room to play on.
    pub fn after_failure(&mut self, used: usize, kept: usize) -> Verdict {
        let (budget, loan) = (self.budget, self.budget / 8);
        let had_room = self.limit().saturating_sub(used) >= budget / 2;
        let (lent_before, needed) = (self.lent, kept.saturating_add(loan).saturating_sub(budget));
        // The loan grows with each failure, so a runaway soon has room enough to be known by.
        self.lent = if had_room { needed } else { needed.max(lent_before + loan) }.min(budget);
        self.after_collection(kept);
        // With nothing left to lend, calls that went on failing would each cost a whole collection.
        if had_room || lent_before == budget {
            Verdict::Runaway
        } else if kept < budget - 2 * loan {
            Verdict::Crowded
        } else {
            Verdict::Full
        }
    }
}
