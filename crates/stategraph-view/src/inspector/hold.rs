//! Who has paused the game, and the steps that they let through.

#[derive(Default)]
pub(super) struct Hold {
    /// The page that wants the game to stand still, and why.
    holder: Option<(u32, String)>,
    /// Ticks to let through.
    steps: u32,
    /// Whether the latest tick to begin was skipped.
    pub is_still: bool,
}

impl Hold {
    pub fn begin_tick(&mut self) {
        self.is_still = self.holder.is_some() && self.steps == 0;
        self.steps = self.steps.saturating_sub(1);
    }

    pub fn pause(&mut self, page: u32, reason: String) {
        (self.holder, self.steps) = (Some((page, reason)), 0);
    }

    pub fn step(&mut self, page: u32) {
        (self.holder, self.steps) = (Some((page, "Paused".to_owned())), self.steps + 1);
    }

    pub fn release_if(&mut self, is_over: impl FnOnce(u32) -> bool) {
        self.holder.take_if(|(page, _)| is_over(*page));
    }

    pub fn reason(&self) -> Option<String> {
        self.holder.as_ref().map(|(_, reason)| reason.clone())
    }
}
